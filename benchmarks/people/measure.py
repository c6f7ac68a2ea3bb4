"""Measures who the local agents take for the writer and the guests.

python -m benchmarks.people.measure [FILE...] [--mistakes]

Without files, each fifth of the fitting mail is read with weights fitted to the rest.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.judging.measure import share
from benchmarks.people.fit import examine, fit_weights
from benchmarks.people.labelled import FITTING_FILES, Labelled, load, load_shows
from greenroom_agents.contracts import Extraction, Kind
from greenroom_agents.embeddings import LocalEmbedder, MemoryVectorStore, StoredEmbeddings
from greenroom_agents.local import local_agents
from greenroom_agents.local.extractor import LocalExtractor
from greenroom_agents.matching.space import Spaces
from greenroom_agents.ports import Extractor, Sorter
from greenroom_agents.reading.passages import separate_pitches
from greenroom_agents.reading.people import name_parts

_FOLDS = 5


def outcomes(row: Labelled, extractor: Extractor, sorter: Sorter) -> Iterator[tuple[str, bool]]:
    got = extractor.extract(row.mail, row.show, lambda usage: None)
    group = "several guests" if len(row.guests) > 1 else "one guest"
    yield "writer right", got.writer == row.writer
    yield f"writer right: {row.writer}", got.writer == row.writer
    if row.writer == "representative":
        yield "representative not taken for a nominator", got.writer != "nominator"
    is_pitch = sorter.sort(row.mail, row.show, lambda usage: None).kind is Kind.PITCH
    yield f"sorted as a pitch: {group if len(row.guests) > 1 else row.writer}", is_pitch
    all_found = _same(_named(got), row.guests)
    yield f"{group}: exactly those found", all_found
    parts = separate_pitches(row.mail.pitch_text, _named(got), [row.mail.sender_name])
    if len(row.guests) < 2 or row.together:
        yield f"{'offered together' if row.together else group}: not parted", not parts
        return
    yield "offered apart: found and parted", all_found and _same(list(parts), row.guests)
    for guest, part in parts.items():
        mail = row.mail.model_copy(update={"pitch_text": part, "subject": ""})
        alone = extractor.extract(mail, row.show, lambda usage: None)
        yield "a part alone: its guest", _same(_named(alone), [guest])
        yield "a part alone: a topic", bool(alone.topics_pitched)


def _named(got: Extraction) -> list[str]:
    return [name for name in (got.guest_name, *got.other_guests) if name]


def _same(found: Sequence[str], labelled: Sequence[str]) -> bool:
    return sorted(map(name_parts, found)) == sorted(map(name_parts, labelled))


def left_out_in_turn(embeddings: StoredEmbeddings) -> Iterator[tuple[str, Labelled, Extractor]]:
    own = [row for path in FITTING_FILES for row in load(path)]
    examples, spaces = examine([*own, *load_shows()], embeddings), Spaces(embeddings)
    for fold in range(_FOLDS):
        weights = fit_weights([e for index, e in enumerate(examples) if index % _FOLDS != fold])
        for index in range(fold, len(examples), _FOLDS):
            if (row := examples[index].label).writer:
                yield "people" if index < len(own) else "shows", row, LocalExtractor(spaces, weights)


def report(files: Sequence[Path], embeddings: StoredEmbeddings, *, mistakes: bool) -> None:
    agents = local_agents(embeddings)
    given = [(path.name, row, agents.extractor) for path in files for row in load(path)]
    totals: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for source, row, extractor in given or left_out_in_turn(embeddings):
        results = list(outcomes(row, extractor, agents.sorter))
        for measure, right in results:
            totals[source, measure].append(right)
        if mistakes and (wrong := [measure for measure, right in results if not right]):
            got = extractor.extract(row.mail, row.show, lambda usage: None)
            print(f"  {source}: {row.mail.subject!r} {wrong}: {got.writer}, {_named(got)} for {row.guests}")
    for (source, measure), rights in sorted(totals.items()):
        print(f"{source:10} {measure:45} {share(rights)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--mistakes", action="store_true")
    options = parser.parse_args()
    report(options.files, StoredEmbeddings(LocalEmbedder(), MemoryVectorStore()), mistakes=options.mistakes)


if __name__ == "__main__":
    main()
