"""What people write in a YAML catalog, read as text, names, choices, flags and numbers, with ${VARIABLES} filled in."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.wording import WORDING
from despachante.values import fold

Environment = Mapping[str, str]

VARIABLE = re.compile(r"(?<!\$)\$\{(\w+)(?::-([^{}]*))?\}")  # ${NAME} or ${NAME:-fallback}
_ESCAPE_OR_VARIABLE = re.compile(rf"{VARIABLE.pattern}|\$\$\{{")
_FLAGS = {word: value for one in WORDING.values() for word, value in one.flags.items()}
_MOST_CHOICES = 30


@contextmanager
def within(*keys: str) -> Iterator[None]:
    """Puts the keys before the field that an error names."""
    try:
        yield
    except CatalogError as error:
        field = ".".join(filter(None, [*keys, error.field]))
        raise CatalogError(error.problem, error.cure, tool=error.tool, field=field) from None


def suggest(word: str, choices: Collection[str]) -> str:
    if nearest := get_close_matches(word.lower(), list(choices), n=1):
        return f"Did you mean {nearest[0]!r}?"
    listed = list(choices)[:_MOST_CHOICES] + ["…"] * (len(choices) > _MOST_CHOICES)
    return f"Use one of: {', '.join(listed) or '(none defined)'}."


def mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict | None):
        raise CatalogError("expected keys and values", "Write `key: value` lines, with a space after each colon.")
    if not all(isinstance(key, str) and key for key in value or ()):
        raise CatalogError("a key is empty or not text", "Put it in quotes.")
    return {str(key): item for key, item in (value or {}).items()}


def items(value: Any) -> list[Any]:
    """A single value is a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def text(value: Any, environment: Environment) -> str:
    def fill(found: re.Match[str]) -> str:
        if found[1] is None:
            return "${"
        if (filled := environment.get(found[1]) or found[2]) is None:
            raise CatalogError(f"the variable {found[1]} is not set", "Set it in the environment or in .env.")
        return filled

    if value is None or (isinstance(value, str) and not value.strip()):
        raise CatalogError("missing or empty", "Give it a value.")
    if not isinstance(value, str):
        raise CatalogError("expected text", "Write one value, in quotes if it holds a colon or brackets.")
    return _ESCAPE_OR_VARIABLE.sub(fill, value).strip()


def unset(value: Any, environment: Environment) -> tuple[str, ...]:
    """The variables anywhere in the value that have neither a value nor a fallback."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return tuple(dict.fromkeys(name for part in parts for name in unset(part, environment)))
    return tuple(one[1] for one in VARIABLE.finditer(str(value)) if one[2] is None and not environment.get(one[1]))


def names(value: Any, environment: Environment) -> tuple[str, ...]:
    """A list of names, which people also write as `a, b`. An item between [ ] stays whole."""
    listed = tuple(text(item, environment) for item in items(value))
    if not isinstance(value, str) or "=" in listed[0]:  # an LDAP group has commas of its own
        return listed
    return tuple(name.strip() for name in re.split("[,;]", listed[0]) if name.strip())


def choice(value: Any, environment: Environment, choices: Collection[str]) -> str:
    if (said := text(value, environment)).lower() not in choices:
        raise CatalogError(f"unknown value {said!r}", suggest(said, choices))
    return said.lower()


def flag(value: Any, environment: Environment) -> bool:
    if value is not None and fold(said := text(value, environment)) not in _FLAGS:
        raise CatalogError(f"{said!r} is neither true nor false", "Write true or false.")
    return value is not None and _FLAGS[fold(said)]


def number(value: Any, environment: Environment) -> int | float:
    said = text(value, environment)
    if re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]{3}", said):
        cure = f"Write {said.replace('.', '')} for thousands, or {said}0 for a fraction."
        raise CatalogError(f"{said} can be read two ways", cure)
    if not re.fullmatch(r"[-+]?[0-9]{1,30}(\.[0-9]+)?([eE][-+]?[0-9]+)?", said) or not math.isfinite(float(said)):
        raise CatalogError(f"{said!r} is not a number", "Write it like 1234.56, with no thousands separator.")
    return int(said) if said.lstrip("+-").isdigit() else float(said)
