"""Reading a YAML file as mappings that know their place, so that each complaint can name it."""

import json
import math
import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, ClassVar

import yaml

from despachante.tools.errors import CatalogError
from despachante.values import fold

VARIABLE = re.compile(r"(?<!\$)\$\{(\w+)(?::-([^{}]*))?\}")  # ${NAME} or ${NAME:-fallback}
_ESCAPE_OR_VARIABLE = re.compile(rf"{VARIABLE.pattern}|\$\$\{{")
_JSON_SCALAR = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")
_FLAGS = {"true": True, "yes": True, "sim": True, "false": False, "no": False, "nao": False}
_MOST_CHOICES = 30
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


def suggest(word: str, choices: Collection[str]) -> str:
    if nearest := get_close_matches(word.lower(), list(choices), n=1):
        return f"Did you mean {nearest[0]!r}?"
    listed = list(choices)[:_MOST_CHOICES] + ["…"] * (len(choices) > _MOST_CHOICES)
    return f"Use one of: {', '.join(listed) or '(none defined)'}."


@dataclass(frozen=True)
class Entry:
    """A value in the file. An absent one holds None."""

    value: Any
    environment: Mapping[str, str]
    tool: str = ""
    field: str = ""

    def __repr__(self) -> str:
        return f"Entry({self.tool!r}, {self.field!r})"  # never the environment

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Entry":
        return replace(self, value=self._mapping().get(key), field=f"{self.field}.{key}".lstrip("."))

    def error(self, problem: str, cure: str) -> CatalogError:
        return CatalogError(problem, cure, tool=self.tool, field=self.field)

    def allow(self, keys: Collection[str]) -> None:
        for key, entry in self.fields().items():
            if key not in keys:
                # `{question: Mês, por favor}` makes a key of what follows the comma.
                raise entry.error(
                    "unknown key", suggest(key, keys) + ("" if entry else " Quote text that has a comma.")
                )

    def fields(self) -> dict[str, "Entry"]:
        if not all(isinstance(key, str) and key for key in self._mapping()):
            raise self.error("a key is empty or not text", "Put it in quotes.")
        return {str(key): self[key] for key in self._mapping()}

    def each(self) -> list["Entry"]:
        """The items of a list. A single value is a list of one."""
        values = self.value if isinstance(self.value, list) else [self.value] if self else []
        return [replace(self, value=value) for value in values]

    def text(self) -> str:
        if self.value is None or (isinstance(self.value, str) and not self.value.strip()):
            raise self.error("missing or empty", "Give it a value.")
        if not isinstance(self.value, str):
            raise self.error("expected text", "Write one value, in quotes if it holds a colon or brackets.")
        return _ESCAPE_OR_VARIABLE.sub(self._variable, self.value).strip()

    def unset(self) -> tuple[str, ...]:
        """The variables anywhere in this value that have neither a value nor a fallback."""
        if isinstance(self.value, dict | list):
            parts = self.fields().values() if isinstance(self.value, dict) else self.each()
            return tuple(dict.fromkeys(name for part in parts for name in part.unset()))
        used = VARIABLE.finditer(str(self.value))
        return tuple(found[1] for found in used if found[2] is None and not self.environment.get(found[1]))

    def texts(self) -> tuple[str, ...]:
        return tuple(entry.text() for entry in self.each())

    def names(self) -> tuple[str, ...]:
        """A list of names, which people also write as `a, b`. An item between [ ] stays whole."""
        if not isinstance(self.value, str) or "=" in self.text():  # an LDAP group has commas of its own
            return self.texts()
        return tuple(name.strip() for name in re.split("[,;]", self.text()) if name.strip())

    def choice(self, choices: Collection[str]) -> str:
        text = self.text()
        if text.lower() not in choices:
            raise self.error(f"unknown value {text!r}", suggest(text, choices))
        return text.lower()

    def flag(self) -> bool:
        if self and fold(self.text()) not in _FLAGS:
            raise self.error(f"{self.text()!r} is neither true nor false", "Write true or false.")
        return bool(self) and _FLAGS[fold(self.text())]

    def number(self) -> int | float:
        text = self.text()
        if re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]{3}", text):
            cure = f"Write {text.replace('.', '')} for thousands, or {text}0 for a fraction."
            raise self.error(f"{text} can be read two ways", cure)
        if not re.fullmatch(r"[-+]?[0-9]{1,30}(\.[0-9]+)?([eE][-+]?[0-9]+)?", text) or not math.isfinite(float(text)):
            raise self.error(f"{text!r} is not a number", "Write it like 1234.56, with no thousands separator.")
        return int(text) if text.lstrip("+-").isdigit() else float(text)

    def _mapping(self) -> dict[Any, Any]:
        if self and not isinstance(self.value, dict):
            raise self.error("expected keys and values", "Write `key: value` lines, with a space after each colon.")
        return self.value or {}

    def _variable(self, found: re.Match[str]) -> str:
        if found[1] is None:
            return "${"
        if not self.environment.get(found[1]):
            if found[2] is not None:
                return found[2]
            raise self.error(f"the variable {found[1]} is not set", "Set it in the environment or in .env.")
        return self.environment[found[1]]
