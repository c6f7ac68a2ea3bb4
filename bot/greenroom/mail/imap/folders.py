"""Finding and opening IMAP folders."""

from imapclient import IMAPClient

from greenroom.mail.ports import Place
from greenroom.mail.reading.filing import SENT_NAMES


def find_sent(client: IMAPClient) -> str | None:
    """The folder marked \\Sent, or else one with a usual name at the top or directly under INBOX."""
    by_name: dict[str, str] = {}
    for flags, separator, name in client.list_folders():
        attributes = {flag.lower() for flag in flags}
        if attributes & {b"\\noselect", b"\\nonexistent"}:
            continue
        if b"\\sent" in attributes:
            return str(name)
        by_name.setdefault(name.lower().removeprefix(f"inbox{(separator or b'/').decode()}"), name)
    return next((by_name[name] for name in SENT_NAMES if name in by_name), None)


def examine(client: IMAPClient, name: str) -> Place:
    """Opens the folder read-only and returns its end."""
    status = client.select_folder(name, readonly=True)
    if b"UIDNEXT" in status:
        last_uid = status[b"UIDNEXT"] - 1
    else:
        last_uid = max(client.search("UID *"), default=0) if status[b"EXISTS"] else 0
    return Place(status[b"UIDVALIDITY"], last_uid)
