"""The two ways in which Slack reaches an app: Socket Mode and signed HTTP requests."""

import hashlib
import hmac
import json
import logging
import random
import socket
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode

from websockets.exceptions import ConnectionClosed
from websockets.protocol import State
from websockets.sync.server import ServerConnection, serve

from tests.support.servers import HOST, free_port
from tests.support.slack.reading import Json
from tests.support.slack.workspace import APP_ID

SIGNING_SECRET = "stand-in-signing-secret"
PATIENCE_SECONDS = 20
"""Far over Slack's 3 seconds, so that a busy machine fails no test. Benchmarks read `Ack.latency`."""

Post = Callable[[bytes, dict[str, str]], tuple[int, str | bytes]]

# Clients that vanish are routine here, and the library would log a traceback for each.
_quiet = logging.Logger("stand-in", logging.CRITICAL)


@dataclass(frozen=True)
class Envelope:
    type: Literal["events_api", "interactive", "slash_commands"]
    payload: Json
    retry_attempt: int = 0


@dataclass(frozen=True)
class Ack:
    envelope: Envelope
    payload: Json | None = None
    latency: float | None = None
    """In seconds. None when the envelope was not delivered."""

    @property
    def delivered(self) -> bool:
        return self.latency is not None


class SocketMode:
    def __init__(self) -> None:
        self._port = free_port()
        self.url = f"ws://{HOST}:{self._port}/link?ticket=stand-in"
        self.connections: list[ServerConnection] = []
        self._awaited: dict[str, Future[Json | None]] = {}

    def start(self) -> None:
        self._server = serve(
            self._serve,
            HOST,
            self._port,
            compression=None,
            ping_interval=None,
            close_timeout=0,
            logger=_quiet,
        )
        self._thread = threading.Thread(target=self._server.serve_forever, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self.disconnect(warn=False)
        self._server.shutdown()
        self._thread.join()

    def disconnect(self, *, warn: bool) -> None:
        leaving, self.connections = self.connections, []
        for connection in leaving:
            with suppress(ConnectionClosed, OSError):
                if warn:
                    connection.send(json.dumps({"type": "disconnect", "reason": "refresh_requested"}))
                else:
                    connection.socket.shutdown(socket.SHUT_RDWR)

    def deliver(self, envelope: Envelope) -> Ack:
        if not (connections := list(self.connections)):
            return Ack(envelope)
        envelope_id = str(uuid.uuid4())
        frame = {
            "envelope_id": envelope_id,
            "type": envelope.type,
            "payload": envelope.payload,
            "accepts_response_payload": envelope.type != "events_api",
        }
        if envelope.type == "events_api":
            frame["retry_attempt"] = envelope.retry_attempt
            frame["retry_reason"] = "timeout" if envelope.retry_attempt else ""
        answer = self._awaited[envelope_id] = Future()
        started = time.perf_counter()
        try:
            # With several connections open, Slack promises none of them in particular.
            connection = random.choice(connections)
            connection.send(json.dumps(frame))
            while not wait([answer], 0.1).done and time.perf_counter() < started + PATIENCE_SECONDS:
                if connection.state is State.CLOSED and not wait([answer], 1).done:
                    return Ack(envelope)
            return Ack(envelope, answer.result(0), time.perf_counter() - started)
        except ConnectionClosed:
            return Ack(envelope)
        except TimeoutError:
            raise AssertionError(f"The app never acknowledged {envelope}.") from None
        finally:
            del self._awaited[envelope_id]

    def _serve(self, connection: ServerConnection) -> None:
        hello = {"type": "hello", "num_connections": len(self.connections) + 1}
        with suppress(ConnectionClosed):
            connection.send(json.dumps(hello | {"connection_info": {"app_id": APP_ID}}))
            self.connections.append(connection)
            for frame in connection:
                ack = json.loads(frame)
                if (answer := self._awaited.get(ack.get("envelope_id"))) and not answer.done():
                    answer.set_result(ack.get("payload"))
        with suppress(ValueError):
            self.connections.remove(connection)


def deliver_signed(post: Post, envelope: Envelope) -> Ack:
    content_type = "application/x-www-form-urlencoded"
    if envelope.type == "events_api":
        body, content_type = json.dumps(envelope.payload), "application/json"
    elif envelope.type == "interactive":
        body = urlencode({"payload": json.dumps(envelope.payload)})
    else:
        body = urlencode(envelope.payload)
    now = str(int(time.time()))
    signature = hmac.new(SIGNING_SECRET.encode(), f"v0:{now}:{body}".encode(), hashlib.sha256).hexdigest()
    headers = {
        "content-type": content_type,
        "x-slack-request-timestamp": now,
        "x-slack-signature": f"v0={signature}",
    }
    if envelope.retry_attempt:
        headers |= {"x-slack-retry-num": str(envelope.retry_attempt), "x-slack-retry-reason": "http_timeout"}
    started = time.perf_counter()
    status, answer = post(body.encode(), headers)
    latency = time.perf_counter() - started
    assert status == 200, f"The app answered {status} {answer!r} to {envelope}."
    text = answer.decode() if isinstance(answer, bytes) else answer
    if not text:
        return Ack(envelope, None, latency)
    return Ack(envelope, json.loads(text) if text.startswith("{") else {"text": text}, latency)
