"""The passwords and tokens among a call's values, and the call without them."""

from collections.abc import Mapping
from typing import Any

from despachante.tools.redaction import MASK, conceal
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.tool import Requirement, Tool

SHORTEST = 3  # a card's security code; looking for a shorter secret in other values would garble them


def is_hidden(requirement: Requirement) -> bool:
    """A catalog's `sensitive: false` overrules what a name suggests."""
    return requirement.secret and requirement.sensitive


def has_secret(tool: Tool) -> bool:
    return any(map(is_hidden, tool.requirements))


def by_name(tool: Tool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Nested arguments by requirement name, with None for those absent."""
    values = {}
    for requirement in tool.requirements:
        value: Any = arguments
        for key in requirement.path or (requirement.name,):
            value = value.get(key) if isinstance(value, Mapping) else None
        values[requirement.name] = value
    return values


def secrets_among(tool: Tool, values: Mapping[str, Any], shortest: int = SHORTEST) -> list[str]:
    """`values` are by requirement name."""
    given = [values.get(one.name) for one in tool.requirements if is_hidden(one)]
    items = [item for value in given for item in (value if isinstance(value, list) else [value])]
    return [str(item) for item in items if type(item) in (str, int) and len(str(item)) >= shortest]


def masked(tool: Tool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Nested arguments as they may be shown. A secret is also masked where another text repeats it."""
    shown: dict[str, Any] = conceal(dict(arguments), secrets_among(tool, by_name(tool, arguments)))
    for requirement in filter(is_hidden, tool.requirements):
        *outer, last = requirement.path or (requirement.name,)
        place: Any = shown
        for key in outer:
            place = place.get(key) if isinstance(place, dict) else None
        if isinstance(place, dict) and place.get(last) is not None:
            place[last] = MASK
    return shown


def masked_with_defaults(tool: Tool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    return masked(tool, tool.with_fixed(with_defaults(tool.schema, arguments)))
