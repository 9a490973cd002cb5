"""Text as unit vectors."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Protocol

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from despachante.models.inputs.layout import windows
from despachante.models.search.vectors import VectorFile
from despachante.models.work import Line, aside, charge

Vectors = NDArray[np.float32]
Progress = Callable[[int, int], None]  # texts embedded so far, and in all
REMEMBERED, A_COMMIT = 3000, 256
A_FEW = 8  # texts that take about as long as a command
A_TEXT = 16  # tokens charged, whatever its length, so that the most tools a request may hold fit its budget


class Encoder(Protocol):
    identity: str  # changes when the vectors would

    def offsets(self, text: str) -> list[tuple[int, int]]: ...

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Safe from any thread. It gives way between passes."""


class Embedder:
    def __init__(self, encoder: Encoder, kept: VectorFile) -> None:
        self._encoder = encoder
        self._kept = kept
        self._known: LRUCache[bytes, bytes] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()
        self._indexing = Line()  # requests with many new texts take turns here, and hold no command up

    def embed_catalog(self, texts: Sequence[str]) -> Vectors:
        """One vector a text. These texts come back again and again, so they are remembered."""
        keys = [self._key(text) for text in texts]
        with self._lock:
            found = {key: self._known[key] for key in keys if key in self._known}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            found |= self._kept.get(list(new))
            found |= self._embed({key: text for key, text in new.items() if key not in found})
            self._remember({key: found[key] for key in list(new)[-REMEMBERED:]})
        return np.frombuffer(b"".join(found[key] for key in keys), np.float32).reshape(len(keys), -1)

    def keep(self, texts: Sequence[str], progress: Progress) -> None:
        """Puts the vectors on disk a few at a time, so that an interrupted run loses little."""
        new = self._missing([(self._key(text), text) for text in dict.fromkeys(texts)])
        with self._kept.filling() if len(new) > A_COMMIT else nullcontext():
            new = sorted(self._missing(new), key=lambda one: len(one[1]))  # texts of one length share a pass
            for at in range(0, len(new), A_COMMIT):
                progress(at, len(new))
                self._kept.put(vectors := self._embed(dict(new[at : at + A_COMMIT])))
                self._remember(vectors)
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

    def _missing(self, texts: list[tuple[bytes, str]]) -> list[tuple[bytes, str]]:
        kept = self._kept.get([key for key, _ in texts])
        return [(key, text) for key, text in texts if key not in kept]

    def _remember(self, vectors: dict[bytes, bytes]) -> None:
        with self._lock:
            self._known.update(vectors)

    def _embed(self, texts: dict[bytes, str]) -> dict[bytes, bytes]:
        if not texts:
            return {}
        charge(A_TEXT * len(texts))
        with aside(self._indexing) if len(texts) > A_FEW else nullcontext():
            vectors = self._encoder.encode(list(texts.values()))
        return dict(zip(texts, map(np.ndarray.tobytes, vectors), strict=True))
