"""Just enough IMAP to play what Dovecot cannot: Gmail's labels, and Exchange's lack of keywords."""

import re
import shlex
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import Self

from tests.support.servers import HOST, free_port


class HostedImap:
    """The inbox holds one mail, with UID 1."""

    def __init__(self, *, gmail: bool) -> None:
        self._port, self._gmail = free_port(), gmail
        self.url = f"imap://host:password@{HOST}:{self._port}"
        self.labels = {"\\Important", "Agencies"}
        self.commands: list[str] = []
        self.mail_comes_as_idle_starts = False
        self._count = 1

    def __enter__(self) -> Self:
        server = self

        class Handler(StreamRequestHandler):
            def handle(self) -> None:
                self.wfile.write(b"* OK ready\r\n")
                logged_in = False
                for line in self.rfile:
                    tag, command = line.decode().strip().split(" ", 1)
                    server.commands.append(command)
                    logged_in = logged_in or command.startswith("LOGIN")
                    lines = server._answer(command, logged_in)
                    if command == "IDLE":
                        self.send(lines)
                        self.rfile.readline()
                        lines = []
                    self.send([f"{tag} BAD unknown"] if lines is None else [*lines, f"{tag} OK done"])

            def send(self, lines: list[str]) -> None:
                self.wfile.write("".join(f"{each}\r\n" for each in lines).encode())

        self._server = ThreadingTCPServer((HOST, self._port), Handler)
        self._server.daemon_threads = True
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, command: str, logged_in: bool) -> list[str] | None:
        match command.split()[0]:
            case "CAPABILITY":
                return ["* CAPABILITY IMAP4rev1 IDLE" + (" X-GM-EXT-1" if self._gmail and logged_in else "")]
            case "LOGIN":
                return []
            case "LOGOUT":
                return ["* BYE"]
            case "LIST":
                return ['* LIST () "/" INBOX', '* LIST (\\Sent) "/" "Sent Items"']
            case "SELECT" | "EXAMINE":
                return [
                    f"* {self._count} EXISTS",
                    "* OK [UIDVALIDITY 1] ok",
                    f"* OK [UIDNEXT {self._count + 1}] ok",
                    "* OK [PERMANENTFLAGS (\\Seen \\Deleted" + (" \\*" if self._gmail else "") + ")] ok",
                ]
            case "IDLE" if self.mail_comes_as_idle_starts:
                self._count += 1
                return ["+ idling", f"* {self._count} EXISTS"]
            case "IDLE":
                return ["+ idling"]
        if command.startswith("UID SEARCH"):
            return ["* SEARCH"]
        return self._answer_about_labels(command) if self._gmail else None

    def _answer_about_labels(self, command: str) -> list[str] | None:
        if command == "UID FETCH 1 (X-GM-LABELS)":
            quoted = " ".join('"{}"'.format(each.replace("\\", "\\\\")) for each in self.labels)
            return [f"* 1 FETCH (X-GM-LABELS ({quoted}) UID 1)"]
        if store := re.fullmatch(r"UID STORE 1 ([+-])X-GM-LABELS\.SILENT \((.*)\)", command):
            named = set(shlex.split(store[2]))
            self.labels = self.labels | named if store[1] == "+" else self.labels - named
            return []
        return None
