"""Removes what the recipient's own mail gateway adds: a tag before the subject, and a warning in the text."""

import re
from itertools import takewhile

from greenroom.mail.reading.automatic_words import ABSENCE_SUBJECT, AUTO_REPLY_SUBJECT
from greenroom.mail.reading.client_words import FORWARD_PREFIX, REPLY_PREFIX

_TAG = re.compile(
    r"\W{0,3}?(?:\[[^\]]{1,40}\]|\([^)]{1,40}\)|\{[^}]{1,40}\}|<[^>]{1,40}>|[*#!]{1,5}[^*#!]{1,40}[*#!]{1,5}|"
    r"\w[\w ]{0,24}(?::| [-–|](?= ))|EXT(?:ERNAL)?(?= ))[\s:|–-]*"
)
_WARNS = re.compile(
    r"(?i)\W*(?:(?:caution|warning)\W+)?(?:ext|extern(?:al|e|o)?|esterno|(?:outside|unverified)(?= \w))"
    r"(?:\W+(?:sender|e-?mail|message|use|caution))*\W*"
)
_MOST_TAGS = 3

_THE_MAIL = r"(?:e-?mail|message|mail|sender|nachricht|courriel|correo|mensaje|messaggio|bericht)"
_FROM_OUTSIDE = re.compile(
    rf"(?i)^\W*(?:\w+\W+){{0,3}}?(?:this|diese|ce|cet|este|quest[ao]|dit|deze) {_THE_MAIL}\b.{{0,50}}"
    r"\b(?:outside|extern\w*|außerhalb|extérieur|fuera|estern\w|buiten|untrusted)\b|"
    rf"^\W*(?:(?:caution|warning|attention|notice)\W+)?external(?: {_THE_MAIL})?(?: warning)?\s*(?:[^\w\s]|$)|"
    r"^\W*(?:you|some people who received this message) don.t often get email from"
)
_ADVISES = re.compile(
    r"(?i)\b(?:links?|attachments?|caution|cautious|phishing|suspicious|the sender|why this is important|"
    r"anhänge|liens?|enlaces|allegati|bijlagen|your (?:password|credentials))\b|^\W*(?:warning|attention)\W*$"
)
_COMMANDS = re.compile(r"(?i)\W*(?:please |do not|don.t|never|be ca|use caution|exercise|think|verify)")
_PROOFPOINT = re.compile(r"ZjQcmQRYFpfptBannerStart.{0,2000}?ZjQcmQRYFpfptBannerEnd", re.DOTALL)
_LONGEST_BANNER = 600
_MOST_BANNER_PARAGRAPHS = 3


def without_tags(subject: str) -> str:
    """Any tag goes that hides `Re:`, `Fwd:` or "Automatic reply:". Otherwise only a warning does."""
    kept = rest = subject
    for _ in range(_MOST_TAGS):
        tag = _TAG.match(rest)
        if tag is None or (_has_a_prefix(rest) and not tag[0].startswith("[")):
            break
        is_outermost, rest = rest == kept, rest[tag.end() :]
        is_a_word = tag[0][0].isalpha() and not tag[0].isupper()
        if (is_outermost and _WARNS.fullmatch(tag[0])) or (_has_a_prefix(rest) and not is_a_word):
            kept = rest
    return kept


def without_banners(text: str) -> str:
    """Gateways put theirs first or last, and there may be two."""
    paragraphs = re.split(r"(\n\s*\n)", _PROOFPOINT.sub("", text, count=1).strip("\n"))
    index = 0
    while index < min(len(paragraphs), 2 * _MOST_BANNER_PARAGRAPHS):
        paragraphs[index] = _after_banner(paragraphs[index], follows_a_banner=index > 0)
        if paragraphs[index].strip():
            break
        index += 2
    paragraphs[-1] = _after_banner(paragraphs[-1], follows_a_banner=False)
    return "".join(paragraphs)


def _after_banner(paragraph: str, *, follows_a_banner: bool) -> str:
    if paragraph.lstrip().startswith(">"):
        return paragraph
    sentences = re.split(r"(?<=[.!]\s)|(?<=\n)(?=[A-Z])", paragraph[:_LONGEST_BANNER])
    banner = list(takewhile(_could_be_a_banners, sentences))
    goes_on = follows_a_banner and _COMMANDS.match(paragraph)
    is_one = goes_on or any(_FROM_OUTSIDE.search(" ".join(each.split())) for each in banner)
    return paragraph[len("".join(banner)) :] if is_one else paragraph


def _could_be_a_banners(sentence: str) -> bool:
    text = " ".join(sentence.split())
    is_personal = re.search(r"\b(?:I|[Mm]y|[Ww]e|[Ss]?[Hh]e|podcast|guest)\b", text)
    return not is_personal and bool(_FROM_OUTSIDE.search(text) or _ADVISES.search(text))


def _has_a_prefix(subject: str) -> bool:
    return any(
        each.match(subject) for each in (REPLY_PREFIX, FORWARD_PREFIX, AUTO_REPLY_SUBJECT, ABSENCE_SUBJECT)
    )
