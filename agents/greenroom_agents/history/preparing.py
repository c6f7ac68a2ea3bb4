"""Embeds past pitches ahead of time, so that the first mail after an import does not wait for it."""

from collections.abc import Iterator

from greenroom_agents.contracts import PastPitch, Show
from greenroom_agents.history.selection import worth_fitting
from greenroom_agents.matching.gist import passages_of
from greenroom_agents.matching.space import Space


def prepare(show: Show, space: Space) -> Iterator[PastPitch]:
    """Yields each of `worth_fitting(show.history)` once its vectors are stored, for a progress bar.

    `space` is `Spaces(embeddings).open(meter)`. It may be stopped and run again: no text is embedded twice.
    Raises `Outage` while the embedding model cannot be had.
    """
    for pitch in worth_fitting(show.history):
        passages_of(pitch.mail, space)
        yield pitch
