"""Unwraps a forwarded mail, so that its writer is judged and answered rather than whoever passed it on."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from email.message import Message

from greenroom.domain.cases.contacts import are_colleagues
from greenroom.mail.limits import MAX_TEXT_CHARS
from greenroom.mail.mime import structure
from greenroom.mail.mime.addresses import Mailbox, is_own, mailbox_in_text, tidy_name
from greenroom.mail.mime.headers import Headers
from greenroom.mail.reading.attachments import enclosed_mail
from greenroom.mail.reading.automatic_words import DAEMON
from greenroom.mail.reading.client_words import FORWARD_PREFIX, REPLY_PREFIX, Field
from greenroom.mail.reading.gateways import without_banners, without_tags
from greenroom.mail.reading.printed_headers import find_earlier_mails
from greenroom.mail.reading.quoting import drop_client_noise, remove_quote_level

_MAX_FORWARDS = 5
_SHORT_NOTE_WORDS = 8
_LONG_NOTE_WORDS = 25
_SIGN_OFF = re.compile(r"(?im)^(?:--|(?:\w+ )?(?:regards|wishes|thanks|best|cheers),?) *$")
_FOR_A_SHOW = re.compile(
    r"(?i)\b(?:pod[ck]ast\w*|(?:the|your) (?:show|pod|listeners|audience)|guest|episode|interview\w*|pitch|"
    r"sponsor\w*|refund|(?:talk|speak) about|(?:have|get|invite|book) (?:\w+ ){1,2}on)\b"
)


@dataclass(frozen=True)
class Letter:
    """What one person wrote: the mail itself, or one that it carries."""

    author: Mailbox
    reply_to: Mailbox
    subject: str
    text: str
    files: tuple[Message, ...]
    is_reply: bool
    forwarder_notes: tuple[str, ...] = ()
    """One for each time it was forwarded, outermost first."""


def read_letter(message: Message, headers: Headers) -> Letter:
    content = structure.read_content(message)
    subject = without_tags(headers.text("subject"))
    return Letter(
        author=headers.mailbox("from"),
        reply_to=_writer_behind_a_list(headers) or _personal_reply_to(headers),
        subject=subject,
        text=without_banners(content.text[: 2 * MAX_TEXT_CHARS]),
        files=tuple(content.files),
        is_reply="in-reply-to" in headers or _subject_says_reply(subject, content.text),
    )


def unwrap_forwards(letter: Letter, own_addresses: Collection[str], recipients: Collection[str]) -> Letter:
    """The innermost forwarded letter, or `letter` itself if it is no forward."""
    for _ in range(_MAX_FORWARDS):
        # A forwarded pitch may quote other mail. Only its subject shows that it was a forward itself.
        is_original = bool(letter.forwarder_notes and letter.text.strip()) and not _subject_says_forward(
            letter
        )
        if is_original or _subject_says_reply(letter.subject, letter.text):
            break
        inner = _attached(letter, own_addresses) or _inline(letter, own_addresses)
        if inner is None or DAEMON.match(inner.author.address):
            break
        # A guest who sends our own mail back is still the correspondent.
        if is_own(inner.author.address, own_addresses) and not is_own(letter.author.address, own_addresses):
            break
        address = letter.author.address
        is_an_insider = is_own(address, own_addresses) or any(
            are_colleagues(address, each) for each in own_addresses or recipients
        )
        if not is_an_insider and _only_illustrates(inner):
            break
        letter = inner
    return letter


def _only_illustrates(forwarded: Letter) -> bool:
    """Whether the note above it is what was written to the show, by someone who encloses another's mail."""
    note = _SIGN_OFF.split(forwarded.forwarder_notes[-1], maxsplit=1)[0]
    length, said = len(note.split()), f"{forwarded.subject}\n{forwarded.text}"
    if _subject_says_forward(forwarded):
        return False
    if _FOR_A_SHOW.search(said):
        return length >= _LONG_NOTE_WORDS and length > 2 * len(said.split())
    return length >= (_SHORT_NOTE_WORDS if _FOR_A_SHOW.search(note) else _LONG_NOTE_WORDS)


