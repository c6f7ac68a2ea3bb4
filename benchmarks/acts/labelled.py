"""The model-written, model-labelled mail in this folder, a line each, with \\n for a line break.

For fitting: `STAGE | {act}text {act}text`, where `{none}` marks text that does nothing.
For measuring: `STAGE | act,act | text`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from greenroom_agents.acts import Act, FollowUp

FOLDER = Path(__file__).parent
OFFERED = tuple(datetime(2027, 1, *at, tzinfo=UTC) for at in ((12, 10), (13, 14), (14, 11, 30)))
_TAG = re.compile(r"\{([a-z-]+)\}")
Span = tuple[Act | None, str]


@dataclass(frozen=True)
class Labelled:
    mail: FollowUp
    acts: frozenset[Act]
    spans: tuple[Span, ...] = ()


def follow_up(stage: str, text: str, **changes: object) -> FollowUp:
    usual = {
        "offered": OFFERED if stage == "invited" else (),
        "booked": OFFERED[1] if stage == "booked" else None,
        "host_zone": "Europe/London",
        "written_at": datetime(2027, 1, 7, 15, tzinfo=UTC),
    }
    return FollowUp.model_validate({"stage": stage, "text": text} | usual | changes)


def load(name: str) -> list[Labelled]:
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [_parsed(line.replace("\\n", "\n")) for line in lines if line.strip() and not line.startswith("#")]


def _parsed(line: str) -> Labelled:
    stage, rest = line.split(" | ", 1)
    if not rest.startswith("{"):
        names, text = rest.split(" | ", 1)
        return Labelled(follow_up(stage, text), _net({Act(name.strip()) for name in names.split(",")}))
    parts = _TAG.split(rest)[1:]
    tagged = zip(parts[::2], parts[1::2], strict=True)
    return from_spans(stage, [(None if tag == "none" else Act(tag), text) for tag, text in tagged])


def from_spans(stage: str, spans: Sequence[Span]) -> Labelled:
    mail = follow_up(stage, "".join(text for _, text in spans))
    return Labelled(mail, _net({act for act, _ in spans if act}), tuple(spans))


def _net(acts: set[Act]) -> frozenset[Act]:
    return frozenset(acts - {Act.THANKS} or acts)
