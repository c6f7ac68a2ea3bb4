"""Finding and opening IMAP folders."""

from imapclient import IMAPClient

from greenroom.mail.ports import Place
from greenroom.mail.reading.filing import SENT_NAMES

_CANNOT_BE_OPENED = frozenset({b"\\noselect", b"\\nonexistent"})
# For servers that mark no folder.
_ARCHIVE_NAMES = ("archive", "archives", "archiv", "archivo", "archivio", "archief", "arquivo")


def find_sent(client: IMAPClient) -> str | None:
    """The folder marked \\Sent, or else one with a usual name at the top or directly under INBOX."""
    by_name: dict[str, str] = {}
    for flags, separator, name in client.list_folders():
        attributes = {flag.lower() for flag in flags}
        if attributes & _CANNOT_BE_OPENED:
            continue
        if b"\\sent" in attributes:
            return str(name)
        by_name.setdefault(name.lower().removeprefix(f"inbox{(separator or b'/').decode()}"), name)
    return next((by_name[name] for name in SENT_NAMES if name in by_name), None)


def find_archives(client: IMAPClient) -> list[str]:
    """Those marked \\All or \\Archive, or called Archive, and the folders under an archive, such as its years."""
    listed = [
        ({flag.lower() for flag in flags}, (separator or b"/").decode(), str(name))
        for flags, separator, name in client.list_folders()
    ]
    tops = [
        name
        for flags, separator, name in listed
        if flags & {b"\\all", b"\\archive"}
        or name.lower().removeprefix(f"inbox{separator}") in _ARCHIVE_NAMES
    ]
    return [
        name
        for flags, separator, name in listed
        if flags.isdisjoint(_CANNOT_BE_OPENED)
        and any(name == top or name.startswith(top + separator) for top in tops)
    ]


def examine(client: IMAPClient, name: str) -> Place:
    """Opens the folder read-only and returns its end."""
    status = client.select_folder(name, readonly=True)
    if b"UIDNEXT" in status:
        last_uid = status[b"UIDNEXT"] - 1
    else:
        last_uid = max(client.search("UID *"), default=0) if status[b"EXISTS"] else 0
    return Place(status[b"UIDVALIDITY"], last_uid)
