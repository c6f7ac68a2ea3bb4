"""Fits reference/people.json and ordinary.txt to the model-labelled mail here and in the fifteen shows.

python -m benchmarks.people.fit
"""

import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from benchmarks.judging.fit import REFERENCE
from benchmarks.judging.regression import fit_logistic, fit_wording
from benchmarks.people.labelled import FITTING_FILES, Labelled, load, load_shows
from greenroom_agents.embeddings import LocalEmbedder, MemoryVectorStore, StoredEmbeddings
from greenroom_agents.local.guest import read_cast
from greenroom_agents.local.roster import roster_evidence
from greenroom_agents.local.writer import ROLES, Voice, read_voice
from greenroom_agents.matching.space import Spaces
from greenroom_agents.reading.letter import read_letter
from greenroom_agents.reading.mentions import is_also_a_word
from greenroom_agents.reading.people import name_parts, same_person
from greenroom_agents.reference import Features, PeopleWeights, ordinary_words


@dataclass(frozen=True)
class Example:
    label: Labelled
    voice: Voice
    names: dict[str, Features]


def examine(mails: Sequence[Labelled], embeddings: StoredEmbeddings) -> list[Example]:
    space = Spaces(embeddings).open(lambda usage: None)
    casts = [read_cast(row.mail, row.show) for row in mails]
    return [
        Example(row, read_voice(row.mail, cast, space), roster_evidence(cast.evidence, read_letter(row.mail)))
        for row, cast in zip(mails, casts, strict=True)
    ]


def fit_weights(examples: Sequence[Example]) -> PeopleWeights:
    pitches = [(e.voice, e.label.writer) for e in examples if e.label.writer]
    wording, left_out = fit_wording([(voice.phrases, role) for voice, role in pitches], ROLES)
    rows = [(voice.evidence(unseen), role) for (voice, role), unseen in zip(pitches, left_out, strict=True)]
    names = [
        (features, len(e.label.guests) > 1 and any(same_person(name, guest) for guest in e.label.guests))
        for e in examples
        for name, features in e.names.items()
    ]
    return PeopleWeights(
        for_another=fit_logistic([(seen, role != "guest") for seen, role in rows], 2),
        nominator=fit_logistic([(seen, role == "nominator") for seen, role in rows if role != "guest"], 2),
        on_the_roster=fit_logistic(names, 2),
        wording={phrase: row for phrase, row in wording.items() if row},
    )


def save_ordinary_words(mails: Sequence[Labelled]) -> None:
    """Words met in lower case, less those that are also first names."""
    texts = [read_letter(row.mail).prose for row in mails]
    texts.append((REFERENCE / "subjects.txt").read_text(encoding="utf-8"))
    found = {word for text in texts if not text.islower() for word in re.findall(r"(?<= )[a-z]{3,}\b", text)}
    people = [name for row in mails if row.writer for name in row.guests]
    found -= {part for name in people for part in name_parts(name)[:1]}
    lines = textwrap.wrap(" ".join(sorted(word for word in found if not is_also_a_word(word))), 110)
    header = "# Words that are no first names. benchmarks/people/fit.py writes this file."
    (REFERENCE / "ordinary.txt").write_text("\n".join((header, *lines, "")), encoding="utf-8")
    ordinary_words.cache_clear()


def save(weights: PeopleWeights) -> None:
    models = asdict(weights)
    lines = (f"{json.dumps(phrase)}: {json.dumps(row)}" for phrase, row in models.pop("wording").items())
    (REFERENCE / "people_wording.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    (REFERENCE / "people.json").write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")


def main() -> None:
    mails = [*(row for path in FITTING_FILES for row in load(path)), *load_shows()]
    save_ordinary_words(mails)
    save(fit_weights(examine(mails, StoredEmbeddings(LocalEmbedder(), MemoryVectorStore()))))


if __name__ == "__main__":
    main()
