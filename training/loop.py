"""The training loop, shared by full training and by adaptation to a catalog."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor

from models.layout import WINDOW, Layout, Typesetter, batch
from models.network import Network
from training.lessons import Lesson, Teacher
from training.loss import losses

BATCH_TOKENS, BATCHES_A_STEP = 512, 3
HEAD_RATE = 6  # times the encoder's
Batch = list[tuple[Lesson, Layout]]


def pack(lessons: Sequence[Lesson], typesetter: Typesetter) -> list[Batch]:
    """Batches of like length, so that little time goes to padding."""
    laid = [(lesson, typesetter.lay_out(typesetter.tokens(lesson.command), lesson.sheet)) for lesson in lessons]
    batches: list[Batch] = [[]]
    for lesson, layout in sorted(laid, key=lambda pair: len(pair[1].ids)):
        if 0 < len(layout.command.ids) <= WINDOW:
            if batches[-1] and (len(batches[-1]) + 1) * len(layout.ids) > BATCH_TOKENS:
                batches.append([])
            batches[-1].append((lesson, layout))
    return batches


def stream(teacher: Teacher, typesetter: Typesetter, random: Random) -> Iterator[Batch]:
    while True:
        batches = pack([lesson for _ in range(600) for lesson in teacher.draw()], typesetter)
        yield from random.sample(batches, len(batches))


def measure(network: Network, lessons: Batch) -> dict[str, Tensor]:
    layouts = [layout for _, layout in lessons]
    # Without hardware support, bfloat16 is slower than float32.
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        scores = network(**{name: torch.from_numpy(array) for name, array in batch(layouts).items()})
    return losses(scores, [lesson for lesson, _ in lessons], layouts)


def make_optimizer(network: Network) -> torch.optim.Optimizer:
    def pace(name: str) -> float:
        if name.startswith("encoder.encoder.layer."):
            return 0.93 ** (len(network.encoder.encoder.layer) - 1 - int(name.split(".")[3]))
        return 0.4 if name.startswith("encoder.") else HEAD_RATE

    weights = network.trained()
    groups = [
        {"params": [w for n, w in weights.items() if pace(n) == p], "pace": p} for p in sorted({*map(pace, weights)})
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def step(network: Network, optimizer: torch.optim.Optimizer, batches: Iterator[Batch], rate: float) -> float:
    """One update; gives the mean loss of its lessons."""
    total, count = 0.0, 0
    for _ in range(BATCHES_A_STEP):
        lessons = next(batches)
        loss = torch.stack(list(measure(network, lessons).values())).sum()
        torch.autograd.backward(loss / 24)
        total, count = total + loss.item(), count + len(lessons)
    torch.nn.utils.clip_grad_norm_(network.trained().values(), 1.0, foreach=True)
    for group in optimizer.param_groups:
        group["lr"] = rate * group["pace"]
    optimizer.step()
    optimizer.zero_grad()
    return total / count


def schedule(done: int, steps: int, decay: float) -> float:
    """Warms up, holds, and falls to zero over the last `decay` of the steps."""
    return min((done + 1) / min(40, steps / 10), 1.0, (steps - done) / max(decay * steps, 1))
