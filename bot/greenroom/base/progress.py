"""How long work reports its progress."""

from collections.abc import Callable

StartBar = Callable[[str, int | None], Callable[[], object]]
"""Takes what is being done and to how many, if that is known. Gives what to call after each."""


def no_bar(doing: str, total: int | None) -> Callable[[], None]:
    return lambda: None
