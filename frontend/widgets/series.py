"""Finds the series in a table, if it holds one."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from despachante.frontend.language import LANGUAGES, fold
from despachante.frontend.state.tables import Table, is_number, is_quantity

FEWEST_POINTS, MOST_POINTS, FEWEST_BARS, MOST_BARS, MOST_LINES = 3, 400, 4, 25, 5

# Systems often send money already written out. Its sign tells which marks it uses.
_MONEY = re.compile(r"(?P<minus>-?)(?P<sign>R\$|US\$|\$|₩)\s?(?P<digits>-?[\d.,]+)")
_MONTHS = "|".join(fold(one.month(number)) for one in LANGUAGES.values() for number in range(1, 13))
_TIME = re.compile(rf"\d{{4}}-\d\d.*|(\d\d?/){{1,2}}\d{{4}}|(19|20)\d\d|(\d{{4}}년 )?({_MONTHS})((,| de)? \d{{4}})?")
_TIME_NAME = re.compile(r"mes|month|dia|day|ano|year|semana|week|hora|hour|월|연도")


@dataclass(frozen=True)
class Series:
    labels: list[Any]
    lines: dict[str, list[float]]  # by column, all in one unit
    over_time: bool


def amount(value: Any) -> tuple[float, str] | None:
    """A number, with its currency if it has one."""
    if is_number(value):
        return (value, "") if abs(value) < 1e300 else None
    if isinstance(value, str) and (money := _MONEY.fullmatch(value)):
        with suppress(ValueError):
            number = LANGUAGES["pt" if money["sign"] == "R$" else "en"].read_number(money["digits"])
            return -number if money["minus"] else number, money["sign"]
    return None


def series(table: Table) -> Series | None:
    if table.shape != "rows" or not FEWEST_POINTS <= len(table.rows) <= MOST_POINTS:
        return None
    columns = {name: table.column(at) for at, name in enumerate(table.columns)}
    measures = {name: found for name, values in columns.items() if (found := _measure(name, values))}
    axes = {name: values for name, values in columns.items() if name not in measures and _tells_apart(values)}
    if not measures:
        return None
    first, (numbers, unit) = next(iter(measures.items()))
    for name, labels in axes.items():
        if _TIME_NAME.fullmatch(fold(name)) or all(_TIME.fullmatch(fold(str(label))) for label in labels):
            alike = [(name, line) for name, (line, own) in measures.items() if own == unit and _near(line, numbers)]
            return Series(labels, dict(alike[:MOST_LINES]), over_time=True)
    # Rows with much else to say are records, not a ranking.
    texts = [name for name, values in columns.items() if name not in measures and isinstance(values[0], str)]
    names = axes.get(texts[0]) if 1 <= len(texts) <= 2 else None
    return (
        Series(names, {first: numbers}, over_time=False) if names and FEWEST_BARS <= len(names) <= MOST_BARS else None
    )


def _measure(name: str, values: list[Any]) -> tuple[list[float], str] | None:
    amounts = [found for value in values if (found := amount(value))]
    if len(amounts) < len(values) or len({unit for _, unit in amounts}) > 1:
        return None
    unit = amounts[0][1]
    return ([float(number) for number, _ in amounts], unit) if unit or is_quantity(name, values) else None


def _tells_apart(values: list[Any]) -> bool:
    return all(type(value) in (str, int) for value in values) and len(set(map(str, values))) == len(values)


def _near(line: list[float], other: list[float]) -> bool:
    """Whether the two can be read on one axis."""
    low, high = sorted(max(map(abs, one)) for one in (line, other))
    return high <= 50 * low or high == 0
