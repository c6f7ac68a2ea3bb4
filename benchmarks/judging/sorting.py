"""Fits the sorter: the kinds of mail, and vendor spam."""

import datetime as dt
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.judging.labelled import as_mail, load_show
from benchmarks.judging.regression import fit_logistic, fit_wording
from benchmarks.people.labelled import FITTING_FILES, load
from greenroom_agents.contracts import Kind, PitchInput, Show
from greenroom_agents.embeddings import StoredEmbeddings
from greenroom_agents.local.sorter import Reading, read_for_kind
from greenroom_agents.local.vendors import PAYING, SELLING
from greenroom_agents.matching.space import Spaces
from greenroom_agents.reference import Logistic, Wording

_HERE = Path(__file__).parent
_SHOWS_WITH_HISTORY = sorted((_HERE.parent / "history" / "shows").iterdir())
_KINDS = [kind for kind in Kind if kind is not Kind.AUTOMATIC]

_Labelled = tuple[PitchInput, str | None, bool]


class Sorted(NamedTuple):
    reading: Reading
    kind: str | None
    """None for sales mail that only the vendor model learns from: so much of it would make a guest who names
    a price look like other mail."""
    sells: bool


def fit_sorter(mails: Sequence[Sorted]) -> tuple[Logistic, Logistic, Logistic, Wording]:
    """The chances of a pitch, of each other kind and of a vendor, and the wording behind them all."""
    pitch, rival, of_kinds = _fit_kinds([(mail.reading, mail.kind) for mail in mails if mail.kind])
    vendor, of_sales = _fit_vendors(mails)
    wording = {phrase: {**of_kinds.get(phrase, {}), **row} for phrase, row in of_sales.items()}
    return pitch, rival, vendor, wording


def _fit_kinds(mails: Sequence[tuple[Reading, str]]) -> tuple[Logistic, Logistic, Wording]:
    wording, left_out = fit_wording([(reading.phrases, kind) for reading, kind in mails], _KINDS)
    rows = list(zip(mails, left_out, strict=True))
    pitch = fit_logistic([(reading.evidence(unseen), kind == "pitch") for (reading, kind), unseen in rows], 1)
    rival = fit_logistic(
        [
            (reading.evidence_for(candidate, unseen), candidate == kind)
            for (reading, kind), unseen in rows
            for candidate in unseen
            if "pitch" not in (kind, candidate)
        ],
        1,
    )
    return pitch, rival, wording


def _fit_vendors(mails: Sequence[Sorted]) -> tuple[Logistic, Wording]:
    labelled = [
        (mail.reading.phrases, SELLING if mail.sells else PAYING if mail.kind == Kind.SPONSOR else "")
        for mail in mails
    ]
    wording, left_out = fit_wording(labelled, [SELLING, PAYING], usual=0)
    rows = [
        (mail.reading.sales.evidence(unseen[SELLING], unseen[PAYING]), mail.sells)
        for mail, unseen in zip(mails, left_out, strict=True)
    ]
    return fit_logistic(rows, 3), wording


def examine_loose_mail(embeddings: StoredEmbeddings) -> list[Sorted]:
    """Mail that only the sorter is fitted to."""
    space = Spaces(embeddings).open(lambda usage: None)
    show = Show(preferences="", today=dt.date.min)
    mails: list[_Labelled] = [
        (mail, row["kind"], "sells" in row) for mail, row in _read(_HERE / "kinds.jsonl")
    ]
    mails += [(mail, None, True) for mail, _ in _read(_HERE / "sales.jsonl")]
    mails += [(row.mail, "pitch", False) for path in FITTING_FILES for row in load(path)]
    mails += [mail for folder in _SHOWS_WITH_HISTORY for mail in _mail_of(folder)]
    return [Sorted(read_for_kind(mail, show, space), kind, sells) for mail, kind, sells in mails]


def _mail_of(folder: Path) -> Iterator[_Labelled]:
    """Unanswered pitches are left out, since no label tells the vendors among them."""
    for each in load_show(folder):
        yield (each.mail, None, True) if each.why == "vendor" else (each.mail, "pitch", False)
    for mail, row in _read(folder / "history.jsonl"):
        if row["outcome"] != "unanswered":
            yield mail, row.get("desk", row["kind"]), False


def _read(path: Path) -> Iterator[tuple[PitchInput, dict[str, str]]]:
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        yield as_mail(row.get("from", ""), row["subject"], row["body"]), row
