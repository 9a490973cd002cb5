"""The fields of a reply's rows, and the few of them that are worth showing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal
from zoneinfo import ZoneInfo

from despachante.agents.answering.rows.cells import Locale, items, number, one_line
from despachante.agents.replies.meanings import QUESTIONS, meaning_of, split
from despachante.tools.entities import field_of
from despachante.tools.returns import Returns
from despachante.tools.schemas.secrecy import is_secret
from despachante.tools.tool import words

Row = dict[str, Any]
IN_A_LIST, IN_A_RECORD, MOST_FIELDS = 6, 15, 200
_ORDER = (
    "id",
    "title",
    "name",
    "status",
    "amount",
    "quantity",
    "assignee",
    "labels",
    "due",
    "priority",
    "author",
    "text",
    "created",
)
_DATES = ("due", "created", "updated", "closed")
_A_ZONE = re.compile(r"\b(time ?zone|tz)\b")
_MACHINERY = re.compile(r"https?://\S+|[0-9a-f-]{32,}")


@dataclass(frozen=True)
class Column:
    field: str
    label: str
    kind: Literal["text", "number", "date", "boolean"]
    meaning: str = ""
    shown: bool = False
    money: bool = False  # an amount that has cents

    def values(self, row: Row) -> list[Any]:
        return items(field_of(row, self.field))

    def text(self, row: Row, locale: Locale) -> str:
        if self.kind == "date" and (zone := _own_zone(row, self.field)):
            locale = replace(locale, now=locale.now.astimezone(zone))
        return locale.text(field_of(row, self.field), self.kind, "money" if self.money else self.meaning)

    @property
    def is_prose(self) -> bool:
        """The row's own title or text, in which a word is looked for."""
        return self.meaning in ("title", "name", "text") and "." not in self.field

    @property
    def is_measure(self) -> bool:
        return self.kind == "number" and self.meaning != "id" and not re.search(r"\bid$", words(self.field))


def columns_of(rows: Sequence[Row], returns: Returns | None, locale: Locale, most: int = IN_A_LIST) -> list[Column]:
    """Those to show come first, in their order."""
    declared = (
        [replace(_column(one.field, rows, locale, one.label), shown=True) for one in returns.columns] if returns else []
    )
    entity = returns and returns.entity
    roots = {one.field.split(".")[0] for one in declared}
    fields = (
        field for key in dict.fromkeys(key for row in rows for key in row) for field in _fields(key, rows, locale)
    )
    found = [_column(field, rows, locale) for field in islice(fields, MOST_FIELDS) if field.split(".")[0] not in roots]
    if entity:  # its `id` is the system's own business where people go by another number
        own = {entity.value: "id"} | dict.fromkeys(entity.names[:1], "title")
        declared, found = (
            [replace(one, meaning=one.meaning or own.get(one.field, "")) for one in some] for some in (declared, found)
        )
    if any(one.meaning == "id" and one.field != "id" for one in (*declared, *found)):
        found = [one for one in found if one.field != "id" or (entity and entity.value == "id")]
    labels = [one.label for one in (*declared, *found)]
    again = [label in labels[:at] for at, label in enumerate(labels)][len(declared) :]
    found = [replace(one, label=_plain(one.field)) if taken else one for one, taken in zip(found, again, strict=True)]
    chosen = [] if declared else _choose(found, rows, most)
    return [*declared, *(replace(one, shown=True) for one in chosen), *(one for one in found if one not in chosen)]


def _fields(key: str, rows: Sequence[Row], locale: Locale, depth: int = 0) -> Iterator[str]:
    """An object goes by its name or, with none, by each of its fields."""
    inner = [one for row in rows[:200] for one in items(field_of(row, key)) if isinstance(one, dict)]
    if not inner:
        kind = "string" if any(isinstance(field_of(row, key), str | list) for row in rows) else "number"
        yield from () if is_secret(key.split("."), "", {"type": kind}) else (key,)
        return
    keys = list(dict.fromkeys(name for one in inner for name, value in one.items() if items(value)))
    if names := [name for name in keys if meaning_of(words(name), locale.language) in ("name", "title")]:
        # A person's full name says more than a login, and a project's says less than its name.
        spaced = [name for name in names if any(" " in str(one.get(name)) for one in inner)]
        complete = [name for name in spaced + names if all(items(one.get(name)) for one in inner)]
        yield f"{key}.{min((spaced and complete[:1]) or complete or names, key=len)}"
    elif depth < 2:
        for name in keys[:MOST_FIELDS]:
            yield from _fields(f"{key}.{name}", rows, locale, depth + 1)


def _column(field: str, rows: Sequence[Row], locale: Locale, label: str = "") -> Column:
    values = [one for row in rows for one in items(field_of(row, field))]
    root, _, leaf = field.rpartition(".")
    is_a_name = root and meaning_of(words(leaf), locale.language) in ("name", "title")
    key = root if is_a_name else field
    meaning = meaning_of(words(key), locale.language) or meaning_of(label, locale.language)
    kind: Literal["text", "number", "date", "boolean"] = "text"
    if all((isinstance(one, str) or meaning in _DATES) and locale.moment(one) for one in values):
        kind = "date" if values or meaning in _DATES else "text"
    elif all(isinstance(one, bool) for one in values):
        kind = "boolean"
    elif all(number(one) is not None for one in values):
        kind = "number"
    meaning = "" if meaning in _DATES and kind != "date" else meaning
    own = re.fullmatch(QUESTIONS[locale.language].meanings.get(meaning, ""), " ".join(split(words(key))))
    tidy = own and (not key.isascii() or not key.islower() or meaning not in _DATES)
    label = label or (not tidy and locale.words.labels.get(meaning)) or _plain(key)
    return Column(field, label, kind, meaning, money=meaning == "amount" and any("." in str(one) for one in values))


def _own_zone(row: Row, field: str) -> ZoneInfo | None:
    """A time beside "Asia/Tokyo" is the time there, and would mislead on the user's clock."""
    parent = field.rpartition(".")[0]
    holder = field_of(row, parent) if parent else row
    for key, name in holder.items() if isinstance(holder, dict) else ():
        if isinstance(name, str) and _A_ZONE.search(words(key)):
            with suppress(KeyError, ValueError, OSError):
                return ZoneInfo(name)
    return None


def _plain(field: str) -> str:
    text = one_line(field if " " in field or field.isupper() else words(field), 60)
    return text[:1].upper() + text[1:]


def _choose(columns: Sequence[Column], rows: Sequence[Row], most: int) -> list[Column]:
    filled = [one for one in columns if any(map(one.values, rows))]
    if len(filled) <= most:
        return filled
    meant: dict[str, Column] = {}
    for column in filled:
        is_a_reference = column.kind == "number" and not column.is_measure and not column.meaning
        if not is_a_reference and not all(_MACHINERY.fullmatch(str(one)) for row in rows for one in column.values(row)):
            meant.setdefault(column.meaning if column.meaning in _ORDER else f".{column.field}", column)

    def rank(column: Column) -> tuple[int, bool, bool]:
        place = _ORDER.index(column.meaning) if column.meaning in _ORDER else len(_ORDER) + (not column.meaning)
        return place, column.kind == "boolean", "." in column.field

    return sorted(meant.values(), key=rank)[:most]
