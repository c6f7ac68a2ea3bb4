"""Finding mail that was in the watched folder, and that the host has moved since. Their other mail is not ours."""

from datetime import date

from imapclient import IMAPClient

from greenroom.mail.imap.folders import examine, find_sent
from greenroom.mail.imap.tags import KEYWORD_PREFIX, LABEL_PREFIX

_NOT_KEPT = {b"\\noselect", b"\\nonexistent", b"\\trash", b"\\junk", b"\\drafts", b"\\all"}
_AT_ONCE = 500


def find_filed_away(client: IMAPClient, watched: str, since: date) -> list[tuple[str, int, list[int]]]:
    """Each folder's name, UIDVALIDITY and UIDs: what has our tag, and what went from the inbox to the archive."""
    found, sent, is_the_inbox = [], find_sent(client), watched.upper() == "INBOX"
    for flags, separator, name in client.list_folders():
        attributes = {flag.lower() for flag in flags}
        if attributes & _NOT_KEPT or name == sent or name.lower() == watched.lower():
            continue
        uidvalidity, uids = examine(client, name).uidvalidity, sorted(client.search(["SINCE", since]))
        short = name.lower().removeprefix(f"inbox{(separator or b'/').decode()}")
        is_archive = b"\\archive" in attributes or short in ("archive", "archives")
        # Gmail shows each label as a folder.
        is_all_ours = name.startswith(LABEL_PREFIX) or (is_archive and is_the_inbox)
        found.append((str(name), uidvalidity, uids if is_all_ours else _tagged(client, uids)))
    return found


def _tagged(client: IMAPClient, uids: list[int]) -> list[int]:
    ours = KEYWORD_PREFIX.lower().encode()
    return sorted(
        uid
        for start in range(0, len(uids), _AT_ONCE)
        for uid, flags in client.get_flags(uids[start : start + _AT_ONCE]).items()
        if any(isinstance(flag, bytes) and flag.lower().startswith(ours) for flag in flags)
    )
