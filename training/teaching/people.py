"""Puts stand-ins in the place of people's names, as every user of a tool sees its examples."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from despachante.agents.command import Command
from despachante.agents.filling.sheets import label
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.agents.linking.memory import is_person
from despachante.agents.linking.references import parse
from despachante.agents.linking.words import POINTING
from despachante.languages import each
from despachante.tools.tool import Mark, Requirement, Tool
from despachante.values import fold

STAND_INS: dict[str, tuple[str, ...]] = each("people", "STAND_INS")
ASKING = {
    language: Tool("", task, tuple(Requirement("", one, many=True) for one in each("people", "QUESTIONS")[language]))
    for language, task in each("people", "TASK").items()
}

Place = tuple[int, int]


@dataclass(frozen=True)
class Disguise:
    original: str
    swaps: tuple[tuple[int, int, str], ...]  # in order: where a name lies, and its stand-in

    @property
    def text(self) -> str:
        text = self.original
        for start, end, name in reversed(self.swaps):
            text = text[:start] + name + text[end:]
        return text

    def moved(self, mark: Mark) -> Mark:
        """One that holds part of a name takes the whole stand-in."""
        start = next((a for a, b, _ in self.swaps if a < mark.start < b), mark.start)
        end = next((b for a, b, _ in self.swaps if a < mark.end < b), mark.end)
        return replace(mark, start=self._moved(start), end=self._moved(end))

    def _moved(self, at: int) -> int:
        return at + sum(len(name) - (end - start) for start, end, name in self.swaps if end <= at)


def disguise(interpreter: Interpreter, command: Command, tool: Tool | None, marks: Sequence[Mark]) -> Disguise:
    """`marks` are the values of the command's call to `tool`. Names that the tool itself has stay."""
    spans = interpreter.resolve(command, ASKING[command.language], {}).reading.answers[0].spans
    found = [(one.start, one.end) for one in spans if one.score > 0]
    found += _of_people(command, tool, marks) if tool else []
    options = (label(option) for one in tool.requirements for option in one.options) if tool else ()
    public = _words(" ".join([tool.own_words, *options]) if tool else "")
    names, stand_ins, swaps = list[str](), STAND_INS[command.language], []
    for start, end in _merged(found):
        name = command.text[start:end]
        if _words(name) - public and not re.fullmatch(POINTING[command.language].me, fold(name)):
            names += [] if fold(name) in names else [fold(name)]
            stand_in = stand_ins[names.index(fold(name)) % len(stand_ins)]
            swaps.append((start, end, stand_in.lower() if name.islower() else stand_in))
    return Disguise(command.text, tuple(swaps))


def _of_people(command: Command, tool: Tool, marks: Sequence[Mark]) -> Iterator[Place]:
    """What is given for a person's record is a name or a login, unless it only points, as "me" does."""
    entities = {one.name: one.entity for one in tool.requirements if one.entity and is_person(one.entity)}
    for mark in (mark for mark in marks if mark.requirement in entities):
        said = parse(command.text[mark.start : mark.end], entities[mark.requirement], command.language)
        if said.words and not (said.own or said.positions or said.several):
            yield mark.start, mark.end


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", fold(text)))


def _merged(places: Sequence[Place]) -> list[Place]:
    merged: list[Place] = []
    for start, end in sorted(places):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
