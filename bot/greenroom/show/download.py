"""Gets the bytes of a feed from a file or over HTTP, within a time and a size limit."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from greenroom.base import user_files
from greenroom.base.errors import UserError
from greenroom.base.http import Unreachable, reason_for, request
from greenroom.base.saved_text import one_line
from greenroom.base.user_files import MB, read_bytes, spell_size

MAX_FEED_BYTES = 20 * MB


@dataclass(frozen=True)
class Fetched:
    data: bytes
    cut_because: str = ""
    """Empty if this is the whole of it."""


def describe(source: str) -> str:
    """The source as it may be shown. A private feed's address carries its password or token."""
    if "://" not in source:
        return source
    scheme, _, rest = source.partition("?")[0].partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}"


def fetch(source: str) -> Fetched:
    """Feeds list the newest episodes first, so the beginning is worth having without the end."""
    if source.lower().startswith(("http://", "https://")):
        fetched = _download(source)
    elif "://" in source:
        raise UserError(f"{describe(source)} is not an http or https address: give the show's RSS address.")
    else:
        fetched = Fetched(_read_file(source))
    data = fetched.data
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, MAX_FEED_BYTES + 1)
        except zlib.error:
            raise UserError(f"{describe(source)} is a damaged gzip file: download the feed again.") from None
    if len(data) > MAX_FEED_BYTES:
        return Fetched(data[:MAX_FEED_BYTES], f"it is larger than the limit of {spell_size(MAX_FEED_BYTES)}")
    return Fetched(data, fetched.cut_because)


def next_page(source: str, link: str) -> str:
    """A feed on the web never leads to a file, nor a saved one beyond its folder. The login stays on its host."""
    if "://" not in source and link == Path(link).name:
        return str(Path(source).with_name(link))
    with suppress(ValueError):
        here, there = urlsplit(source), urlsplit(urljoin(source, link))
        if here.hostname and there.scheme in ("http", "https"):
            is_same_site = (there.scheme, there.hostname, there.port) == (
                here.scheme,
                here.hostname,
                here.port,
            )
            return there._replace(netloc=here.netloc if is_same_site else there.netloc).geturl()
    raise UserError(f"its next page is elsewhere, at {describe(one_line(link)[:200])}")


def _read_file(source: str) -> bytes:
    try:
        return read_bytes(Path(source).expanduser(), MAX_FEED_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError(
            f"{source} cannot be read ({reason_for(error, str(error))}): give the feed's file, or its address with https://."
        ) from None


def _download(url: str) -> Fetched:
    try:
        response = request("GET", url, silence=user_files.SILENCE_SECONDS, at_most=MAX_FEED_BYTES + 1)
    except Unreachable as why:
        if why.partial:
            return Fetched(why.partial, str(why))
        raise UserError(
            f"{describe(url)} could not be fetched ({why}): check the address and try again."
        ) from None
    if not response.ok:
        raise UserError(f"{describe(url)} answered HTTP {response.status}: check the feed's address.")
    return Fetched(response.body)
