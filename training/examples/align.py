"""Finds where a case's expected values stand in its command, so that the reader can learn from it."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES
from despachante.agents.filling.candidates import span_candidates
from despachante.agents.filling.sheets import label, mentions, sheet
from despachante.models.inputs.reading import Span
from despachante.models.search.router import grams
from despachante.tools.tool import Requirement, Tool
from despachante.training.evaluation.cases import Case, Expected
from despachante.training.evaluation.scoring import same
from despachante.training.markup import Domain, Example, Form, Part, Piece, Slot
from despachante.values import KINDS, detect_language, fold

Place = tuple[int, int]


def align(cases: Sequence[Case], language: str) -> tuple[Domain, list[str]]:
    """The cases as examples, and a line for each value that its command doesn't show."""
    forms = {tool.fingerprint: _form(tool) for case in cases for tool in case.tools}
    examples, unaligned = [], []
    for case in cases:
        now = case.now or datetime.now().astimezone()
        command = Command.of(case.command, detect_language(case.command) or language, now)
        if not case.expect:
            said = set(grams(command.text))
            nearest = sorted(case.tools, key=lambda tool: -len(said & set(grams(f"{tool.name} {tool.description}"))))
            examples += [Example([Part(forms[t.fingerprint], [Piece(command.text)])], False) for t in nearest[:2]]
        for tool in case.tools:
            if calls := [call for call in case.expect if call.name == tool.name]:
                part, lost = _part(command, tool, forms[tool.fingerprint], calls)
                examples.append(Example([part], parts_known=len(case.expect) == 1))
                unaligned += [f"line {case.line}: {tool.name}.{name} = {value!r}" for name, value in lost]
    return Domain("cases", language, list(forms.values()), examples), unaligned


def _form(tool: Tool) -> Form:
    form = Form(tool.name, [sheet(tool).description])
    for one in tool.requirements:
        options = ["true", "false"] if one.type == "boolean" else [label(o) for o in one.options if one.type == "enum"]
        form.slots[one.name] = Slot(one.name, one.type, [one.question], one.required, one.many, options)
    return form


def _part(command: Command, tool: Tool, form: Form, calls: list[Expected]) -> tuple[Part, list[tuple[str, Any]]]:
    part, lost = Part(form, []), []
    marks: dict[Place, list[tuple[str, str | None]]] = {}
    for requirement in tool.requirements:
        name = requirement.name
        for accepted in (items for call in calls for items in _accepted(call, requirement)):
            values = [value for value in accepted if value is not None]
            option = _option(requirement, values[0]) if values else None
            places = [place for value in values for place in _places(command, requirement, value)]
            free = [p for p in places if p not in marks and not any(a < p[1] and p[0] < b for a, b in marks)]
            own = [place for place in places if (name, option) in marks.get(place, ())]
            if place := next(iter(own or free or [place for place in places if place in marks]), None):
                marks[place] = list(dict.fromkeys([*marks.get(place, []), (name, option)]))
            elif values and None not in accepted:
                part.unplaced[name] = option  # a choice is learnt even with no words to point at
                lost += [] if option else [(name, values[0])]
            elif values and values != [requirement.schema.get("default")]:
                part.unplaced[name] = None
    at = 0
    for (start, end), answers in sorted(marks.items()):
        part.pieces += [Piece(command.text[at:start]), Piece(command.text[start:end], tuple(answers))]
        at = end
    part.pieces = [piece for piece in [*part.pieces, Piece(command.text[at:])] if piece.text]
    return part, lost


def _accepted(call: Expected, requirement: Requirement) -> list[list[Any]]:
    """For each item of the value (one, unless it is a list), its accepted spellings."""
    accepted: list[Any] = [call.arguments]
    for key in requirement.path or (requirement.name,):
        fields = [one.get(key) for one in accepted if isinstance(one, dict)]
        accepted = [value for field in fields for value in (field if isinstance(field, list) else [field])]
    items = next((value for value in accepted if isinstance(value, list)), None)
    return [[item] for item in items] if requirement.many and items is not None else [accepted]


def _option(requirement: Requirement, value: Any) -> str | None:
    if requirement.type == "boolean":
        return str(bool(value)).lower()
    return next((label(o) for o in requirement.options if requirement.type == "enum" and same(o.value, value)), None)


def _places(command: Command, requirement: Requirement, value: Any) -> Iterator[Place]:
    if requirement.type in CHOICES:
        yield from (place for o in requirement.options if same(o.value, value) for place in mentions(o, command))
    elif requirement.type in KINDS:
        # The value may be a conversion of what was typed, so each candidate is read as the agent would read it.
        found = [one for one in span_candidates(requirement, list[Span](), command) if same(one.value, value)]
        yield from sorted((one.start, one.end) for one in found)
    elif pieces := re.findall(r"[^\W_]", fold(str(value))):
        pattern = r"(?<![^\W_])" + r"[\W_]{0,3}".join(pieces) + r"(?![a-z0-9])"
        yield from (match.span() for match in re.finditer(pattern, fold(command.text)))
