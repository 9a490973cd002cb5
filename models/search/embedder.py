"""Text as unit vectors."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from despachante.models.inputs.layout import windows
from despachante.models.search.vectors import VectorFile
from despachante.models.work import charge, give_way

Vectors = NDArray[np.float32]
Progress = Callable[[int, int], None]  # texts embedded so far, and in all
REMEMBERED, A_COMMIT = 8000, 256
A_TURN = 16  # texts embedded before other requests get their turn
LONGEST = 128  # tokens of a text that are embedded, as the default embedder's own configuration has it
A_TEXT = 16  # tokens charged, whatever its length, so that the most tools a request may hold fit its budget


class Encoder(Protocol):
    identity: str  # changes when the vectors would

    def offsets(self, text: str) -> list[tuple[int, int]]: ...

    def encode(self, texts: Sequence[str]) -> Vectors: ...


class Embedder:
    def __init__(self, encoder: Encoder, kept: VectorFile) -> None:
        self._encoder = encoder
        self._kept = kept
        self._known: LRUCache[bytes, bytes] = LRUCache(REMEMBERED)

    def embed_catalog(self, texts: Sequence[str]) -> Vectors:
        """One vector a text. These texts come back again and again, so they are remembered."""
        keys = [self._key(text) for text in texts]
        found = {key: self._known[key] for key in keys if key in self._known}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            found |= self._kept.get(list(new))
            found |= self._embed({key: text for key, text in new.items() if key not in found})
            self._known.update({key: found[key] for key in list(new)[-REMEMBERED:]})
        return np.frombuffer(b"".join(found[key] for key in keys), np.float32).reshape(len(keys), -1)

    def keep(self, texts: Sequence[str], progress: Progress) -> None:
        """Puts the vectors on disk a few at a time, so that an interrupted run loses little."""
        wanted = {self._key(text): text for text in texts}
        kept = self._kept.get(list(wanted))
        new = [(key, text) for key, text in wanted.items() if key not in kept]
        for at in range(0, len(new), A_COMMIT):
            progress(at, len(new))
            self._kept.put(vectors := self._embed(dict(new[at : at + A_COMMIT])))
            self._known.update(vectors)
        if new:
            progress(len(new), len(new))

    def embed_phrases(self, phrases: Sequence[str]) -> Vectors:
        """One vector a phrase. They are a user's words, so they are not remembered."""
        return self._encoder.encode(phrases)

    def embed_command(self, command: str) -> Vectors:
        """One vector a window."""
        offsets = self._encoder.offsets(command)
        cuts = [offsets[cut] for cut in windows(len(offsets), 64)]
        return self._encoder.encode([command[cut[0][0] : cut[-1][1]] if cut else command for cut in cuts])

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(f"{self._encoder.identity}\0{text}".encode(), digest_size=16).digest()

    def _embed(self, texts: dict[bytes, str]) -> dict[bytes, bytes]:
        charge(A_TEXT * len(texts))
        keys, found = list(texts), dict[bytes, bytes]()
        for at in range(0, len(keys), A_TURN):
            give_way()
            some = keys[at : at + A_TURN]
            found |= dict(
                zip(some, map(np.ndarray.tobytes, self._encoder.encode([texts[k] for k in some])), strict=True)
            )
        return found
