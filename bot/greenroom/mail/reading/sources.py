"""Finds the mail behind paths: files, pipes and folders."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from greenroom.domain.errors import UserError
from greenroom.domain.mail import Incoming
from greenroom.mail.reading.formats import NotMail, read_file
from greenroom.mail.reading.limits import MAX_FOLDER_DEPTH, MAX_PIPE_BYTES
from greenroom.mail.reading.reader import MailReader
from greenroom.user_files import read_chunks, spell_size


def read_paths(
    paths: Sequence[Path], reader: MailReader, on_skip: Callable[[Path], None] | None = None
) -> Iterator[Incoming]:
    """Raises UserError if a path is missing or a pipe does not end. Whatever else is wrong is a refusal."""
    for path in paths:
        try:
            path.stat()
        except FileNotFoundError:
            raise UserError(f"{path} does not exist: check the path and try again.") from None
        except OSError as error:
            raise UserError(f"{path} cannot be read ({error.strerror}): check the path.") from None
    return chain.from_iterable(_read_path(path, reader, on_skip or (lambda _: None)) for path in paths)


def _read_path(path: Path, reader: MailReader, on_skip: Callable[[Path], None]) -> Iterator[Incoming]:
    if path.is_dir():
        yield from _read_folder(path, reader, on_skip, visited=set())
        return
    try:
        if path.is_file():
            yield from read_file(path, _printable(path), reader, was_named=True)
        else:
            yield from _read_pipe(path, reader)
    except NotMail as reason:
        yield Incoming(_printable(path), b"", refusal=str(reason))
    except OSError as error:
        yield _unreadable(path, error)


def _read_pipe(path: Path, reader: MailReader) -> Iterator[Incoming]:
    """A pipe can be read only once, and recognising the format takes a second pass."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "piped")
        # An error and not a refused case: the sender has more, and a script must not take it as stored.
        try:
            with copy.open("wb") as target:
                target.writelines(read_chunks(path, MAX_PIPE_BYTES + 1))
        except TimeoutError as error:
            raise UserError(
                f"Nothing was read from {path}, as {error.strerror}: save it as a file."
            ) from None
        if copy.stat().st_size > MAX_PIPE_BYTES:
            limit = spell_size(MAX_PIPE_BYTES)
            raise UserError(f"{path} goes on past the limit of {limit} for a pipe: save it as a file.")
        yield from read_file(copy, _printable(path), reader, was_named=True)


def _read_folder(
    folder: Path, reader: MailReader, on_skip: Callable[[Path], None], visited: set[Path], depth: int = 0
) -> Iterator[Incoming]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    if depth > MAX_FOLDER_DEPTH:
        reason = f"Folders are nested deeper than the limit of {MAX_FOLDER_DEPTH}: name this one itself."
        yield Incoming(_printable(folder), b"", refusal=reason)
        return
    try:
        names = sorted(entry.name for entry in folder.iterdir())
    except OSError as error:
        yield _unreadable(folder, error)
        return
    is_maildir = "cur" in names or "new" in names
    for name in names:
        path = folder / name
        try:
            if path.is_dir():
                # A Maildir's tmp holds half-written mail, and its subfolders have names like `.Pitches`.
                is_hidden = name.startswith(".") and not (is_maildir and (path / "cur").is_dir())
                if not is_hidden and not (is_maildir and name == "tmp"):
                    yield from _read_folder(path, reader, on_skip, visited, depth + 1)
            elif name.startswith(".") or not path.is_file():
                on_skip(path)
            else:
                yield from read_file(path, _printable(path), reader, was_named=False)
        except NotMail:
            on_skip(path)
        except OSError as error:
            yield _unreadable(path, error)


def _printable(path: Path) -> str:
    return os.fsencode(path).decode("utf-8", "replace")


def _unreadable(path: Path, error: OSError) -> Incoming:
    return Incoming(_printable(path), b"", refusal=f"It could not be read: {error.strerror or error}.")
