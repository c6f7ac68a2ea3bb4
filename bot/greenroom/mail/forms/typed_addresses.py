"""An address as somebody typed it into a form. Part of a mistyped one belongs to a stranger."""

import re

from greenroom.base.saved_text import one_line
from greenroom.mail.mime.addresses import IN_TEXT, Mailbox, mailbox_in_text, safe_address

# A bracket, a colon, a dash, or a full name.
_LEADS_IN = re.compile(
    r"^[\s\"'“‘*]*$|(?:[<(\[:]|\s[-–—]\s|\b(?:at|is) )\s*$|^(?:[^\W\da-z][\w'.-]*\w,? ){2,}$"
)
_LEADS_OUT = re.compile(r"[\s\"'”’*.,;]*$|\s*[>)\]<(\[]|[,; /]+\S+@|,? [^\W\d]+:? \S")


def typed_mailbox(typed: str) -> Mailbox:
    """Has no address unless the text holds a whole one."""
    text = one_line(typed[:1000])
    found = IN_TEXT.search(text)
    if "." in text.partition("@")[2] and (address := safe_address(text)):
        return Mailbox(address)
    if found is None:
        return Mailbox() if "@" in text else mailbox_in_text(text)
    is_whole = _LEADS_IN.search(text[: found.start()]) and _LEADS_OUT.match(text, found.end())
    return mailbox_in_text(text) if is_whole or re.search(r"<[^<>\s]+@[^<>\s]+>", text) else Mailbox()


def only_an_address(text: str) -> str:
    """The address, if the text is one and nothing else."""
    found = IN_TEXT.fullmatch(text.strip(" *<>"))
    return safe_address(found[0]) if found else ""
