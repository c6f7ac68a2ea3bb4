"""All that a person or a program can ask for, with a module for each feature.

An action is a function under `@reads`, `@proposes` or `@decides`, which name who may call it. It takes a
`Context` first, owns its transaction, and gives a typed result or raises `UserError`.
"""
