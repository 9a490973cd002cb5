"""From a model's scores over tokens to spans of the command."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from despachante.models.inputs.reading import Span

KEPT, FEWEST = 48, 5
FAINT, FAINTEST = -11.0, -17.0  # log-odds under which a span, and a token, changes no value
PAIRS = {"(": ")", "[": "]", "{": "}", '"': '"', "'": "'", "“": "”", "‘": "’", "`": "`", "«": "»"}


def best_spans(command: str, offsets: Sequence[tuple[int, int]], table: NDArray[Any]) -> list[Span]:
    """The likeliest spans, given the log-odds of each (first token, last token)."""
    scores = np.where(np.tri(len(table), k=-1, dtype=bool), -np.inf, table).ravel()
    # The best of all could all be variants of one value, so the best from each first token is kept too.
    by_start = np.arange(len(table)) * len(table) + scores.reshape(table.shape).argmax(1)
    best = np.concatenate([np.argsort(-scores)[:KEPT], by_start[np.argsort(-scores[by_start])[:KEPT]]])
    alone = np.arange(len(table)) * (len(table) + 1)  # these rank the typed values, however faintly
    kept = [best[:FEWEST], best[scores[best] > FAINT], alone[scores[alone] > FAINTEST]]
    places = sorted({*np.concatenate(kept).tolist()})
    found: dict[tuple[int, int], float] = {}
    for place, score in zip(places, scores[places].tolist(), strict=True):
        first, last = divmod(place, len(table))
        start, end = edges = trim(command, offsets[first][0], offsets[last][1]) if first <= last else (0, 0)
        if start < end:
            found[edges] = float(np.logaddexp(found[edges], score)) if edges in found else score
    return [Span(*edges, found[edges]) for edges in sorted(sorted(found), key=found.__getitem__, reverse=True)]


def merged(spans: Iterable[Span]) -> list[Span]:
    """The likeliest first; of a span seen in two windows, the better sighting."""
    best: dict[tuple[int, int], Span] = {}
    for span in sorted(spans, key=lambda span: (-span.score, span.start, span.end)):
        best.setdefault((span.start, span.end), span)
    return list(best.values())


def trim(command: str, start: int, end: int) -> tuple[int, int]:
    """Drops the spaces, punctuation and quotes around a value, but not a bracket that closes one inside it."""
    while end < len(command) and unicodedata.combining(command[end]):
        end += 1
    while start < end:
        first, last, inside = command[start], command[end - 1], command[start + 1 : end - 1]
        if first.isalnum() and last.isalnum():
            break
        if last.isspace() or last in ",.;:?!":
            end -= 1
        elif first.isspace() or first in ",;:?!":
            start += 1
        elif PAIRS.get(first) == last and last not in inside and end - start > 1:
            start, end = start + 1, end - 1
        elif first in PAIRS and PAIRS[first] not in command[start + 1 : end]:
            start += 1
        elif any(last == closing and opening not in command[start : end - 1] for opening, closing in PAIRS.items()):
            end -= 1
        else:
            break
    return start, end
