"""Standard output when it is a file, as in `greenroom export > cases.csv`."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from greenroom.base.disk import cannot_write, is_disk_trouble, keep_private
from greenroom.base.errors import UserError

_OUT, _ERR = 1, 2


@contextmanager
def guarded_output() -> Iterator[None]:
    """The shell made the file for all to read, and most commands print mail."""
    if sys.stdout is None:
        yield
        return
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        # With PYTHONUNBUFFERED, a write that the disk cuts short passes for a whole one.
        encoding = sys.stdout.encoding
        sys.stdout = os.fdopen(_OUT, "w", buffering=1, encoding=encoding, errors="replace", closefd=False)
    keep_private(_OUT)
    size_before = os.fstat(_OUT).st_size
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _drop_unwritten()
        sys.exit(1)
    except OSError as error:
        if not is_disk_trouble(error):
            raise
        with suppress(OSError):  # Only a file can be cut back. One that takes the errors too is a log.
            if not os.path.sameopenfile(_OUT, _ERR):
                os.ftruncate(_OUT, size_before)
        _drop_unwritten()
        if isinstance(error, PermissionError):  # It may have been a read.
            raise UserError(
                f"Cannot use {error.filename} ({error.strerror}); check its owner and permissions."
            ) from error
        raise UserError(cannot_write(error.filename or "the output", error)) from error


def _drop_unwritten() -> None:
    """Python would try it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), _OUT)
