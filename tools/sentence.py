"""A tool's sentence template: "Em {city} faz {main.temp} °C". A field only looks up keys and list positions."""

import json
import re
from collections.abc import Mapping
from typing import Any

from babel.numbers import get_decimal_symbol

from despachante.tools.errors import CatalogError
from despachante.values import written_in

MOST_LINES = 10

_KEY = r"[^\s.\[\]{}!:*]+"
_FIELD = re.compile(
    rf"\{{\{{|\}}\}}|\{{((?:{_KEY}|\[(?:-?[0-9]{{1,9}}|\*)\])(?:\.{_KEY}|\[(?:-?[0-9]{{1,9}}|\*)\])*)\}}"
)


def check_template(template: str) -> None:
    if re.search("[{}]", _FIELD.sub("", template)):
        cure = "Write fields like {main.temp} or {items[0].name}, and {{ or }} for a brace."
        raise CatalogError("the sentence holds a brace that makes no field", cure)


def fill(template: str, reply: Any, arguments: Mapping[str, Any]) -> str | None:
    """The sentence, or None when a field is missing. A line with `[*]` repeats for the items of that list."""
    roots = [reply, dict(arguments), {"reply": reply, "arguments": dict(arguments)}]
    point = get_decimal_symbol(written_in(_FIELD.sub("", template)))
    lines: list[str] = []
    for line in template.splitlines():
        repeats = any("[*]" in field for field in _FIELD.findall(line))
        filled = (_fill_line(line, roots, position, point) for position in range(MOST_LINES if repeats else 1))
        complete = [one for one in filled if one is not None]
        if not complete:
            return None
        lines += complete
    return "\n".join(lines) or None


def _fill_line(line: str, roots: list[Any], position: int, point: str) -> str | None:
    def value(field: re.Match[str]) -> str:
        if field[1] is None:
            return field[0][0]
        steps = re.findall(r"[^.\[\]]+", field[1].replace("[*]", f"[{position}]"))
        for root in roots:
            if (text := _text(_look_up(root, steps), point)) is not None:
                return text
        raise KeyError(field[1])

    try:
        return _FIELD.sub(value, line)
    except KeyError:
        return None


def _look_up(value: Any, steps: list[str]) -> Any:
    for step in steps:
        if isinstance(value, list) and re.fullmatch(r"-?[0-9]{1,9}", step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def _text(value: Any, point: str) -> str | None:
    if isinstance(value, list):
        items = [text for item in value if (text := _text(item, point)) is not None]
        return (
            ("; " if point == "," and float in map(type, value) else ", ").join(items)
            if items and len(items) == len(value)
            else None
        )
    if value is None or isinstance(value, dict):
        return None
    if isinstance(value, str):  # a reply must not break lines or steer the terminal
        return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", value)
    return json.dumps(value).removesuffix(".0").replace(".", point)
