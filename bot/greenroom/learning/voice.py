"""Putting generated drafts into the host's own words."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from greenroom.domain.cases.approval import Draft, Verdict
from greenroom.learning.habits import learn_voice
from greenroom.ledger.books import Books

_EDITS_REMEMBERED = 100
# Edits are rare and pitches are many, and this runs inside triage's transaction.
_learn_once = lru_cache(maxsize=8)(learn_voice)


def in_hosts_voice(books: Books, drafts: Mapping[Verdict, Draft]) -> dict[Verdict, Draft]:
    edits = tuple(books.learning.approved_edits(_EDITS_REMEMBERED))
    if not edits:
        return dict(drafts)
    preferences = next((version.text for version in books.preferences.latest(1)), "")
    return {
        verdict: replace(draft, body=_learn_once(edits, verdict, preferences).rewrite(draft.body))
        for verdict, draft in drafts.items()
    }
