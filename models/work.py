"""Shares the models among requests: each waits in line, works for a moment, and has a budget."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

MOMENT = 0.25  # seconds; an ordinary command ends within one
MOST_THREADS = 4  # of one process: a pass is too small to keep more busy, and Python runs one thread at a time


class OverBudget(Exception):
    pass


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usual_threads(processes: int = 1) -> int:
    return min(max(cores() // processes, 1), MOST_THREADS)


class Line:
    """A semaphore that is granted in order of arrival, which `threading.Semaphore` doesn't promise."""

    def __init__(self, places: int = 1) -> None:
        self._free = places
        self._waiting: deque[object] = deque()
        self._changed = threading.Condition()

    def enter(self) -> None:
        with self._changed:
            self._waiting.append(ticket := object())
            try:
                self._changed.wait_for(lambda: self._free and self._waiting[0] is ticket)
                self._free -= 1
            finally:  # Ctrl+C must not leave a ticket that nobody holds
                self._waiting.remove(ticket)
                if self._free:
                    self._changed.notify_all()

    def leave(self) -> None:
        with self._changed:
            self._free += 1
            self._changed.notify_all()


@dataclass(eq=False)
class _Work:
    budget: float  # tokens
    line: Line | None = None  # where it has a place
    since: float = 0.0

    def move(self, line: Line | None) -> None:
        left, self.line = self.line, None
        if left:
            left.leave()
        if line:
            line.enter()
        self.line, self.since = line, time.monotonic()


_current: ContextVar[_Work | None] = ContextVar("work", default=None)
_under_way: set[_Work] = set()


@contextmanager
def working(line: Line, budget: float) -> Iterator[None]:
    token = _current.set(work := _Work(budget))
    _under_way.add(work)
    try:
        work.move(line)
        yield
    finally:
        _under_way.discard(work)
        _current.reset(token)
        work.move(None)


def is_alone() -> bool:
    """Whether a pass may take every core."""
    return len(_under_way) <= 1


def charge(tokens: int) -> None:
    """Called before the work, so that too much of it is refused at once."""
    if work := _current.get():
        work.budget -= tokens
        if work.budget < 0:
            raise OverBudget


def give_way() -> None:
    """Goes to the end of the line, if this request has had its moment. No lock may be held here."""
    if (work := _current.get()) and time.monotonic() - work.since > MOMENT:
        work.move(work.line)


@contextmanager
def aside(other: Line | None = None) -> Iterator[None]:
    """Out of the line, or in another, for long work that no command should wait for."""
    work = _current.get() or _Work(0)
    line = work.line
    work.move(other)
    try:
        yield
    except BaseException:
        work.move(None)
        raise
    work.move(line)
