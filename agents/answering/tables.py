"""Rows as a table, and as the lines of a message."""

from collections.abc import Iterator, Sequence
from typing import Any

from despachante.agents.answering.rows.cells import Locale, items, number, one_line
from despachante.agents.answering.rows.columns import IN_A_RECORD, Column, Row, columns_of
from despachante.agents.answering.rows.shapes import as_rows
from despachante.agents.views import Table
from despachante.tools.entities import Entity, field_of
from despachante.tools.tool import words

IN_A_REPORT, MOST_TABLES = 50, 12  # rows of each table, and tables

Drawn = tuple[Table, list[str]]


def listed(rows: Sequence[Row], columns: Sequence[Column], locale: Locale, entity: Entity | None = None) -> Drawn:
    """A line opens with the entity's label, or else with the first cell, unless that is a bare number."""
    table, lines = _table(rows, columns, locale), []
    for row, cells in zip(rows, table.rows, strict=True):
        pairs = [(column, cell) for column, cell in zip(columns, cells, strict=True) if cell]
        lead = (
            one_line(entity.label_of(row))
            if entity
            else pairs.pop(0)[1]
            if pairs and cells[0] and columns[0].kind != "number"
            else ""
        )
        rest = [f"{column.label}: {cell}" for column, cell in pairs if not _is_in_label(column, cell, lead, entity)]
        lines.append("- " + " · ".join(filter(None, [lead, *rest])))
    return table, lines


def record(row: Row, columns: Sequence[Column], locale: Locale, entity: Entity | None, blanks: bool = False) -> Drawn:
    lead = one_line(entity.label_of(row)) if entity else ""
    cells = [(one, cell) for one in columns if (cell := one.text(row, locale)) or blanks]
    cells = [(one, cell or "—") for one, cell in cells if blanks or not _is_in_label(one, cell, lead, entity)]
    table = _table([row], [one for one, _ in cells], locale)
    table.title, table.record, table.rows = lead, True, [[cell for _, cell in cells]]
    return table, [*filter(None, [lead]), *(f"{one.label}: {cell}" for one, cell in cells)]


def inner_lists(data: Row) -> dict[str, list[Row]]:
    """The fields of a record that are tables of their own, such as an order's items."""
    lists = {key: value for key, value in data.items() if isinstance(value, list) and items(value)}
    return {key: as_rows(value) for key, value in lists.items() if all(isinstance(one, dict) for one in value)}


def sections(lists: dict[str, list[Row]], locale: Locale) -> Iterator[Drawn]:
    for key, rows in list(lists.items())[:MOST_TABLES]:
        table, lines = listed(
            rows[:IN_A_REPORT], [one for one in columns_of(rows, None, locale, 8) if one.shown], locale
        )
        title = one_line(key if " " in key else words(key).capitalize())
        cut = [locale.words.cut.format(count=len(rows) - IN_A_REPORT)] if len(rows) > IN_A_REPORT else []
        table.title = " ".join([title, *(f"({one})" for one in cut)])
        if len(table.columns) == 2:  # names and values need no labels
            lines = [f"- {': '.join(filter(None, cells))}" for cells in table.rows]
        yield table, [f"{title}:", *lines, *cut]


def whole_record(row: Row, locale: Locale) -> list[Drawn]:
    """A record that no catalog describes."""
    named = {one.field.split(".")[0] for one in columns_of([row], None, locale) if one.meaning}
    lists = {key: rows for key, rows in inner_lists(row).items() if key not in named}
    plain = {key: value for key, value in row.items() if key not in lists}
    shown = [one for one in columns_of([plain], None, locale, IN_A_RECORD) if one.shown]
    return [*([record(plain, shown, locale, None)] if shown else []), *sections(lists, locale)]


def _table(rows: Sequence[Row], columns: Sequence[Column], locale: Locale) -> Table:
    cells = [[one.text(row, locale) for one in columns] for row in rows]
    return Table([one.label for one in columns], cells, [[_raw(one, row, locale) for one in columns] for row in rows])


def _raw(column: Column, row: Row, locale: Locale) -> Any:
    value = field_of(row, column.field)
    if column.kind == "date" and (moment := locale.moment(value)):
        return moment.isoformat()
    if column.is_measure and isinstance(value, str) and (found := number(value)) is not None:
        return float(found) if column.meaning in ("amount", "quantity") or not value.isdigit() else value
    return value if type(value) in (int, float, bool) else column.text(row, locale) or None


def _is_in_label(column: Column, cell: str, label: str, entity: Entity | None) -> bool:
    return entity is not None and (f"{{{column.field}}}" in entity.label or cell == label)
