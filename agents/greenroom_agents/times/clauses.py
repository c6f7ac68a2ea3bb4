"""Cuts an answer into clauses, and says whether each is for or against the times in it."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from greenroom_agents.times import cues
from greenroom_agents.times.mentions import MARK, Mention, find_mentions
from greenroom_agents.times.own_words import OUR_TIME

_LIST = re.compile(r"§(?:, (?:the )?§)+(?=,? (?:and|or|nor) (?:the )?§)")
_BREAK = re.compile(
    r"([.!?;:\n,()]+|(?<!\w)-+(?!\w)|<-|\b(?:but|however|though|although|because|since|so(?! much)|whereas|while)\b"
    r"|(?<!§ )\b(?:and|or)\b|\band\b(?! (?:on |the )*§)|\bas\b(?= (?:i|she|he|we)\b)"
    r"|(?=\b(?:instead of|rather than)\b)|(?<=§ )(?=not (?:on )?§))"
)


class Stance(Enum):
    YES = auto()
    NO = auto()
    BARE = auto()
    """Nothing but a time."""
    NEUTRAL = auto()
    MIXED = auto()


@dataclass
class Clause:
    text: str
    mentions: list[Mention]
    stance: Stance
    opener: str
    """The punctuation and conjunction before it."""

    @property
    def is_objection(self) -> bool:
        return bool(re.search("but|however|though", self.opener) or cues.REGRET.search(self.text))

    @property
    def opens_sentence(self) -> bool:
        return bool(re.search(r"[.!?\n]", self.opener))


def read_clauses(text: str) -> list[Clause]:
    text = re.sub(r"\bthe first two\b(?! (?:weeks|days))", "option 1 or option 2", unwrapped(text))
    text = re.sub(r"\b(dr|mr|mrs|ms|prof|rev)\.", r"\1", text)
    marked, mentions = find_mentions(text)
    clauses: list[Clause] = []
    opener = "."
    for at, piece in enumerate(_BREAK.split(_simplified(marked))):
        if at % 2:
            opener += piece
        elif words := " ".join(re.findall(r"[\w'§-]+", piece)):
            own, mentions = mentions[: words.count(MARK)], mentions[words.count(MARK) :]
            clauses.append(Clause(words, own, _stance(words), opener))
            opener = ""
    _settle_bare_times(clauses)
    return clauses


def unwrapped(text: str) -> str:
    """Joins the lines that a mail program broke in the middle of a sentence."""
    return re.sub(rf"(?m)(?<=.{{55}}[\w'])\n(?=\w)(?!\d[.)]|{OUR_TIME})", " ", text)


def _simplified(text: str) -> str:
    """Keeps every MARK, in order."""
    text = cues.PLEASANTRIES.sub(lambda found: "shall we" if found[0] == "why don't we" else " ", text)
    text = re.sub(r"\b(?:can|could) do\b(?= ?[.!])|👍|✅", "works", text)
    # A sign after a time is a remark too, though it has no words to make a clause of.
    text = re.sub(r"(?m)§: [^\w\n§]+$", "§: sign", text)
    text = _LIST.sub(lambda found: found[0].replace(",", " or"), text)
    text = re.sub(r"§, (and|or|nor) (?=(?:the )?§ ?[.,!?\n])", r"§ \1 ", re.sub(r"§ ?/ ?§", "§ or §", text))
    text = cues.EXCEPT.sub("any of those works, not §", text)
    move = r"\b(?:move|push|shift|change|switch|reschedule|bump|swap)\b[\w' ]{0,30}?"
    text = re.sub(rf"{move}§[\w' ]{{0,20}}? (?:to|for) (?:the )?§", ", not §, how about §", text)
    return re.sub(rf"(?<!n't )(?<!not ){move} to (?:the )?§", ", how about §", text)


def _stance(words: str) -> Stance:
    yes, no = cues.YES.search(words), cues.NO.search(words)
    if no:
        # "I can't do Tuesday and Wednesday works" has both; "I'm not free on Tuesday" is just a no.
        has_both = yes and words.count(MARK) > 1 and yes[0].startswith(MARK) and no[0] != "neither"
        return Stance.MIXED if has_both else Stance.NO
    if cues.ENGAGED.search(words):
        return Stance.MIXED if yes else Stance.NO
    if MARK not in words or cues.OTHER_BUSINESS.search(words):
        return Stance.NEUTRAL
    if yes:
        # In "I have the dentist on Tuesday and Thursday works" the yes is not for both.
        lead = words[: yes.start()]
        return Stance.MIXED if MARK in lead and not set(lead.split()) <= cues.FILLER else Stance.YES
    return Stance.BARE if set(words.split()) <= cues.FILLER else Stance.NEUTRAL


def _settle_bare_times(clauses: list[Clause]) -> None:
    """A time alone takes its stance from what follows ("Tuesday: no"), or is a choice if nothing does."""
    for at, clause in enumerate(clauses):
        before = clauses[at - 1] if at else None
        after = clauses[at + 1] if at + 1 < len(clauses) else None
        is_taken = after and after.stance is Stance.NEUTRAL and cues.TAKES_THAT.search(after.text)
        if is_taken and clause.stance is Stance.NEUTRAL and len(clause.mentions) == 1:
            clause.stance = Stance.YES
        if clause.stance is not Stance.BARE:
            continue
        if after and not after.mentions and after.stance is Stance.NO and len(after.text.split()) <= 4:
            clause.stance, after.stance = Stance.NO, Stance.NEUTRAL
        elif is_taken or _is_affirmed(after) or _stands_apart(clause, before, after):
            clause.stance = Stance.YES
        else:
            clause.stance = Stance.NEUTRAL


def _is_affirmed(after: Clause | None) -> bool:
    return bool(
        after and not after.mentions and after.stance is not Stance.NO and cues.YES_TO_THAT.search(after.text)
    )


def _stands_apart(clause: Clause, before: Clause | None, after: Clause | None) -> bool:
    if after and after.opener.strip() == ":" and not after.mentions:
        # In "Tuesday: dentist" the remark decides, and it is no yes that we know.
        return False
    is_continued = after and (not after.opens_sentence or "?" in after.opener)
    if after and is_continued and len(set(after.text.split()) - cues.FILLER) > 1:
        return after.stance is Stance.NO and after.text.startswith("not §")
    if before is None or before.stance is Stance.YES or set(before.text.split()) <= cues.FILLER:
        return True
    if cues.WHICH.search(before.text):
        return False
    if cues.YES_TO_THAT.search(before.text) or cues.ANY.search(before.text):
        return before.stance is not Stance.NO
    if re.search(r"\bso\b", clause.opener):
        return True
    # After "I am away on these days:" a bare time is no choice.
    is_introduced = ":" in clause.opener or before.mentions
    return clause.opens_sentence and not is_introduced and before.stance is not Stance.NO
