"""YAML text as Python values, with each scalar as it was written."""

import json
import re
from collections.abc import Hashable
from typing import Any, ClassVar

import yaml

from despachante.tools.errors import CatalogError

_JSON_SCALAR = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")
_MERGE = "tag:yaml.org,2002:merge"


class _Quoted(str):
    """Text that was written in quotes, and so stands for no number."""


class _Loader(yaml.SafeLoader):
    """Keeps scalars as text, since YAML would read `no` as false and the CEP 01001000 as octal."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag in (_MERGE, "tag:yaml.org,2002:null")]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[Hashable, int] = {}
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE):
            line = key.start_mark.line + 1
            if key.value in lines:
                tool = next((value.value for name, value in node.value if name.value == "name"), "")
                problem = f"the key appears twice, on lines {lines[key.value]} and {line}"
                raise CatalogError(problem, "Keep one.", tool=tool if isinstance(tool, str) else "", field=key.value)
            lines[key.value] = line
        return node


def _construct_text(loader: _Loader, node: Any) -> str:
    text = str(loader.construct_scalar(node))
    return _Quoted(text) if node.style else text


_Loader.add_constructor("tag:yaml.org,2002:str", _construct_text)


def typed(parsed: Any) -> Any:
    """Parsed YAML as JSON: unquoted `true` and `1.5` get their types, while `no` and `01001000` stay text."""
    done: dict[int, Any] = {}  # an anchor is converted once, however often it is used

    def convert(value: Any) -> Any:
        if isinstance(value, dict | list):
            if id(value) not in done:
                done[id(value)] = (
                    {str(key): convert(item) for key, item in value.items()}
                    if isinstance(value, dict)
                    else [convert(item) for item in value]
                )
            return done[id(value)]
        if type(value) is str and _JSON_SCALAR.fullmatch(plain := value.lower()):
            return json.loads(plain)
        return value if value is None or isinstance(value, int | float) else str(value)

    try:
        return convert(parsed)
    except RecursionError:
        raise CatalogError("an anchor holds itself", "Remove the alias that points back.") from None


def as_parsed(data: Any) -> Any:
    """JSON as `parse` would give it, with each scalar as text."""
    if isinstance(data, dict):
        return {key: as_parsed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [as_parsed(value) for value in data]
    return None if data is None else _Quoted(data) if isinstance(data, str) else scalar_text(data)


def scalar_text(value: float) -> str:
    # `1.125` would be refused as a number that can be read two ways.
    return re.sub(r"(\.[0-9]{3})$", r"\g<1>0", json.dumps(value))


def parse(content: bytes) -> Any:
    try:
        return yaml.load(content, _Loader)
    except CatalogError:
        raise
    except yaml.MarkedYAMLError as error:
        # The line itself is left out, as it may hold a secret.
        mark = error.problem_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        cure = "Use plain spaces (no tabs or no-break ones), one document a file, and quotes on text with : ? , # { }"
        raise CatalogError(f"not valid YAML{place} ({error.problem})", cure) from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise CatalogError("not readable as UTF-8 YAML text", "Save the file as UTF-8.") from None
