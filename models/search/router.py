"""Finds the tools nearest to a command: embeddings in FAISS, fused with BM25 over character n-grams."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain

import faiss
import numpy as np

from despachante.models.search.embedder import Embedder, Vectors
from despachante.models.search.keywords import KeywordIndex
from despachante.models.work import aside
from despachante.values import fold

NEIGHBOURS = 256
EXACT = 10_000  # vectors; of more, short codes find the candidates, and only those are compared in full
NO_TOOL = 0.35  # the cosine of "no tool" in training, so that cosines mean the same in every catalog
KEYWORD_WEIGHT = 0.15
DESCRIPTION_WEIGHT = 2  # against each example
WEAK_MATCH = 4.0  # a BM25 score of about one shared word; keeps chance overlaps from counting as a best match


@dataclass(frozen=True)
class Entry:
    """How one tool can be found."""

    views: tuple[str, ...]  # its description, then any other ways to put it
    text: str  # searched by keyword
    examples: tuple[str, ...] = ()
    counter_examples: tuple[str, ...] = ()

    @property
    def embedded(self) -> tuple[str, ...]:
        return self.views + self.examples + self.counter_examples


@dataclass(frozen=True)
class Hit:
    index: int
    vector: float  # cosine with the mean of its description and examples, or with another view that is nearer
    keyword: float  # 0 to 1, relative to the best
    example: float | None = None  # cosine with the nearest
    counter_example: float | None = None

    @property
    def score(self) -> float:
        return self.vector + KEYWORD_WEIGHT * self.keyword


class Router:
    def __init__(self, embedder: Embedder, entries: Sequence[Entry]) -> None:
        self._embedder = embedder
        # Each tool's rows: its views, its examples, its counter-examples.
        self._sizes = np.array([[len(one.views), len(one.examples), len(one.counter_examples)] for one in entries])
        self._starts = np.concatenate([[0], self._sizes.sum(1).cumsum()])
        self._owners = np.repeat(np.arange(len(entries)), self._sizes.sum(1))
        vectors = embedder.embed_catalog([text for entry in entries for text in entry.embedded])
        with aside():  # it takes seconds for a large catalog
            self._vectors = _index(vectors)
            self._keywords = KeywordIndex(grams(entry.text) for entry in entries)

    def search(self, command: str, count: int) -> list[Hit]:
        keyword = self._keywords.scores(grams(command, once=True))
        keyword = keyword / (keyword.max() + WEAK_MATCH)
        said = self._embedder.embed_command(command)
        cosines, rows = self._vectors.search(said, min(NEIGHBOURS, len(self._owners)))
        nearest = np.full(len(keyword), cosines.min())  # the most that a tool outside the neighbours can have
        np.maximum.at(nearest, self._owners[rows.ravel()], cosines.ravel())
        scores, some = nearest + KEYWORD_WEIGHT * keyword, min(2 * count, len(keyword))
        leaders = np.sort(np.argpartition(scores, -some)[-some:])  # sorting a large catalog is slower than searching it
        hits = [self._hit(int(index), said, float(keyword[index])) for index in leaders]
        return sorted(hits, key=lambda hit: -hit.score)[:count]

    def _hit(self, index: int, said: Vectors, keyword: float) -> Hit:
        first, second, end = accumulate(self._sizes[index].tolist())
        own = self._vectors.reconstruct_n(int(self._starts[index]), end)
        if first == end:
            return Hit(index, float((own @ said.T).max()), keyword)
        views, examples, counter_examples = own[:first], own[first:second], own[second:]
        centre = DESCRIPTION_WEIGHT * views[0] + examples.sum(0)
        vector = (np.concatenate([[centre / np.linalg.norm(centre)], views[1:]]) @ said.T).max()
        nearest = (float((some @ said.T).max()) if len(some) else None for some in (examples, counter_examples))
        return Hit(index, float(vector), keyword, *nearest)


def _index(vectors: Vectors) -> faiss.Index:
    width = vectors.shape[1]
    is_large = len(vectors) > EXACT and width % 4 == 0
    index = faiss.index_factory(width, f"PQ{width // 4}x4fs,RFlat" if is_large else "Flat", faiss.METRIC_INNER_PRODUCT)
    if is_large:
        index.k_factor = 4  # type: ignore[attr-defined]
        index.train(vectors)
    index.add(vectors)
    return index


def grams(text: str, once: bool = False) -> list[str]:
    """Character 3- to 5-grams of each word, which survive typos and inflection; 2-grams for Korean syllables."""
    found = [*chain.from_iterable(map(_cut, re.findall(r"[^\W\d_]+", fold(unicodedata.normalize("NFC", text)))))]
    return (list(dict.fromkeys(found)) if once else found) or [" "]  # lengths are divided by their mean


@lru_cache(1024)  # a catalog repeats its words
def _cut(word: str) -> list[str]:
    sizes = (2, 3) if "가" <= word[0] <= "힣" else (3, 4, 5)
    return [f" {word} "[at : at + size] for size in sizes for at in range(len(word) + 3 - size)]
