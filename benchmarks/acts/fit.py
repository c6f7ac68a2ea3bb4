"""Fits acts/weights.npz to the train_*.txt files, and prints how each writer's mail is read when left out.

python -m benchmarks.acts.fit
"""

from collections.abc import Iterator
from dataclasses import fields, replace

import numpy as np

from benchmarks.acts.labelled import Labelled, load
from benchmarks.acts.measure import tally
from benchmarks.acts.regression import Ridge, fit_basis, fit_chooser
from greenroom_agents.acts import Act
from greenroom_agents.acts.chooser import Chooser
from greenroom_agents.acts.features import pieces_of
from greenroom_agents.acts.local import LocalActReader
from greenroom_agents.acts.model import PROBE, WEIGHTS, Model
from greenroom_agents.acts.sentences import sentences_of
from greenroom_agents.embeddings import LocalEmbedder, MemoryVectorStore, StoredEmbeddings
from greenroom_agents.ports import Usage

WRITERS = "abcde"
INDEPENDENT = "abcd"
"""The fifth file was written with the errors on these in view, so its own figure would say nothing."""
_NOT_YET_FITTED = Chooser(*np.zeros((3, 0), dtype=np.float32))


def fit(embeddings: StoredEmbeddings) -> tuple[Model, dict[str, Model]]:
    """The model, and for each independent writer one that was fitted without their mail."""
    mails = [(writer, each) for writer in WRITERS for each in load(f"train_{writer}")]
    parts = [(writer, each.mail, *part) for writer, each in mails for part in _parts(each)]
    wholes = [
        (writer, each.mail, " ".join(sentences_of(each.mail.text)), {act for act, _ in each.spans if act})
        for writer, each in mails
    ]
    pieces = [
        [pieces_of([text], mail, embeddings, _unmetered)[0] for _, mail, text, _ in rows]
        for rows in (parts, wholes)
    ]
    basis = fit_basis(pieces[0])
    ridges = [
        (Ridge(own, [row[3] for row in rows], basis), np.array([row[0] for row in rows]))
        for own, rows in zip(pieces, (parts, wholes), strict=True)
    ]
    probe = embeddings.embed([PROBE])[0]

    def without(writer: str) -> Model:
        of_parts, of_mails = (ridge.fit(writers != writer) for ridge, writers in ridges)
        return Model(basis, of_parts, of_mails, _NOT_YET_FITTED, probe)

    # The second step must learn from scores as they are for an unknown writer.
    folds = {writer: without(writer) for writer in WRITERS}
    evidence = [
        (
            writer,
            folds[writer].evidence(sentences_of(each.mail.text), each.mail, embeddings, _unmetered),
            each,
        )
        for writer, each in mails
    ]

    def finished(model: Model, left_out: str) -> Model:
        rows = [row for row in evidence if row[0] != left_out]
        return replace(model, chooser=fit_chooser([row[1] for row in rows], [row[2].acts for row in rows]))

    return finished(without(""), ""), {writer: finished(folds[writer], writer) for writer in INDEPENDENT}


def _parts(labelled: Labelled) -> Iterator[tuple[str, set[Act]]]:
    """Each sentence with its acts, and each labelled part of a sentence."""
    spans = [(text, act) for act, span in labelled.spans if act for text in sentences_of(span)]
    sentences = sentences_of(labelled.mail.text)
    yield from ((sentence, {act for text, act in spans if text in sentence}) for sentence in sentences)
    yield from ((text, {act}) for text, act in spans if text not in sentences)


def _unmetered(usage: Usage) -> None:
    pass


def save(model: Model) -> None:
    arrays = {"probe": model.probe}
    for name in ("basis", "of_parts", "of_mails", "chooser"):
        part = getattr(model, name)
        for field in fields(part):
            array = getattr(part, field.name)
            arrays[f"{name}.{field.name}"] = array.astype(np.float16) if array.dtype.kind == "f" else array
    np.savez_compressed(WEIGHTS, allow_pickle=False, **arrays)


def main() -> None:
    embeddings = StoredEmbeddings(LocalEmbedder(), MemoryVectorStore())
    model, folds = fit(embeddings)
    save(model)
    for writer, fold in folds.items():
        print(
            f"train_{writer}, left out: {tally(LocalActReader(embeddings, model=fold), load(f'train_{writer}'))}"
        )


if __name__ == "__main__":
    main()
