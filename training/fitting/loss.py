"""How far the network's scores are from a batch of lessons."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from despachante.models.inputs.layout import Layout
from despachante.models.readers.network import Scores
from despachante.tools.identifiers import words
from despachante.training.examples.lessons import Lesson

OPTION_SPAN_WEIGHT, EVIDENCE_WEIGHT = 0.15, 0.4  # the edges of evidence are a matter of taste
STATED_WEIGHT = 0.1  # for each token


def answer_key(lessons: Sequence[Lesson], layouts: Sequence[Layout]) -> dict[str, NDArray[Any]]:
    """What `losses` compares the scores with. It needs no network, so another process can prepare it."""
    width = max(len(layout.command.ids) for layout in layouts)
    rows, weights, tags = [], [], []
    choices, tails = [], []
    breaks, breaks_known, stated, stated_known = np.zeros((4, len(lessons), width), np.float32)
    for item, (lesson, layout) in enumerate(zip(lessons, layouts, strict=True)):
        offsets = layout.command.offsets
        if lesson.breaks is not None:
            breaks_known[item, : len(offsets)] = 1
            for offset in lesson.breaks:
                breaks[item, _covering(offsets, offset, len(lesson.command))[:1]] = 1
        if lesson.stated is not None:
            stated_known[item, : len(offsets)] = STATED_WEIGHT
            stated[item, [token for start, end in lesson.stated for token in _covering(offsets, start, end)]] = 1
        for segment, question, target in zip(layout.questions, lesson.sheet.questions, lesson.targets, strict=True):
            if target.chosen is not None:
                chosen = set(map(words, target.chosen))
                choices += [(item, segment + n, o in chosen) for n, o in enumerate(question.options, 1)]
            if target.spans is None:
                continue
            for number, option in enumerate((None, *question.options)):
                tag = np.zeros((width, 3), bool)
                for start, end, said in target.spans:
                    covered = _covering(offsets, start, end)
                    if covered and option in (None, words(said or "")) and not tag[covered, 1].any():
                        tag[covered[0], 0] = tag[covered, 1] = tag[covered[-1], 2] = True
                        if not question.options and "가" <= lesson.command[offsets[covered[-1]][1] - 1] <= "힣":
                            tails.append((item, covered[-1], min(max(offsets[covered[-1]][1] - end, 0), 2)))
                rows.append((item, segment + number, len(offsets)))
                weights.append(OPTION_SPAN_WEIGHT if number else EVIDENCE_WEIGHT if question.options else 1.0)
                tags.append(tag)
    return {
        "fit": np.array([bool(lesson.fit) for lesson in lessons], np.float32),
        "fit_known": np.array([lesson.fit is not None for lesson in lessons], np.float32),
        "breaks": breaks,
        "breaks_known": breaks_known,
        "stated": stated,
        "stated_known": stated_known,
        "rows": np.array(rows, np.int64),
        "weights": np.array(weights, np.float32),
        "tags": np.array(tags, bool),
        "choices": np.array(choices, np.int64),
        "tails": np.array(tails, np.int64),
    }


def losses(scores: Scores, key: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Each lesson's loss, by output."""

    def binary(logits: Tensor, right: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(logits, right, reduction="none")

    nothing = torch.zeros_like(scores.fit)
    total = {
        "fit": 1.5 * binary(scores.fit, key["fit"]) * key["fit_known"],
        "breaks": (binary(scores.breaks, key["breaks"]) * key["breaks_known"]).sum(1),
        "stated": (binary(scores.stated, key["stated"]) * key["stated_known"]).sum(1),
    }
    if len(key["rows"]):
        items, segments, lengths = key["rows"].T
        spans = scores.spans[items, segments]
        each = log_partition(spans, lengths) - (spans * key["tags"]).sum((1, 2))
        total["spans"] = nothing.index_add(0, items, key["weights"] * each)
    if len(key["choices"]):
        items, segments, right = key["choices"].T
        total["choices"] = nothing.index_add(0, items, binary(scores.choices[items, segments], right.float()))
    if len(key["tails"]):
        items, tokens, cut = key["tails"].T
        total["tails"] = nothing.index_add(0, items, cross_entropy(scores.tails[items, tokens], cut, reduction="none"))
    return total


def log_partition(spans: Tensor, lengths: Tensor) -> Tensor:
    """log Σ exp(score) over every set of spans that don't overlap; the empty set, "not said", scores 0."""
    padding = torch.arange(spans.shape[1], device=spans.device) >= lengths[:, None]
    start, inside, end = (channel.unbind(1) for channel in spans.masked_fill(padding[..., None], -1e3).unbind(2))
    closed, within = spans.new_zeros(len(spans)), spans.new_full((len(spans),), -1e3)
    for token in range(spans.shape[1]):
        within = torch.logaddexp(within, closed + start[token]) + inside[token]
        closed = torch.logaddexp(closed, within + end[token])
    return closed


def _covering(offsets: Sequence[tuple[int, int]], start: int, end: int) -> list[int]:
    return [token for token, (first, last) in enumerate(offsets) if first < end and last > start]
