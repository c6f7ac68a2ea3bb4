"""Reading the decisions of the workflow that Greenroom replaces, and finding the pitch that each was about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from greenroom.base.errors import UserError
from greenroom.base.saved_text import one_line, plain_key
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.contacts import is_address
from greenroom.domain.cases.conversation import base_subject, guest_key, words
from greenroom.domain.records.old_decisions import OldDecision
from greenroom_agents.contracts import Recommendation

_HEADINGS = {
    "sender": "email emailaddress senderemail guestemail fromemail fromaddress sender from address",
    "decision": "decision finaldecision verdict recommendation outcome result action route status",
    "subject": "subject emailsubject subjectline",
    "guest": "guest guestname name",
}
_SPELLINGS = {
    Recommendation.BOOK: "book booked approve approved accept accepted invite invited yes y",
    Recommendation.DECLINE: "decline declined autodecline autodeclined reject rejected autoreject no n",
    Recommendation.HUMAN_REVIEW: "review humanreview needsreview manualreview maybe unsure escalate escalated",
}
_MEANINGS = {word: meaning for meaning, spellings in _SPELLINGS.items() for word in spellings.split()}
_NO_DECISION = ("", "na", "none", "null", "pending")


@dataclass(frozen=True)
class Columns:
    sender: str
    decision: str
    subject: str | None
    guest: str | None


def find_columns(header: Iterable[str], decision_column: str | None = None) -> Columns:
    by_key = {plain_key(name): name for name in header}

    def named(role: str) -> list[str]:
        return [by_key[key] for key in _HEADINGS[role].split() if key in by_key]

    senders = named("sender") or [
        name for key, name in by_key.items() if "email" in key and key not in _HEADINGS["subject"]
    ]
    if not senders:
        raise UserError("No column is headed Email or From; name the one that holds the sender's address.")
    decisions = named("decision")
    if decision_column:
        decisions = [name for key, name in by_key.items() if key == plain_key(decision_column)]
    # A status is often about the row, so it counts only when nothing else does.
    decisions = [name for name in decisions if plain_key(name) != "status"] or decisions
    if len(decisions) != 1:
        among = one_line(", ".join(decisions or by_key.values()))[:200]
        raise UserError(
            f"It is not clear which column holds the decision; pick one of {among} with --column."
        )
    return Columns(
        senders[0], decisions[0], *(next(iter(named(role)), None) for role in ("subject", "guest"))
    )


def read_meanings(pairs: Iterable[str]) -> dict[str, Recommendation]:
    """From the host's WORD=MEANING."""
    meanings = dict(_MEANINGS)
    for pair in pairs:
        word, _, meaning = pair.rpartition("=")
        if not word.strip() or plain_key(meaning) not in _MEANINGS:
            raise UserError(
                f"--means {pair} is not understood; write WORD=book, WORD=decline or WORD=review."
            )
        meanings[_word_key(word)] = _MEANINGS[plain_key(meaning)]
    return meanings


def read_decision(
    row: Mapping[str, object], columns: Columns, meanings: Mapping[str, Recommendation]
) -> OldDecision | None:
    """None for a row without a decision."""

    def cell(column: str | None) -> str:
        return one_line(str(row.get(column or "") or ""))

    said = cell(columns.decision)
    if _word_key(said) not in meanings:
        if said in ("-", "–", "—") or _word_key(said) in _NO_DECISION:
            return None
        raise UserError(
            f"“{said[:40]}” is not a known decision; explain it like --means '{said[:40]}=decline'."
        )
    addresses = [
        word for word in re.split(r"[\s<>\"(),;:]+", cell(columns.sender).lower()) if "@" in word[1:-1]
    ]
    sender = addresses[-1].strip("'") if addresses else ""
    if not is_address(sender):
        raise UserError(f"“{cell(columns.sender)[:60]}” is not an address; give one, or delete the row.")
    subject, guest = _subject_key(cell(columns.subject)), guest_key(cell(columns.guest))
    return OldDecision(sender, subject, guest, meanings[_word_key(said)])


def match_decisions(old: Iterable[OldDecision], cases: Sequence[Case]) -> dict[int, Recommendation]:
    """By case. An agency sends many pitches, so a row that could be about several is about none."""
    by_sender = defaultdict(list)
    for case in cases:
        by_sender[case.sender].append(case)
    claimed = defaultdict(set)
    for each in old:
        found = by_sender[each.sender]
        same_subject = [case for case in found if each.subject and _subject_key(case.subject) == each.subject]
        same_guest = [case for case in found if each.guest and guest_key(case.guest_name) == each.guest]
        if each.subject or each.guest:
            found = [case for case in same_subject if case in same_guest] or same_subject or same_guest
        if len(found) == 1:
            claimed[found[0].id].add(each.decision)
    return {case_id: said.pop() for case_id, said in claimed.items() if len(said) == 1}


def _subject_key(subject: str) -> str:
    return " ".join(words(base_subject(subject)))


def _word_key(word: str) -> str:
    return plain_key(word) or word.strip()
