"""Turns corpus domains into cases, with their tools as an integrator would send them."""

from datetime import datetime
from random import Random
from typing import Any

from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES, Slot
from despachante.agents.filling.building import build_call
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import span_candidates
from despachante.agents.filling.grouping import group
from despachante.models.inputs.reading import Span
from despachante.tools.schemas.schema import tool_from_schema
from despachante.tools.tool import Tool
from despachante.training import markup
from despachante.training.evaluation.cases import Case, Expected

NOW = datetime.fromisoformat("2026-06-10T10:00:00-03:00")
SCHEMAS: dict[str, dict[str, str]] = {
    **{kind: {"type": "integer"} for kind in ("integer", "month", "year")},
    **{kind: {"type": "number"} for kind in ("number", "money")},
    **{kind: {"type": "string", "format": kind} for kind in ("date", "time", "email")},
    "datetime": {"type": "string", "format": "date-time"},
    "boolean": {"type": "boolean"},
}


def domain_cases(domain: markup.Domain, random: Random) -> list[Case]:
    tools = {form.name: as_tool(form, random) for form in domain.forms}
    cases = []
    for example in domain.examples:
        expect = _expected(example, tools, domain.language) if example.served else []
        kind = "none" if not expect else "multi" if len(expect) > 1 else "missing" if expect[0].missing else "plain"
        cases.append(Case(example.text, expect, list(tools.values()), kind, now=NOW))
    return cases


def as_tool(form: markup.Form, random: Random) -> Tool:
    properties = {}
    for slot in form.slots.values():
        schema: dict[str, Any] = dict(SCHEMAS.get(slot.type, {"type": "string"}))
        schema |= {"enum": slot.options} if slot.type == "enum" else {}
        schema = {"type": "array", "items": schema} if slot.many else schema
        properties[slot.name] = schema | {"description": random.choice(slot.questions)}
    required = [slot.name for slot in form.slots.values() if slot.required]
    parameters = {"type": "object", "properties": properties, "required": required}
    return tool_from_schema(form.name, random.choice(form.descriptions), parameters)


def _expected(example: markup.Example, tools: dict[str, Tool], language: str) -> list[Expected]:
    """The marked words are the truth; their typed values are those that `values` gives them."""
    command = Command.of(example.text, language, NOW)
    marks: list[list[tuple[str, str | None, Span]]] = []
    at = 0
    for part in example.parts:
        marks.append([])
        for piece in part.pieces:
            marks[-1] += [(name, option, Span(at, at + len(piece.text), 9)) for name, option in piece.answers]
            at += len(piece.text)
        at += 1
    expect = []
    for number, part in enumerate(example.parts):
        tool, slots, optional = tools[part.form.name], [], set()
        for requirement in tool.requirements:
            own = [mark for mark in marks[number] if mark[0] == requirement.name]
            if not own:  # it may have been said once, for several requests
                own = [mark for other in marks[number::-1] + marks for mark in other if mark[0] == requirement.name][:1]
                optional |= set() if requirement.required else {requirement.name}
            taken = [
                Candidate({"true": True, "false": False}.get(option, option), span.start, span.end, 9)
                if option and requirement.type in (*CHOICES, "uf")
                else span_candidates(requirement, [span], command)[0]
                for _, option, span in own
            ]
            slots.append(Slot(requirement, [], taken=taken))
        for call in (build_call(tool, taken, command) for taken in group(slots)):
            accepted = {name: [value, None] if name in optional else [value] for name, value in call.values.items()}
            expect.append(Expected(name=tool.name, arguments=accepted, missing=call.missing))
    return expect
