import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pytest

from greenroom_agents.embeddings import LocalEmbedder, MemoryVectorStore, StoredEmbeddings
from greenroom_agents.embeddings.local import RETRY_SECONDS, default_cache_dir
from greenroom_agents.errors import Outage
from tests.agents.samples import FakeEmbedder, unmetered
from tests.support.vectors import embed_afresh


class CountingStore(MemoryVectorStore):
    loads = 0

    def load(self, model: str, hashes: Sequence[str]) -> Mapping[str, bytes]:
        self.loads += 1
        return super().load(model, hashes)


@pytest.fixture
def downloaded(real_embeddings: StoredEmbeddings) -> Path:
    real_embeddings.embed(["bees"])
    return next(default_cache_dir().glob("*MiniLM-L6-v2/snapshots/*"))


def test_a_text_is_embedded_once_even_across_restarts() -> None:
    embedder, store = FakeEmbedder(), CountingStore()
    first = StoredEmbeddings(embedder, store).embed(["bees", "wasps", "bees"])
    second = StoredEmbeddings(embedder, store).embed(["wasps", "ants"])
    assert embedder.batches == [["bees", "wasps"], ["ants"]]
    assert store.loads == 2
    assert np.array_equal(first[1], second[0])


def test_vectors_of_another_model_are_not_reused() -> None:
    store, other = MemoryVectorStore(), FakeEmbedder("other")
    StoredEmbeddings(FakeEmbedder(), store).embed(["bees"])
    StoredEmbeddings(other, store).embed(["bees"])
    assert other.batches == [["bees"]]


def test_memory_keeps_only_the_latest_vectors() -> None:
    store = CountingStore()
    embeddings = StoredEmbeddings(FakeEmbedder(), store, memory_bytes=2 * 4096)
    assert len(embeddings.embed(["ants", "bees", "wasps"])) == 3
    embeddings.embed(["bees", "wasps"])
    assert store.loads == 1
    embeddings.embed(["ants"])
    assert store.loads == 2


def test_a_vector_does_not_depend_on_its_batch() -> None:
    embedder = LocalEmbedder()
    alone = embed_afresh(embedder, ["bees"], unmetered)
    together = embed_afresh(embedder, ["bees", "tax " * 900], unmetered)
    assert np.array_equal(alone[0], together[0])


def test_a_downloaded_model_works_offline(downloaded: Path) -> None:
    code = "from greenroom_agents.embeddings import *; print(LocalEmbedder().embed(['bees'], print).shape)"
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=offline, text=True).strip() == "(1, 384)"


def test_telemetry_is_switched_off_before_the_runtime_starts() -> None:
    code = (
        "import os, sys, greenroom_agents.embeddings\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    unset = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=unset, text=True).split() == [
        "1",
        "False",
    ]


def test_a_model_that_failed_to_load_is_tried_again_only_later(tmp_path: Path, downloaded: Path) -> None:
    now, folder = [0.0], tmp_path / "model"
    embedder = LocalEmbedder(str(folder), clock=lambda: now[0])
    with pytest.raises(Outage, match="could not be loaded") as raised:
        embedder.embed(["bees"], unmetered)
    assert raised.value.service == "embeddings"

    folder.symlink_to(downloaded)
    with pytest.raises(Outage):
        embedder.embed(["bees"], unmetered)
    now[0] += RETRY_SECONDS
    assert embedder.embed(["bees"], unmetered).shape == (1, 384)


def test_other_weights_in_the_same_folder_are_another_model(tmp_path: Path) -> None:
    (tmp_path / "model.onnx").write_bytes(b"one")
    before = LocalEmbedder(str(tmp_path)).model
    (tmp_path / "model.onnx").write_bytes(b"two")
    assert LocalEmbedder(str(tmp_path)).model != before
