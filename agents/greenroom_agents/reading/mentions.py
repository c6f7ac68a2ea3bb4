"""Where a text names people who are already known. In doubt, a word names nobody."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from greenroom_agents.reading.people import TITLES, name_parts
from greenroom_agents.reading.words import FUNCTION_WORDS, fold
from greenroom_agents.reference import ordinary_words

_MONTHS = frozenset(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec summer autumn winter spring easter".split()
)
_ORDINARY = _MONTHS | frozenset(
    "mark grant bill pat rob sue drew chase hope joy faith grace dawn eve rose art frank rich ray guy max "
    "chip chuck cliff dean earl gene jack miles nick penny sandy sunny wade ward page reed long short young "
    "best good day week weeks noon early price king love book call free still case bond cross park hall "
    "sun mon sat monday friday sunday west east north south".split()
)
_DAY = re.compile(r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?")
_NO_NAME = frozenset(
    "option slot tomorrow today next please yes ok okay book put pencil take ask tell".split()
)
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*")
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:@|://|www\.)\S*")
_WITHIN_A_NAME = re.compile(r"[ \xa0-]|\r?\n|(?: [^\W\d_]\.?){1,2} | [^\W\d_]['’]")
_TITLE = rf"\b(?:{'|'.join(sorted(TITLES))})\.? "
_TITLED = re.compile(rf"(?i){_TITLE}$")
_BEFORE_A_NAME = re.compile(rf"(?i)(?:{_TITLE})*(?:\b[od]['’])?$")
_A_DATE_BEFORE = re.compile(
    r"(?i)(?:\b(?:in|of|until|till|by|since|from|during|through|before|after|early|late|mid|next|this|last)"
    r"|\d(?:st|nd|rd|th))[ -]$|(?<!option )(?<!slot )(?<![\d:])\d\d? $"
)
_A_DATE_AFTER = re.compile(
    r"(?i) (?:\d|the \d|(?:works|suits|would (?:work|suit|be better)|is (?:better|best|full)|is \w+ for)\b)"
)
_A_THING_BEFORE = re.compile(r"(?i)\b(?:the|an?|my|our|your|his|her|their|i|we|you|s?he|they|it|please) $")
ACTS = re.compile(
    r"(?i) (?:(?:also|now|still|just|\w+ly) )?(?:can|cannot|could|will|won|would|is|isn|has|hasn|had|was|does|"
    r"doesn|did|must|may|might|should|cant|wont|said|took|chose|are|have|both|"
    r"(?:prefer|want|need|pick|take|like|say|confirm|accept|ask|withdraw|choose|cancel)(?:s|e?d))\b"
)
"""What follows the subject of a clause."""
_A_PERSON_AFTER = re.compile(r"(?i)['’](?:s|d|ll)\b|\**:| [-–—] |, (?:who|however|though)\b")
_LISTED_AFTER = re.compile(r"(?i),? (?:and|&|or|nor) |, ")
_OBJECT_BEFORE = re.compile(r"(?i)\b(?:for|suits|with|and|nor) $")
_ENDS = re.compile(r"(?i) ?(?:$|[\r\n.,;!?)]|(?:and|but|too|please)\b)")


@dataclass(frozen=True)
class Mention:
    start: int
    """Of the title, if there is one."""
    end: int
    guest: str


def mentions(text: str, guests: Sequence[str], bystanders: Sequence[str] = ()) -> list[Mention]:
    parts = {guest: name_parts(guest) for guest in guests}
    # A writer who is one of the guests does not stand in their own way.
    others = [name for name in map(name_parts, bystanders) if name not in parts.values()]
    owners: dict[str, set[int]] = {}
    for index, name in enumerate((*parts.values(), *others)):
        for part in name:
            owners.setdefault(part, set()).add(index)
    text = _ADDRESS.sub(lambda address: "_" * len(address[0]), text)
    listed, cased = list(parts), not text.islower()
    found = []
    for start, end, said, people in _runs(text, owners):
        if len(people) != 1 or (index := min(people)) >= len(listed):
            continue
        guest = listed[index]
        before, after = text[max(0, start - 40) : start], text[end : end + 40]
        if len(said) > 1 or _stands_alone(text[start:end], parts[guest], before, after, cased):
            title = _BEFORE_A_NAME.search(before)
            found.append(Mention(start - len(title[0] if title else ""), end, guest))
    return found


def _runs(text: str, owners: dict[str, set[int]]) -> Iterator[tuple[int, int, list[str], set[int]]]:
    """Neighbouring name parts, with the people who have all of them."""
    start = end = 0
    said: list[str] = []
    people: set[int] = set()
    for word in _WORD.finditer(text):
        if (part := fold(word[0])) not in owners:
            continue
        gap = text[end : word.start()]
        shared = people & owners[part]
        # "ada smith" is not Ada Okafor, but "Ada will" is, though a Will is known.
        clashes = gap == " " and not any(map(is_also_a_word, (part, *said[-1:])))
        if said and _WITHIN_A_NAME.fullmatch(gap) and part not in said and (shared or clashes):
            end, people = word.end(), shared
            said.append(part)
            continue
        if said:
            yield start, end, said, people
        start, end, said, people = word.start(), word.end(), [part], owners[part]
    if said:
        yield start, end, said, people


def _stands_alone(word: str, name: list[str], before: str, after: str, cased: bool) -> bool:
    """Whether one part of a name means that person here."""
    part = fold(word)
    following = re.match(r"[ -](?:(?:van|von|de|der|da|di|al|bin) )*(?:[OD]['’])?([^\W\d_]+)", after)
    if following and _is_another_name(following[1]):
        return False
    if _TITLED.search(before):
        return True
    preceding = re.search(r"([^\W\d_]+)[ -]$", before)
    if part != name[0] and preceding and _is_another_name(preceding[1]):
        return False
    if not is_also_a_word(part) and (word[0].isupper() or (not cased and part == name[0])):
        return True
    if part in _MONTHS and (_A_DATE_BEFORE.search(before) or _A_DATE_AFTER.match(after)):
        return False
    if _A_THING_BEFORE.search(before) or _DAY.fullmatch(part):
        return False
    opens = not re.search(r"[\w,] $", before)
    if word.istitle() and not opens and part not in _MONTHS:
        return True
    if part in FUNCTION_WORDS and word.islower() and not (opens or re.search(r"(?:,|and|but|for) $", before)):
        return False
    return bool(
        ACTS.match(after)
        or _A_PERSON_AFTER.match(after)
        or (opens and _LISTED_AFTER.match(after) and not (part in _MONTHS and _names_a_month(after)))
        or (
            _OBJECT_BEFORE.search(before)
            and _ENDS.match(after)
            and not (part in _MONTHS and _names_a_month(before[-16:]))
        )
    )


def is_also_a_word(part: str) -> bool:
    return part in _ORDINARY or part in FUNCTION_WORDS


def _names_a_month(text: str) -> bool:
    return not _MONTHS.isdisjoint(_WORD.findall(fold(text))[:2])


def _is_another_name(word: str) -> bool:
    plain = fold(word)
    known = any(plain in kind for kind in (FUNCTION_WORDS, TITLES, _MONTHS, _NO_NAME))
    adverb = len(plain) > 6 and plain.endswith("ly")
    return word[0].isupper() and not (
        word.isupper() or known or adverb or plain == "sadly" or _DAY.fullmatch(plain)
    )


def unknown_subjects(text: str, known: Sequence[str]) -> list[str]:
    """Names that belong to nobody known, and of whom something is said: the "Pete" of "Pete has to withdraw"."""
    familiar = {part for name in known for part in name_parts(name)} | FUNCTION_WORDS | _MONTHS | _NO_NAME
    return [
        word[0]
        for word in _WORD.finditer(text)
        if word[0].istitle() and ACTS.match(text, word.end()) and not _DAY.fullmatch(part := fold(word[0]))
        if part not in familiar and (part in _ORDINARY or part not in ordinary_words())
    ]
