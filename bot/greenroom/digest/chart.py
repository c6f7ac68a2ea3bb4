"""The digest's chart: a bar for each day's mail, by kind, with the week before beside it in pale."""

import io

from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from greenroom.domain.records.figures import FOLLOW_UP, Digest
from greenroom_agents.contracts import Kind

# Okabe and Ito's colours, which people who are colour-blind can tell apart. A kind keeps its colour.
_COLOURS: dict[str, str] = {
    Kind.PITCH: "#0072B2",
    FOLLOW_UP: "#56B4E9",
    Kind.LISTENER: "#009E73",
    Kind.SPONSOR: "#E69F00",
    Kind.REFUND: "#D55E00",
    Kind.BUG: "#CC79A7",
    Kind.OTHER: "#F0E442",
    Kind.AUTOMATIC: "#777777",
}
_ANY_OTHER, _PALE, _INK = "#222222", "#DDDDDD", "#333333"


def chart_title(digest: Digest) -> str:
    first, last = digest.first_day, digest.last_day
    return f"Mail a day, {first.day} {first:%b} to {last.day} {last:%b}: {digest.week.ingested} in all"


def draw_chart(digest: Digest) -> bytes:
    """A PNG. Without pyplot, so that it needs no display and is safe in a thread."""
    days, totals = digest.week.mails, digest.week.by_kind
    figure = Figure(figsize=(8, 4), dpi=150, layout="constrained")
    axes = figure.subplots()
    compares = bool(digest.before.ingested)
    places = [index + 0.1 * compares for index in range(len(days))]

    legend: list[Patch] = []
    heights = [0] * len(days)
    for kind in [*(kind for kind in _COLOURS if kind in totals), *sorted(set(totals) - set(_COLOURS))]:
        counts, colour = [kinds.get(kind, 0) for kinds in days.values()], _COLOURS.get(kind, _ANY_OTHER)
        axes.bar(places, counts, 0.55, heights, color=colour)
        heights = [below + count for below, count in zip(heights, counts, strict=True)]
        legend.insert(0, Patch(color=colour, label=f"{kind} ({totals[kind]})"))
    for place, height in zip(places, heights, strict=True):
        axes.annotate(
            str(height), (place, height), (0, 3), textcoords="offset points", ha="center", color=_INK
        )
    before = [sum(kinds.values()) for kinds in digest.before.mails.values()]
    if compares:
        axes.bar([place - 0.39 for place in places], before, 0.18, color=_PALE)
        legend.append(Patch(color=_PALE, label=f"week before ({digest.before.ingested})"))

    axes.set_title(chart_title(digest), loc="left", fontweight="bold", color=_INK)
    axes.set_xticks(places, [f"{day:%a} {day.day}" for day in days])
    axes.set_xlim(-0.6, len(days) - 0.4)
    axes.set_ylim(0, max(*heights, *before, 4) * 1.12)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.tick_params(length=0, colors=_INK)
    axes.grid(axis="y", color="#F0F0F0")
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left"]].set_visible(False)
    if legend:
        figure.legend(handles=legend, loc="outside right center", frameon=False, labelcolor=_INK)
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()
