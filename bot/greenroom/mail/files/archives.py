"""Unpacks what mail and forms are downloaded as: zip, tar and gzip. No name in an archive becomes a path."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from greenroom.mail.limits import MAX_PIPE_BYTES, MAX_UNPACKED_RATIO, Refusal

_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_DOCUMENTS = (".xlsx", ".docx", ".ods", ".odt", ".numbers", ".pages")
_CHUNK_BYTES = 1024 * 1024


def is_archive(path: Path) -> bool:
    with path.open("rb") as stream:
        head = stream.read(512)
    return (head.startswith((_ZIP, _GZIP)) or _is_tar(head)) and path.suffix.lower() not in _DOCUMENTS


def unpack(path: Path) -> Iterator[tuple[PurePosixPath, Path]]:
    """Each file's name, and a copy of it that lasts until the next is asked for. Raises Refusal."""
    allowance = max(MAX_PIPE_BYTES, MAX_UNPACKED_RATIO * path.stat().st_size)
    with TemporaryDirectory() as folder:
        copy = Path(folder, "unpacked")
        try:
            for name, stream in _members(path):
                with copy.open("wb") as target:
                    while chunk := stream.read(_CHUNK_BYTES):
                        if (allowance := allowance - len(chunk)) < 0:
                            raise Refusal(
                                f"It unpacks to more than the limit of {MAX_UNPACKED_RATIO} times its size, "
                                "so the rest was not read: unpack it yourself."
                            )
                        target.write(chunk)
                yield PurePosixPath(name), copy
        except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError):
            raise Refusal("The archive is damaged or cut short: download it again.") from None


def _members(path: Path) -> Iterator[tuple[str, IO[bytes] | gzip.GzipFile]]:
    with path.open("rb") as file:
        start = file.read(len(_ZIP))
        file.seek(0)
        if start == _ZIP:
            yield from _zip_members(file)
            return
        stream = gzip.GzipFile(fileobj=file) if start.startswith(_GZIP) else file
        is_tar = _is_tar(stream.read(512))
        stream.seek(0)
        if not is_tar:
            yield path.stem, stream
            return
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                if member.isfile() and (content := archive.extractfile(member)):
                    yield member.name, content


def _zip_members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            # The other methods cannot be unpacked a piece at a time.
            if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal("The archive has a password or an unusual compression: unpack it yourself.")
            if not entry.is_dir():
                with archive.open(entry) as content:
                    yield entry.filename, content


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar" and b"\0" in head[:257]
