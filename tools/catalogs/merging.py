"""A new import merged into a catalog that people have edited, by what has changed since the last import."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from despachante.tools.catalogs.importing import LINE
from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.bundle import nodes
from despachante.tools.formats.openapi.spec import Node, mapping, sequence
from despachante.tools.formats.parsing import parse, typed
from despachante.tools.transports.request import PLACEHOLDER
from despachante.values import fold

_ABSENT: Any = object()
_BY_HAND = "Import into a new file, and copy the changes."


@dataclass
class Merge:
    """`base` is what the last import wrote, `mine` the catalog today, and `new` what would be written now."""

    asked_for: tuple[str, ...] = ()  # patterns of names to add, even if they were deleted
    changes: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)  # both changed it, and the edit stands

    def document(self, base: Node | None, mine: Node, new: Node) -> Node:
        """With no `base`, every difference counts as an edit, and only what a call can't do without is added."""
        merged = dict(mine)
        for key in ("systems", "entities"):
            both = self._value(key, mapping((base or new).get(key)), mapping(mine.get(key)), mapping(new.get(key)))
            merged |= {key: both} if both or key in mine else {}
        merged["tools"] = self._tools(None if base is None else _tools(base), _tools(mine), _tools(new))
        self._mend_references(merged, mine, new)
        return merged

    def _tools(self, base: list[Node] | None, mine: list[Node], new: list[Node]) -> list[Node]:
        older = new if base is None else base
        later, origins = _paired(older, new), [_origin(tool, older) for tool in mine]
        tools = []
        for tool, origin in zip(mine, origins, strict=True):
            name = str(tool.get("name", tool.get("from")))
            if origin is None:
                tools.append(tool)
            elif (successor := later.get(origin)) is not None:
                if base is None:
                    before = new[successor] | {"requirements": _optional_or_known(new[successor], tool)}
                else:
                    before = older[origin]
                tools.append(self._value(name, before, tool, new[successor] | {"name": before["name"]}))
            elif tool == older[origin]:
                self.changes.append(f"{name}: removed")
            else:
                self.conflicts.append(f"{name}: the API no longer has it")
                tools.append(tool)
        taken, written = (
            {str(tool.get("name")) for tool in tools},
            [(tool.get("name"), _request(tool)) for tool in mine],
        )
        present = {later.get(origin) for origin in origins if origin is not None}
        for index, tool in enumerate(new):
            if index in present or (tool["name"], _request(tool)) in written:
                continue
            asked = any(fnmatchcase(fold(tool["name"]), fold(pattern)) for pattern in self.asked_for)
            if base is None and not asked:
                self.conflicts.append(f"{tool['name']}: not added, as it may have been deleted; `--name` adds it")
            elif asked or index not in later.values():
                self.changes.append(f"{tool['name']}: added")
                names = (tool["name"], *(f"{tool['name']}_{number}" for number in range(2, len(taken) + 2)))
                tools.append(tool | {"name": next(name for name in names if name not in taken)})
        return tools

    def _value(self, place: str, base: Any, mine: Any, new: Any) -> Any:
        if new in (base, mine):
            return mine
        if isinstance(mine, dict) and isinstance(new, dict):
            base = mapping(base)
            keys = dict.fromkeys([*mine, *new])
            both = {
                key: self._value(f"{place}.{key}", *(one.get(key, _ABSENT) for one in (base, mine, new)))
                for key in keys
            }
            return {key: value for key, value in both.items() if value is not _ABSENT}
        if mine == base:
            self.changes.append(
                f"{place}: {'added' if base is _ABSENT else 'removed' if new is _ABSENT else 'changed'}"
            )
            return new
        if mine is not _ABSENT:
            self.conflicts.append(f"{place}: the API {'no longer has it' if new is _ABSENT else 'changed it too'}")
            return mine
        # What was deleted stays so, unless the API has come to require it.
        if mapping(new).get("required") is True and mapping(base).get("required") is not True:
            self.changes.append(f"{place}: added again, as it is now required")
            return new
        return self._value(place, base, {}, new) or _ABSENT if place.endswith(".requirements") else _ABSENT

    def _mend_references(self, merged: Node, mine: Node, new: Node) -> None:
        """What is added may name a system or an entity that was renamed or deleted, and an edit one that is gone."""
        for node in list(nodes(merged["tools"])):
            if isinstance(name := node.get("entity"), str) and name not in mapping(merged.get("entities")):
                if name in mapping(mine.get("entities")):
                    merged["entities"][name] = mine["entities"][name]
                elif name in mapping(new.get("entities")):
                    del node["entity"]
                    node.pop("given", None)
        systems = mapping(merged.get("systems"))
        for node in [*merged["tools"], *nodes(merged.get("entities"))]:
            if isinstance(name := node.get("system"), str) and name not in systems:
                if name in mapping(mine.get("systems")):
                    systems[name] = mine["systems"][name]
                elif len(systems) == 1 and len(new["systems"]) == 1:
                    node["system"] = next(iter(systems))
                elif name in new["systems"]:
                    systems[name] = new["systems"][name]


