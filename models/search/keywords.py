"""BM25, in Lucene's variant. bm25s gives the same scores, but its import of SciPy is a tenth of the console's start."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

K1, B = 1.5, 0.75
LARGE, COMMON = 5000, 0.2  # documents, and the share of them, from which adding a term's whole row is quicker


class KeywordIndex:
    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        held, counts, lengths = [], [], []
        for document in documents:
            own = Counter(document)
            held.append(np.fromiter(map(numbers.__getitem__, own), np.int32, len(own)))
            counts.append(np.fromiter(own.values(), np.float32, len(own)))
            lengths.append(len(document))
        self._numbers, self._size, terms = dict(numbers), len(lengths), np.concatenate(held)
        frequencies = np.bincount(terms)
        rarity = np.array([math.log(1 + (self._size - n + 0.5) / (n + 0.5)) for n in frequencies.tolist()], np.float32)
        dampings = K1 * (1 - B + B * np.array(lengths) / np.mean(lengths))
        each = zip(held, counts, dampings, strict=True)
        weights = [(rarity[own] * (times / (damping + times))).astype(np.float32) for own, times, damping in each]
        # For each term in turn, the documents that hold it, and its weight in each.
        order = terms.argsort(kind="stable")
        self._documents = np.repeat(np.arange(self._size, dtype=np.int32), list(map(len, held)))[order]
        self._weights = np.concatenate(weights)[order]
        self._starts = np.concatenate([[0], frequencies.cumsum()])
        common = np.flatnonzero(frequencies > COMMON * self._size).tolist() if self._size >= LARGE else []
        self._rows = {number: self._sum([number]) for number in common}

    def scores(self, terms: Iterable[str]) -> NDArray[np.float32]:
        """One for each document."""
        numbers = [self._numbers[term] for term in terms if term in self._numbers]
        scores = self._sum([number for number in numbers if number not in self._rows])
        for number in (number for number in numbers if number in self._rows):
            scores += self._rows[number]
        return scores

    def _sum(self, numbers: list[int]) -> NDArray[np.float32]:
        own = [slice(0), *(slice(self._starts[number], self._starts[number + 1]) for number in numbers)]
        documents, weights = (np.concatenate([every[one] for one in own]) for every in (self._documents, self._weights))
        return np.bincount(documents, weights, self._size).astype(np.float32)
