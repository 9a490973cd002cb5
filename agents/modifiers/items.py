"""Lists of objects. The reader marks each field as a list of its own, and the marks are dealt out to items."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from despachante.agents.calls import Problem
from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.sheets import mentions
from despachante.languages import CUES, HINTS
from despachante.models.inputs.reading import Span
from despachante.models.inputs.spans import trim
from despachante.tools.tool import Requirement, Tool
from despachante.values import NUMBERS

Item = dict[str, list[Candidate]]  # by the name of each field
QUANTITY = re.compile(HINTS.quantity)
PLAUSIBLE = -6.0  # log-odds


def unfolded(tool: Tool, command: Command) -> Tool:
    """The tool as the reader is asked about it. A list that is typed out as JSON is read as that."""
    if not any(one.items or one.unspoken for one in tool.requirements):
        return tool
    typed_out = re.search(r"\{\s*\"", command.text)
    asked = ([one] if typed_out or not one.items else _columns(one) for one in tool.requirements if not one.unspoken)
    return replace(tool, requirements=tuple(one for own in asked for one in own))


def _columns(whole: Requirement) -> list[Requirement]:
    return [
        replace(
            field,
            name=f"{whole.name}.{field.name}",
            required=whole.required and field is name_field(whole),
            many=True,
            schema=field.schema if field.many else {"type": "array", "items": field.schema},
        )
        for field in whole.items
        if not field.items and not field.unspoken
    ]


def name_field(whole: Requirement) -> Requirement | None:
    """The field that says what an item is."""
    named = [one for one in whole.items if one.type in ("text", "enum") and not one.many]
    return next((one for one in named if one.required), None) or next(iter(named), None)


def count_field(whole: Requirement) -> Requirement | None:
    counts = (one for one in whole.items if one.type in NUMBERS and one.type != "money" and not one.many)
    return next((one for one in counts if QUANTITY.search(one.wording)), None)


def folded_up(tool: Tool, slots: Sequence[Slot], command: Command) -> list[Slot]:
    """One slot for each of the tool's requirements, from those of `unfolded`."""
    named = {slot.requirement.name: slot for slot in slots}
    folded = []
    for whole in tool.requirements:
        columns = {one.name: named[name] for one in whole.items if (name := f"{whole.name}.{one.name}") in named}
        slot = named.get(whole.name) or Slot(whole, [])
        if columns:
            outer = [other for other in slots if other not in columns.values()]
            items = _items(whole, columns, [one for other in outer for one in other.taken], command)
            marks = [one for item in items for own in item.values() for one in own if one.match]
            for other in (other for other in outer if other.requirement.type in NUMBERS):
                other.taken = [one for one in other.taken if not any(map(one.overlaps, marks))]
            slot.taken = [_as_value(whole, item, command) for item in items]
            slot.candidates, slot.certainty = list(slot.taken), math.prod(one.certainty for one in columns.values())
        folded.append(slot)
    return folded


def _items(whole: Requirement, columns: dict[str, Slot], outside: list[Candidate], command: Command) -> list[Item]:
    marks = {name: _marks(slot, outside, command) for name, slot in columns.items()}
    name, count = name_field(whole), count_field(whole)
    if name and count and {name.name, count.name} <= columns.keys():
        others = [one for key, own in marks.items() if key not in (name.name, count.name) for one in own]
        counted = _Counted(columns[name.name], columns[count.name], outside, others, command)
        marks[name.name], marks[count.name] = counted.completed(marks[name.name], marks[count.name])
        for key in marks.keys() - {count.name}:
            marks[key] = [one for one in marks[key] if not (one.match and any(map(one.overlaps, marks[count.name])))]
    lists = {one.name for one in whole.items if one.many}
    placed = sorted(((key, one) for key, own in marks.items() for one in own), key=lambda pair: pair[1].start)
    groups: list[Item] = []
    for at, (key, one) in enumerate(placed):
        apart = at and separators(command, placed[at - 1][1].end, one.start)
        if not groups or apart or (key in groups[-1] and key not in lists):
            groups.append({})
        groups[-1].setdefault(key, []).append(one)
    items = groups[:1]
    for group in groups[1:]:  # "um suco, sem gelo" goes on after the comma
        if (items[-1].keys() & group.keys()) - lists:
            items.append(group)
        else:
            items[-1] = {key: items[-1].get(key, []) + group.get(key, []) for key in items[-1] | group}
    return items


def _marks(slot: Slot, outside: Sequence[Candidate], command: Command) -> list[Candidate]:
    """The reader chooses an option once, and two items may both be large."""
    if slot.requirement.type != "enum" or not slot.taken:
        return slot.taken
    said = [(o.value, place) for o in slot.requirement.options for place in mentions(o, command)]
    named = [Candidate(value, *place, slot.taken[0].score) for value, place in said]
    named = [a for a in named if not any(b.overlaps(a) and b.end - b.start > a.end - a.start for b in named)]
    named = [one for one in named if not any(map(one.overlaps, outside))]
    return named + [one for one in slot.taken if not any(map(one.overlaps, named))]


def separators(command: Command, start: int, end: int) -> list[re.Match[str]]:
    return list(re.compile(CUES[command.language].next_item, re.IGNORECASE).finditer(command.text, start, end))