def _writer_behind_a_list(headers: Headers) -> Mailbox | None:
    """To pass DMARC, a group puts its own address in From, and the writer's in a header of its own."""
    author = headers.mailbox("from")
    name, via, _ = author.name.partition(" via ")
    lists = f"{headers.first('list-post')} {headers.first('mailing-list')} {headers.first('x-beenthere')}"
    writer = headers.mailboxes("x-original-from", "x-original-sender", "x-mailfrom")
    if not (writer and (via or (author.address and author.address in lists.lower()))):
        return None
    asked_for = _personal_reply_to(headers)
    address = writer[0].address if asked_for.address in ("", author.address) else asked_for.address
    return Mailbox(address, writer[0].name or tidy_name(name if via else ""))


def _personal_reply_to(headers: Headers) -> Mailbox:
    """Mailing lists point Reply-To at themselves, and an answer must not go to the whole list."""
    reply_to = headers.mailbox("reply-to")
    if not reply_to.address:
        return reply_to
    is_bulk = "list-id" in headers or headers.keyword("precedence") in ("bulk", "list")
    is_list = f"mailto:{reply_to.address}" in headers.first("list-post").lower() or (
        is_bulk and reply_to.address in [box.address for box in headers.mailboxes("to", "cc")]
    )
    return Mailbox() if is_list else reply_to


def _attached(letter: Letter, own_addresses: Collection[str]) -> Letter | None:
    note = drop_client_noise(letter.text)
    if note and not FORWARD_PREFIX.match(letter.subject) and not is_own(letter.author.address, own_addresses):
        return None
    for part in letter.files:
        message = enclosed_mail(part)
        if message is not None and "from" in (headers := Headers(message)):
            inner = read_letter(message, headers)
            others = tuple(each for each in letter.files if each is not part)
            return replace(inner, files=inner.files + others, forwarder_notes=(*letter.forwarder_notes, note))
    return None


def _inline(letter: Letter, own_addresses: Collection[str]) -> Letter | None:
    lines = letter.text.split("\n")
    earlier = next(find_earlier_mails(lines), None)
    if earlier is None or not (earlier.author.address or earlier.author.name):
        return None
    subject = without_tags(
        earlier.fields.get(Field.SUBJECT) or FORWARD_PREFIX.sub("", letter.subject, count=1)
    )
    # The host may retype the subject, and a client may use a prefix that is not listed.
    has_other_prefix = re.fullmatch(rf"\w{{1,12}} ?: ?{re.escape(subject)}", letter.subject) is not None
    is_implied = has_other_prefix or is_own(letter.author.address, own_addresses)
    is_stated = earlier.announced_as_forward or _subject_says_forward(letter)
    if not is_stated and (letter.is_reply or not is_implied):
        return None
    return Letter(
        author=earlier.author,
        reply_to=mailbox_in_text(earlier.fields.get(Field.REPLY_TO, "")),
        subject=subject,
        text=without_banners(remove_quote_level(lines[earlier.end :])),
        files=letter.files,
        is_reply=REPLY_PREFIX.match(subject) is not None,
        forwarder_notes=(*letter.forwarder_notes, drop_client_noise("\n".join(lines[: earlier.start]))),
    )


def _subject_says_forward(letter: Letter) -> bool:
    return bool(FORWARD_PREFIX.match(letter.subject)) and not _subject_says_reply(letter.subject, letter.text)


def _subject_says_reply(subject: str, text: str) -> bool:
    # "VS" is a forward in Danish and Norwegian, but a reply in Finnish.
    is_finnish = "Lähettäjä:" in text or " kirjoitti" in text
    return bool(REPLY_PREFIX.match(subject)) or (is_finnish and subject.lower().startswith("vs:"))
