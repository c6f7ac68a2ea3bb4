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
_TURNS = frozenset("but though however except yet".split())
_DENIALS = frozenset("not no never nothing nor".split())
_REFUSALS = frozenset(
    "no not pass passing refuse decline reject resist miss down object objection objections problem better".split()
)
_DENIED_REFUSAL = re.compile(
    rf"\b(?:{'|'.join(sorted(_DENIALS))})(?: \w+){{0,4}} (?:{'|'.join(sorted(_REFUSALS - {'not'}))})\b"
)
_OF_COMING_ON = re.compile(
    r"(?i)\b(?:record\w*|episode|interview\w*|guest|book(?:ed)?|tape|slot|welcome|yes|go ahead|do(?:ing)? it"
    r"|(?:you|her|him|them|come|we)(?:'re)? on|(?:want|tak\w+|have) (?:it|you|her|him|them))\b"
)


def sentences_read(message: str) -> list[str]:
    """Of a long message, the opening and the end."""
    found = [sentence[:400] for sentence in sentences_of(message.replace("’", "'"))]
    return found if len(found) <= _MOST_SENTENCES else [*found[: _MOST_SENTENCES - 3], *found[-3:]]


def clauses_that_may_invite(message: str) -> list[str]:
    """Those that follow a "but", or speak of coming on. Others sound like a yes when they are only friendly."""
    turn = rf"(?i),? (?:{'|'.join(sorted(_TURNS))}),? "
    return [
        clause
        for sentence in sentences_read(message)
        for at, clause in enumerate(re.split(turn, sentence))
        if re.search(r"\w", clause) and (at or _OF_COMING_ON.search(clause))
    ]


def denies_a_refusal(message: str) -> bool:
    """As "I can't say no" does."""
    return any(_DENIED_REFUSAL.search(" ".join(_words(each))) for each in sentences_read(message))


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
    return terms | _in_their_scope(words)


def _in_their_scope(words: list[str]) -> set[str]:
    """A word means something else after "not", and counts for less before "but" than after it."""
    turn = max((at for at, word in enumerate(words) if word in _TURNS), default=0)
    terms = {f"<{'after' if at > turn else 'before'}> {word}" for at, word in enumerate(words) if turn}
    is_denied = False
    for word in words:
        if word == "," or word in _TURNS:
            is_denied = False
        elif is_denied:
            terms.update((f"<denied> {word}", *(["<denied> <refusal>"] if word in _REFUSALS else [])))
        is_denied = is_denied or word in _DENIALS
    if turn:
        terms.add(
            "<after> <no denial>" if (_DENIALS | _REFUSALS).isdisjoint(words[turn:]) else "<after> <denial>"
        )
    return terms


def _words(sentence: str) -> list[str]:
    text = sentence.lower()
    for short, long in _SPELLED_OUT.items():
        text = text.replace(short, long)
    for kind, pattern in _KINDS.items():
        text = re.sub(pattern, kind, text)
    return re.findall(r"[^\W_]+|[?!,]", text)