class _Counted:
    """Items such as "4 coxinhas" come in a row, and each has both halves. That finds what the reader missed."""

    def __init__(
        self, names: Slot, counts: Slot, outside: list[Candidate], others: list[Candidate], command: Command
    ) -> None:
        """`outside` are the values of other requirements, and `others` the items' other fields."""
        self.names, self.command, self.used, self.others = names, command, outside + others, others
        numbers = [one for one in counts.candidates if one.match and not one.match.composite]
        # A number right before a name counts it, unless it has a label of its own: "mesa 7 coxinha".
        counting = [one for one in numbers if any(self._counts(one, name) for name in names.taken)]
        loose = [
            one for one in self.used if one.match and not one.match.unit and not one.features.get("after its name")
        ]
        held = [one for one in self.used if one not in loose or not any(map(one.overlaps, counting))]
        self.numbers = sorted((one for one in numbers if not any(map(one.overlaps, held))), key=lambda c: c.start)

    def completed(self, names: list[Candidate], counts: list[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
        pieces = list(self._pieces(names))
        found = {at: self._read(piece, names, counts) for at, piece in enumerate(pieces)}
        row = {at for at, piece in enumerate(pieces) if any(one.overlaps(piece) for one in names + counts)}
        for order in (range(len(pieces)), range(len(pieces))[::-1]):
            for last, at in pairwise(order):
                row |= {at} if last in row and all(found[at]) else set()
        return [one for at in row for one in found[at][0]], [one for at in row for one in found[at][1]]

    def _pieces(self, names: list[Candidate]) -> Iterator[Span]:
        """The "e" of "vinte e um" or of "arroz e feijão" parts nothing, but one before a number does."""
        start, text = 0, self.command.text
        for cut in separators(self.command, 0, len(text)):
            counts = any(one.start == cut.end() for one in self.numbers)
            if not any(one.start < cut.start() < one.end for one in self.numbers + ([] if counts else names)):
                yield Span(start, cut.start(), 0)
                start = cut.end()
        yield Span(start, len(text), 0)

    def _read(
        self, piece: Span, names: list[Candidate], counts: list[Candidate]
    ) -> tuple[list[Candidate], list[Candidate]]:
        numbers = [one for one in self.numbers if one.overlaps(piece)]
        names = [one for one in names if piece.start <= one.start and one.end <= piece.end]
        counts = [one for one in counts if one.overlaps(piece)]
        if len(names) > 1 and len(counts) > 1:
            return names, counts  # no commas
        # In "um pedido de 4 coxinhas", the count is the number beside the name.
        beside = [one for name in names for one in numbers if self._counts(one, name)]
        counts = beside[-1:] or counts[-1:] or ([] if names else numbers[-1:])
        if counts and not beside and (name := self._name_for(counts[0], piece, bool(names))):
            idle = re.fullmatch(CUES[self.command.language].list_talk, self.command.folded[name.start : name.end])
            names = names if idle else [name]  # "2 unidades"
        return names, [replace(one, doubtful=False) if beside else one for one in counts]

    def _counts(self, number: Candidate, name: Candidate) -> bool:
        before, after = CUES[self.command.language].counts
        start, end = min(number.end, name.end), max(number.start, name.start)
        gap = self.command.folded[start:end]
        for one in (one for one in self.others if start <= one.start < end and not one.match):  # "two large pizzas"
            gap = gap.replace(f"{self.command.folded[one.start : one.end]} ", "")
        return not number.overlaps(name) and bool(re.fullmatch(before if number.end <= name.start else after, gap))

    def _name_for(self, count: Candidate, piece: Span, has_one: bool) -> Candidate | None:
        free = (one for one in self.names.candidates if piece.start <= one.start and one.end <= piece.end)
        for one in (one for one in free if one.score > PLAUSIBLE and not any(map(one.overlaps, self.used))):
            if self._counts(count, one):
                return replace(one, doubtful=one.doubtful or self.names.mass(one) < PLAUSIBLE / 2)
        if has_one or self.names.requirement.type != "text":
            return None
        end = min([piece.end, *(one.start for one in self.used if one.start >= count.end)])
        start, end = trim(self.command.text, count.end, end)
        guess = Candidate(self.command.text[start:end], start, end, PLAUSIBLE, doubtful=True)
        return checked(self.names.requirement, guess, self.command.text) if start < end else None


def _as_value(whole: Requirement, item: Item, command: Command) -> Candidate:
    marks = [one for own in item.values() for one in own]
    start, end = min(one.start for one in marks), max(one.end for one in marks)
    problem = next((one.problem for one in marks if one.problem), None)
    doubtful = any(one.doubtful or one.open_scale for one in marks)
    value: dict[str, Any] = {}
    for field in whole.items:
        if field.name in item:
            said = [one.value for one in item[field.name]]
            put(value, field, said if field.many else said[0])
        elif field.required and field.schema.get("default") is not None:
            put(value, field, field.schema["default"])
        elif field.required and field is count_field(whole):  # "e coxinha" is likely one
            put(value, field, checked(field, Candidate(1, start, end, 0), command.text).value)
            doubtful = True
        elif field.required:
            problem = problem or Problem("incomplete", command.text[start:end], field.label)
        elif field.schema.get("nullable") and not field.path:  # a strict schema wants every key
            put(value, field, None)
    return Candidate(value, start, end, max(one.score for one in marks), problem, doubtful)


def put(item: dict[str, Any], field: Requirement, value: Any) -> None:
    *parents, key = field.path or (field.name,)
    for parent in parents:
        item = item.setdefault(parent, {})
    item[key] = value


def get(item: Any, field: Requirement) -> Any:
    for key in field.path or (field.name,):
        item = item.get(key) if isinstance(item, dict) else None
    return item
