"""Groups lessons into batches, and prepares them for the network."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from numpy.typing import NDArray
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from despachante.models.inputs.layout import WINDOW, Layout, Typesetter, batch
from despachante.training.examples.lessons import Lesson, Teacher
from despachante.training.fitting.loss import answer_key

BATCH_TOKENS = 512
Laid = list[tuple[Lesson, Layout]]


@dataclass
class Batch:
    inputs: dict[str, NDArray[Any]]
    key: dict[str, NDArray[Any]]
    sources: list[str]  # of each lesson

    @classmethod
    def of(cls, laid: Laid) -> "Batch":
        lessons, layouts = zip(*laid, strict=True)
        return cls(batch(layouts), answer_key(lessons, layouts), [lesson.source for lesson in lessons])


def draw(teacher: Teacher, typesetter: Typesetter, times: int) -> Laid:
    lessons = [lesson for _ in range(times) for lesson in teacher.draw()]
    laid = [(lesson, typesetter.lay_out(typesetter.tokens(lesson.command), lesson.sheet)) for lesson in lessons]
    return [(lesson, layout) for lesson, layout in laid if 0 < len(layout.command.ids) <= WINDOW]


def by_length(laid: Iterable[tuple[Lesson, Layout]], tokens: int = BATCH_TOKENS) -> list[Laid]:
    """Groups of like length, so that little time goes to padding."""
    groups: list[Laid] = []
    for lesson, layout in sorted(laid, key=lambda pair: len(pair[1].ids)):
        if not groups or (len(groups[-1]) + 1) * len(layout.ids) > tokens:
            groups.append([])
        groups[-1].append((lesson, layout))
    return groups


def stream(
    teacher: Teacher,
    typesetter: Typesetter,
    random: Random,
    tokens: int = BATCH_TOKENS,
    sift: Callable[[Laid], Laid] = list,
) -> Iterator[Batch]:
    while True:
        groups = by_length(sift(draw(teacher, typesetter, max(600, tokens // 8))), tokens)
        yield from map(Batch.of, random.sample(groups, len(groups)))


def in_processes(streams: Callable[[int], Iterator[Batch]], count: int) -> Iterator[Batch]:
    """The batches of `streams(0)`, `streams(1)`…, each drawn in a process of its own."""

    class Streams(IterableDataset[Batch]):
        def __iter__(self) -> Iterator[Batch]:
            worker = get_worker_info()
            return streams(worker.id if worker else 0)

    return iter(DataLoader(Streams(), None, num_workers=count, prefetch_factor=16, multiprocessing_context="fork"))
