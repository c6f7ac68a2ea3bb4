"""Telling whether a later mail is about the same guest, and whether it says anything new."""

import re
import unicodedata
from collections.abc import Iterable

_REPLY_PREFIX = re.compile(r"^(?:\s*(?:re|aw|sv|vs|antw|odp|res|r)(?:\[\d+\])?\s*:)+\s*", re.IGNORECASE)
_TITLES = frozenset({"dr", "prof", "professor", "mr", "mrs", "ms", "mx", "sir", "dame", "phd", "md", "jr"})
_SIGN_OFF = re.compile(
    r"^(?:--|(?:all the |very )?best(?: wishes| regards)?|(?:kind|warm|warmest) (?:regards|wishes)|regards"
    r"|cheers|warmly|sincerely|yours(?: \w+)?|(?:many )?thanks|thank you)[,.!]?$",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"\b(?:follow(?:ing|ed)?[ -]?up|bump(?:ing)?|circl(?:e|ing) back|check(?:ing)? (?:in|back)|nudge|reminder"
    r"|touch(?:ing)? base|floating|resurfac\w+|top of your inbox|buried|slipped|missed (?:this|my)|a chance to"
    r"|any (?:thoughts|updates?|news|interest)|still interested|(?:did you|you) (?:see|saw|get|got) my"
    r"|(?:haven't|have not|not) heard)\b"
)
_THANKS = re.compile(r"\b(?:thanks?|thank you|no (?:problem|worries)|understood)\b")
_COURTESY = frozenset(
    """a all and anyway appreciate appreciated back best consideration considering dear for getting hello her
    hey hi him i it know letting many me much quick reply response so the to totally understand us very you
    your""".split()
)
# Words that carry no news. Days, numbers, yes and no are missing on purpose: "Tuesday works" is news.
_FILLER = frozenset(
    """a about again ago all also always am an and anyway any anything appreciate appreciated are around
    as at back be been before below best busy by case chance cheers consider consideration considering
    could dear did do doing earlier email emails feel fit following for forward free friendly from
    further gentle get getting good got great guest had happy has have having he hear hearing hello
    her here hey hi him his hope hoping how i i'd i'll i'm i've idea if in inbox inboxes information
    interest interested is it it's just keep kind kindly know last let letting like look looking lost
    love mail make me message might mind more morning much my need note of on once one or original our
    over pitch please podcast previous questions quick quickly re read regarding regards reply
    response review say see send sent she show so some still suggestion sure take taking that the
    their them there these they things think this thought thoughts through time to top totally
    understand up us very want wanted was we week well were what whether with wondered wondering would
    you you'd you're you've your finds cracks""".split()
)
_EARLIER_CONTACT = re.compile(
    r"\b(?:thank(?:s| you)(?: \w+){0,2} for (?:the invit\w+|inviting|asking|reaching out|getting (?:back|in touch)"
    r"|your (?:\w+ )?(?:message|e ?mail|note|invit\w+|reply|dm|call))"
    r"|as (?:you (?:suggested|asked|requested)|(?:we )?(?:discussed|agreed)|promised)"
    r"|you (?:asked|invited|told|suggested|messaged|emailed|wrote to) (?:me|us|her|him|that)"
    r"|we (?:met|spoke|talked|chatted)|(?:great|good|nice|lovely) (?:to )?(?:chat|meet|talk|speak)\w*"
    r"|yes (?:i|we|she|he)(?:'d| would)|(?:mon|tues|wednes|thurs|fri|satur|sun)day (?:works|suits|is (?:fine|good)))\b"
)
_WELL_WISHING = re.compile(r"\b(?:have a (?:great|good|lovely|nice) \w+|good luck|take care)\b")
_SIGNATURE_LINES = 5
_SIGNATURE_LINE_WORDS = 8


def has_reply_prefix(subject: str) -> bool:
    return _REPLY_PREFIX.match(subject) is not None


def speaks_of_earlier_contact(text: str) -> bool:
    """The host may have invited them somewhere that we cannot see."""
    return _EARLIER_CONTACT.search(" ".join(words(text[:3000]))) is not None


