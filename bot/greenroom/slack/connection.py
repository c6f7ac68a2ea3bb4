"""The two ways in which Slack reaches the Bolt app."""

import threading
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any

import structlog
from slack_bolt import App, BoltRequest
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.middleware.authorization import SingleTeamAuthorization
from slack_sdk.errors import SlackApiError, SlackClientError, SlackClientNotConnectedError

from greenroom.ledger.books import Ledger
from greenroom.runtime.notices import outage_over
from greenroom.slack.api import socket_refused
from greenroom_agents.errors import Outage

log = structlog.get_logger()

_SERVICE = "slack socket"


class _Handler(SocketModeHandler):
    """Answers what it has begun before it hangs up, or a press that counted would show as failed."""

    def __init__(self, app: App, app_token: str) -> None:
        self._answering, self._is_leaving, self._changed = 0, False, threading.Condition()
        super().__init__(app, app_token)

    def handle(self, client: Any, req: Any) -> None:
        with self._changed:
            if self._is_leaving:
                return  # Slack sends an event again, and tells a person that their press failed.
            self._answering += 1
        try:
            super().handle(client, req)
        except SlackClientNotConnectedError:
            # The request has been dealt with, and if Slack sends it again it counts once.
            log.warning("slack socket closed before the answer")
        finally:
            with self._changed:
                self._answering -= 1
                self._changed.notify_all()

    def leave(self) -> None:
        with self._changed:
            self._is_leaving = True
            self._changed.wait_for(lambda: not self._answering)
        self.close()  # type: ignore[no-untyped-call]


def listen_on_socket(app: App, app_token: str, ledger: Ledger, stop: threading.Event) -> None:
    """Returns when `stop` is set. Once connected, the SDK reconnects by itself."""
    _identify(app)
    handler = _Handler(app, app_token)
    try:
        handler.connect()  # type: ignore[no-untyped-call]
        if not handler.client.is_connected():
            raise Outage(_SERVICE, "Slack's socket cannot be reached; reactions are still found by polling.")
        with ledger.write() as books:
            outage_over(books, _SERVICE)
        stop.wait()
    except SlackApiError as error:
        raise Outage(_SERVICE, socket_refused(error)) from error
    except (OSError, HTTPException, SlackClientError) as error:
        raise Outage(_SERVICE, f"Slack cannot be reached ({error}).") from error
    finally:
        handler.leave()


def _identify(app: App) -> None:
    """Bolt would ask who we are during the first request, and lose that press if Slack failed just then."""
    for middleware in app._middleware_list:
        if isinstance(middleware, SingleTeamAuthorization) and not middleware.auth_test_result:
            try:
                middleware.auth_test_result = app.client.auth_test()
            except (OSError, HTTPException, SlackClientError) as error:
                fix = "if this lasts, check the network and SLACK_BOT_TOKEN"
                raise Outage(_SERVICE, f"Slack does not say who we are; {fix}.") from error


def answer_request(app: App, body: bytes, headers: Mapping[str, str]) -> tuple[int, dict[str, str], str]:
    """Bolt checks the signature."""
    try:
        response = app.dispatch(BoltRequest(body=body.decode(), headers=dict(headers)))
    except ValueError:
        return 400, {}, ""
    return response.status, response.first_headers_without_set_cookie(), response.body
