"""Finds the tools nearest to a command: embeddings in FAISS, fused with BM25 over character n-grams."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import bm25s
import faiss
import numpy as np

from despachante.models.search.embedder import Embedder
from despachante.models.work import aside
from despachante.values import fold

NEIGHBOURS = 256
KEYWORD_WEIGHT = 0.4
WEAK_MATCH = 4.0  # a BM25 score of about one shared word; keeps chance overlaps from counting as a best match


@dataclass(frozen=True)
class Entry:
    """How one tool can be found."""

    views: tuple[str, ...]  # each is embedded, and the nearest counts
    text: str  # searched by keyword


@dataclass(frozen=True)
class Hit:
    index: int
    vector: float  # cosine
    keyword: float  # 0 to 1, relative to the best

    @property
    def score(self) -> float:
        return self.vector + KEYWORD_WEIGHT * self.keyword


class Router:
    def __init__(self, embedder: Embedder, entries: Sequence[Entry]) -> None:
        self._embedder = embedder
        self._owners = np.array([index for index, entry in enumerate(entries) for _ in entry.views])
        vectors = embedder.embed_catalog([view for entry in entries for view in entry.views])
        self._vectors = faiss.IndexFlatIP(vectors.shape[1])
        self._vectors.add(vectors)
        self._keywords = bm25s.BM25()
        with aside():  # it takes seconds for a large catalog
            self._keywords.index([grams(entry.text) for entry in entries], show_progress=False)

    def search(self, command: str, count: int) -> list[Hit]:
        keyword = self._keywords.get_scores(grams(command, once=True))
        keyword = keyword / (keyword.max() + WEAK_MATCH)
        cosines, views = self._vectors.search(self._embedder.embed_command(command), min(NEIGHBOURS, len(self._owners)))
        vector = np.full(len(keyword), cosines.min())  # the most that a tool outside the neighbours can have
        np.maximum.at(vector, self._owners[views.ravel()], cosines.ravel())
        scores = vector + KEYWORD_WEIGHT * keyword
        least = np.partition(scores, -min(count, len(scores)))[-min(count, len(scores))]
        leaders = np.flatnonzero(scores >= least)  # sorting a whole large catalog takes longer than searching it
        best = leaders[np.argsort(-scores[leaders], kind="stable")][:count]
        return [Hit(int(index), float(vector[index]), float(keyword[index])) for index in best]


def grams(text: str, once: bool = False) -> list[str]:
    """Character 3- to 5-grams of each word, which survive typos and inflection; 2-grams for Korean syllables."""
    found = [gram for word in re.findall(r"[^\W\d_]+", fold(unicodedata.normalize("NFC", text))) for gram in _cut(word)]
    return (list(dict.fromkeys(found)) if once else found) or [" "]  # bm25s takes no empty text


@lru_cache(4096)  # a large catalog then shares its strings, which saves gigabytes
def _cut(word: str) -> list[str]:
    sizes = (2, 3) if "가" <= word[0] <= "힣" else (3, 4, 5)
    return [f" {word} "[at : at + size] for size in sizes for at in range(len(word) + 3 - size)]
