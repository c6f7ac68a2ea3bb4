"""HTTP for calendars, within a time and a size limit.

An iCal address is itself a secret, so no message names more of an address than its host.
"""

import base64
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPException, HTTPResponse
from urllib import request
from urllib.parse import quote, urljoin, urlsplit

from greenroom.base.loopback import is_loopback
from greenroom_agents.errors import Outage

MAX_BYTES = 20 * 1024 * 1024
SILENCE_SECONDS = 20.0
DOWNLOAD_SECONDS = 60.0
MOST_REDIRECTS = 5


def outage(message: str, retry_after: float | None = None) -> Outage:
    return Outage("calendar", message, retry_after=retry_after)


@dataclass(frozen=True)
class Response:
    url: str = field(repr=False)
    status: int
    body: bytes = field(repr=False)
    location: str | None = field(repr=False)
    retry_after: float | None

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


@dataclass(frozen=True)
class Site:
    """An address from a setting, with its login taken out."""

    url: str = field(repr=False)
    setting: str
    user: str = ""
    password: str = field(default="", repr=False)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    def ask(
        self, method: str, url: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> Response:
        """Returns whatever status comes. Redirects keep the method, which urllib's own do not."""
        headers = dict(headers or {})
        if self.user:
            login = base64.b64encode(f"{self.user}:{self.password}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        try:
            for _ in range(MOST_REDIRECTS + 1):
                self._check_destination(url, with_login="Authorization" in headers)
                response = self._exchange(method, url, body, headers)
                if response.status not in (301, 302, 303, 307, 308) or not response.location:
                    return response
                url = urljoin(url, response.location)
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            # Only the system's words are quoted, because Python's may repeat the address.
            why = getattr(cause, "verify_message", None) or getattr(cause, "strerror", None)
            why = why or ("timed out" if isinstance(cause, TimeoutError) else "no complete answer")
            raise outage(f"Cannot reach {self.host} ({why}); check the network and {self.setting}.") from None
        raise outage(f"{self.host} redirects in a circle; check {self.setting}.")

    def refusal(self, response: Response) -> Outage:
        status = response.status
        if status in (408, 429) or status >= 500:
            message = (
                f"{self.host} cannot serve the calendar just now (HTTP {status}); Greenroom will try again."
            )
            return outage(message, response.retry_after)
        fix = {
            401: f"check the user and password in {self.setting} (many providers want an app password)",
            403: f"check that the account in {self.setting} may use this calendar",
        }.get(status, f"check the address in {self.setting}")
        return outage(f"{self.host} refused the calendar request (HTTP {status}); {fix}.")

    def _check_destination(self, url: str, *, with_login: bool) -> None:
        """The server chooses where redirects and discovery lead, but not who gets the password."""
        there, home = urlsplit(url), urlsplit(self.url)
        host = there.hostname or ""
        if (there.scheme, there.netloc) == (home.scheme, home.netloc):
            return
        # iCloud keeps each account on a numbered sibling of the host that one signs in at.
        family = "icloud.com" if self.host.endswith(".icloud.com") else self.host
        is_family = f".{host}".endswith(f".{family}")
        if there.scheme != "https":
            raise outage(f"{self.host} points to an unencrypted address; put an https one in {self.setting}.")
        if with_login and not is_family:
            raise outage(f"{self.host} points to {host}; if you trust it, put its address in {self.setting}.")

    def _exchange(self, method: str, url: str, body: bytes | None, headers: dict[str, str]) -> Response:
        opener = request.OpenerDirector()
        if not is_loopback(urlsplit(url).hostname or ""):
            opener.add_handler(request.ProxyHandler())
        secure = url.startswith("https:")
        opener.add_handler(
            request.HTTPSHandler(context=ssl.create_default_context()) if secure else request.HTTPHandler()
        )
        address = quote(url, safe="%/:=&?~+!$,;'@()*[]")
        asking = request.Request(address, body, {"User-Agent": "Greenroom"} | headers, method=method)
        with opener.open(asking, timeout=SILENCE_SECONDS) as answer:
            wait = answer.headers.get("Retry-After", "")
            retry_after = float(wait) if wait.isdecimal() else None
            return Response(
                url, answer.status, self._read(answer), answer.headers.get("Location"), retry_after
            )

    def _read(self, answer: HTTPResponse) -> bytes:
        data = bytearray()
        deadline = time.monotonic() + DOWNLOAD_SECONDS
        while chunk := answer.read1(65_536):
            data += chunk
            if len(data) > MAX_BYTES:
                limit = f"{MAX_BYTES // 2**20} MB"
                raise outage(
                    f"The calendar at {self.host} is over {limit}; put a smaller one in {self.setting}."
                )
            if time.monotonic() > deadline:
                raise TimeoutError
        if answer.length:
            raise HTTPException("The answer was cut short.")
        return bytes(data)
