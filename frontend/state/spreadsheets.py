"""A table as a file for a spreadsheet: numbers and dates as such, and text that never runs as a formula."""

import csv
import io
import re
from collections.abc import Callable
from datetime import date, datetime
from functools import cache
from typing import Any

from xlsxwriter import Workbook

from despachante.frontend.language import Language
from despachante.frontend.state.cells import Amount, typed
from despachante.frontend.state.tables import Table, is_number

LARGEST, FIRST_YEAR = 10**15, 1901  # past these, Excel loses digits, and has no dates or wrong ones
LONGEST_NAME = 31  # of a sheet
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_PLAIN_NUMBER = re.compile(r"-[0-9][0-9.,]*")


def as_csv(table: Table, language: Language) -> bytes:
    """As a spreadsheet in that language opens it. Excel needs the byte order mark to read UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if language.point == "," else ",", quoting=csv.QUOTE_ALL)
    columns = []
    for at, header in enumerate(table.headers(language)):
        given, cells = table.column(at), typed(table.column(at), language)
        mixed = len({one.sign for one in cells if isinstance(one, Amount)}) > 1  # a bare number would lose its sign
        plain = [
            one.number if isinstance(one, Amount) and not mixed else text
            for one, text in zip(cells, given, strict=True)
        ]
        columns.append([_inert(value, language) for value in (header, *plain)])
    writer.writerows(zip(*columns, strict=True))
    return out.getvalue().encode("utf-8-sig", "replace")


def as_xlsx(table: Table, language: Language) -> bytes:
    return as_workbook([table], language)


def as_workbook(tables: list[Table], language: Language) -> bytes:
    """A sheet for each table."""
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True, "remove_timezone": True}) as book:
        style = cache(lambda layout: book.add_format({"num_format": layout}))
        for number, table in enumerate(tables, 1):
            sheet = book.add_worksheet(" ".join([str(number), *re.findall(r"\w+", table.title)])[:LONGEST_NAME])
            for at, header in enumerate(table.headers(language)):
                for row, value in enumerate([header, *typed(table.column(at), language)]):
                    _write(sheet, (row, at), value, style, language)
                sheet.set_column(at, at, min(50, 4 + max(len(str(one)) for one in (header, *table.column(at)))))
            sheet.set_row(0, None, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
    return out.getvalue()


def _write(sheet: Any, cell: tuple[int, int], value: Any, style: Callable[[str], Any], language: Language) -> None:
    if isinstance(value, Amount):
        sheet.write_number(*cell, value.number, style(f'"{value.sign}" #,##0.00'))
    elif isinstance(value, date) and value.year >= FIRST_YEAR:
        sheet.write_datetime(*cell, value, style(_layout(value, language)))
    elif is_number(value) and abs(value) < LARGEST:
        sheet.write_number(*cell, value, style("0") if isinstance(value, int) else None)
    elif value is not None:
        text = (
            _text(value.isoformat() if isinstance(value, date) else value, language).encode(errors="replace").decode()
        )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for XML of its own
            sheet.write_rich_string(*cell, text[0], text[1], text[2:])
        else:
            sheet.write_string(*cell, text)


def _layout(moment: date, language: Language) -> str:
    """A cell holds no time zone, so its format names it."""
    day = re.sub(r"[./]", r"\\\g<0>", language.day_layout.lower())
    if not isinstance(moment, datetime):
        return day
    return f'{day} hh:mm "{moment.tzname()}"' if moment.tzinfo else f"{day} hh:mm"


def _text(value: Any, language: Language) -> str:
    return value if isinstance(value, str) else language.show(value, grouped=False)


def _inert(value: Any, language: Language) -> str:
    text = _text(value, language)
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text
