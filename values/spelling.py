"""The ways to write a canonical value in a field, likeliest first. A value of another type raises `ValueError`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache
from typing import Any

from babel.core import get_global
from babel.dates import get_month_names

from despachante.languages import LANGUAGES
from despachante.languages.grammar.text import fold, folded
from despachante.values.cues import ANY, written_in
from despachante.values.time.layouts import Layout, find_layout

STYLES = ("alpha-3", "lowercase", "uppercase")
PHONE_MASKS = [
    f"{prefix}{line}{dash}####"
    for prefix in ("(##) ", "(##)", "## ", "##-", "+55##", "55##", "+55 (##) ", "+55 ## ", "")
    for line in ("#####", "####")
    for dash in ("-", "")
]
_LAYOUTS = {
    "date": ["DD/MM/YYYY", "DD-MM-YYYY", "YYYY/MM/DD", "YYYYMMDD"],
    "time": ["HH:MM", "HHMM"],
    "datetime": ["YYYY-MM-DDTHH:MM:SS", "YYYY-MM-DDTHH:MM:SSZ", "YYYY-MM-DD HH:MM:SS", "YYYY-MM-DD HH:MM"],
}
_EXAMPLES = re.compile(rf"(?:{ANY.example}|{ANY.default})\W{{1,4}}([\w-]+)", re.IGNORECASE)
_RUN_OF_CODES = re.compile(r"\b[A-Z]{2,3}(?:, [A-Z]{2,3}\b)+")
_WITHDRAWN = {"BUR", "DDR", "FXX", "TMP", "YMD", "ZAR"}  # CLDR maps these to a country that has another code today


@dataclass(frozen=True)
class Field:
    """Where one value goes."""

    type: str
    question: str
    schema: Mapping[str, Any]
    json: str  # the schema's type
    options: Sequence[Any]

    @property
    def layout(self) -> Layout | None:
        declared = self.schema.get("format", "")
        # A standard format outranks the description, which may only be telling people how to type.
        layout = None if declared in ("date", "time", "date-time") else find_layout(f"{declared} {self.question}")
        return layout if layout and layout.type == self.type else None


Speller = Callable[[Any, Field], list[Any]]


def masked(*masks: str, prefix: str = "") -> Speller:
    """Bare, then in each mask that has a `#` for every character after the prefix, then as it was typed."""

    def spell(value: Any, field: Field) -> list[Any]:
        bare = re.sub(r"[\s()./-]", "", str(value))
        rest = bare.removeprefix(prefix)
        fitting = (mask.replace("#", "{}") for mask in masks if mask.count("#") == len(rest))
        return [bare, rest, *(mask.format(*rest) for mask in fitting), str(value)]

    return spell


def spell_money(value: Any, field: Field) -> list[Any]:
    exact = field.json == "string" and type(value) in (int, float) and float(cents := f"{value:.2f}") == value
    return [cents, cents.replace(".", ","), value] if exact else [value]


def month_number(spelling: Any) -> int | None:
    """4 for `abril`, `Apr`, `04` or 4."""
    return _month_numbers().get(fold(str(spelling)).strip())


@cache
def _month_numbers() -> dict[str, int]:
    names = (month for code in LANGUAGES for month in get_month_names(locale=code).items())
    return {fold(one): number for number, name in names for one in (name, name[:3], str(number), f"{number:02}")}


def spell_month(value: Any, field: Field) -> list[Any]:
    number = month_number(value)
    if number is None:
        raise ValueError(value)
    if field.options or field.json != "string":
        return [option for option in field.options if month_number(option) == number] or [number]
    name = get_month_names(locale=written_in(field.question))[number]
    digits = [f"{number:02}", number] if re.search(r"\b(?:MM|01)\b", field.question) else [number, f"{number:02}"]
    names = [name, name.capitalize(), name.lower(), name[:3], name[:3].upper()]
    return [*names, *digits] if re.search(rf"\b{ANY.month_by_name}\b", fold(field.question)) else [*digits, *names]


def spell_moment(value: Any, field: Field) -> list[Any]:
    if field.type == "time":
        moment = datetime.combine(date(2000, 1, 1), time.fromisoformat(str(value)))
        iso = moment.timetz().isoformat()
    else:
        moment = datetime.fromisoformat(str(value))
        iso = moment.date().isoformat() if field.type == "date" else moment.isoformat()
    if layout := field.layout:
        return [layout.write(moment)]
    return [iso, *(other.write(moment) for other in map(find_layout, _LAYOUTS[field.type]) if other)]


def code_style(kind: str, description: str, schema: Mapping[str, Any]) -> list[str]:
    """Those of `STYLES` that the words or the examples ask for."""
    text, examples = folded(f"{schema.get('x-spelling', '')} {description}"), code_examples(description, schema)
    long = not re.search(r"alpha-? ?2", text) and (
        re.search(ANY.alpha_3, text) or any(len(one) == 3 for one in examples)
    )
    style = ["alpha-3"] if kind == "country" and long else []
    if re.search(ANY.lowercase, text) or (examples and all(map(str.islower, examples))):
        return [*style, "lowercase"]
    if re.search(ANY.uppercase, text) or (examples and all(map(str.isupper, examples))):
        return [*style, "uppercase"]
    return style


def spell_code(value: Any, field: Field) -> list[Any]:
    """The ways to write a code, likeliest first."""
    style = code_style(field.type, field.question, field.schema)
    forms = code_forms(field.type, str(value))
    forms.sort(key=lambda one: ("lowercase" in style and not one.islower()) or ("uppercase" in style and one.islower()))
    forms.sort(key=lambda one: "alpha-3" in style and len(one) != 3)
    regional = [one for one in field.schema.get("enum", ()) if str(one).split("-")[0].lower() == str(value).lower()]
    return [*forms, *(regional if len(regional) == 1 else ())]  # "pt" among pt-BR and en-US


def code_forms(kind: str, code: str) -> list[str]:
    long = alpha_3().get(code.upper()) if kind == "country" else None
    return list(dict.fromkeys(form for one in (code, long) if one for form in (one, one.lower(), one.upper())))


@cache
def alpha_3() -> dict[str, str]:
    aliases: Any = get_global("territory_aliases")
    return {
        to[0]: code
        for code, to in aliases.items()
        if code.isalpha() and len(code) == 3 and len(to) == 1 and code not in _WITHDRAWN
    }


def code_examples(description: str, schema: Mapping[str, Any]) -> list[str]:
    given = [one for one in (schema.get("default"), *schema.get("examples", ())) if isinstance(one, str)]
    written = (found for found in _EXAMPLES.finditer(description[:2000]))
    # A bare word in lower case may be prose: "defaults to the user's".
    given += [one[1] for one in written if not one[1].islower() or re.search("[\"'`:]|e\\.g", one[0])]
    given += [code for run in _RUN_OF_CODES.findall(description[:2000]) for code in re.findall("[A-Z]+", run)]
    return [one for one in given if one.lower() not in ("", "none", "null", "all", "auto")]
