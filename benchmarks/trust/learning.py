"""The learning curve of a host whose taste differs from their file, through the real service.

python -m benchmarks.trust.learning TALKS.jsonl

Talk abstracts arrive as pitches in shadow mode, and the host answers each by its topic. After every stretch,
the same held-out abstracts are judged with what has been learned so far.
"""

import json
import random
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from greenroom.cli.terminal import start_logging
from greenroom.domain.cases.approval import Actor, Verdict, Via
from greenroom.domain.mail import Incoming
from greenroom.domain.records.suggestions import SuggestionStatus
from greenroom.evaluation.labels import Labels
from greenroom.evaluation.scorecard import the_whole
from greenroom.evaluation.scoring import Example, mark
from greenroom.inbox.intake import store
from greenroom.judging.passing_steps import PassingSteps
from greenroom.learning.suggestions import apply_suggestion
from greenroom.review import verdicts
from greenroom.wiring.features import Settings
from greenroom.wiring.parts import Parts
from greenroom.wiring.service import build_service
from greenroom_agents.contracts import Kind, Recommendation

PREFERENCES = """\
## Topics I want

- Data analysis and visualisation
- Machine learning

## Topics I do not want

- Web development and APIs
- Deployment and operations
"""
REALLY_WANTED = {"data_analysis", "testing"}
CHECKPOINTS = (0, 25, 50, 100, 200)
HOST = Actor("host", Via.TERMINAL)
_A_DAYS_PITCHES = 25


@dataclass(frozen=True)
class Talk:
    wanted: bool
    incoming: Incoming


def read_talks(path: Path, parts: Parts) -> list[Talk]:
    talks = []
    for number, row in enumerate(map(json.loads, path.read_text(encoding="utf-8").splitlines())):
        speaker = row["speakers"][0]
        fields = {
            "from": f'"{speaker}" <speaker{number}@example.org>',
            "subject": f"Guest idea: {row['title']}",
            "body": f"Hello,\n\nI would love to be a guest on your show.\n\n{row['abstract']}\n\nThanks,\n{speaker}",
        }
        talks.append(Talk(row["topic"] in REALLY_WANTED, parts.reader.read_fields(fields, "talks")))
    random.Random(0).shuffle(talks)
    return talks


def answer(parts: Parts, talks: Sequence[Talk], *, applies_edits: bool) -> None:
    with parts.ledger.write() as books:
        wanted = {store(books, talk.incoming, parts.policy).case_id: talk.wanted for talk in talks}
    build_service(parts).run_until_idle(threading.Event())
    with parts.ledger.write() as books:
        for case_id, is_wanted in wanted.items():
            if books.cases.get(case_id).kind is Kind.PITCH:
                verdicts.decide(
                    books, parts.policy, case_id, Verdict.APPROVE if is_wanted else Verdict.DECLINE, HOST
                )
    build_service(parts).run_until_idle(threading.Event())
    with parts.ledger.read() as books:
        suggested = [each for each in books.learning.suggestions() if each.fate is SuggestionStatus.OPEN]
    for each in suggested if applies_edits else ():
        apply_suggestion(parts.library, each.id, each.line, HOST)
        print(f"    added to {each.place}: {each.line}")


def measure(parts: Parts, talks: Sequence[Talk]) -> str:
    show, calls = parts.library.show(), []
    for talk in talks:
        assert talk.incoming.mail is not None
        labels = Labels("", Kind.PITCH, Recommendation.BOOK if talk.wanted else Recommendation.DECLINE)
        example = Example(labels, [talk.incoming.mail], show, parts.clock())
        calls.append((labels, mark(example, parts.agents, parts.policy, PassingSteps()).call))
    figures = the_whole(calls)
    shown = ("agreement", "good_guests_auto_declined", "bad_pitches_auto_declined")
    return ", ".join(f"{name.replace('_', ' ')} {figures[name]}" for name in shown)


def print_curve(path: Path, home: Path, *, applies_edits: bool) -> None:
    (home / "preferences.md").write_text(PREFERENCES, encoding="utf-8")
    (home / "recent_guests.json").write_text("[]", encoding="utf-8")
    parts = Parts(Settings(GREENROOM_HOME=home, GREENROOM_UNDO_SECONDS=0))
    talks = read_talks(path, parts)
    print("Verdicts and suggested edits" if applies_edits else "Verdicts alone")
    for seen in range(0, max(CHECKPOINTS) + 1, _A_DAYS_PITCHES):
        if seen:
            answer(parts, talks[seen - _A_DAYS_PITCHES : seen], applies_edits=applies_edits)
        if seen in CHECKPOINTS:
            print(f"  after {seen} pitches: {measure(parts, talks[max(CHECKPOINTS) :])}", flush=True)
    parts.ledger.close()


if __name__ == "__main__":
    start_logging("warning")
    for applies in (False, True):
        with TemporaryDirectory() as folder:
            print_curve(Path(sys.argv[1]), Path(folder), applies_edits=applies)
