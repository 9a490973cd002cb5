"""Any JSON as tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table

from despachante.console.output.terminal import plain
from despachante.languages.grammar.phrasebook import Phrasebook

MOST_ROWS, MOST_COLUMNS, MOST_PIECES = 200, 8, 400


def table(headers: Sequence[str] | None, rows: Iterable[Sequence[str]]) -> Table:
    """Without headers, a table of names and values. Cells wrap, as a cut value would be a wrong value."""
    columns = (Column(plain(header), overflow="fold") for header in headers or ("", ""))
    made = Table(*columns, box=box.ROUNDED, show_header=headers is not None)
    for row in rows:
        made.add_row(*map(plain, row))
    return made


def tables(data: Any, phrases: Phrasebook) -> Iterator[RenderableType]:
    pieces = _pieces(data, (), phrases)
    yield from islice(pieces, MOST_PIECES)
    if next(pieces, None) is not None:
        yield plain(phrases.labels["shortened"], "dim")


def _pieces(data: Any, path: tuple[str, ...], phrases: Phrasebook) -> Iterator[RenderableType]:
    title = [plain("\n" + " / ".join(path), "bold")] if path else []
    if isinstance(data, dict) and data:
        nested = {name: value for name, value in data.items() if _is_nested(value)}
        if fields := [(name, _cell(value, phrases)) for name, value in data.items() if name not in nested]:
            yield from title
            yield from _limited(None, fields, phrases)
        for name, value in nested.items():
            yield from _pieces(value, (*path, name), phrases)
    elif isinstance(data, list) and data and all(isinstance(item, dict) and item for item in data):
        columns = list(dict.fromkeys(name for item in data for name in item))
        if len(columns) > MOST_COLUMNS:  # too wide to read across
            for number, item in enumerate(data, 1):
                yield from _pieces(item, (*path, str(number)), phrases)
        else:
            yield from title
            yield from _limited(columns, [[_cell(row.get(name), phrases) for name in columns] for row in data], phrases)
    elif isinstance(data, list) and data:
        yield from title
        yield from _limited(None, [(str(n), _cell(item, phrases)) for n, item in enumerate(data, 1)], phrases)
    else:
        yield from title
        yield plain(phrases.labels["empty"] if data in ([], {}, "") else _cell(data, phrases))


def _limited(
    headers: Sequence[str] | None, rows: Sequence[Sequence[str]], phrases: Phrasebook
) -> Iterator[RenderableType]:
    yield table(headers, rows[:MOST_ROWS])
    if len(rows) > MOST_ROWS:
        yield plain(f"{phrases.more_tools.format(count=len(rows) - MOST_ROWS)} {phrases.labels['shortened']}", "dim")


def _is_nested(value: Any) -> bool:
    if isinstance(value, list):
        return not value or any(isinstance(item, dict | list) for item in value)
    return isinstance(value, dict)


def _cell(value: Any, phrases: Phrasebook) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_cell(item, phrases)}" for name, item in value.items())
    if isinstance(value, list):
        return ("\n" if _is_nested(value) else "; ").join(_cell(item, phrases) for item in value)
    if isinstance(value, bool):
        return phrases.true if value else phrases.false
    if isinstance(value, float) and phrases.decimal_comma:
        return str(value).replace(".", ",")
    return "" if value is None else str(value)
