"""What a mail program recorded about a saved mail: when it came, and whether it is spam, deleted or sent."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import PurePath

from greenroom.base.saved_text import plain_key
from greenroom.domain.mail import FiledAs, Mail, SenderSource, Unsettled
from greenroom.mail.mime.headers import Headers

# Gmail's labels and the folders of mail programs are named in their user's language.
_NAMES = {
    FiledAs.SPAM: (
        "Spam|Junk|Junk Mail|Junk E-mail|Bulk Mail|Spamverdacht|Indésirables|Courrier indésirable|Pourriel|"
        "Correo no deseado|Posta indesiderata|Lixo eletrônico|Ongewenste e-mail|Skräppost|Søppelpost|Roskaposti|"
        "Спам|Ανεπιθύμητα|ספאם|迷惑メール|垃圾邮件|垃圾郵件|스팸|스팸함"
    ),
    FiledAs.DELETED: (
        "Trash|Bin|Deleted|Deleted Items|Deleted Messages|Papierkorb|Gelöschte Elemente|Corbeille|"
        "Éléments supprimés|Papelera|Elementos eliminados|Paperera|Cestino|Lixeira|Lixo|Prullenbak|Papperskorg|"
        "Papperskorgen|Papirkurv|Roskakori|Kosz|Koš|Kôš|Kuka|Coș de gunoi|Çöp Kutusu|Sampah|Thùng rác|Корзина|"
        "Кошик|Κάδος απορριμμάτων|אשפה|المهملات|ゴミ箱|已删除邮件|垃圾桶|휴지통"
    ),
    FiledAs.DRAFT: (
        "Draft|Drafts|Entwurf|Entwürfe|Brouillon|Brouillons|Borrador|Borradores|Bozza|Bozze|Rascunho|Rascunhos|"
        "Concepten|Utkast|Kladder|Luonnokset|Wersje robocze|Koncepty|Taslaklar|Черновики|Чернетки|下書き|草稿|"
        "임시보관함"
    ),
    FiledAs.CHAT: "Chat|Chats|Tchat|Czat|Чат|Чаты|チャット|聊天|채팅",
    FiledAs.SENT: (
        "Sent|Sent Items|Sent Messages|Sent Mail|Gesendet|Gesendete Elemente|Envoyé|Envoyés|Messages envoyés|"
        "Éléments envoyés|Enviado|Enviados|Enviadas|Elementos enviados|Inviati|Inviata|Posta inviata|Verzonden|"
        "Skickat|Sendt|Lähetetyt|Wysłane|Odesláno|Odeslané|Elküldött|Trimise|Gönderilmiş Postalar|Terkirim|"
        "Gesendete Objekte|Itens Enviados|Verzonden items|"
        "Отправленные|Надіслані|送信済み|送信済みメール|已发送|已发邮件|寄件備份|보낸편지함"
    ),
}
SENT_NAMES = _NAMES[FiledAs.SENT].lower().split("|")
_BY_NAME = {plain_key(name): filed_as for filed_as, names in _NAMES.items() for name in names.split("|")}
_INBOX = frozenset(
    "inbox maildir posteingang boîtederéception recibidos bandejadeentrada caixadeentrada postainarrivo postvakin "
    "inkorg inkorgen indbakke innboks saapuneet odebrane входящие 受信トレイ 收件箱 받은편지함".split()
)
_LABEL = re.compile(r'\s*("[^"]*"|[^,]+)')
_DELETED_BITS = {"x-mozilla-status": 0x8, "x-mozilla-status2": 0x200000, "x-evolution": 0x2}
_ANSWERED_BITS = {"x-mozilla-status": 0x2, "x-evolution": 0x1}
_MAILDIR_FLAGS = {"T": FiledAs.DELETED, "D": FiledAs.DRAFT}
_LONGEST_DELIVERY = timedelta(days=5)


@dataclass(frozen=True)
class Filing:
    """What the file around a mail, or its name, says of it."""

    at: datetime | None = None
    filed_as: FiledAs | None = None
    unsettled: frozenset[Unsettled] = frozenset()


def filing_by_place(
    place: PurePath, *, is_mbox: bool, was_named: bool = False, flagged: Filing | None = None
) -> Filing:
    """`place` starts at the folder that the host pointed at. A mailbox or folder that they named is their choice."""
    flagged = flagged or _maildir_flags(place) or Filing()
    in_maildir = is_in_a_maildir(place)
    folders = place.parts if is_mbox else place.parts[: -2 if in_maildir else -1]
    # `Trash-1`, `Junk.mbox`, `Sent.sbd`, `INBOX.Drafts`
    filed_as = flagged.filed_as or filed_by_names(re.split(r"[./]|-\d+\b", "/".join(folders)))
    # Apple Mail has folders of its own inside each mailbox.
    own = [each for each in folders if each.endswith(".mbox")] or folders
    is_chosen = was_named or not own or (len(own) == 1 and not is_mbox and not own[0].endswith(".mbox"))
    is_inbox = is_chosen or plain_key(re.sub(r"\.(?:mbox|mbx|txt)$", "", own[-1])) in _INBOX
    return Filing(flagged.at, filed_as, flagged.unsettled | (set() if is_inbox else {Unsettled.FOLDER}))


def is_in_a_maildir(place: PurePath) -> bool:
    return _maildir_flags(place) is not None


def _maildir_flags(place: PurePath) -> Filing | None:
    """A Maildir names each mail after the second at which it arrived, and ends the name with its flags."""
    arrived = re.match(r"\d{9,10}", place.name)
    if not (arrived and place.parent.name in ("cur", "new")):
        return None
    flags = "".join(re.findall(r"[:;!]2,(\w*)$", place.name))
    filed_as = next((meaning for flag, meaning in _MAILDIR_FLAGS.items() if flag in flags), None)
    answered = frozenset([Unsettled.ANSWERED] if "R" in flags else [])
    return Filing(datetime.fromtimestamp(int(arrived[0]), UTC), filed_as, answered)


def as_imported(mail: Mail, headers: Headers, filing: Filing, own_addresses: Collection[str]) -> Mail:
    """Only for saved mail: on its way in, any sender can write these headers."""
    filed_as = _filed_by_headers(headers) or filing.filed_as
    is_to_oneself = not {mail.author, *own_addresses}.isdisjoint(mail.recipients)
    # A website sends its form through the host's own account, and the host forwards pitches to the show.
    if filed_as is FiledAs.SENT and (is_to_oneself or mail.sender_source is SenderSource.FORM):
        filed_as = None
    # Some programs write the day of the export there. No mail is that long on its way.
    is_of_the_export = filing.at and mail.date and filing.at - mail.date > _LONGEST_DELIVERY
    received_at = mail.received_at or (None if is_of_the_export else filing.at)
    found = {"filed_as": filed_as, "received_at": received_at, "unsettled": _unsettled(headers, filing)}
    return mail.model_copy(update={"imported": True, **found})


def _unsettled(headers: Headers, filing: Filing) -> tuple[Unsettled, ...]:
    found = set(filing.unsettled)
    if labels := _gmail_labels(headers):  # Takeout puts every folder in one file.
        found.discard(Unsettled.FOLDER)
    if (labels and _INBOX.isdisjoint(map(plain_key, labels))) or headers.keyword("x-spam-flag") == "yes":
        found.add(Unsettled.FOLDER)
    if _has_bit(headers, _ANSWERED_BITS) or re.fullmatch("[DFT]*A[DFT]*", headers.first("x-status")):
        found.add(Unsettled.ANSWERED)
    return tuple(sorted(found))


def _filed_by_headers(headers: Headers) -> FiledAs | None:
    if _has_bit(headers, _DELETED_BITS):
        return FiledAs.DELETED
    if re.fullmatch("[AFT]*D[AFT]*", headers.first("x-status")):
        return FiledAs.DELETED
    if "x-mozilla-draft-info" in headers or headers.first("x-unsent") == "1":
        return FiledAs.DRAFT
    if {"junk", "$junk"} & set(
        f"{headers.first('x-mozilla-keys')} {headers.first('x-keywords')}".lower().split()
    ):
        return FiledAs.SPAM
    if "x-gm-thrid" in headers and not any(name in headers for name in ("to", "subject", "message-id")):
        return FiledAs.CHAT
    return filed_by_names(_gmail_labels(headers))


def _gmail_labels(headers: Headers) -> list[str]:
    return _LABEL.findall(headers.text("x-gmail-labels"))


def filed_by_names(names: Iterable[str]) -> FiledAs | None:
    found = {_BY_NAME.get(plain_key(name)) for name in names}
    return next((filed_as for filed_as in _NAMES if filed_as in found), None)


def _has_bit(headers: Headers, bits: Mapping[str, int]) -> bool:
    """Evolution writes the mail's number and a dash before its flags."""
    flags = {name: re.match(r"(?:\w{8}-)?([0-9a-fA-F]{1,8})\b", headers.first(name)) for name in bits}
    return any(found and int(found[1], 16) & bits[name] for name, found in flags.items())
