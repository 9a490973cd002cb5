"""Shares the models among requests: each waits in line, works for a moment, and has a budget."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

MOMENT = 0.25  # seconds; an ordinary command ends within one


class OverBudget(Exception):
    pass


class Line:
    """A lock that is granted in order of arrival, which `threading.Lock` doesn't promise."""

    def __init__(self) -> None:
        self._waiting: deque[object] = deque()
        self._changed = threading.Condition()

    def enter(self) -> None:
        with self._changed:
            self._waiting.append(ticket := object())
            try:
                self._changed.wait_for(lambda: self._waiting[0] is ticket)
            except BaseException:  # Ctrl+C must not leave a ticket that nobody holds
                self._waiting.remove(ticket)
                self._changed.notify_all()
                raise

    def leave(self) -> None:
        with self._changed:
            self._waiting.popleft()
            self._changed.notify_all()


@dataclass
class _Work:
    line: Line
    budget: float  # tokens
    since: float
    holding: bool = True


_current: ContextVar[_Work | None] = ContextVar("work", default=None)


@contextmanager
def working(line: Line, budget: float) -> Iterator[None]:
    line.enter()
    work = _Work(line, budget, time.monotonic())
    token = _current.set(work)
    try:
        yield
    finally:
        _current.reset(token)
        if work.holding:
            line.leave()


def charge(tokens: int) -> None:
    """Called before the work, so that too much of it is refused at once."""
    if work := _current.get():
        work.budget -= tokens
        if work.budget < 0:
            raise OverBudget


def give_way() -> None:
    """Goes to the end of the line, if this request has had its moment. No cache may be half changed here."""
    if (work := _current.get()) and time.monotonic() - work.since > MOMENT:
        with aside():
            pass


@contextmanager
def aside() -> Iterator[None]:
    """Out of the line, for long work that touches nothing shared."""
    if work := _current.get():
        work.holding = False
        work.line.leave()
    yield
    if work:
        work.line.enter()
        work.holding, work.since = True, time.monotonic()
