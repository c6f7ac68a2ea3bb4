"""Runs of capitalised words that could be a person's name."""

import re
from collections.abc import Iterator

from greenroom_agents.reading.letter import Letter
from greenroom_agents.reading.people import TITLES
from greenroom_agents.reading.words import FUNCTION_WORDS, words
from greenroom_agents.reference import ordinary_words

_CAPITAL = "".join(char for char in map(chr, range(0x1F00)) if char.isupper())
_WORD = rf"(?:(?:al|el|d)['-])?[{_CAPITAL}][^\W\d_]*(?:-[^\W\d_]{{2,}}|'(?!(?:s|d|m|ll|ve)\b)[^\W\d_]+)*"
_PARTICLE = r"(?:van|von|de[rnl]?|della|d[aiou]s?|l[ao]s|la|le|bin|ibn|al|el|ten|ter)"
NAME_RUN = rf"(?<![\w'-]){_WORD}(?:(?:(?<=\b[A-Z])\.)? (?:{_PARTICLE} ){{0,2}}{_WORD}){{0,7}}"
# In a sentence these might join two people. In a From line or a signature they belong to one.
_OWN_NAME = rf"{NAME_RUN}(?: (?:y|e|i|af|av|ap|zu|op|ben|bint|binti) (?:{_PARTICLE} )?{_WORD})?"

# Words that may stand before a name, and be capitalised by their place in the sentence or as a job title.
_LEADS_IN = re.compile(
    r"(?i)meet|enter|introducing|guest|author|founder|co-?founder|chef|coach|captain|judge|director|president|"
    r"officer|chief|senator|councillor|alright|colonel|sergeant|nurse|attorney|expert|engineer|reporter|editor|manager|"
    r"lecturer|researcher|curator|investor|trainer|speaker|writer|farmer|producer|teacher|designer|owner|"
    r"meanwhile|alternatively|separately|finally|lastly|"
    r"interview|pitch|today|dear|hi|hello|hey|thanks|best|regards|cheers|\w+(?:ologist|ician|orian|omist|apist)"
)
_NOT_A_PERSON = re.compile(
    r"(?i)universit\w+|institute|college|school|academy|hospital|clinic|museum|library|cent(?:er|re)s?|"
    r"foundation|society|association|council|department|ministry|office|group|partners|company|co|inc|ltd|llc|"
    r"llp|corp\w*|labs?|laborator\w+|studios?|media|press|books|publi(?:shing|city|cist)|communications|comms|"
    r"relations|agency|team|desk|bookings?|booker|outreach|management|mgmt|solutions|systems|services?|"
    r"technolog\w+|software|capital|ventures|consulting|podcast\w*|show|radio|times|journal|magazine|news|"
    r"street|avenue|road|county|city|valley|island|united|national|international|global|north|south|new|"
    r"awards?|prize|festival|conference|summit|project|program\w*|method|network|marketing|support|info|admin|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|september|october|november|december"
)
_DATE = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|(?:Jan|Febr)uary|March|July|(?:Septem|Octo|Novem|Decem)ber"
)
_ALSO_NAMES = frozenset(
    {"will", "may", "don", "do", "so", "he", "an", "my", "more", "i", "a", "d", "m", "s", "t"}
)


def names_in(sentence: str, letter: Letter) -> Iterator[tuple[str, int, int]]:
    """Each full name, with where it starts and ends."""
    for run in re.finditer(NAME_RUN, sentence):
        tokens = _trimmed(run[0].split())
        opens = run.start() == 0 and tokens[:1] == run[0].split()[:1]
        # "Sommelier Ana Ruiz" opens a sentence with a job, unless she is called by that word elsewhere.
        if opens and len(tokens) > 2 and tokens[1][0].isupper() and _is_job(tokens, letter):
            tokens = tokens[1:]
        name = " ".join(tokens)
        if len(tokens) > 1 and _could_be_person(tokens) and (start := sentence.find(name, run.start())) >= 0:
            yield name, start, start + len(name)


def ordinariness(name: str) -> float:
    """1 for "Cold Harbour", and 0 for "Dana Frost": surnames are often ordinary words, and first names seldom."""
    ordinary = [word in ordinary_words() for word in words(name)]
    return sum(ordinary) / len(ordinary) if ordinary and ordinary[0] else 0


def plausible_name(line: str) -> str | None:
    """The name that opens a signature or a From line."""
    line = re.sub(r"\b(Dr|Prof|Mr|Mrs|Ms|Rev)\.", r"\1", line.removeprefix("Col. ").strip(" -–—~\"'"))
    line = re.sub(r"(?i)^(?:thanks|best|regards|cheers|sincerely),\s+", "", line)
    if re.fullmatch(r"[^\W\d_]{2,} [\w-]{2,}", line) and (line.islower() or line.isupper()):
        line = line.title()
    run = re.match(_OWN_NAME, line)
    if not run or not re.match(r"\s*(?:$|[,|(@.–—-]|at |from |via |and |here)", line[run.end() :]):
        return None
    tokens = _trimmed(run[0].split())
    return " ".join(tokens) if tokens and _could_be_person(tokens) else None


def _trimmed(tokens: list[str]) -> list[str]:
    while tokens and (tokens[-1].lower() in TITLES or tokens[-1] == "I" or tokens[-1].startswith("I'")):
        tokens = tokens[:-1]
    for position in reversed(range(len(tokens) - 1)):
        token = tokens[position]
        ordinary = token.lower() in FUNCTION_WORDS - _ALSO_NAMES or (token.isupper() and len(token) > 2)
        if token.lower() in TITLES or ordinary or _LEADS_IN.fullmatch(token) or _DATE.fullmatch(token):
            return tokens[position + 1 :]
    return tokens


def _is_job(tokens: list[str], letter: Letter) -> bool:
    text = f"{letter.subject} {letter.prose}"
    is_a_word = tokens[0].lower().rpartition("-")[2] in ordinary_words()
    if is_a_word or len(re.findall(rf"\b{re.escape(tokens[0])}\b", text)) > 1:
        return is_a_word
    return text.count(tokens[1]) > 1 or bool(re.search(r"\w{3}(?:er|or|ist|ian|ant|ive|ing|ed)$", tokens[0]))


def _could_be_person(tokens: list[str]) -> bool:
    proper = [token for token in tokens if token[0].isupper() and len(token.rstrip(".")) > 1]
    return (
        0 < len(proper) <= 4
        and not tokens[-1].isupper()
        and not any(_NOT_A_PERSON.fullmatch(t) or t.lower() in FUNCTION_WORDS - _ALSO_NAMES for t in proper)
    )
