"""Mail that never reaches the router. It is listed with the reason, and can be rescued."""

from greenroom.domain.cases.contacts import Standing
from greenroom.domain.mail import Automatic, FiledAs, Mail

_AUTOMATIC = {
    Automatic.BOUNCE: "A bounce.",
    Automatic.AUTO_REPLY: "An automatic reply.",
    Automatic.REPORT: "An automatic report.",
    Automatic.CALENDAR: "A calendar's reply, about an event that is not booked here.",
}
_FILED = {
    FiledAs.SPAM: "Your mail program had filed it as spam.",
    FiledAs.DELETED: "It had been deleted in your mail program.",
    FiledAs.DRAFT: "A draft of your own.",
    FiledAs.CHAT: "A line of a chat.",
    FiledAs.SENT: "It was among your sent mail.",
}


def is_machine_written(mail: Mail) -> bool:
    return mail.automatic is not None or mail.written_by_greenroom


def why_ignored(mail: Mail, own_addresses: frozenset[str], standing: Standing | None = None) -> str | None:
    if mail.automatic:
        return _AUTOMATIC[mail.automatic]
    if mail.written_by_greenroom:
        return "A reply that Greenroom wrote."
    if mail.sender in own_addresses:
        return "Sent from your own address."
    if mail.filed_as:
        return _FILED[mail.filed_as]
    if standing is Standing.BLOCKED:
        return "The sender is blocked."
    return None
