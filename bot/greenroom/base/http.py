"""One HTTP request, within a size and a time. An address may be a secret, so no error or log repeats it."""

import logging
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin, urlsplit

from greenroom.base.loopback import is_loopback
from greenroom.base.user_files import MB, Chunks, first_bytes, in_time

_MOST_REDIRECTS = 10


class Unreachable(Exception):
    """The message says why. `partial` is the start of a good answer that broke off."""

    def __init__(self, reason: str, partial: bytes = b"") -> None:
        super().__init__(reason)
        self.partial = partial


@dataclass
class Response:
    url: str = field(repr=False)
    status: int = 0
    body: bytes = field(default=b"", repr=False)
    retry_after: float | None = None

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def request(
    method: str,
    url: str,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    *,
    silence: float,
    at_most: int = MB,
    guard: Callable[[str], None] | None = None,
) -> Response:
    """Returns whatever status comes. A body or headers follow a redirect only if a `guard` lets them."""
    import httpx2

    response, received = Response(url), bytearray()
    follows = guard is not None or not (body or headers)

    # httpx2's own redirects change the method, and read the body of each without a limit.
    def chunks() -> Chunks:
        for _ in range(_MOST_REDIRECTS + 1):
            with (
                # `in_time` gives up first. This timeout only lets its thread end.
                httpx2.Client(**client_options(response.url, 2 * silence)) as client,
                client.stream(method, response.url, content=body, headers=headers) as answer,
            ):
                if not (follows and answer.has_redirect_location):
                    wait = answer.headers.get("Retry-After", "")
                    response.status, response.retry_after = (
                        answer.status_code,
                        float(wait) if wait.isdecimal() else None,
                    )
                    yield from answer.iter_bytes()
                    return
                response.url = urljoin(response.url, answer.headers["Location"])
            if guard:
                guard(response.url)
        raise Unreachable("it redirects in a circle")

    try:
        for chunk in first_bytes(in_time(chunks(), silence), at_most):
            received += chunk
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError) as error:
        raise Unreachable(reason_for(error, "not a valid address")) from None
    except (httpx2.HTTPError, OSError) as error:
        raise Unreachable(reason_for(error), bytes(received) if response.ok else b"") from None
    response.body = bytes(received)
    return response


def client_options(url: str, timeout: float) -> dict[str, Any]:
    """The system's certificates, and its proxy for all but this machine."""
    from urllib.request import getproxies, proxy_bypass

    logging.getLogger("httpx2").setLevel(logging.WARNING)  # It logs each address.
    parts = urlsplit(url)
    is_direct = is_loopback(parts.hostname or "") or proxy_bypass(parts.hostname or "")
    proxy = None if is_direct else getproxies().get(parts.scheme)
    return {
        "timeout": timeout,
        # Some podcast hosts turn away a library's own name.
        "headers": {"User-Agent": "Greenroom"},
        "verify": ssl.create_default_context() if parts.scheme == "https" else True,
        "proxy": f"http://{proxy}" if proxy and "://" not in proxy else proxy,
        "trust_env": False,
    }


def reason_for(error: BaseException | None, otherwise: str = "no complete answer") -> str:
    """Only the system's words are quoted, because a library's may repeat the address."""
    if error is None:
        return otherwise
    words = getattr(error, "verify_message", None) or getattr(error, "strerror", None)
    return words or reason_for(error.__cause__ or error.__context__, otherwise)
