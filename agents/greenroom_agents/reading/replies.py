"""Takes a host's replies apart into greeting, message and closing. What recurs among them shows which is which."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

MAX_CHARS = 6000

_QUOTED_BELOW = re.compile(
    r"(?im)^ ?(?:on .{5,200}(?:\n.{0,100})?wrote: ?$|-+ ?(?:original|forwarded) message|"
    r"from: .*\n ?(?:sent|date|to):)"
)
_SALUTE = r"(?i:hi|hiya|hello|hey|dear|howdy|greetings|g'day|kia ora|(?:good )?(?:morning|afternoon|evening))"
_INLINE_GREETING = re.compile(rf"{_SALUTE}\b(?: [\w.'’-]+){{0,3}}?(?:[,:!]| [-–—]) +(?=\S)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)(?<!\bProf\.)(?<![ap]\.m\.)\s+")
_LAST_WORDS = re.compile(
    r"(?s)(?P<said>.*\S)(?P<gap>\s*\n|(?<=[.!?])(?<!\b[DM]r\.)(?<!\b[^\W\d]\.) +)(?P<last>[^\n]+)"
)
_RULE = re.compile(r"[-–—_=*~]{2,}|—")
_POSTSCRIPT = re.compile(r"(?i)p\.? ?p?\.? ?s\b[.:,]? *")
_INITIALS = re.compile(r"(?:[-–—~/] ?)?(?:[^\W\d]\.){1,3}")
_A_VERDICT = re.compile(
    r"(?i)\b(?:yes|no|pass|passing|sorry|afraid|fit|decline|let's|can't|won't|isn't|love to|"
    r"not (?:for|this|one|right|quite|something|interested))\b|\?"
)
_MOST_WORDS_IN_A_GREETING = 5
_MOST_WORDS_IN_A_SIGN_OFF = 8
_MOST_WORDS_IN_A_NAME = 4
_MOST_SENTENCES_IN_A_SIGN_OFF = 4
_OFTEN = 3


@dataclass(frozen=True)
class Reply:
    greeting: str
    message: str
    """With any postscript."""
    closing: str
    """The sign-off, the name and the signature, line for line."""
    gap: str = field(default="\n", compare=False)
    """The white space between the message and the closing."""


def take_apart(texts: Sequence[str]) -> list[Reply]:
    """The texts are by one writer."""
    letters = [_greeting_and_rest(_unquoted(text)) for text in texts]
    often = max(_OFTEN, len(texts) / 4)
    counts = Counter(line for _, lines in letters for line in set(lines[1:]) if line)
    usual = {line for line, count in counts.items() if count >= often}
    replies = [Reply(greeting, *_message_and_closing(lines, usual)) for greeting, lines in letters]
    for _ in range(_MOST_SENTENCES_IN_A_SIGN_OFF):
        replies = _with_last_words_in_the_closing(replies, often)
    return replies


def sentences_of(message: str) -> list[str]:
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", message))
    return [sentence for paragraph in paragraphs if paragraph for sentence in _SENTENCE_END.split(paragraph)]


def is_a_greeting(line: str) -> bool:
    words = line.split()
    if not 0 < len(words) <= _MOST_WORDS_IN_A_GREETING or _INLINE_GREETING.match(line):
        return False
    return not line.endswith((".", "?", "!")) or re.match(rf"{_SALUTE}\b", line) is not None


def _unquoted(text: str) -> list[str]:
    text = text[: 10 * MAX_CHARS].replace("\r\n", "\n")
    if quoted := _QUOTED_BELOW.search(text):
        below = text[quoted.end() :]
        # Below marked quotes the writer may go on. Unmarked ones run to the end.
        text = text[: quoted.start()] + (below if below.lstrip().startswith(">") else "")
    own = "\n".join(line.strip() for line in text.split("\n") if not line.lstrip().startswith(">"))
    return own.strip()[:MAX_CHARS].strip().splitlines()


def _greeting_and_rest(lines: list[str]) -> tuple[str, list[str]]:
    if not lines:
        return "", []
    if inline := _INLINE_GREETING.match(lines[0]):
        return inline[0].strip(), [lines[0][inline.end() :], *lines[1:]]
    rest = "\n".join(lines[1:]).strip().splitlines()
    # In "Yes please / Sam", the short first line is all that is said.
    is_addressed = (lines[0][-1] in ",:-–—" and len(rest) > 2) or re.match(rf"{_SALUTE}\b", lines[0])
    says_more = bool(rest) and not _is_a_name(rest[0]) and not rest[0].endswith(",")
    if is_a_greeting(lines[0]) and rest and (says_more or is_addressed):
        return lines[0], rest
    return "", lines


def _message_and_closing(lines: list[str], usual: Collection[str]) -> tuple[str, str, str]:
    postscript: list[str] = []
    if start := next((at for at, line in enumerate(lines) if at and _POSTSCRIPT.match(line)), 0):
        end = next((at for at in range(start, len(lines)) if not lines[at]), len(lines))
        # One that every mail carries is part of the signature.
        if lines[start] not in usual:
            postscript = ["", _POSTSCRIPT.sub("", lines[start], count=1), *lines[start + 1 : end]]
            lines = "\n".join([*lines[:start], *lines[end:]]).strip().splitlines()
    start = next((at for at in range(1, len(lines)) if _opens_the_closing(lines, at, usual)), len(lines))
    message, closing = "\n".join(lines[:start]).strip(), "\n".join(lines[start:])
    gap = "\n" if lines and lines[start - 1] else "\n\n"
    return "\n".join([message, *postscript]), re.sub(r"\n{3,}", "\n\n", closing), gap


def _with_last_words_in_the_closing(replies: Sequence[Reply], often: float) -> list[Reply]:
    """Whatever its shape, what ends many different messages and gives no verdict is part of the sign-off."""
    parts = [_LAST_WORDS.fullmatch(reply.message) for reply in replies]
    before: dict[str, list[str]] = {}
    for part in filter(None, parts):
        before.setdefault(part["last"], []).append(part["said"][-40:])

    def signs_off(last: str) -> bool:
        if _is_a_name(last):
            return len(before[last]) >= _OFTEN and not _A_VERDICT.search(last)
        # The end of a standard letter follows the same words each time.
        ends_many = len(set(before[last])) >= often
        is_short = len(last.split()) <= _MOST_WORDS_IN_A_SIGN_OFF or last[-1] not in ".!?"
        return ends_many and is_short and not _A_VERDICT.search(last)

    def moved(reply: Reply, part: re.Match[str] | None) -> Reply:
        if part is None or not signs_off(part["last"]):
            return reply
        return Reply(
            reply.greeting, part["said"], f"{part['last']}{reply.gap}{reply.closing}".strip(), part["gap"]
        )

    return list(map(moved, replies, parts))


def _opens_the_closing(lines: Sequence[str], at: int, usual: Collection[str]) -> bool:
    line, above = lines[at], lines[at - 1]
    if _RULE.fullmatch(line):
        return True
    # The short end of a wrapped sentence is no sign-off.
    is_wrapped = len(above) > 55 and above[-1] not in ".!?)"
    is_usual = line in usual
    if not line or len(line.split()) > _MOST_WORDS_IN_A_SIGN_OFF * (1 + is_usual):
        return False
    if is_wrapped and not is_usual:
        return False
    below = [each for each in lines[at + 1 :] if each]
    if _is_a_name(line) and (is_usual or not below or _RULE.fullmatch(below[0])):
        return True
    # "Keep digging!" closes a letter only if it closes many.
    is_a_motto = is_usual and not _A_VERDICT.search(line)
    if not below:
        return is_a_motto and not above and len(line.split()) <= _MOST_WORDS_IN_A_NAME
    if not _is_a_name(below[0]):
        is_signed = is_usual and line.endswith(",") and below[0] in usual
        return is_signed or (_is_a_name(line) and not above and all(each in usual for each in below))
    stands_close = lines[at + 1] != "" or len(line.split()) <= _MOST_WORDS_IN_A_NAME
    return line.endswith(",") or (is_a_motto and stands_close) or (_is_a_name(line) and not above)


def _is_a_name(line: str) -> bool:
    """Or anything else that is short and no sentence, such as "Cheers" or "- Sam"."""
    if _INITIALS.fullmatch(line) or re.fullmatch(r"(?:[^\W\d][\w'’-]*,? ){1,3}[A-Z]\.", line):
        return True
    is_short = 0 < len(re.split(r"[|/,]", line)[0].split()) <= _MOST_WORDS_IN_A_NAME and len(line) <= 60
    return is_short and line[-1] not in ".!?:," and not re.search(r"\d|://", line)
