"""What a conversation keeps of the records that it has shown, made or acted on."""

from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.calls import Call, Record
from despachante.agents.conversation import Memory
from despachante.tools.entities import Entity
from despachante.tools.tool import Requirement, Tool


def is_small(entity: Entity) -> bool:
    """Its catalog gives no other way to search it than to read its whole list."""
    return entity.list is not None and entity.search is None


def is_person(entity: Entity | None) -> bool:
    """The caller is one of its records."""
    return bool(entity and (entity.self or entity.self_claim))


def subject(tool: Tool) -> Requirement | None:
    """The record that a tool acts on, as against those that it is given: the ticket, and not its assignee."""
    own = [one for one in tool.requirements if one.entity and one.required and not (one.from_record or one.from_caller)]
    made = tool.returns and tool.returns.entity

    def rank(one: Requirement) -> tuple[bool, bool, bool]:
        return (
            one.entity != made,
            tool.transport.real.location(one) != "path",
            bool(one.entity and is_small(one.entity)),
        )

    return min(own, key=rank, default=None)


def creates(tool: Tool) -> Entity | None:
    made = tool.returns.entity if tool.returns and tool.effect == "write" else None
    return None if any(one.entity == made and one.required for one in tool.requirements) else made


def with_focus(memory: Memory, records: Sequence[Record], topic: str) -> Memory:
    entities = {topic, *(one.entity for one in records)}
    focus = {(one.entity, one.key): replace(one, said="") for one in records}
    return replace(
        memory, focus=(*focus.values(), *(one for one in memory.focus if one.entity not in entities)), topic=topic
    )


def after(memory: Memory, ran: Sequence[tuple[Call, Tool, Sequence[Record]]], more: bool) -> Memory:
    """`ran` has the calls of one request that were done, each with the records that its answer shows."""
    tool, acted_on = ran[0][1], subject(ran[0][1])
    named = [one for call, _, _ in ran for records in call.records.values() for one in records]
    shown = [one for _, _, records in ran for one in records]
    made = tool.returns and tool.returns.entity
    if not shown and all(call.query and call.query.next and call.query.operation == "list" for call, _, _ in ran):
        return memory if made else Memory(focus=memory.focus)  # "more", past the last row
    if made and (not acted_on or acted_on.entity != made):  # a list, or a new record
        focus = [one for one in named if one.entity != made.name] + (shown if len(shown) == 1 or creates(tool) else [])
        source = ran[0][0] if tool.effect == "read" and len(ran) == 1 else None
        return replace(with_focus(memory, focus, made.name), listed=tuple(shown), partial=more, source=source)
    if not acted_on or not acted_on.entity:  # whatever it showed, "the second" is no longer of the earlier list
        return with_focus(Memory(focus=memory.focus), named, "")
    now = {(one.entity, one.key): one for one in shown}  # as the system has just given them
    listed = tuple(now.get((one.entity, one.key), one) for one in memory.listed)
    return with_focus(replace(memory, listed=listed), [*named, *shown], acted_on.entity.name)
