"""Tools as the reader gets them: where a record is wanted, it looks for the words that name one, and not for an id."""

from collections.abc import Collection, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from despachante.agents.calls import Call
from despachante.agents.linking.memory import subject
from despachante.tools.tool import Requirement, Tool
from despachante.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Index:
    """What takes a pass over every tool."""

    as_read: Toolbox
    fields: dict[str, set[str]]  # by entity: the fields of its records that some tool takes or sets
    listers: dict[str, list[str]]  # by entity: the reads that list its records
    getters: dict[str, list[str]]  # and those that show one
    domains: dict[str, str]  # by a requirement's name: a tool in which it has an entity


@cached(LRUCache(32), key=lambda tools: tools.fingerprint, lock=Lock())
def index(tools: Toolbox) -> Index:
    found = Index(Toolbox.of(map(as_read, tools)) if any(tool.entities for tool in tools) else tools, {}, {}, {}, {})
    for tool in tools:
        for siblings in (tool.requirements, *(one.items for one in tool.requirements)):
            for one in siblings:
                if one.entity:
                    taken = (other.from_record.field for other in dependants(one, siblings) if other.from_record)
                    found.fields.setdefault(one.entity.name, set()).update([one.entity_field, *taken, *tool.fixed])
        if (main := subject(tool)) and main.entity:
            found.fields[main.entity.name].update(field for one in tool.requirements for field in held_in(one))
        found.domains.update({one.name: tool.name for one in tool.requirements if one.entity})
        listed = tool.returns and tool.returns.entity
        if listed and tool.effect == "read":
            reads = found.getters if main and main.entity == listed else found.listers
            reads.setdefault(listed.name, []).append(tool.name)
    return found


def domain(tools: Toolbox, name: str) -> Requirement | None:
    """A requirement of that name, in any tool, that says which entity its values are of."""
    tool = index(tools).domains.get(name)
    return next((one for one in tools.named[tool].requirements if one.name == name), None) if tool else None


def names_records(requirement: Requirement) -> bool:
    own = requirement.entity or any(one.entity for one in requirement.items)
    return bool(own) and not requirement.from_caller


def held_in(requirement: Requirement) -> tuple[str, ...]:
    """Where the record that a tool changes may hold the list that the requirement replaces."""
    name = requirement.sent_name or requirement.name
    return (f"{name}.{requirement.entity_field}", name) if requirement.entity and requirement.many else ()


def dependants(source: Requirement, among: Collection[Requirement]) -> Iterator[Requirement]:
    """The requirements that are filled from the record of `source`."""
    return (one for one in among if one.from_record and one.from_record.requirement == source.name)


def as_read(tool: Tool, asked: Collection[str] = ()) -> Tool:
    """`asked` keeps requirements that a record should have filled, and didn't."""
    if not any(map(names_records, tool.requirements)):
        return tool
    schema = deepcopy(tool.schema)
    return replace(tool, requirements=_loosened(tool.requirements, schema, asked), schema=schema)


def as_said(call: Call, tool: Tool) -> Call:
    """The call for `as_read(tool)`, with its mentions in the place of ids."""
    call = deepcopy(call)
    for one in tool.requirements:
        if one.name in call.mentions or (one.from_record and one.from_record.requirement in call.mentions):
            call.values.pop(one.name, None)
        if call.mentions.get(one.name) and one.name not in call.problems:
            call.values[one.name] = call.mentions[one.name]
    return call


def _loosened(
    requirements: Collection[Requirement], schema: dict[str, Any], asked: Collection[str]
) -> tuple[Requirement, ...]:
    """Changes `schema` to match."""
    kept = []
    for one in requirements:
        *parents, key = one.path or (one.name,)
        holder = schema
        for parent in parents:
            holder = holder.get("properties", {}).get(parent, {})
        if one.from_record and one.name not in asked:
            holder["required"] = [name for name in holder.get("required", ()) if name != key]
            one = replace(one, required=False)
            if one.unspoken:
                continue
        if names_records(one):
            one = _in_words(one)
            holder.setdefault("properties", {})[key] = one.schema
        kept.append(one)
    return tuple(kept)


def _in_words(requirement: Requirement) -> Requirement:
    if requirement.items:
        schema = deepcopy(requirement.schema)
        return replace(requirement, items=_loosened(requirement.items, schema.get("items", {}), ()), schema=schema)
    text: dict[str, Any] = {"type": "string"}
    schema = {"type": "array", "items": text} if requirement.many else text
    # A default is an id already, and is put in when the call is settled for the tool itself.
    needed = requirement.required and requirement.schema.get("default") is None
    return replace(requirement, type="text", options=(), unit="", schema=schema, required=needed)
