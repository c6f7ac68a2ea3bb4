"""Shows a mail's outcome in the host's own mail client."""

import re

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientReadOnlyError

from greenroom.mail.ports import Place

LABEL_PREFIX, KEYWORD_PREFIX = "Greenroom/", "Greenroom-"
ANY_KEYWORD = b"\\*"


def is_gmail(client: IMAPClient) -> bool:
    return bool(client.has_capability("X-GM-EXT-1"))


def tag_mail(client: IMAPClient, folder: str, place: Place, outcome: str) -> None:
    """Does nothing where tags cannot be kept: in a read-only folder, or on Microsoft 365."""
    try:
        status = client.select_folder(folder)
    except IMAPClientReadOnlyError:
        return
    if status[b"UIDVALIDITY"] != place.uidvalidity:
        return
    if is_gmail(client):
        _set_label(client, place.uid, LABEL_PREFIX + outcome, folder)
    elif ANY_KEYWORD in status.get(b"PERMANENTFLAGS", [ANY_KEYWORD]):
        _set_keyword(client, place.uid, KEYWORD_PREFIX + re.sub(r"[^A-Za-z0-9_-]+", "-", outcome))


def _set_label(client: IMAPClient, uid: int, label: str, folder: str) -> None:
    labels = client.get_gmail_labels([uid]).get(uid)
    if labels is None:
        return
    client.add_gmail_labels([uid], [label], silent=True)
    # The watched folder is a label too, and may have a name like ours.
    ours = {each for each in map(str, labels) if each.startswith(LABEL_PREFIX)}
    if earlier := ours - {label, folder}:
        client.remove_gmail_labels([uid], sorted(earlier), silent=True)


def _set_keyword(client: IMAPClient, uid: int, keyword: str) -> None:
    flags = client.get_flags([uid]).get(uid)
    if flags is None:
        return
    client.add_flags([uid], [keyword], silent=True)
    # Keywords ignore case, and some servers hand them back in lower case.
    names = {flag.decode(errors="replace").lower() for flag in flags if isinstance(flag, bytes)}
    if earlier := {each for each in names if each.startswith(KEYWORD_PREFIX.lower())} - {keyword.lower()}:
        client.remove_flags([uid], sorted(earlier), silent=True)
