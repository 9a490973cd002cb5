"""What a search is given, and what it returns."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

Prefer = Literal["future", "past", "nearest"]


@dataclass(frozen=True)
class Context:
    """The language ("pt", "en" or "ko"), the clock, and the side on which an incomplete date falls."""

    language: str
    now: datetime
    prefer: Prefer = "nearest"


@dataclass(frozen=True)
class Match:
    """A candidate value. Offsets count code points of the text as given."""

    start: int
    end: int
    text: str
    value: Any  # JSON-ready; None when invalid
    problem: str | None = None  # "check_digits", "length", "no_such_date" or "no_such_time"
    last: Any = None  # a period's last day; `value` is its first
    unit: str | None = None  # the canonical unit said with a number
    doubtful: bool = False  # an ambiguity or a guess: ask before acting on it
    currency: str | None = None  # the ISO code, where the words or the sign name one currency
    other: tuple[float, str] | None = None  # another reading, as amount and unit: "300K" may be (300, "kelvin")
    composite: bool = False  # computed from numbers that are offered too: "10% de 200"
