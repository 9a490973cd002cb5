"""Durations that place something in time: "daqui a duas semanas", "3 days ago", "últimos 30 dias"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from despachante.languages.grammar.text import NEVER, captured, pattern
from despachante.languages.grammar.units import dimension
from despachante.values.numbers.amounts import outer
from despachante.values.reading import Reading

Role = Literal["from_now", "from_date", "starting", "window"]


@dataclass(frozen=True)
class Duration:
    """Offsets are those of `Reading.in_digits`."""

    start: int
    end: int
    amount: Fraction  # negative towards the past
    unit: str
    role: Role
    business: bool
    doubtful: bool
    cue_follows: bool = False  # "2 horas depois", unlike "depois de 2 horas"
    whole: bool = False  # the calendar's month before a date, not thirty days before it
    follows_date: bool = False  # holds only right after one

    @property
    def anchored(self) -> bool:
        return self.role in ("from_date", "starting")

    @property
    def on_clock(self) -> bool:
        return self.unit in ("millisecond", "second", "minute", "hour")


def durations(reading: Reading) -> Iterator[Duration]:
    text, words = reading.in_digits, reading.language.dates
    cues: list[tuple[tuple[str, str], int, Role]] = [
        (words.coming, 1, "window"),
        (words.past, -1, "window"),
        (words.ago, -1, "from_now"),
        ((NEVER, words.starting), 1, "starting"),
        (words.later, 1, "from_date"),
        ((NEVER, words.earlier), -1, "from_date"),
        (words.ahead, 1, "from_now"),
    ]
    for amount in reading.amounts:
        if not amount.unit or dimension(amount.unit) != "time" or (amount.unit == "year" and amount.value > 1000):
            continue
        start, end = text.locate(reading.text, *outer(amount))
        business = text.after(words.business, end)
        end = business.end() if business else end
        working = bool((business and business["working"]) or text.before(words.business, end))
        for (before, after), sign, role in cues:
            lead, tail = text.before(before, start), text.after(after, end)
            if lead or tail:
                span = lead.start() if lead else start, tail.end() if tail else end
                yield Duration(*span, amount.value * sign, amount.unit, role, working, amount.doubtful, bool(tail))
                break
        else:
            if text.is_all(start, end) and amount.value >= 1 and amount.unit in ("day", "week", "month"):
                yield Duration(start, end, amount.value, amount.unit, "from_now", working, True)  # "Vence quando?"


def steps(reading: Reading) -> Iterator[Duration]:
    """ "o ano anterior a", "véspera de", "다음 달".

    A pattern's groups are `period` (a day without it); `back` or `twice_back`, or else it steps forward;
    and `follows`, set where the date stands before it.
    """
    words = reading.language.dates
    for expression in words.steps:
        for match in pattern(expression).finditer(reading.in_digits.plain):
            groups = captured(match)
            amount = Fraction(-2 if "twice_back" in groups else -1 if "back" in groups else 1)
            unit = words.periods[groups["period"]] if "period" in groups else "day"
            step = Duration(*match.span(), amount, unit, "from_date", business=False, doubtful=False)
            yield replace(step, whole=unit != "day", follows_date="follows" in groups)
