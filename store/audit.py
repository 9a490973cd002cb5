"""The audit trail. A record is stored before its call is sent, so a crash leaves it as "unknown", never absent."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Engine, delete, insert, select, tuple_, update

from despachante.store.database import execute
from despachante.store.schema import audit

PAGE = 1000


@dataclass(frozen=True)
class Record:
    """A call about to be sent, already masked."""

    id: str
    caller: str
    messages: list[str]  # the command, then the replies to it
    tool: str
    effect: str
    simulated: bool
    arguments: dict[str, Any]
    request: str | None


@dataclass(frozen=True)
class Audit:
    engine: Engine
    retention_seconds: float | None = None  # None: for ever
    clock: Callable[[], float] = time.time

    def begin(self, record: Record) -> None:
        execute(self.engine, insert(audit).values(**asdict(record), started=self.clock(), outcome="unknown"))

    def complete(self, record_id: str, outcome: str, problem: str | None, http_status: int | None) -> None:
        ending = {"finished": self.clock(), "outcome": outcome, "problem": problem, "http_status": http_status}
        execute(self.engine, update(audit).where(audit.c.id == record_id).values(ending))

    def export(self, since: float = 0.0) -> Iterator[dict[str, Any]]:
        """The oldest first. Page by page, as a read left open on SQLite would hold up every write."""
        order = (audit.c.started, audit.c.id)
        after = (since, "")
        while rows := execute(self.engine, select(audit).where(tuple_(*order) > after).order_by(*order).limit(PAGE)):
            after = (rows[-1]["started"], rows[-1]["id"])
            yield from rows

    def sweep(self) -> None:
        if self.retention_seconds is not None:
            execute(self.engine, delete(audit).where(audit.c.started < self.clock() - self.retention_seconds))
