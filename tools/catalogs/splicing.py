"""Adds to a list in YAML or JSON text. Only the new items are written, so comments and layout stay as they are."""

import json
from collections.abc import Sequence
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

from despachante.tools.errors import CatalogError

Keys = tuple[str | int, ...]


class _Composer(yaml.SafeLoader):
    def compose_node(self, parent: Node | None, index: Any) -> Node:
        """An alias is a scalar at its own place, so that no edit lands at the anchor."""
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()  # type: ignore[no-untyped-call]
        return ScalarNode("alias", alias.anchor, alias.start_mark, alias.end_mark)


def extended(text: str, place: Keys, key: str, old: Sequence[Any], new: Sequence[Any]) -> str:
    """The text with `new` at the end of the list under `key`, in the mapping at `place`.

    `old` is what the list holds now. It is written too where it is inherited, an alias, or a single value.
    """
    owner = _mapping_at(text, place)
    value = _child(owner, key)
    if isinstance(value, SequenceNode) and value.flow_style:
        return _in_flow(text, value, [_flow(one) for one in new])
    if isinstance(value, SequenceNode):
        dash = text.rindex("-", 0, value.value[-1].start_mark.index)
        return _below(text, value, len(_before(text, dash)), _block(new))
    whole = [*old, *new]
    if value is not None:
        start = value.start_mark.index
        end = max(start, _end(text, value))
        if start < end or owner.flow_style:
            return text[:start] + _flow(whole) + text[end:]
        return _below(text, value, owner.value[0][0].start_mark.column + 2, _block(whole))
    if owner.flow_style:
        return _in_flow(text, owner, [f"{_flow(key)}: {_flow(whole)}"])
    after = _child(owner, "description") or owner
    return _below(text, after, owner.value[0][0].start_mark.column, _entry(key, whole))


def _mapping_at(text: str, place: Keys) -> MappingNode:
    try:
        node = yaml.compose(text.replace("\t", " "), _Composer)  # JSON may be indented with tabs, and YAML may not
    except yaml.YAMLError:
        node = None
    for key in place:
        node = _child(node, key)
    if not isinstance(node, MappingNode):
        raise CatalogError("the tool's entry can't be edited in place", "Write it out, with no alias.")
    return node


def _child(node: Node | None, key: str | int) -> Node | None:
    if isinstance(node, MappingNode):
        return next((value for name, value in node.value if name.value == key), None)
    return node.value[key] if isinstance(node, SequenceNode) and isinstance(key, int) else None


def _end(text: str, node: Node) -> int:
    """After its last character. A block's own end lies past the comments and blank lines that follow it."""
    while isinstance(node, CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    return len(text[: node.end_mark.index].rstrip())


def _before(text: str, at: int) -> str:
    return text[text.rfind("\n", 0, at) + 1 : at]


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _below(text: str, node: Node, indent: int, lines: list[str]) -> str:
    newline = _newline(text)
    at = (text + newline).index(newline, _end(text, node))
    return text[:at] + "".join(newline + " " * indent + line for line in lines) + text[at:]


def _in_flow(text: str, node: CollectionNode, items: list[str]) -> str:
    if not node.value:
        at = node.end_mark.index - 1
        return text[:at] + ", ".join(items) + text[at:]
    first, last = node.value[-1] if isinstance(node, MappingNode) else [node.value[-1]] * 2
    indent, at = _before(text, first.start_mark.index), _end(text, last)
    gap = _newline(text) + indent if not indent.strip() else " "
    return text[:at] + "".join(f",{gap}{item}" for item in items) + text[at:]


def _flow(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _entry(key: str, value: Any) -> list[str]:
    if isinstance(value, list):
        return [f"{key}:", *(f"  {line}" for line in _block(value))]
    return [f"{key}: {_flow(value)}"]


def _block(items: Sequence[Any]) -> list[str]:
    lines = []
    for item in items:
        own = [line for one in item.items() for line in _entry(*one)] if isinstance(item, dict) else [_flow(item)]
        lines += [f"- {own[0]}", *(f"  {line}" for line in own[1:])]
    return lines
