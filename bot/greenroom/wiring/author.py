"""The check that replies leave from GREENROOM_FROM, with the mailbox that can tell."""

from email.utils import parseaddr

from greenroom.sending.author import AuthorCheck
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.parts import Parts


def wire_author_check(parts: Parts, assembly: Assembly) -> None:
    if check := build_author_check(parts):
        assembly.last_looks.append(check.last_look)


def build_author_check(parts: Parts) -> AuthorCheck | None:
    smtp, imap, mailbox = parts.smtp_account, parts.imap_account, parts.mailbox
    if smtp is None:
        return None
    login = smtp.would_replace(parseaddr(parts.policy.author)[1])
    if login and not (imap and imap.is_google and imap.user.lower() == smtp.user.lower()):
        from greenroom.mail.imap.mailbox import ImapMailbox

        mailbox = ImapMailbox(smtp.over_imap, parts.reader.read)
    return AuthorCheck(parts.ledger, parts.policy, mailbox, login) if mailbox else None
