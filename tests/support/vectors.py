"""The real embedding model, loaded once in a process and asked about each text once in a run."""

import hashlib
import uuid

import numpy as np

from greenroom_agents.embeddings import LocalEmbedder

embed_afresh = LocalEmbedder.embed
_usual = LocalEmbedder()


def remembering_in(folder):
    """A replacement for `LocalEmbedder.embed`. Any other model, or one from another folder, is left alone."""

    def vector_of(text, meter):
        path = folder / hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
        if not path.exists():
            # Other processes read the folder too, and must never find half a file.
            draft = folder / uuid.uuid4().hex
            draft.write_bytes(embed_afresh(_usual, [text], meter).tobytes())
            draft.replace(path)
        return np.frombuffer(path.read_bytes(), dtype=np.float32)

    def embed(self, texts, meter):
        if (self._source, self._cache_dir) != (_usual._source, _usual._cache_dir):
            return embed_afresh(self, texts, meter)
        return np.array([vector_of(text, meter) for text in texts], dtype=np.float32)

    return embed


def load_model():
    embed_afresh(_usual, ["bees"], lambda usage: None)
