"""How far the network's scores are from a batch of lessons."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from models.layout import Layout
from models.network import Scores
from tools.tool import words
from training.lessons import Lesson

OPTION_SPAN_WEIGHT, EVIDENCE_WEIGHT = 0.15, 0.4  # the edges of evidence are a matter of taste


def losses(scores: Scores, lessons: Sequence[Lesson], layouts: Sequence[Layout]) -> dict[str, Tensor]:
    """Sums over the batch, by output."""
    rows, weights, tags = [], [], []
    choices, tails = [], []
    breaks, breaks_known = torch.zeros_like(scores.breaks), torch.zeros_like(scores.breaks)
    for item, (lesson, layout) in enumerate(zip(lessons, layouts, strict=True)):
        offsets = layout.command.offsets
        if lesson.breaks is not None:
            breaks_known[item, : len(offsets)] = 1
            for offset in lesson.breaks:
                breaks[item, _covering(offsets, offset, len(lesson.command))[:1]] = 1
        for segment, question, target in zip(layout.questions, lesson.sheet.questions, lesson.targets, strict=True):
            if target.chosen is not None:
                chosen = set(map(words, target.chosen))
                choices += [(item, segment + n, o in chosen) for n, o in enumerate(question.options, 1)]
            if target.spans is None:
                continue
            for number, option in enumerate((None, *question.options)):
                tag = [[0.0] * 3 for _ in range(scores.spans.shape[2])]
                for start, end, said in target.spans:
                    covered = _covering(offsets, start, end)
                    if covered and option in (None, words(said or "")) and not any(tag[t][1] for t in covered):
                        tag[covered[0]][0] = tag[covered[-1]][2] = 1
                        for token in covered:
                            tag[token][1] = 1
                        if not question.options and "가" <= lesson.command[offsets[covered[-1]][1] - 1] <= "힣":
                            tails.append((item, covered[-1], min(max(offsets[covered[-1]][1] - end, 0), 2)))
                rows.append((item, segment + number, len(offsets)))
                weights.append(OPTION_SPAN_WEIGHT if number else EVIDENCE_WEIGHT if question.options else 1.0)
                tags.append(tag)
    judged = torch.tensor([lesson.fit is not None for lesson in lessons]).float()
    fits = torch.tensor([bool(lesson.fit) for lesson in lessons]).float()
    total = {
        "fit": 1.5 * binary_cross_entropy_with_logits(scores.fit, fits, judged, reduction="sum"),
        "breaks": binary_cross_entropy_with_logits(scores.breaks, breaks, breaks_known, reduction="sum"),
    }
    if rows:
        items, segments, lengths = torch.tensor(rows).T
        spans = scores.spans[items, segments]
        total["spans"] = torch.tensor(weights) @ (
            log_partition(spans, lengths) - (spans * torch.tensor(tags)).sum((1, 2))
        )
    if choices:
        items, segments, right = torch.tensor(choices).T
        total["choices"] = binary_cross_entropy_with_logits(
            scores.choices[items, segments], right.float(), reduction="sum"
        )
    if tails:
        items, tokens, cut = torch.tensor(tails).T
        total["tails"] = cross_entropy(scores.tails[items, tokens], cut, reduction="sum")
    return total


def log_partition(spans: Tensor, lengths: Tensor) -> Tensor:
    """log Σ exp(score) over every set of spans that don't overlap; the empty set, "not said", scores 0."""
    padding = torch.arange(spans.shape[1]) >= lengths[:, None]
    start, inside, end = (channel.unbind(1) for channel in spans.masked_fill(padding[..., None], -1e3).unbind(2))
    closed, within = torch.zeros(len(spans)), torch.full((len(spans),), -1e3)
    for token in range(spans.shape[1]):
        within = torch.logaddexp(within, closed + start[token]) + inside[token]
        closed = torch.logaddexp(closed, within + end[token])
    return closed


def _covering(offsets: Sequence[tuple[int, int]], start: int, end: int) -> list[int]:
    return [token for token, (first, last) in enumerate(offsets) if first < end and last > start]
