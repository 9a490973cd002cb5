"""Where a reply keeps its rows, or its one record."""

from dataclasses import dataclass
from typing import Any, Literal

from despachante.agents.answering.rows.columns import Row
from despachante.agents.replies.meanings import meaning_of
from despachante.languages import FIRST
from despachante.tools.entities import field_of
from despachante.tools.returns import Returns
from despachante.tools.tool import words
from despachante.tools.transports.paging import holds_rows

VALUE = "value"  # the one field of a row that is a bare value


@dataclass(frozen=True)
class Shape:
    kind: Literal["rows", "record", "other"]  # a report's tables are `other`: their lines must not be counted or summed
    path: str = ""

    def rows(self, data: Any) -> list[Row]:
        found = field_of(data, self.path) if self.kind != "other" else None
        return as_rows(found if isinstance(found, list) else [found] if isinstance(found, dict) else [])


def as_rows(listed: list[Any]) -> list[Row]:
    return [one if isinstance(one, dict) else {VALUE: one} for one in listed]


def shape_of(data: Any, returns: Returns | None) -> Shape:
    if returns and returns.rows is not None:
        found = field_of(data, returns.rows)
        said_empty = found is None and isinstance(data, dict) and returns.rows in data
        kind: Any = (
            "rows" if isinstance(found, list) or said_empty else "record" if isinstance(found, dict) else "other"
        )
        return Shape(kind, returns.rows)
    return _guess(data, "", returns)


def with_rows(data: Any, path: str, rows: list[Any]) -> Any:
    """The reply with those rows in place of its own."""
    if not path or not isinstance(data, dict):
        return rows
    step, _, rest = (path, "", "") if path in data else path.partition(".")
    return data | {step: with_rows(data.get(step), rest, rows)}


def _guess(data: Any, path: str, returns: Returns | None) -> Shape:
    if isinstance(data, list):
        return Shape("rows", path)
    if not isinstance(data, dict) or not data:
        return Shape("other")
    declared = [one.field for one in returns.columns] if returns else []
    declared += [returns.entity.value] if returns and returns.entity else []
    if any(field_of(data, field) is not None for field in declared) or _is_named(data):
        return Shape("record", path)
    lists = [
        key for key, value in data.items() if isinstance(value, list) and all(isinstance(one, dict) for one in value)
    ]
    inner = [key for key, value in data.items() if holds_rows(key) and isinstance(value, list | dict)]
    if not inner and len(lists) == 1 and (returns or all(map(_is_named, data[lists[0]]))):
        inner = lists
    if len(inner) == 1 and path.count(".") < 2:
        return _guess(data[inner[0]], f"{path}.{inner[0]}".removeprefix("."), returns)
    return Shape("other" if len(lists) == len(data) else "record", path)


def _is_named(record: Row) -> bool:
    plain = (key for key, value in record.items() if not isinstance(value, list | dict))
    return any(meaning_of(words(key), FIRST) in ("id", "title", "name") and key != "code" for key in plain)
