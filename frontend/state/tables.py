"""A system's reply as tables, and a table as text cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from despachante.frontend.language import Language, decimal_places, fold
from despachante.frontend.state.client import Json

_NAMES_A_THING = re.compile(
    r"\b(id|cod|codigo|code|numero|number|num|no|nr|ano|year|exercicio|cep|zip|cpf|cnpj|rg|matricula|protocolo|pedido"
    r"|order|sku|ean|phone|telefone|port|porta|posicao|position|rank|mes|month|dia|day)\b|번호|연도|년도|코드|순위"
)


@dataclass(frozen=True)
class Table:
    title: str
    shape: Literal["rows", "fields", "list"]  # fields: a name and a value a row; list: one value a row
    rows: list[list[Any]]
    columns: tuple[str, ...] = ()  # of the shape "rows"
    texts: list[list[str]] | None = None  # the cells, where the service has written them

    def headers(self, language: Language) -> list[str]:
        own = {"rows": self.columns, "fields": (language("field"), language("value")), "list": (language("value"),)}
        return list(own[self.shape])

    def column(self, at: int) -> list[Any]:
        return [row[at] for row in self.rows]

    def cells(self, language: Language, most: int) -> list[list[str]]:
        if self.texts is not None:
            return self.texts[:most]
        rows = self.rows[:most]
        if self.shape != "rows":
            return [[*row[:-1], *_shown(row[0] if self.shape == "fields" else "", row[-1:], language)] for row in rows]
        columns = [_shown(name, [row[at] for row in rows], language) for at, name in enumerate(self.columns)]
        return [list(row) for row in zip(*columns, strict=True)]


def result_tables(result: Json) -> list[Table]:
    """The service's choice of columns or, where it made none, the whole reply."""
    if not (answer := result["answer"]):
        return tables(result["data"])
    return [_chosen(table) for table in answer["tables"]]


def _chosen(table: Json) -> Table:
    if not table["record"]:
        return Table(table["title"], "rows", table["values"], tuple(table["columns"]), table["rows"])
    values, texts = (
        [list(pair) for pair in zip(table["columns"], table[own][0], strict=True)] for own in ("values", "rows")
    )
    return Table(table["title"], "fields", values, texts=texts)


def tables(data: Any) -> list[Table]:
    return [] if data is None else list(_tables(data, ()))


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def is_quantity(name: str, values: list[Any]) -> bool:
    """An order number or a year is not one: it gets no thousands separator, and no chart."""
    if any(isinstance(value, float) for value in values):
        return True
    words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name))
    return not _NAMES_A_THING.search(words) and not all(1900 <= one <= 2100 for one in values if is_number(one))


def _tables(data: Any, path: tuple[str, ...]) -> Iterator[Table]:
    title = " › ".join(map(_heading, path))
    if isinstance(data, dict) and data:
        nested = {name: value for name, value in data.items() if _is_nested(value)}
        if fields := [[_heading(name), value] for name, value in data.items() if name not in nested]:
            yield Table(title, "fields", fields)
        for name, value in nested.items():
            yield from _tables(value, (*path, name))
    elif isinstance(data, list) and any(data) and all(isinstance(item, dict) for item in data):
        rows = [dict(_flat(item, "")) for item in data]
        columns = tuple(dict.fromkeys(name for row in rows for name in row))
        yield Table(title, "rows", [[row.get(name) for name in columns] for row in rows], tuple(map(_heading, columns)))
    elif isinstance(data, list) and any(data) and all(isinstance(item, list) for item in data):
        width = max(map(len, data))
        padded = [item + [None] * (width - len(item)) for item in data]
        yield Table(title, "rows", padded, tuple(str(n + 1) for n in range(width)))
    else:
        items = data if isinstance(data, list) else [] if data == {} else [data]
        yield Table(title, "list", [[item] for item in items])


def _heading(key: str) -> str:
    """`dataDeNascimento` as "Data de nascimento". A key that is already words stays as it is."""
    if " › " in key:
        return " › ".join(map(_heading, key.split(" › ")))
    if not re.fullmatch(r"\w*[^\W_]\w*", key):
        return key
    first, *rest = re.split(r"_+|(?<=[a-z])(?=[A-Z])", key.strip("_"))
    return " ".join([first[0].upper() + first[1:], *(word if word.isupper() else word.lower() for word in rest)])


def _flat(item: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in item.items():
        if isinstance(value, dict) and value:
            yield from _flat(value, f"{prefix}{name} › ")
        else:
            yield prefix + name, value


def _is_nested(value: Any) -> bool:
    if isinstance(value, list):
        return not value or any(isinstance(item, dict | list) for item in value)
    return isinstance(value, dict)


def _shown(name: str, values: list[Any], language: Language) -> list[str]:
    """The numbers of a column line up on their decimal mark."""
    places = max((decimal_places(value) for value in values if is_number(value)), default=0)
    grouped = is_quantity(name, values)
    return [language.show(value, min(places, 4), grouped=grouped) for value in values]
