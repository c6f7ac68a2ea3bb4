"""Agents that say what the test's mail tells them to, at once."""

import re
from collections import defaultdict, deque

from greenroom_agents.contracts import Decision, Extraction, Kind, QualitySignals, Scores, Sorting, Usage
from greenroom_agents.ports import Agents

SIGNALS = QualitySignals(
    has_specific_topic=True,
    has_credentials=True,
    has_links=False,
    length_signal="right",
    personalization_signal="none",
)
ADVICE = {"good": ("book", 0.9), "bad": ("decline", 0.95), "borderline": ("decline", 0.6)}


def extraction(guest="Ada Okafor", **changes):
    fields = {
        "guest_name": guest,
        "claimed_expertise": ("sewer engineer",) if guest else (),
        "topics_pitched": ("sewers",) if guest else (),
        "proof_links": (),
        "pitch_quality_signals": SIGNALS,
        "insufficient_pitch": guest is None,
    }
    return Extraction(**fields | changes)


def scores(overlap=0.8, redundancy=0.1, **changes):
    fields = {
        "topic_overlap_score": overlap,
        "redundancy_score": redundancy,
        "freshness_score": 0.9,
        "matched_preferences": ("Water and sewers",),
        "conflicting_recent_guests": ("Oluwaseun Bankole",),
    }
    return Scores(**fields | changes)


def decision(recommendation="book", confidence=0.9, **changes):
    fields = {
        "reasoning": "The guest has done the work.",
        "main_reason": "It fits the show.",
        "invitation": "Thank you for writing. I would love to record this.",
        "decline": "Thank you for writing. I am going to pass on this one.",
    }
    return Decision(recommendation=recommendation, confidence=confidence, **fields | changes)


class ScriptedJudges:
    def __init__(self):
        self.calls = []
        self.shows = []
        self.overrides = defaultdict(dict)
        self._surprises = defaultdict(deque)
        self.agents = Agents(self, self, self, self)

    def before(self, step, *surprises):
        """Each of the next calls raises its exception, or first runs its function."""
        self._surprises[step].extend(surprises)

    def sort(self, mail, show, meter):
        self._called("sort", meter)
        kind = next((kind for kind in Kind if f"kind: {kind}" in mail.pitch_text), Kind.PITCH)
        return Sorting(kind=kind, confidence=0.99, sure=True, vendor_spam="vendor spam" in mail.pitch_text)

    def extract(self, pitch, show, meter):
        self._called("extract", meter)
        guest = re.search(r"^Guest: (.+)", pitch.pitch_text, re.MULTILINE)
        return extraction(guest[1] if guest else None, **self.overrides["extract"])

    def score(self, pitch, found, show, meter):
        self._called("score", meter)
        self.shows.append(show)
        return scores(**self.overrides["score"])

    def decide(self, pitch, found, scored, show, meter):
        self._called("decide", meter)
        quality = re.search(r"a (good|bad|borderline) pitch", pitch.pitch_text)
        return decision(*ADVICE[quality[1] if quality else "bad"], **self.overrides["decide"])

    def _called(self, step, meter):
        self.calls.append(step)
        meter(Usage(model="scripted", input_tokens=100, output_tokens=10, cost_usd=0.0001))
        if self._surprises[step]:
            surprise = self._surprises[step].popleft()
            if isinstance(surprise, Exception):
                raise surprise
            surprise()
