"""What forms and workflow tools call the parts of a mail. Each list runs from the surest name down."""

from greenroom.domain.saved_text import plain_key

ADDRESS = (
    *("from", "fromemail", "fromaddress", "senderemail", "email", "emailaddress", "youremail"),
    *("youremailaddress", "contactemail", "respondentemail", "workemail", "sender", "mail", "guestemail"),
    *("emailadresse", "courriel", "correo", "correoelectrónico"),
)
NAME = (
    *("fromname", "sendername", "name", "fullname", "yourname", "yourfullname", "contactname"),
    *("firstandlastname", "nom", "nombre"),
)
FIRST_NAME = ("firstname", "yourfirstname", "namefirst", "givenname")
LAST_NAME = ("lastname", "yourlastname", "namelast", "surname", "familyname")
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
DATE = (
    *("date", "timestamp", "submittedat", "submitted", "submitdate", "submissiondate", "submissiontime"),
    *("createdat", "receivedat", "receiveddatetime", "sentat"),
)
# What a tool adds for its own use is no answer to a question.
BOOKKEEPING = (
    *(
        "id",
        "uid",
        "threadid",
        "labelids",
        "labels",
        "headers",
        "headerlines",
        "attachments",
        "snippet",
        "cc",
    ),
    *("bcc", "sizeestimate", "formid", "formmode", "submissionid", "respondentid", "responseid", "token"),
    *("ip", "ipaddress", "useragent", "grecaptcharesponse", "metadata", "attributes"),
)

_MAX_QUESTION_CHARS = 60


def is_address_label(label: str) -> bool:
    """True of "Email", and of questions such as "What is the best email to reach you at?"."""
    key = plain_key(label[: 2 * _MAX_QUESTION_CHARS])
    return key in ADDRESS or (len(label) <= _MAX_QUESTION_CHARS and "email" in key)


def is_name_label(label: str) -> bool:
    key = plain_key(label[: 2 * _MAX_QUESTION_CHARS])
    return key in NAME or key in ("whatsyourname", "whatisyourname", "whatisyourfullname")
