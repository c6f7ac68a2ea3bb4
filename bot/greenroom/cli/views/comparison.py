"""Another workflow's decisions beside Greenroom's and the host's."""

from collections.abc import Callable, Mapping, Sequence

from greenroom.cli.terminal import print_table, say
from greenroom.cli.views.evaluation import Measures
from greenroom.cli.views.records import Record
from greenroom.evaluation.comparison import ComparedPitch, Comparison
from greenroom.evaluation.estimates import Estimate, share
from greenroom_agents.contracts import Recommendation

_MEASURES = {
    "agreement": "Agrees with you",
    "good_guests_declined": "Good guests it would decline",
    "bad_pitches_invited": "Bad pitches it would invite",
    "left_to_you": "Left to you",
}


class _Pitch(Record):
    id: int
    old: str
    new: str
    auto_declined: bool
    host: str | None


class ComparisonRecord(Record):
    imported: int
    matched: int
    old: Measures
    new: Measures
    pitches: list[_Pitch]


def _figures(
    pitches: Sequence[ComparedPitch], said: Callable[[ComparedPitch], Recommendation]
) -> dict[str, Estimate | None]:
    book, decline = Recommendation.BOOK, Recommendation.DECLINE
    return {
        "agreement": share(said(each) is each.host for each in pitches if each.host),
        "good_guests_declined": share(said(each) is decline for each in pitches if each.host is book),
        "bad_pitches_invited": share(said(each) is book for each in pitches if each.host is decline),
        "left_to_you": share(said(each) is Recommendation.HUMAN_REVIEW for each in pitches),
    }


def _both(pitches: Sequence[ComparedPitch]) -> Mapping[str, Mapping[str, Estimate | None]]:
    return {"old": _figures(pitches, lambda each: each.old), "new": _figures(pitches, lambda each: each.new)}


def _differences(pitches: Sequence[ComparedPitch]) -> list[ComparedPitch]:
    differing = [each for each in pitches if len({each.old, each.new, each.host or each.new}) > 1]
    return sorted(differing, key=lambda each: each.host is not Recommendation.BOOK)


def comparison_record(comparison: Comparison) -> ComparisonRecord:
    listed = [_Pitch.of(each, each.case) for each in comparison.pitches]
    return ComparisonRecord.of(comparison, matched=len(listed), pitches=listed, **_both(comparison.pitches))


def print_comparison(comparison: Comparison) -> None:
    pitches = comparison.pitches
    if not comparison.imported:
        say("No decisions have been imported; name the other workflow's CSV export.")
        return
    say(
        f"{len(pitches)} of {comparison.imported} imported decisions match a pitch that Greenroom has judged."
    )
    if len(pitches) < comparison.imported:
        say("A row needs the sender's address, and the subject or guest if they sent several pitches.", "dim")
    if not pitches:
        return
    alike = share(each.old is each.new for each in pitches)
    say(
        f"You gave your own verdict on {sum(each.host is not None for each in pitches)}. Old and new agree on {alike}."
    )
    old, new = _both(pitches).values()
    rows = [(label, old[name] or "-", new[name] or "-") for name, label in _MEASURES.items()]
    print_table(["With 95% intervals", "Old workflow", "Greenroom's advice"], rows)
    if differing := _differences(pitches):
        print_table(
            ["Case", "Guest", "Old", "Greenroom", "You"],
            [
                (e.case.id, e.case.title, e.old, "auto-decline" if e.auto_declined else e.new, e.host or "-")
                for e in differing
            ],
            "Where they differ",
        )
