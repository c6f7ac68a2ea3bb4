"""Stated confidence against how often the advice was right."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from greenroom.base.disk import save
from greenroom.base.errors import UserError
from greenroom.evaluation.estimates import Bin

_SUFFIXES = (".png", ".svg", ".pdf")


def check_target(path: Path) -> None:
    """Before any judging, which with a model costs money."""
    if path.suffix.lower() not in _SUFFIXES or not path.parent.is_dir():
        raise UserError(f"--plot needs a {' or '.join(_SUFFIXES)} file in a folder that exists, not {path}.")


def draw(path: Path, systems: Mapping[str, Sequence[Bin]], auto_from: float) -> None:
    figure = Figure(figsize=(6.4, 5), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.6", linewidth=1, label="Perfectly calibrated")
    axes.axvline(auto_from, color="0.6", linewidth=1, linestyle=":", label="Auto-declines start here")
    for name, bins in systems.items():
        said, right = [each.confidence for each in bins], [each.right for each in bins]
        reach = [[max(0, r.value - r.low) for r in right], [max(0, r.high - r.value) for r in right]]
        axes.errorbar(
            said, [r.value for r in right], reach, fmt="o", capsize=3, label=f"{name}, 95% intervals"
        )
        for x, r in zip(said, right, strict=True):
            axes.annotate(
                f"n={r.total}", (x, r.low), (0, -12), textcoords="offset points", ha="center", size=8
            )
    lowest = min((each.confidence for bins in systems.values() for each in bins), default=0.5)
    axes.set(xlim=(min(0.45, lowest - 0.05), 1.03), ylim=(-0.06, 1.03), title="Calibration of the advice")
    axes.set(xlabel="Stated confidence", ylabel="Share that matched the label")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower())
    save(path, image.getvalue(), private=False)
