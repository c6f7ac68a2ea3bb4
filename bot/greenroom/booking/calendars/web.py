"""HTTP for calendars, within a time and a size limit.

An iCal address is itself a secret, so no message names more of an address than its host.
"""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

from greenroom.base.http import Response, Unreachable, request
from greenroom.base.user_files import MB, spell_size
from greenroom_agents.errors import Outage

MAX_BYTES = 20 * MB
SILENCE_SECONDS = 20


def outage(message: str, retry_after: float | None = None) -> Outage:
    return Outage("calendar", message, retry_after=retry_after)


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
        """Returns whatever status comes."""
        headers = dict(headers or {})
        if self.user:
            login = base64.b64encode(f"{self.user}:{self.password}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        guard = partial(self._check_destination, with_login="Authorization" in headers)
        guard(url)
        try:
            response = request(
                method, url, body, headers, silence=SILENCE_SECONDS, at_most=MAX_BYTES + 1, guard=guard
            )
        except Unreachable as why:
            raise outage(f"Cannot reach {self.host} ({why}); check the network and {self.setting}.") from None
        if len(response.body) > MAX_BYTES:
            limit = spell_size(MAX_BYTES)
            raise outage(f"The calendar at {self.host} is over {limit}; put a smaller one in {self.setting}.")
        return response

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
