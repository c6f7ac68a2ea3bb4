"""What the model sees of a message: its sentences, and their wording."""

import re

from greenroom_agents.reading.replies import sentences_of

_MOST_SENTENCES = 8
# One proposed day is as good as another, so each is read as its kind.
_KINDS = {
    "LINK": r"https?://\S+|www\.\S+",
    "CLOCK": r"\b\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\b\d\d?:\d\d\b|\b\w+ o'clock|\bnoon\b",
    "DAY": r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|\b(?:tues?|weds?|thurs?|fri|tomorrow)\b",
    "MONTH": r"\b(?:jan(?:uary)?|feb(?:ruary)?|march|april|june|july|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b|(?<=\bin )may\b|\bmay(?= \d)|(?<=\d )may\b",
    "DATE": r"\b\d\d?(?:st|nd|rd|th)\b|(?<=MONTH )\d\d?\b|\b\d\d?(?= MONTH)",
    "NUMBER": r"\d[\d,.]*\d|\d",
}
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "will not"} | {
    "n't": " not",
    "'ll": " will",
    "'d": " would",
    "'m": " am",
    "'re": " are",
    "'ve": " have",
}


def sentences_read(message: str) -> list[str]:
    """Of a long message, the opening and the end."""
    found = [sentence[:400] for sentence in sentences_of(message.replace("’", "'"))]
    return found if len(found) <= _MOST_SENTENCES else [*found[: _MOST_SENTENCES - 3], *found[-3:]]


def terms_of(sentence: str) -> set[str]:
    """Runs of up to three words, the stems of long ones, and marks for a time that is proposed."""
    words = ["^", *_words(sentence), "$"]
    terms = {" ".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words) - size + 1)}
    terms.update(f"{word[:5]}-" for word in words if len(word) > 4 and word.islower())
    if names_a_time := not {"CLOCK", "DAY", "DATE"}.isdisjoint(words):
        terms.update(("<time>", "<time> <short>" if len(words) < 9 else "<time> <long>"))
    if "?" in words and (names_a_time or "MONTH" in words):
        terms.add("<time> <asked>")
    if not {"not", "no", "never"}.isdisjoint(words):
        terms.update(("<denial>", *(["<time> <denial>"] if names_a_time else [])))
    return terms


def _words(sentence: str) -> list[str]:
    text = sentence.lower()
    for short, long in _SPELLED_OUT.items():
        text = text.replace(short, long)
    for kind, pattern in _KINDS.items():
        text = re.sub(pattern, kind, text)
    return re.findall(r"[^\W_]+|[?!,]", text)
