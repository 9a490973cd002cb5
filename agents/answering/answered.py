"""An answer, with what the conversation keeps of it."""

from dataclasses import dataclass, field

from despachante.agents.answering.rows.columns import Row
from despachante.agents.views import Answer, Query

SHOWN = 20  # rows at a time


@dataclass
class Answered:
    answer: Answer
    query: Query  # with nothing left to bind, for a follow-up to build on
    lines: list[str] = field(default_factory=list)  # the tables, as text
    rows: list[Row] = field(default_factory=list)  # that the lines show

    @property
    def message(self) -> str:
        return "\n".join(filter(None, [self.answer.heading, *self.lines, self.answer.note]))
