"""When, if ever, the host will have a guest back."""

import re
from collections.abc import Iterable

_RETURN = re.compile(
    r"(?i)\b(?:repeat|return(?:ing)?) (?:guests?|visits?|appearances?|bookings?)\b|"
    r"\b(?:guests?|people|anyone|anybody|someone|nobody|no one|alumni)\b[^.;:]{0,40}?"
    r"\b(?:back|again|twice|return)\b(?! (?:from|to (?:work|school|life)|of|in time))"
)
_GLADLY = re.compile(
    r"(?i)\b(?:welcomed?|fine|ok(?:ay)?|encouraged|allowed|happy to have|glad to have|(?:love|like) (?:having|to have)|"
    r"(?:can|may) (?:always )?(?:come back|return|pitch again)|any ?time|no problem|(?:don't|do not) mind)\b"
)
_DENIED = re.compile(r"(?i)n't\b(?! mind)|\b(?:no(?! problem)|not(?! mind)|never|nobody|rarely|seldom)\b")
_NUMBERS = {"a": 1, "the": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "nine": 9}
_NUMBERS |= {"twelve": 12, "eighteen": 18, "a couple of": 2}
_GAP = re.compile(
    rf"(?i)\b(?:within|inside|after|in|for|least|once) (?:(?:the )?(?:last|past|same) )?"
    rf"(\d{{1,2}}|{'|'.join(_NUMBERS)}) (year|month)s?\b"
)


def return_after_days(sentences: Iterable[str]) -> int | None:
    """0 if guests are welcome back at any time, and None if the file gives no such leave."""
    said = [sentence for sentence in sentences if speaks_of_returns(sentence)]
    gaps = [
        int(_NUMBERS.get(count.lower(), count)) * (365 if period.lower() == "year" else 31)
        for sentence in said
        for count, period in _GAP.findall(sentence)
    ]
    if gaps:
        return max(gaps)
    # "Guests are welcome back, but not on the same subject" denies only its second half.
    openings = (re.split(r"(?i)[,;(]|\b(?:but|if|as long as|provided)\b", sentence)[0] for sentence in said)
    return 0 if any(_GLADLY.search(text) and not _DENIED.search(text) for text in openings) else None


def speaks_of_returns(sentence: str) -> bool:
    """A rule also says yes, no or when, which a topic such as "why people move back" does not."""
    return bool(_RETURN.search(sentence)) and any(says.search(sentence) for says in (_GLADLY, _DENIED, _GAP))
