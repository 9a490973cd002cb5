"""Marks where a call's values stand in its command."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from despachante.agents.command import Command
from despachante.agents.conversation import ShownCall
from despachante.agents.filling.sheets import label
from despachante.agents.linking.references import name_in
from despachante.tools.tool import Mark, Requirement, Tool
from despachante.training.evaluation.cases import Case, Expected
from despachante.training.examples.align import align


def accepted(call: Expected, requirement: Requirement) -> list[Any]:
    """The values that the case accepts for it."""
    values: list[Any] = [call.arguments]
    for key in requirement.path or (requirement.name,):
        fields = [one.get(key) for one in values if isinstance(one, dict)]
        values = [value for field in fields for value in (field if isinstance(field, list) else [field])]
    return [value for value in values if value is not None]


def marks_of(command: Command, call: Expected, tool: Tool, reading: ShownCall | None) -> tuple[Mark, ...]:
    """`reading` is the tool's own, which knows the words that named a record where the case has only its id."""
    spoken = [one for one in tool.requirements if not (one.from_caller or one.unspoken or one.items)]
    values = {one.name: _mentions(command, call, one, reading) if one.entity else accepted(call, one) for one in spoken}
    flat = [replace(one, path=(), type="text" if one.entity else one.type) for one in spoken]
    expected = Expected(name=tool.name, arguments=values)
    case = Case(command.text, [expected], [replace(tool, requirements=tuple(flat))], now=command.now)
    options = {(one.name, label(option)): str(option.value) for one in flat for option in one.options}
    marks, at = [], 0
    for piece in align([case], command.language)[0].examples[0].parts[0].pieces:
        end = at + len(piece.text)
        marks += [Mark(at, end, name, option and options.get((name, option), option)) for name, option in piece.answers]
        at = end
    return tuple(marks)


def _mentions(command: Command, call: Expected, requirement: Requirement, reading: ShownCall | None) -> list[Any]:
    """Names come before ids, as an id may also be a quantity in the command."""

    def names(value: Any) -> Any:
        assert requirement.entity
        if isinstance(value, list):
            return [names(one) for one in value]
        return name_in(value, requirement.entity, command.language) if isinstance(value, str) else value

    def said() -> Iterator[Any]:
        yield from reversed(values[1:])  # a correction lists the words after the id
        if reading and requirement.name in reading.not_looked_up:
            yield reading.values[requirement.name]
        yield values[0]

    values = accepted(call, requirement)
    return [names(one) for one in said()] if values else []
