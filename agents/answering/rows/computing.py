"""Filters, orders and sums rows. Sums are exact."""

from collections.abc import Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from despachante.agents.answering.rows.cells import Locale, items, number
from despachante.agents.answering.rows.columns import Column, Row
from despachante.agents.answering.rows.sheet import Refusal, Sheet
from despachante.agents.answering.vocabulary import contains
from despachante.agents.views import Condition, Query
from despachante.tools.entities import field_of
from despachante.values import fold


def kept(rows: Sequence[Row], conditions: Sequence[Condition], locale: Locale) -> list[Row]:
    return [row for row in rows if all(_holds(one, row, locale) != one.negated for one in conditions)]


def _holds(condition: Condition, row: Row, locale: Locale) -> bool:
    values = items(field_of(row, condition.field))
    if condition.test == "filled":
        return any(values)
    if condition.test == "is":
        return not {str(one).casefold() for one in values}.isdisjoint(str(one).casefold() for one in condition.values)
    if condition.test == "has":
        return any(contains(str(one), said, locale.language) for one in values for said in condition.values)
    dated = any(isinstance(end, str) for end in condition.values)
    low, high = (end if dated or end is None else Decimal(str(end)) for end in condition.values)
    found: list[Any] = [one for one in map(locale.day if dated else number, values) if one is not None]
    inside = (one for one in found if (low is None or one >= low) and (high is None or one <= high))
    return any(not condition.strict or one not in (low, high) for one in inside)


def ordered(rows: Sequence[Row], query: Query, sheet: Sheet) -> list[Row]:
    """The rows that `most` or `least` keeps. Those that tie with the last come too; those with no value don't."""
    column, descending = sheet.column(query.field), query.operation == "most"
    _check_currency(rows, column, sheet)
    # Rows made within one second are told apart by their numbers.
    ids = [one for one in sheet.meant("id") if one.kind == "number" and column.meaning == "created"]

    def key(row: Row) -> tuple[Any, ...]:
        serial = [number(row.get("id")) or 0] if column.meaning == "created" else []
        numbers = [number(value) for one in ids[:1] for value in one.values(row)]
        return _comparable(column, column.values(row)[0], sheet.locale), serial, numbers

    found = sorted(filter(column.values, rows), key=key, reverse=descending)
    if query.top is None:
        return found + [row for row in rows if not column.values(row)]
    return found[: query.top] + [row for row in found[query.top :] if key(row) == key(found[query.top - 1])]


def _comparable(column: Column, value: Any, locale: Locale) -> Any:
    if column.kind == "date" and (found := locale.moment(value)):
        return found if isinstance(found, datetime) else datetime.combine(found, time(), locale.now.tzinfo)
    return number(value) if column.kind == "number" else fold(str(value))


def figure(rows: Sequence[Row], query: Query, sheet: Sheet) -> Decimal | None:
    """An average of nothing is None."""
    if query.operation == "count":
        return Decimal(len(rows))
    column = sheet.column(query.field)
    _check_currency(rows, column, sheet)
    numbers = [number(one) for row in rows for one in column.values(row)]
    if None in numbers:
        raise Refusal("no_field", column.label)
    total = sum(filter(None, numbers), Decimal())
    return total if query.operation == "sum" else Decimal(f"{total / len(numbers):.2f}") if numbers else None


def groups(rows: Sequence[Row], column: Column, locale: Locale) -> dict[str, list[Row]]:
    """A row with two values is in both groups, and one with none is under the empty name."""
    found: dict[str, list[Row]] = {}
    for row in rows:
        for name in dict.fromkeys(locale.text(one, column.kind, column.meaning) for one in column.values(row) or [""]):
            found.setdefault(name, []).append(row)
    return found


def _check_currency(rows: Sequence[Row], column: Column, sheet: Sheet) -> None:
    if column.kind != "number" or column.meaning not in ("amount", ""):
        return
    named = [str(one).upper() for currency in sheet.meant("currency") for row in rows for one in currency.values(row)]
    signs = [str(one).lstrip("-").rstrip("0123456789., \xa0") for row in rows for one in column.values(row)]
    for currencies in (named, list(filter(None, signs))):
        if len(set(currencies)) > 1:
            raise Refusal("mixed", options=currencies)
