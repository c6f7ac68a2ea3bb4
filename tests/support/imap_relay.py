"""Stands before a real IMAP server, and keeps single mails back in the ways that hosted servers do."""

import re
import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import Literal, Self

from tests.support.dovecot import Dovecot
from tests.support.servers import HOST, free_port

Way = Literal["silence", "nil", "empty", "no", "hang-up", "unlisted"]
WAYS: tuple[Way, ...] = ("silence", "nil", "empty", "no", "hang-up", "unlisted")
_FETCH = re.compile(rb"(\S+) UID FETCH ([\d,]+) (.*)", re.DOTALL)


class ImapRelay:
    """`withheld` maps a UID, in any folder, to how it is kept back. Only "unlisted" hides headers and size."""

    def __init__(self, behind: Dovecot) -> None:
        self._port, self._behind = free_port(), behind
        self.url = behind.url.replace(f":{behind.port}", f":{self._port}")
        self.withheld: dict[int, Way] = {}

    def __enter__(self) -> Self:
        relay = self

        class Handler(StreamRequestHandler):
            disable_nagle_algorithm = True

            def handle(self) -> None:
                with socket.create_connection((HOST, relay._behind.port)) as server, suppress(OSError):
                    threading.Thread(target=_pass_on, args=(server, self.connection), daemon=True).start()
                    for line in self.rfile:
                        if (changed := relay._change(line)) is None:
                            break
                        self.wfile.write(changed[0])
                        server.sendall(changed[1])
                    server.shutdown(socket.SHUT_RDWR)

        self._server = ThreadingTCPServer((HOST, self._port), Handler)
        self._server.daemon_threads = True
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _change(self, line: bytes) -> tuple[bytes, bytes] | None:
        """What to tell the client, and what to ask of the server. None hangs up."""
        if not (fetch := _FETCH.fullmatch(line)):
            return b"", line
        tag, uids, items = fetch[1], list(map(int, fetch[2].split(b","))), fetch[3]
        ways = {
            uid: way
            for uid in uids
            if (way := self.withheld.get(uid)) and (b"BODY.PEEK[]" in items or way == "unlisted")
        }
        if "hang-up" in ways.values():
            return None
        if "no" in ways.values():
            return tag + b" NO [UNAVAILABLE] FETCH Server error while fetching messages\r\n", b""
        bodies = {"nil": b"NIL", "empty": b'""'}
        told = b"".join(
            b"* %d FETCH (UID %d BODY[] %b)\r\n" % (uid, uid, bodies[way])
            for uid, way in ways.items()
            if way in bodies
        )
        if rest := b",".join(b"%d" % uid for uid in uids if uid not in ways):
            return told, b"%b UID FETCH %b %b" % (tag, rest, items)
        return told + tag + b" OK FETCH completed.\r\n", b""


def _pass_on(server: socket.socket, client: socket.socket) -> None:
    with suppress(OSError):
        while data := server.recv(65536):
            client.sendall(data)
