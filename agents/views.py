"""What is asked of a system's reply, and the answer as people are shown it. All of it is plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

Operation = Literal["list", "count", "sum", "average", "most", "least"]
Test = Literal["is", "has", "filled", "between"]


@dataclass(frozen=True)
class Condition:
    """A filter on one field of the rows."""

    field: str
    test: Test
    values: tuple[Any, ...] = ()  # any of which will do; for `between`, the two ends, of which one may be None
    negated: bool = False
    strict: bool = False  # `between` leaves its ends out


@dataclass(frozen=True)
class Query:
    """A command's words mean something only beside the rows, so they wait in `said` until those are read."""

    said: str = ""
    taken: tuple[tuple[int, int], ...] = ()  # the spans of `said` that gave the call's values
    owed: tuple[str, ...] = ()  # words that are no doubt, on the promise that the answer uses them or refuses
    joins: Literal["narrows", "replaces", "widens"] = "narrows"  # what `said` does to the earlier conditions
    operation: Operation = "list"
    field: str = ""  # that is summed, or that orders the rows
    by: str = ""  # the field whose values are counted or summed apart
    top: int | None = None  # how many rows `most` and `least` keep
    conditions: tuple[Condition, ...] = ()
    narrowed: tuple[str, ...] = ()  # requirements that follow-ups filled, and "all of them" empties
    skip: int = 0  # rows to pass over
    # Once it is answered:
    shape: Literal["", "rows", "record"] = ""
    next: int | None = None  # where the rows that weren't shown start


@dataclass
class Table:
    columns: list[str]  # labels
    rows: list[list[str]]  # cells, as the user's language writes them
    values: list[list[Any]] = field(default_factory=list)  # the same, with numbers as numbers and dates in ISO form
    title: str = ""
    record: bool = False  # one record, best drawn as labels beside values


@dataclass
class Answer:
    """A result's `message` is `heading`, the tables as lines, and `note`."""

    kind: Literal["list", "record", "count", "sum", "average", "most", "least", "refused"]
    heading: str = ""  # the figure or the refusal, and what was counted
    tables: list[Table] = field(default_factory=list)
    note: str = ""  # what was left out, and how to get it
    value: int | float | None = None  # the figure
    total: int | None = None  # rows that match, where that is known
    more: bool = False  # "more" would show further rows
