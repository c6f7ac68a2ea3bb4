"""A real Dovecot with one account, an INBOX and a Sent folder."""

import grp
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Self
from urllib.parse import quote

from imapclient import IMAPClient

from tests.support import servers
from tests.support.servers import HOST, Certificate

CONFIG = """
protocols = imap
listen = {host}
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
default_internal_user = {user}
default_login_user = {user}
default_internal_group = {group}
first_valid_uid = 1
disable_plaintext_auth = no
auth_failure_delay = 0
mail_location = maildir:{folder}/mail
mail_fsync = never
mail_max_userip_connections = 100
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/home
}}
namespace inbox {{
  inbox = yes
  separator = /
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
SENT = """
namespace inbox {{
  mailbox "{name}" {{
    auto = create
    special_use = \\Sent
  }}
}}
"""
OAUTH = """
auth_mechanisms = plain xoauth2
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth2.conf
}}
"""


@dataclass(frozen=True)
class StoredMail:
    uid: int
    raw: bytes
    flags: frozenset[str]


class Dovecot:
    """Use as a context manager. `sent` names the folder marked \\Sent; `settings` is more configuration."""

    user = "host@show.example"
    password = "open-sesame"

    def __init__(
        self,
        *,
        tls: Literal["starttls", "implicit"] | None = None,
        certificate: Certificate | None = None,
        sent: str | None = "Sent",
        tokeninfo_url: str | None = None,
        settings: str = "",
    ) -> None:
        self.certificate = certificate or (Certificate() if tls else None)
        self._plain_port = servers.free_port()
        self._tls_port = servers.free_port() if tls == "implicit" else 0
        self.port = self._tls_port or self._plain_port
        self._sent, self._tokeninfo_url, self._settings = sent, tokeninfo_url, settings
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def url(self) -> str:
        scheme = "imaps" if self._tls_port else "imap"
        return f"{scheme}://{quote(self.user, safe='')}:{self.password}@{HOST}:{self.port}"

    @property
    def log(self) -> str:
        return (self._folder / "log").read_text()

    def append(self, *raws: bytes, folder: str = "INBOX", received: datetime | None = None) -> None:
        with self.client() as client:
            for raw in raws:
                client.append(folder, raw, msg_time=received)

    def mails(self, folder: str = "INBOX") -> list[StoredMail]:
        with self.client() as client:
            client.select_folder(folder, readonly=True)
            found = client.fetch(client.search(), ["BODY.PEEK[]", "FLAGS"])
        return [
            StoredMail(uid, data[b"BODY[]"], frozenset(map(bytes.decode, data[b"FLAGS"])) - {"\\Recent"})
            for uid, data in sorted(found.items())
        ]

    def flags(self, uid: int, folder: str = "INBOX") -> frozenset[str]:
        return next(mail.flags for mail in self.mails(folder) if mail.uid == uid)

    def delete(self, uid: int, folder: str = "INBOX") -> None:
        with self.client() as client:
            client.select_folder(folder)
            client.delete_messages([uid])
            client.expunge()

    def create_folder(self, folder: str) -> None:
        with self.client() as client:
            client.create_folder(folder)

    def recreate_folder(self, folder: str = "INBOX") -> None:
        """Leaves the folder empty, with a new UIDVALIDITY and UIDs that start again at 1."""
        with self.client() as client:
            before = client.folder_status(folder, ["UIDVALIDITY"])[b"UIDVALIDITY"]
            if folder != "INBOX":
                client.delete_folder(folder)
                client.create_folder(folder)
                return
        # INBOX cannot be deleted over IMAP, so it is replaced on disk.
        self.stop()
        maildir = self._folder / "mail"
        for pattern in ("cur/*", "new/*", "dovecot.index*", "dovecot.list.index*", "dovecot-uidlist"):
            for path in maildir.glob(pattern):
                path.unlink()
        self.start()
        self._doveadm("mailbox", "update", "-u", self.user, "--uid-validity", str(before + 100), folder)

    def drop_connections(self) -> None:
        # 68 means that nobody was connected.
        self._doveadm("kick", "-f", self.user, also_fine=68)

    @contextmanager
    def client(self) -> Iterator[IMAPClient]:
        with IMAPClient(HOST, self._plain_port, ssl=False, timeout=30) as client:
            client.login(self.user, self.password)
            yield client

    def start(self) -> None:
        self._process = servers.start_process(
            [self._program, "-F", "-c", self._folder / "dovecot.conf"],
            self._folder / "output",
            lambda: servers.accepts_connections(self._plain_port),
            process_group=0,
            **servers.as_server_user(),
        )

    def stop(self) -> None:
        if self._process:
            servers.stop_process(self._process)
            # The processes that serve clients would outlive their master for a while.
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGTERM)
            self._process = None

    def restart(self) -> None:
        self.stop()
        self.start()

    def __enter__(self) -> Self:
        self._program = _find_dovecot()
        with ExitStack() as stack:
            self._folder = stack.enter_context(servers.server_folder())
            (self._folder / "dovecot.conf").write_text(self._configure())
            self.start()
            stack.callback(self._kill)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _kill(self) -> None:
        """An orderly stop takes a second, and the mail is about to be deleted."""
        if self._process:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None

    def _configure(self) -> str:
        folder, user = self._folder, servers.server_user()
        config = CONFIG.format(
            host=HOST,
            folder=folder,
            user=user.pw_name,
            group=grp.getgrgid(user.pw_gid).gr_name,
            password=self.password,
            port=self._plain_port,
            tls_port=self._tls_port,
        )
        if self.certificate:
            self.certificate.write_key_and_chain(folder / "tls.pem")
            config += f"ssl = yes\nssl_cert = <{folder}/tls.pem\nssl_key = <{folder}/tls.pem\n"
        else:
            config += "ssl = no\n"
        if self._sent:
            config += SENT.format(name=self._sent)
        if self._tokeninfo_url:
            oauth = f"tokeninfo_url = {self._tokeninfo_url}\nusername_attribute = email\n"
            (folder / "oauth2.conf").write_text(oauth)
            config = OAUTH.format(folder=folder) + config
        return f"{config}{self._settings}\n"

    def _doveadm(self, *arguments: str, also_fine: int = 0) -> None:
        done = subprocess.run(
            [servers.find_program("doveadm"), "-c", self._folder / "dovecot.conf", *arguments],
            cwd=self._folder,
            capture_output=True,
            text=True,
            **servers.as_server_user(),
        )
        assert done.returncode in (0, also_fine), done.stderr


def _find_dovecot() -> str:
    program = servers.find_program("dovecot", "/usr/sbin", "/usr/local/sbin")
    if program is None:
        servers.missing("Dovecot is not installed (Debian: apt-get install dovecot-imapd).")
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout.strip()
    if not version.startswith("2.3."):
        servers.missing(f"The tests configure Dovecot 2.3, and {version} reads another format.")
    return program
