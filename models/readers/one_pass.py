"""The default reader: all of a tool's questions, its options and its fit in one pass."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from despachante.models.inputs.layout import WINDOW, Layout, Typesetter, windows
from despachante.models.inputs.reading import Answer, Choice, Reading, Sheet, Span
from despachante.models.inputs.spans import best_spans, merged
from despachante.models.inputs.tokenizer import Tokenizer
from despachante.models.work import charge, give_way

QUESTIONS_A_PASS = 24
DECODING = 40  # tokens that take as long as decoding one answer


class Scorer(Protocol):
    tokenizer: Tokenizer

    def score(self, layouts: Sequence[Layout]) -> Iterator[list[NDArray[Any]]]:
        """The network's outputs for each layout."""


class OnePassReader:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._typesetter = Typesetter(scorer.tokenizer)

    def read(self, command: str, sheets: Sequence[Sheet]) -> list[Reading]:
        tokens = self._typesetter.tokens(command)
        if not tokens.ids:
            return [Reading([Answer() for _ in sheet.questions], -20.0) for sheet in sheets]
        cuts = windows(len(tokens.ids), WINDOW)
        pages = [_pages(sheet) for sheet in sheets]
        layouts = [self._typesetter.lay_out(tokens[cut], page) for own in pages for page in own for cut in cuts]
        charge(sum(len(layout.ids) + DECODING * len(layout.questions) for layout in layouts))
        passes = (_decode(command, *pair) for pair in zip(layouts, self._scorer.score(layouts), strict=True))
        readings = []
        for own in pages:
            first, *rest = (_join([next(passes) for _ in cuts]) for _ in own)
            first.answers += [answer for reading in rest for answer in reading.answers]
            readings.append(first)
        return readings


def _pages(sheet: Sheet) -> list[Sheet]:
    """Attention grows with the square of the length, so a very long form is read a page at a time."""
    starts = range(0, max(len(sheet.questions), 1), QUESTIONS_A_PASS)
    return [replace(sheet, questions=sheet.questions[at : at + QUESTIONS_A_PASS]) for at in starts]


def _decode(command: str, layout: Layout, scores: list[NDArray[Any]]) -> Reading:
    give_way()
    spans, choices, fit, breaks, tails, stated = scores
    offsets = [
        (start, max(end - int(tail.argmax()), start + 1) if "가" <= command[end - 1] <= "힣" else end)
        for (start, end), tail in zip(layout.command.offsets, tails, strict=False)
    ]

    def table(segment: int) -> NDArray[Any]:
        start, inside, end = spans[segment, : len(offsets)].T
        through = inside.cumsum()
        return np.asarray(np.add.outer(start + inside - through, end + through))

    def choice(segment: int) -> Choice:
        odds = table(segment)
        odds[np.tri(len(odds), k=-1, dtype=bool)] = -np.inf
        first, last = divmod(int(odds.argmax()), len(odds))
        return Choice(float(choices[segment]), Span(offsets[first][0], offsets[last][1], float(odds.max())))

    answers = []
    for segment in layout.questions:
        options = [n for n, parent in enumerate(layout.parents) if parent == segment != n]
        answers.append(Answer(best_spans(command, offsets, table(segment)), [choice(n) for n in options]))
    starts = {start: float(score) for (start, _), score in zip(offsets[1:], breaks[1:], strict=False)}
    return Reading(answers, float(fit), starts, _words(command, offsets, stated.tolist()))


def _words(command: str, offsets: Sequence[tuple[int, int]], logits: Sequence[float]) -> list[Span]:
    """Each word, with the mean of its tokens' logits."""
    starts = [start for start, _ in offsets]
    words = re.compile(r"\w+").finditer(command, starts[0], offsets[-1][1])
    tokens = ((word, logits[bisect_left(starts, word.start()) : bisect_left(starts, word.end())]) for word in words)
    return [Span(*word.span(), sum(own) / len(own)) for word, own in tokens if own]


def _join(readings: list[Reading]) -> Reading:
    """One reading from those of a long command's windows. Values count for less in a window that fits worse."""
    if len(readings) == 1:
        return readings[0]
    fit = max(reading.fit or 0.0 for reading in readings)
    costs = [min(reading.fit or 0.0, 0.0) - min(fit, 0.0) for reading in readings]
    answers = []
    for seen in zip(*(reading.answers for reading in readings), strict=True):
        spans = (Span(s.start, s.end, s.score + cost) for a, cost in zip(seen, costs, strict=True) for s in a.spans)
        offers = [[Choice(c.score + cost, c.evidence) for c in a.choices] for a, cost in zip(seen, costs, strict=True)]
        answers.append(
            Answer(merged(spans), [max(offer, key=lambda c: c.score) for offer in zip(*offers, strict=True)])
        )
    breaks = {at: score for reading in readings for at, score in reading.breaks.items()}
    return Reading(answers, fit, breaks, list({one.start: one for own in readings for one in own.stated}.values()))