def _tools(document: Node) -> list[Node]:
    return [mapping(tool) for tool in sequence(document.get("tools"))]


def _optional_or_known(new: Node, mine: Node) -> Node:
    known = {*mapping(mine.get("requirements")), *mapping(mine.get("fixed"))}
    return {
        name: one for name, one in mapping(new.get("requirements")).items() if name in known or not one.get("required")
    }


def _request(tool: Node) -> str:
    return " ".join(
        PLACEHOLDER.sub("{}", str(tool.get("request", "")).replace("${", "{")).partition("?")[0].split()
    ).lower()


_MARKS: tuple[Callable[[Node], Any], ...] = (
    lambda tool: (tool.get("name"), _request(tool)),
    _request,
    lambda tool: tool.get("name"),
)


def _origin(tool: Node, among: Sequence[Node]) -> int | None:
    """The imported tool that this one is, or was copied from, though it has been renamed."""
    for mark in _MARKS if "request" in tool else ():
        if len(same := [index for index, other in enumerate(among) if mark(other) == mark(tool)]) == 1:
            return same[0]
    return None


def _paired(older: Sequence[Node], newer: Sequence[Node]) -> dict[int, int]:
    pairs: dict[int, int] = {}
    for mark in _MARKS:
        free = {mark(tool): index for index, tool in reversed(list(enumerate(newer))) if index not in pairs.values()}
        pairs |= {
            index: free.pop(mark(tool)) for index, tool in enumerate(older) if index not in pairs and mark(tool) in free
        }
    return pairs


def rewritten(content: bytes, merged: Node) -> str:
    """The catalog's text with just these changes, so that its comments, quotes and order stay."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, LINE
    yaml.indent(mapping=2, sequence=4, offset=2)
    out, now = StringIO(), typed(parse(content))
    try:
        yaml.dump(_edited(yaml.load(content.replace(b"\r\n", b"\n")), now, merged), out)
    except YAMLError as error:
        raise CatalogError(f"it can't be rewritten ({type(error).__name__})", _BY_HAND) from None
    if typed(parse(out.getvalue().encode())) != merged:
        raise CatalogError("a change would reach other places, through an anchor", _BY_HAND)
    return out.getvalue().replace("\n", "\r\n" if b"\r\n" in content else "\n")


def _edited(node: Any, now: Any, wanted: Any) -> Any:
    if now == wanted:
        return node
    if isinstance(now, dict) and isinstance(wanted, dict):
        keys = {str(key): key for key in node}
        for name in now.keys() - wanted.keys():
            node.pop(keys.get(name, name), None)
        for name, value in wanted.items():
            if name not in now:
                node[name] = _fresh(value)
            elif now[name] != value:
                node[keys.get(name, name)] = _edited(node.get(keys.get(name, name)), now[name], value)
        return node
    if (
        isinstance(now, list)
        and isinstance(wanted, list)
        and all("name" in mapping(one) or "from" in mapping(one) for one in (*now, *wanted))
    ):
        return _edited_tools(node, now, wanted)
    return _fresh(wanted)


def _edited_tools(node: Any, now: list[Node], wanted: list[Node]) -> Any:
    """A merge keeps the tools' names and order, and adds only at the end."""
    named = {str(one.get("name", one.get("from"))): one for one in wanted}
    for index, tool in reversed(list(enumerate(now))):
        if (name := str(tool.get("name", tool.get("from")))) in named:
            _edited(node[index], tool, named.pop(name))
        else:
            del node[index]
    node.extend(map(_fresh, named.values()))
    return node


def _fresh(value: Any) -> Any:
    """Text that the catalog would read as a number or a flag goes in quotes."""
    if isinstance(value, dict):
        return {key: _fresh(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_fresh(item) for item in value]
    return DoubleQuotedScalarString(value) if isinstance(value, str) and typed(value) != value else value
