"""Gets the bytes of a feed from a file or over HTTP, within a time and a size limit."""

import base64
import ssl
import zlib
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from typing import IO, Any
from urllib import request
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urljoin, urlsplit

from greenroom.base import user_files
from greenroom.base.errors import UserError
from greenroom.base.saved_text import one_line
from greenroom.base.user_files import CHUNK_BYTES, MB, Chunks, first_bytes, in_time, read_bytes, spell_size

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
            f"{source} cannot be read ({_reason(error)}): give the feed's file, or its address with https://."
        ) from None


def _download(url: str) -> Fetched:
    data = bytearray()
    try:
        for chunk in first_bytes(in_time(_chunks_at(url)), MAX_FEED_BYTES + 1):
            data += chunk
    except HTTPError as error:
        error.close()
        raise UserError(f"{describe(url)} answered HTTP {error.code}: check the feed's address.") from None
    except (OSError, HTTPException, ValueError) as error:
        data += error.partial if isinstance(error, IncompleteRead) else b""
        reason = "not a valid address" if isinstance(error, ValueError) else _reason(error)
        if not data:
            raise UserError(
                f"{describe(url)} could not be fetched ({reason}): check the address and try again."
            ) from None
        return Fetched(bytes(data), reason)
    return Fetched(bytes(data))


def _chunks_at(url: str) -> Chunks:
    # `in_time` gives up first. This only lets its thread end.
    with _web_opener().open(_build_request(url), timeout=2 * user_files.SILENCE_SECONDS) as response:
        while chunk := response.read1(CHUNK_BYTES):
            yield chunk


def _reason(error: Exception) -> str:
    return str(getattr(error, "reason", None) or getattr(error, "strerror", None) or error)


def _build_request(url: str) -> request.Request:
    parts = urlsplit(url)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    # Some podcast hosts turn away Python's default User-Agent.
    built = request.Request(quote(bare, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "Greenroom"})
    if parts.username:
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        built.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
    return built


class _Redirects(request.HTTPRedirectHandler):
    def redirect_request(self, req: request.Request, fp: IO[bytes], *answer: Any) -> request.Request | None:
        fp.close()  # The standard handler would read a redirect's body to its end.
        return super().redirect_request(req, fp, *answer)


def _web_opener() -> request.OpenerDirector:
    """Unlike the default opener, it cannot follow a redirect to another protocol."""
    opener = request.OpenerDirector()
    for handler in (
        request.ProxyHandler(),
        request.HTTPHandler(),
        request.HTTPSHandler(context=ssl.create_default_context()),
        _Redirects(),
        request.HTTPDefaultErrorHandler(),
        request.HTTPErrorProcessor(),
        request.UnknownHandler(),
    ):
        opener.add_handler(handler)
    return opener
