"""Finds the series in a table, if it holds one."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import accumulate, pairwise
from typing import Any

from despachante.frontend.language import LANGUAGES, Language, fold
from despachante.frontend.state.cells import amount, typed
from despachante.frontend.state.tables import Table, is_quantity

FEWEST_POINTS, MOST_POINTS, FEWEST_BARS, MOST_BARS, MOST_LINES = 3, 400, 4, 25, 5
LONGEST_STEP = 3  # months from one row to the next, in rows that run on over a new year

_MONTHS = {
    name: number
    for one in LANGUAGES.values()
    for number in range(1, 13)
    for name in (fold(one.month(number)), fold(one.month(number))[:3])
}
_MONTH = "(?P<month>" + "|".join(_MONTHS) + r"|0?[1-9]|1[0-2])"
_PERIODS = (
    rf"(?P<year>\d{{4}})(-|년 ){_MONTH}",
    rf"{_MONTH}\.?(/|,? | de )(?P<year>\d{{4}})",
    r"(?P<year>(19|20)\d\d)",
)
_MONTH_NAME = re.compile(r"mes|month|월")
_TIME_NAME = re.compile(r"dia|day|ano|year|semana|week|hora|hour|연도")


@dataclass(frozen=True)
class Series:
    labels: list[Any]
    lines: dict[str, list[float]]  # by column, all in one unit
    times: list[float] | None = None  # where each label lies in time, in any one unit; None for a ranking


def series(table: Table, language: Language) -> Series | None:
    if table.shape != "rows" or not FEWEST_POINTS <= len(table.rows) <= MOST_POINTS:
        return None
    columns = {name: table.column(at) for at, name in enumerate(table.columns)}
    measures = {name: found for name, values in columns.items() if (found := _measure(name, values))}
    axes = {name: values for name, values in columns.items() if name not in measures and _tells_apart(values)}
    if not measures:
        return None
    first, (numbers, unit) = next(iter(measures.items()))
    for name, labels in axes.items():
        if times := _times(fold(name), labels, language):
            alike = [(name, line) for name, (line, own) in measures.items() if own == unit and _near(line, numbers)]
            return Series(labels, dict(alike[:MOST_LINES]), times)
    # Rows with much else to say are records, not a ranking.
    texts = [name for name, values in columns.items() if name not in measures and isinstance(values[0], str)]
    names = axes.get(texts[0]) if 1 <= len(texts) <= 2 else None
    return Series(names, {first: numbers}) if names and FEWEST_BARS <= len(names) <= MOST_BARS else None


def _times(name: str, labels: list[Any], language: Language) -> list[float] | None:
    """From the labels themselves, as a system may send its rows in any order."""
    texts, moments = [fold(str(label)) for label in labels], typed(labels, language)
    if all(isinstance(one, date) for one in moments):
        return [_days(one) for one in moments]
    for pattern in _PERIODS:
        periods = [found.groupdict() for text in texts if (found := re.fullmatch(pattern, text))]
        if len(periods) == len(texts):
            return [12 * int(one["year"]) + _month(one.get("month", "1")) for one in periods]
    if all(text in _MONTHS or (_MONTH_NAME.fullmatch(name) and re.fullmatch(_MONTH, text)) for text in texts):
        return _running([_month(text) for text in texts])
    if _TIME_NAME.fullmatch(name) and all(re.fullmatch("[0-9]{1,9}", text) for text in texts):
        return [int(text) for text in texts]
    return None


def _days(moment: date) -> float:
    exact = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return (exact.replace(tzinfo=exact.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC)) / timedelta(days=1)


def _month(text: str) -> int:
    return _MONTHS.get(text) or int(text)


def _running(months: list[int]) -> list[float]:
    """With no year to tell, "November, December, January" runs on, and so does its reverse."""
    for way in (1, -1):
        steps = [way * (after - before) % 12 for before, after in pairwise(months)]
        if max(steps) <= LONGEST_STEP:
            return [way * total for total in accumulate(steps, initial=0)]
    return list(months)


def _measure(name: str, values: list[Any]) -> tuple[list[float], str] | None:
    amounts = [found for value in values if (found := amount(value))]
    if len(amounts) < len(values) or len({one.sign for one in amounts}) > 1:
        return None
    unit = amounts[0].sign
    return ([float(one.number) for one in amounts], unit) if unit or is_quantity(name, values) else None


def _tells_apart(values: list[Any]) -> bool:
    return all(type(value) in (str, int) for value in values) and len(set(map(str, values))) == len(values)


def _near(line: list[float], other: list[float]) -> bool:
    """Whether the two can be read on one axis."""
    low, high = sorted(max(map(abs, one)) for one in (line, other))
    return high <= 50 * low or high == 0
