"""Text as unit vectors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from models.windows import windows

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self, model: "SentenceTransformer") -> None:
        self._model = model
        self._known: LRUCache[str, Vectors] = LRUCache(20_000)

    def embed_catalog(self, texts: Sequence[str]) -> Vectors:
        """One vector a text. These texts come back again and again, so they are remembered."""
        found = {text: self._known[text] for text in texts if text in self._known}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            found |= zip(new, self._encode(new), strict=True)
            self._known.update(found)
        return np.stack([found[text] for text in texts])

    def embed_phrases(self, phrases: Sequence[str]) -> Vectors:
        """One vector a phrase. They are a user's words, so they are not remembered."""
        return self._encode(list(phrases))

    def embed_command(self, command: str) -> Vectors:
        """One vector a window."""
        offsets = self._model.tokenizer(command, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        cuts = [offsets["offset_mapping"][cut] for cut in windows(len(offsets["offset_mapping"]), 64)]
        return self._encode([command[cut[0][0] : cut[-1][1]] if cut else command for cut in cuts])

    def _encode(self, texts: list[str]) -> Vectors:
        return np.asarray(self._model.encode(texts, normalize_embeddings=True, show_progress_bar=False), np.float32)
