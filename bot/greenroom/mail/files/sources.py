"""Finds the mail behind paths: files, pipes, folders and archives."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from greenroom.base.errors import UserError
from greenroom.base.saved_text import one_line
from greenroom.base.user_files import read_chunks, spell_size
from greenroom.domain.mail import Incoming
from greenroom.mail.files.archives import is_archive, unpack
from greenroom.mail.files.formats import MailFile, NotMail, read_file
from greenroom.mail.limits import MAX_FOLDER_DEPTH, MAX_PIPE_BYTES, Refusal
from greenroom.mail.reading.filing import is_in_a_maildir
from greenroom.mail.reading.reader import MailReader

OnSkip = Callable[[Path], None]
_LONGEST_NAME = 300


def read_paths(
    paths: Sequence[Path], reader: MailReader, on_skip: OnSkip | None = None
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


def _read_path(path: Path, reader: MailReader, on_skip: OnSkip) -> Iterator[Incoming]:
    if path.is_dir():
        yield from _read_folder(path, path, reader, on_skip, visited=set())
        return
    whole = path.absolute()
    place = PurePath(*whole.parts[-3 if is_in_a_maildir(whole) else -2 :])
    file = MailFile(path, place, _printable(path), was_named=True)
    try:
        yield from (_read_file if path.is_file() else _read_pipe)(file, reader, on_skip)
    except NotMail as reason:
        yield Incoming(file.source, b"", refusal=str(reason))
    except OSError as error:
        yield _unreadable(path, error)


def _read_file(file: MailFile, reader: MailReader, on_skip: OnSkip) -> Iterator[Incoming]:
    return _read_archive(file, reader, on_skip) if is_archive(file.path) else read_file(file, reader)


def _read_archive(archive: MailFile, reader: MailReader, on_skip: OnSkip) -> Iterator[Incoming]:
    holds_mail = False
    try:
        for name, copy in unpack(archive.path):
            shown = Path(f"{archive.source}/{one_line(str(name))[:_LONGEST_NAME]}")
            place = archive.place.parent / str(name).lstrip("/")
            try:
                yield from read_file(MailFile(copy, place, str(shown)), reader)
                holds_mail = True
            except NotMail:
                on_skip(shown)
    except Refusal as reason:
        yield Incoming(archive.source, b"", refusal=str(reason))
        return
    if not holds_mail:
        raise NotMail("It is an archive without mail: save the mail as .eml or mbox, or the table as CSV.")


def _read_pipe(pipe: MailFile, reader: MailReader, on_skip: OnSkip) -> Iterator[Incoming]:
    """A pipe can be read only once, and recognising the format takes a second pass."""
    path = pipe.path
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
        yield from _read_file(
            replace(pipe, path=copy, place=pipe.place if path.suffix else PurePath()), reader, on_skip
        )


def _read_folder(
    folder: Path, named: Path, reader: MailReader, on_skip: OnSkip, visited: set[Path]
) -> Iterator[Incoming]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    if len(folder.relative_to(named).parts) > MAX_FOLDER_DEPTH:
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
                    yield from _read_folder(path, named, reader, on_skip, visited)
            elif name.startswith(".") or not path.is_file():
                on_skip(path)
            else:
                top = named.resolve()
                tops = top.parts[-2 if is_in_a_maildir(top / path.relative_to(named).parts[0]) else -1 :]
                place = PurePath(*tops, path.relative_to(named))
                yield from _read_file(MailFile(path, place, _printable(path)), reader, on_skip)
        except NotMail:
            on_skip(path)
        except OSError as error:
            yield _unreadable(path, error)


def _printable(path: Path) -> str:
    return os.fsencode(path).decode("utf-8", "replace")


def _unreadable(path: Path, error: OSError) -> Incoming:
    return Incoming(_printable(path), b"", refusal=f"It could not be read: {error.strerror or error}.")
