"""Mail labelled with who writes it and who is offered."""

import datetime as dt
import json
from dataclasses import dataclass
from pathlib import Path

from benchmarks.judging.labelled import FITTING_SHOWS, as_mail, load_show
from greenroom_agents.contracts import PitchInput, Show
from greenroom_agents.local.guest import read_cast
from greenroom_agents.reading.language import surely_not_english
from greenroom_agents.reading.people import name_parts

HERE = Path(__file__).parent
FITTING_FILES = (HERE / "writers.jsonl", HERE / "rosters.jsonl")
NO_SHOW = Show(preferences="", today=dt.date.min)


@dataclass(frozen=True)
class Labelled:
    mail: PitchInput
    show: Show
    writer: str | None
    """None for mail that is no pitch."""
    guests: tuple[str, ...]
    together: bool = False


def load(path: Path) -> list[Labelled]:
    return [
        Labelled(
            as_mail(row["from"], row["subject"], row["body"]),
            NO_SHOW,
            row["writer"],
            tuple(row["guests"]),
            row.get("together", False),
        )
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    ]


def load_shows() -> list[Labelled]:
    """The shows' mail has no label for its writer, so whoever is not the guest counts as a representative."""
    found = []
    for row in (row for folder in FITTING_SHOWS for row in load_show(folder)):
        if row.kind != "pitch":
            found.append(Labelled(row.mail, row.show, None, ()))
        elif row.guest_name and not surely_not_english(row.mail.pitch_text):
            writer = name_parts(f"{read_cast(row.mail, row.show).writer} {row.mail.sender_name}")
            role = "guest" if name_parts(row.guest_name)[0] in writer else "representative"
            found.append(Labelled(row.mail, row.show, role, (row.guest_name,)))
    return found
