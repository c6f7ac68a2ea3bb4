"""Access tokens for XOAUTH2, got with a refresh token."""

import hashlib
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from greenroom.base.disk import write_whole
from greenroom.base.errors import UserError
from greenroom.base.http import client_options, reason_for
from greenroom.base.loopback import is_loopback
from greenroom.mail.ports import TIMEOUT_SECONDS
from greenroom_agents.errors import Outage

TOKEN_URLS = {
    "google": "https://oauth2.googleapis.com/token",
    "microsoft": "https://login.microsoftonline.com/common/oauth2/v2.0/token",
}
RENEW_EARLY_SECONDS = 120


class OAuth:
    """One grant, shared by IMAP and SMTP and safe to use from several threads.

    Microsoft's refresh tokens last 90 days and are replaced at each use. `keep_in` names a file for the
    latest, so that a restart does not fall back on the one in the settings.
    """

    def __init__(
        self,
        provider_or_token_url: str,
        client_id: str,
        client_secret: str | None,
        refresh_token: str,
        *,
        keep_in: Path | None = None,
    ) -> None:
        self.token_url = _token_url(provider_or_token_url.strip())
        self._client = (client_id, client_secret, "client_secret_post" if client_secret else "none")
        self._keep_in = keep_in
        # A token that the host has since put in the settings must win over the kept one.
        self._lineage = hashlib.sha256(refresh_token.encode()).hexdigest()
        self._refresh_token = self._recall() or refresh_token
        self._access_token = ""
        self._good_from = self._good_until = 0.0
        self._lock = threading.Lock()

    def access_token(self, service: str) -> str:
        """Raises an Outage of `service` when no token can be had."""
        with self._lock:
            # Wall time, because the monotonic clock stands still while a laptop sleeps.
            if not self._good_from <= time.time() < self._good_until:
                self._refresh(service)
            return self._access_token

    def forget_access_token(self) -> None:
        """For when a server refuses the token before its time is up."""
        with self._lock:
            self._good_until = 0.0

    def _refresh(self, service: str) -> None:
        import httpx2
        from authlib.integrations.httpx_client import OAuth2Client, OAuthError

        host = urlsplit(self.token_url).hostname
        try:
            with OAuth2Client(*self._client, **client_options(self.token_url, TIMEOUT_SECONDS)) as client:
                # authlib would take a rate limit's JSON for a refusal of the login.
                client.event_hooks["response"].append(
                    lambda said: said.status_code == 429 and said.raise_for_status()
                )
                grant = client.refresh_token(self.token_url, self._refresh_token)
            access_token, lifetime = str(grant["access_token"]), float(grant.get("expires_in", 3600))
        except OAuthError as error:
            raise Outage(service, f"{host} {_refusal(str(error.error))}.") from error
        except httpx2.HTTPStatusError as error:
            status = error.response.status_code
            passing = f"cannot sign us in just now (HTTP {status}); Greenroom will try again"
            why = passing if status == 429 or status >= 500 else _refusal(f"HTTP {status}")
            raise Outage(service, f"{host} {why}.") from error
        except httpx2.HTTPError as error:
            why = reason_for(error)
            raise Outage(service, f"Cannot reach {host} to sign in ({why}); check the network.") from error
        except (ValueError, LookupError, TypeError) as error:
            raise Outage(service, f"{host} gave no access token; check GREENROOM_OAUTH_PROVIDER.") from error
        self._access_token = access_token
        self._good_from = time.time()
        self._good_until = self._good_from + lifetime - RENEW_EARLY_SECONDS
        if (rotated := grant.get("refresh_token")) and rotated != self._refresh_token:
            self._refresh_token = rotated
            self._keep()

    def _recall(self) -> str | None:
        with suppress(OSError, ValueError):
            if self._keep_in:
                lineage, token = self._keep_in.read_text().split()
                return token if lineage == self._lineage else None
        return None

    def _keep(self) -> None:
        """A disk that cannot be written is no reason to stop the mail: the token still works from memory."""
        if self._keep_in is None:
            return
        with suppress(OSError):
            self._keep_in.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._keep_in, f"{self._lineage} {self._refresh_token}\n".encode())


def _token_url(provider_or_url: str) -> str:
    if known := TOKEN_URLS.get(provider_or_url.lower()):
        return known
    try:
        url = urlsplit(provider_or_url)
        if url.hostname and (url.scheme == "https" or (url.scheme == "http" and is_loopback(url.hostname))):
            return provider_or_url
    except ValueError:
        pass
    raise UserError("GREENROOM_OAUTH_PROVIDER must be google, microsoft or a token endpoint's https:// URL.")


def _refusal(code: str) -> str:
    if code == "invalid_grant":
        return (
            "says that the refresh token has expired or was revoked; "
            "put a new one in GREENROOM_OAUTH_REFRESH_TOKEN (docs/mailbox.md says how)"
        )
    return (
        f"refused to sign us in ({code}); check GREENROOM_OAUTH_PROVIDER, "
        "GREENROOM_OAUTH_CLIENT_ID and GREENROOM_OAUTH_CLIENT_SECRET"
    )