def base_subject(subject: str) -> str:
    return " ".join(_REPLY_PREFIX.sub("", subject).split())


def same_subject(one: str, other: str) -> bool:
    return base_subject(one).casefold() == base_subject(other).casefold() != ""


def words(text: str) -> list[str]:
    """Lower case and without accents, since people spell names both ways."""
    return re.findall(r"\w+(?:'\w+)?", unaccented(text.casefold().replace("’", "'")))


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


def guest_key(name: str | None) -> str:
    """First and last name, so that titles and middle names do not make a second guest."""
    parts = [word for word in words(name or "") if word not in _TITLES]
    return " ".join(parts if len(parts) < 2 else (parts[0], parts[-1]))


def same_guest(one: str | None, other: str | None) -> bool:
    first, second = set(guest_key(one).split()), set(guest_key(other).split())
    return bool(first and second) and (first <= second or second <= first)


def mentions(text: str, name: str | None) -> bool:
    said = {word.removesuffix("'s") for word in words(text)}
    return any(part in said for part in guest_key(name).split())


def quotes(quoted: str, letter: str) -> bool:
    """Whether it holds the letter's greeting and nearly all of its other lines, however they were wrapped."""
    said = f" {' '.join(words(quoted))} "
    found = [f" {' '.join(line)} " in said for line in map(words, letter.splitlines()) if line]
    return bool(found) and found[0] and sum(found) >= 0.8 * len(found)


def is_bare_nudge(
    text: str, earlier: str, names: Iterable[str] = (), *, answer_awaited: bool = False
) -> bool:
    """True for a nudge, a thank-you or a repeat that adds nothing. In doubt it is false, and a person reads it.

    While an answer is awaited, only plain thanks pass: small words such as "the last one" may be that answer.
    """
    named = {word for name in names for word in words(name)}
    message = _without_signature(text, named)
    if not words(message):
        return False
    known_phrases = f" {' '.join(words(earlier))} "
    rest = " ".join(
        " ".join(sentence)
        for sentence in map(words, re.split(r"(?<=[.!?])\s+|\n\s*\n", message))
        if len(sentence) < 5 or f" {' '.join(sentence)} " not in known_phrases
    )
    repeats = len(words(rest)) < len(words(message))
    nudges = not answer_awaited and (repeats or _CUE.search(rest))
    if not nudges and (repeats or not _THANKS.search(rest)):
        return False
    harmless = _COURTESY | (_FILLER if nudges else set()) | _greeted(message) | named
    left = _WELL_WISHING.sub(" ", _THANKS.sub(" ", _CUE.sub(" ", rest) if nudges else rest))
    return all(word in harmless or word.removesuffix("'s") in harmless for word in words(left))


def _greeted(message: str) -> set[str]:
    greeting = re.match(r"\s*(?:hi|hello|hey|dear) ([\w .'-]{1,30})[,!\n]", message, re.IGNORECASE)
    return set(words(greeting[1])[:2]) if greeting else set()


def _without_signature(text: str, named: set[str]) -> str:
    lines = [line.strip() for line in text.strip().splitlines()]
    for index in range(len(lines) - 1, 0, -1):
        below = [line for line in lines[index + 1 :] if line]
        if len(below) > _SIGNATURE_LINES or not all(map(_fits_a_signature, below)):
            break
        # Without a sign-off, a signature begins at a line of its own with a full name that we know.
        is_a_name = (
            not lines[index - 1] and len(signed := words(lines[index])) > 1 and named.issuperset(signed)
        )
        if _SIGN_OFF.match(lines[index]) or is_a_name:
            return "\n".join(lines[:index])
    return "\n".join(lines)


def _fits_a_signature(line: str) -> bool:
    is_postscript = re.match(r"p\.?\s?s\b", line, re.IGNORECASE) is not None
    return len(line.split()) <= _SIGNATURE_LINE_WORDS and not is_postscript and not line.endswith(("?", "!"))
