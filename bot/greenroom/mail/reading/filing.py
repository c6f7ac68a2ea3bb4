"""What a mail program recorded about a saved mail: when it came, and whether it is spam, deleted or sent."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import PurePath

from greenroom.base.saved_text import plain_key
from greenroom.domain.mail import FiledAs, Mail, SenderSource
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
        "Sent|Sent Mail|Sent Items|Sent Messages|Gesendet|Gesendete Elemente|Envoyé|Envoyés|Messages envoyés|"
        "Éléments envoyés|Enviado|Enviados|Enviadas|Elementos enviados|Inviati|Inviata|Posta inviata|Verzonden|"
        "Skickat|Sendt|Lähetetyt|Wysłane|Odesláno|Odeslané|Elküldött|Trimise|Gönderilmiş Postalar|Terkirim|"
        "Отправленные|Надіслані|送信済み|送信済みメール|已发送|已发邮件|寄件備份|보낸편지함"
    ),
}
_BY_NAME = {plain_key(name): filed_as for filed_as, names in _NAMES.items() for name in names.split("|")}
_LABEL = re.compile(r'\s*("[^"]*"|[^,]+)')
_THUNDERBIRD_DELETED = {"x-mozilla-status": 0x8, "x-mozilla-status2": 0x200000}
_MAILDIR_FLAGS = {"T": FiledAs.DELETED, "D": FiledAs.DRAFT}
_LONGEST_DELIVERY = timedelta(days=5)


@dataclass(frozen=True)
class Filing:
    """What the file around a mail, or its name, says of it."""

    at: datetime | None = None
    filed_as: FiledAs | None = None


def filed_by_folder(name: PurePath) -> FiledAs | None:
    """Knows `Trash`, `Junk.mbox`, `Sent.sbd` and a Maildir's `.INBOX.Drafts`."""
    names = (re.sub(r"\.(?:mbox|sbd)$", "", part).split(".") for part in name.parts)
    return _named(each for part in names for each in (part if not part[0] else [".".join(part)]))


def maildir_filing(name: PurePath) -> Filing | None:
    """A Maildir names each mail after the second at which it arrived, and ends the name with its flags."""
    arrived = re.match(r"\d{9,10}", name.name)
    if not (arrived and name.parent.name in ("cur", "new")):
        return None
    flags = "".join(re.findall(r"[:;!]2,(\w*)$", name.name))
    filed_as = next((meaning for flag, meaning in _MAILDIR_FLAGS.items() if flag in flags), None)
    return Filing(datetime.fromtimestamp(int(arrived[0]), UTC), filed_as)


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
    return mail.model_copy(update={"imported": True, "filed_as": filed_as, "received_at": received_at})


def _filed_by_headers(headers: Headers) -> FiledAs | None:
    if any(_bits(headers.first(name)) & bit for name, bit in _THUNDERBIRD_DELETED.items()):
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
    return _named(_LABEL.findall(headers.text("x-gmail-labels")))


def _named(names: Iterable[str]) -> FiledAs | None:
    found = {_BY_NAME.get(plain_key(name)) for name in names}
    return next((filed_as for filed_as in _NAMES if filed_as in found), None)


def _bits(value: str) -> int:
    with suppress(ValueError):
        return int(value, 16)
    return 0
