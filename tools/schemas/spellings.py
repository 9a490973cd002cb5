"""The ways to write one canonical value, likeliest first."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from despachante.tools.phrases import is_portuguese
from despachante.tools.schemas.inference.codes import CODES, spell_code
from despachante.tools.schemas.inference.layouts import Layout, find_layout
from despachante.tools.schemas.inference.names import MONTHS, month_number
from despachante.tools.schemas.iso_duration import iso_duration
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.tool import Requirement
from despachante.values import fold

_MASKS = {
    "cpf": ["###.###.###-##"],
    "cnpj": ["##.###.###/####-##"],
    "cep": ["#####-###", "##.###-###"],
    "phone": [
        f"{prefix}{line}{dash}####"
        for prefix in ("(##) ", "(##)", "## ", "##-", "+55##", "55##", "+55 (##) ", "+55 ## ", "")
        for line in ("#####", "####")
        for dash in ("-", "")
    ],
}
_LAYOUTS = {
    "date": ["DD/MM/YYYY", "DD-MM-YYYY", "YYYY/MM/DD", "YYYYMMDD"],
    "time": ["HH:MM", "HHMM"],
    "datetime": ["YYYY-MM-DDTHH:MM:SS", "YYYY-MM-DDTHH:MM:SSZ", "YYYY-MM-DD HH:MM:SS", "YYYY-MM-DD HH:MM"],
}
_MONTH_BY_NAME = re.compile(r"\b(?:name|nome|extenso|jan(?:uary|eiro)?|february|fevereiro|march|marco|april|abril)\b")


def spellings(requirement: Requirement, schema: Schema, value: Any) -> Iterator[Any]:
    """Raises `ValueError` when the value is not of the requirement's type."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(value)
    for written in _written(requirement, schema, value):
        same = [option.value for option in requirement.options if _same(option.value, written)]
        yield same[0] if same and written not in same else _as_json_type(written, json_type(schema))


def all_spellings(requirement: Requirement, schema: Schema, spelled: Any) -> list[Any]:
    """From a value as it was sent. A declared layout is no limit here, as the system has just refused it."""
    kind = requirement.type
    layout = _declared_layout(requirement, schema) if kind in _LAYOUTS else None
    if layout:
        moment = layout.read(str(spelled))
        if layout.date and "DD" not in layout.date.upper():  # a day that nobody said must not appear
            months = (Layout(one).write(moment) for one in ("YYYY-MM", "MM/YYYY", "YYYYMM"))
            return [_as_json_type(month, json_type(schema)) for month in months]
        spelled = (moment.timetz() if kind == "time" else moment).isoformat()
        requirement, schema = replace(requirement, question=""), schema | {"format": ""}
    elif kind == "money" and isinstance(spelled, str):
        spelled = float(spelled.replace(",", "."))
    return list(spellings(requirement, schema, spelled))


def _declared_layout(requirement: Requirement, schema: Schema) -> Layout | None:
    declared = schema.get("format", "")
    # A standard format outranks the description, which may only be telling people how to type.
    layout = None if declared in ("date", "time", "date-time") else find_layout(f"{declared} {requirement.question}")
    return layout if layout and layout.type == requirement.type else None


def _same(option: Any, value: Any) -> bool:
    return fold(str(option)).split() == fold(str(value)).split()


def _written(requirement: Requirement, schema: Schema, value: Any) -> list[Any]:
    kind = requirement.type
    if kind == "month":
        return _months(requirement, schema, value)
    if kind in _LAYOUTS:
        return _moments(requirement, schema, str(value))
    if kind in _MASKS:
        return _identifiers(kind, str(value))
    if kind == "money" and json_type(schema) == "string" and type(value) in (int, float):
        cents = f"{value:.2f}"
        return [*([cents, cents.replace(".", ",")] if float(cents) == value else []), value]
    if kind in CODES:
        return spell_code(kind, str(value), requirement.question, schema)
    if schema.get("format") == "duration":
        return [iso_duration(str(value)) or value]
    return [_code_named(requirement, value)] if kind == "text" and requirement.options else [value]


def _code_named(requirement: Requirement, value: Any) -> Any:
    """Where only some codes have names: the code for one of those, or any other code."""
    for option in requirement.options:
        if any(_same(name, value) for name in option.synonyms):
            return option.value
    if all(str(option.value).isdigit() for option in requirement.options) and any(map(str.isalpha, str(value))):
        raise ValueError(value)
    return value


def _months(requirement: Requirement, schema: Schema, value: Any) -> list[Any]:
    number = month_number(value)
    if number is None:
        raise ValueError(value)
    if requirement.options:
        return [option.value for option in requirement.options if month_number(option.value) == number] or [number]
    if json_type(schema) != "string":
        return [number]
    name = MONTHS["pt" if is_portuguese(requirement.question) else "en"][number - 1]
    digits = [f"{number:02}", number] if re.search(r"\b(?:MM|01)\b", requirement.question) else [number, f"{number:02}"]
    names = [name, name.capitalize(), name.lower(), name[:3], name[:3].upper()]
    return [*names, *digits] if _MONTH_BY_NAME.search(fold(requirement.question)) else [*digits, *names]


def _moments(requirement: Requirement, schema: Schema, text: str) -> list[Any]:
    kind, layout = requirement.type, _declared_layout(requirement, schema)
    if kind == "time":
        moment = datetime.combine(date(2000, 1, 1), time.fromisoformat(text))
        iso = moment.timetz().isoformat()
    else:
        moment = datetime.fromisoformat(text)
        iso = moment.date().isoformat() if kind == "date" else moment.isoformat()
    if layout:
        return [layout.write(moment)]
    return [iso, *(other.write(moment) for other in map(find_layout, _LAYOUTS[kind]) if other)]


def _identifiers(kind: str, text: str) -> list[Any]:
    bare = re.sub(r"[\s()./-]", "", text)
    national = bare.removeprefix("+55") if kind == "phone" else bare
    masks = [mask for mask in _MASKS[kind] if mask.count("#") == len(national)]
    return [bare, national, *(mask.replace("#", "{}").format(*national) for mask in masks), text]


def _as_json_type(value: Any, kind: str) -> Any:
    """The same value in the schema's type, or unchanged where that would alter it."""
    if isinstance(value, bool):
        return str(value).lower() if kind == "string" else int(value) if kind == "integer" else value
    if kind == "string" and isinstance(value, int | float):
        return format(Decimal(str(value)), "f").removesuffix(".0")
    if kind in ("integer", "number") and isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]+)?", value):
        value = float(value) if "." in value else int(value)
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    return value
