"""Reads what a user names, within a size and a time: it may be a pipe, a device or a server that never ends."""

import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from errno import ETIMEDOUT
from pathlib import Path
from queue import Empty, Queue

from greenroom.base.errors import UserError
from greenroom.base.saved_text import decoded, name_non_text

KB, MB = 1024, 1024 * 1024
SILENCE_SECONDS = 15
TOTAL_SECONDS = 60
CHUNK_BYTES = 64 * KB

Chunks = Generator[bytes, None, None]


def spell_size(size: int) -> str:
    return f"{size // MB} MB" if size >= MB else f"{size // KB} KB"


def read_text(path: Path, limit: int, *, if_missing: str = "check the path") -> str:
    """In whatever encoding it was saved, and otherwise untouched."""
    try:
        data = read_bytes(path, limit + 1)
    except FileNotFoundError:
        raise UserError(f"{path} is missing: {if_missing}.") from None
    except OSError as error:
        raise UserError(
            f"{path} cannot be read ({error.strerror}): make it a file that you may read."
        ) from None
    if what := name_non_text(data):
        raise UserError(f"{path} is {what}, not plain text: save it again as plain text (UTF-8).")
    if len(data) > limit:
        raise UserError(f"{path} is larger than the limit of {spell_size(limit)}: shorten it.")
    return decoded(data)


def read_bytes(path: Path, at_most: int) -> bytes:
    return b"".join(read_chunks(path, at_most))


def read_chunks(path: Path, at_most: int) -> Iterator[bytes]:
    chunks = _chunks_of(path)
    return first_bytes(chunks if path.is_file() else in_time(chunks), at_most)


def first_bytes(chunks: Chunks, at_most: int) -> Iterator[bytes]:
    with closing(chunks):
        while at_most > 0 and (chunk := next(chunks, b"")):
            yield chunk[:at_most]
            at_most -= len(chunk)


def in_time(chunks: Chunks, silence: float | None = None) -> Chunks:
    """Raises TimeoutError. A thread does the reading, because even opening a pipe can block for good."""
    silence = silence or SILENCE_SECONDS
    arrived: Queue[bytes | Exception] = Queue(maxsize=8)
    abandoned = threading.Event()

    def pump() -> None:
        try:
            with closing(chunks):
                while not abandoned.is_set() and (chunk := next(chunks, b"")):
                    arrived.put(chunk)
            arrived.put(b"")
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=pump, name="reading", daemon=True).start()
    deadline = time.monotonic() + TOTAL_SECONDS
    try:
        while item := arrived.get(timeout=silence):
            if isinstance(item, Exception):
                raise item
            if time.monotonic() > deadline:
                raise TimeoutError(ETIMEDOUT, f"it did not end within the limit of {TOTAL_SECONDS} seconds")
            yield item
    except Empty:
        raise TimeoutError(ETIMEDOUT, f"it was silent for the limit of {silence:g} seconds") from None
    finally:
        abandoned.set()
        while not arrived.empty():  # The thread may be waiting for room.
            arrived.get()


def _chunks_of(path: Path) -> Chunks:
    # Unbuffered, so that a read returns what a pipe has, and holds no lock when Python exits.
    with path.open("rb", buffering=0) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            yield chunk
