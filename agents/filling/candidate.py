"""A value that a requirement could take."""

from dataclasses import dataclass, field
from typing import Any

from despachante.agents.calibration import Features
from despachante.agents.calls import Problem
from despachante.models.inputs.reading import Span
from despachante.values import Match


@dataclass(frozen=True)
class Candidate:
    value: Any  # spelled as the schema wants, once checked
    start: int
    end: int
    score: float  # log-odds against "not said"
    problem: Problem | None = None
    doubtful: bool = False
    match: Match | None = None
    features: Features = field(default_factory=dict, compare=False)  # that the score was weighed from
    run: int | None = None  # where its run of numbers starts, as in "1, 5 and 10"
    open_scale: bool = False  # the system may count it in another unit

    def overlaps(self, other: "Candidate | Span | Match") -> bool:
        return self.start < other.end and other.start < self.end
