"""What forms and workflow tools call the parts of a mail. Each list runs from the surest name down."""

import re

from greenroom.base.saved_text import plain_key

ADDRESS = (
    *("from", "fromemail", "fromaddress", "senderemail", "email", "emailaddress", "youremail"),
    *("youremailaddress", "contactemail", "respondentemail", "workemail", "sender", "mail", "guestemail"),
    *("emailadresse", "courriel", "correo", "correoelectrónico", "username"),
)
NAME = (
    *("fromname", "sendername", "name", "fullname", "yourname", "yourfullname", "contactname"),
    *("firstandlastname", "nom", "nombre"),
)
SUBJECT = ("subject", "subjectline", "emailsubject", "yoursubject", "betreff")
TEXT = (
    *("body", "text", "textplain", "bodyplain", "bodytext", "textbody", "plain", "plaintext", "textcontent"),
    *("message", "yourmessage", "messagebody", "emailbody", "pitch", "yourpitch", "pitchtext", "content"),
    "nachricht",
)
HTML = ("html", "texthtml", "bodyhtml", "htmlbody", "htmlcontent", "textashtml")
MESSAGE_ID = ("internetmessageid", "messageid")
IN_REPLY_TO = ("inreplyto",)
REFERENCES = ("references",)
REPLY_TO = ("replyto", "replytoemail")
RECIPIENTS = ("to", "toemail", "recipient")
# What a tool adds for its own use is no answer to a question.
BOOKKEEPING = (
    *("", "id", "uid", "threadid", "labelids", "labels", "headers", "headerlines", "attachments", "snippet"),
    *(
        "cc",
        "bcc",
        "sizeestimate",
        "formid",
        "formmode",
        "submissionid",
        "respondentid",
        "responseid",
        "token",
    ),
    *("ip", "ipaddress", "useragent", "grecaptcharesponse", "metadata", "attributes", "networkid"),
    *("responsetype", "entryid", "submissionip", "collectorid"),
    *("fromtype", "toname", "toaddress", "totype", "importance", "sensitivity"),
)

_MAX_QUESTION_CHARS = 120
_MAX_HEADING_CHARS = 60
_FILLER = frozenset(
    "hi hello and so please what whats s is your tell us enter the of on at in utc gmt local full "
    "legal preferred required optional".split()
)
_WHEN = frozenset(
    "date time datetime timestamp stamp submit submitted submission created creation received sent added entry "
    "internal response recorded completed completion start started end zeitstempel horodateur horodatage marca "
    "temporal carimbo de data hora informazioni cronologiche tijdstempel tidsstämpel datum fecha".split()
)
_SOMEBODY_ELSE = re.compile(
    r"\b(?:refer\w*|recommended|heard?|friend|nominee|assistant|colleague|manager|publicist|agent|their|cc|bcc|"
    r"^(?:sen[dt] )?to|recipient|pay ?pal|someone|somebody|billing|emergency)\b"
)
_ASKING_THE_WRITER = frozenset(
    "e mail email address best good contact work business personal primary reach reply you to for where how which "
    "can should do we i a an respondent".split()
)
_THE_WRITER = re.compile(r"\b(?:your|(?:reach|contact|email|to) you)\b")


def words_of(label: str) -> list[str]:
    """`yourName`, `your_name` and "Your name?" are the same two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label[: 2 * _MAX_QUESTION_CHARS])
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def is_address_label(label: str) -> bool:
    """True of "Email" and "What is the best email to reach you at?", and not of "Your referrer's email"."""
    key = plain_key(label[: 2 * _MAX_QUESTION_CHARS])
    if key in ADDRESS:
        return True
    longest = _MAX_QUESTION_CHARS if "?" in label or _is_about_the_writer(label) else _MAX_HEADING_CHARS
    return len(label) <= longest and "email" in key and may_hold_the_writers_address(label)


def is_plainly_the_writers(label: str) -> bool:
    """Any further word, as in "Guest email", may make it somebody else's."""
    return plain_key(label) in set(ADDRESS) - {"guestemail"} or _telling_words(label) <= _ASKING_THE_WRITER


def may_hold_the_writers_address(label: str) -> bool:
    text = " ".join(words_of(label))
    is_ours = plain_key(label) in (*RECIPIENTS, *REPLY_TO, *MESSAGE_ID, *IN_REPLY_TO, *REFERENCES)
    return not is_ours and not _SOMEBODY_ELSE.search(text)


def address_rank(label: str) -> int:
    """The lower, the likelier that the answer is the address of whoever filled in the form."""
    key = plain_key(label)
    if key in ADDRESS and key != "guestemail":
        return ADDRESS.index(key)
    return len(ADDRESS) + (not _is_about_the_writer(label))


def is_name_label(label: str) -> bool:
    words = words_of(label)
    asks = re.search(r"\byour (?:full )?name\b|\bwe call you\b", " ".join(words)) and "email" not in words
    if plain_key(label) in NAME or _telling_words(label) in ({"name"}, {"first", "last", "name"}):
        return True
    return (
        bool(asks) and len(label) <= _MAX_QUESTION_CHARS and not {"first", "last", "pronounce"} & set(words)
    )


def is_first_name(label: str) -> bool:
    return _telling_words(label) - {"name"} in ({"first"}, {"given"}, {"firstname"}, {"vorname"}, {"prénom"})


def is_last_name(label: str) -> bool:
    return _telling_words(label) - {"name"} in ({"last"}, {"family"}, {"lastname"}, {"surname"}, {"nachname"})


def is_date_label(label: str) -> bool:
    """True of "Submitted on" and "Start Date (UTC)", and not of "Date of birth" or "Preferred time"."""
    words = set(words_of(label)) - (_FILLER - {"preferred", "your"})
    return (bool(words) and words <= _WHEN) or plain_key(label) in ("submittedat", "createdat", "receivedat")


def _is_about_the_writer(label: str) -> bool:
    return _THE_WRITER.search(" ".join(words_of(label))) is not None


def _telling_words(label: str) -> set[str]:
    return set(words_of(label)) - _FILLER
