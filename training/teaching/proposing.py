"""What a case can add to a catalog: an example of its tool, and a counter-example of one that wrongly takes it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.agents.conversation import Message, ShownCall
from despachante.agents.dialogue.agent import Agent
from despachante.agents.dialogue.fragments import without_cue
from despachante.agents.filling.weighing import stems
from despachante.agents.linking.references import parse
from despachante.tools.catalogs.learning import Addition
from despachante.tools.marks import MARK, unmarked
from despachante.tools.tool import Mark, Tool
from despachante.tools.toolbox import Toolbox
from despachante.training.evaluation.cases import Case, Expected
from despachante.training.teaching.confirmed import KIND
from despachante.training.teaching.marking import accepted, marks_of
from despachante.training.teaching.people import Disguise, disguise
from despachante.training.teaching.privacy import private_in_call, private_in_text, sensitive_in_call
from despachante.values import detect_language, fold

LONGEST = 200  # characters
IN_CONTEXT = "it depends on what was said or shown before"


class LeftOutError(Exception):
    """The case can't be learnt. The message says why, and never quotes the command."""


def wording(command: str) -> str:
    """The same for commands that differ only in case, accents, spaces or punctuation."""
    return " ".join(re.findall(r"\w+", fold(unicodedata.normalize("NFC", command))))


def is_among(command: str, commands: Sequence[str]) -> bool:
    return wording(command) in map(wording, commands)


def check_against_catalog(command: str, tools: Sequence[Tool], right: Tool | None) -> None:
    for tool in (tool for tool in tools if tool is not right and is_among(command, tool.examples)):
        raise LeftOutError(f"it is an example of {tool.name}; remove it there first")
    if right and is_among(command, right.counter_examples):
        raise LeftOutError(f"it is a counter-example of {right.name}; remove it there first")


@dataclass(frozen=True)
class Proposer:
    agent: Agent
    tools: Toolbox

    def additions(self, case: Case) -> list[Addition]:
        """Nothing, if the catalog has learnt it already. No system is called."""
        command = self._command(case)
        right = self.tools.named[case.expect[0].name] if case.expect else None
        marks = marks_of(command, case.expect[0], right, None) if right else ()
        shown = disguise(self.agent.interpreter, command, right, marks)
        texts = (command.text, shown.text)

        def lacks_it(name: str) -> bool:
            return not any(is_among(text, self.tools.named[name].counter_examples) for text in texts)

        learnt = right is not None and any(is_among(text, right.examples) for text in texts)
        if learnt and not any(map(lacks_it, case.rejected)):
            return []
        for text in texts:
            check_against_catalog(text, self.tools, right)
        numeric = (one for one in right.requirements if one.type in ("integer", "cep")) if right else ()
        numbers = {str(value) for one in numeric for value in accepted(case.expect[0], one)}
        _refuse(private_in_text(command, self.tools, numbers))
        taken = [] if learnt else self._read(command)
        if right and len({call.name for call in taken}) > 1:
            raise LeftOutError("it is read as several calls")
        example = [self._example(command, case, right, taken, shown)] if right and not learnt else []
        wrong = [call for call in taken if not (right and call.name == right.name)]
        for call in [*wrong, *(call for name in case.rejected for call in self._read(command, name))]:
            _refuse(sensitive_in_call(command, _as_call(call), self.tools.named[call.name]))
        # The audit doesn't say that anybody turned a tool down.
        names = dict.fromkeys([*case.rejected, *(call.name for call in wrong if case.kind != KIND)])
        return [*example, *(Addition(name, "counter_examples", shown.text) for name in filter(lacks_it, names))]

    def _command(self, case: Case) -> Command:
        text = " ".join(case.command.split())
        if len(case.expect) > 1:
            raise LeftOutError("it has several calls")
        if case.tool:
            raise LeftOutError("it has a `tool`, so its words need not point to one")
        if len(text) > LONGEST:
            raise LeftOutError(f"it has over {LONGEST} characters")
        if not text.isprintable() or MARK.search(text):
            raise LeftOutError("it has a control character, or brackets that would be read as a mark")
        language = detect_language(text) or self.agent.locale[:2].lower()
        command = Command.of(unicodedata.normalize("NFC", text), language, case.now or datetime.now().astimezone())
        if without_cue(command)[0].origins[0]:
            raise LeftOutError(IN_CONTEXT)
        return command

    def _example(self, command: Command, case: Case, tool: Tool, taken: list[ShownCall], shown: Disguise) -> Addition:
        call = case.expect[0]
        spoken = (one for one in tool.requirements if not one.from_caller)
        values = {one.name: own[0] for one in spoken if (own := accepted(call, one))}
        _refuse(private_in_call(command, Call(tool.name, values), tool))
        readings = taken if taken and taken[0].name == tool.name else self._read(command, tool.name)
        for reading in readings:
            _refuse(private_in_call(command, _as_call(reading), tool))
        first = next(iter(readings), None)
        marks = marks_of(command, call, tool, first)
        if _lacks_a_record(command, call, tool, marks) or (case.kind == KIND and _is_partial(command, marks, first)):
            raise LeftOutError(IN_CONTEXT)
        example = Addition(tool.name, "examples", shown.text, tuple(map(shown.moved, marks)))
        # A bracket in a value, or a comma in an option, can't be written in a mark.
        holds = unmarked(example.written, [one.name for one in tool.requirements]) == (shown.text, example.marks)
        return example if holds else Addition(tool.name, "examples", shown.text)

    def _read(self, command: Command, tool: str | None = None) -> list[ShownCall]:
        return self.agent.interpret(Message(command.text, tool, now=command.now), self.tools).calls


def _as_call(read: ShownCall) -> Call:
    return Call(read.name, read.values, read.evidence)


def _refuse(reason: str | None) -> None:
    if reason:
        raise LeftOutError(reason)


def _lacks_a_record(command: Command, call: Expected, tool: Tool, marks: Sequence[Mark]) -> bool:
    """As in "close it" and "close the second"."""
    for one in tool.requirements:
        if one.entity and one.required and accepted(call, one) and not (one.from_record or one.from_caller):
            said = (command.text[mark.start : mark.end] for mark in marks if mark.requirement == one.name)
            references = (parse(words, one.entity, command.language) for words in said)
            if not any(own.own or (own.words and not own.positions) for own in references):
                return True
    return False


def _is_partial(command: Command, marks: Sequence[Mark], reading: ShownCall | None) -> bool:
    """The audit keeps a follow-up as a command, and says nothing of values that were typed into a card."""
    missing = set(reading.missing if reading else ()) - {mark.requirement for mark in marks}
    rest = "".join(" " if any(m.start <= at < m.end for m in marks) else c for at, c in enumerate(command.text))
    return bool(missing) or not stems(rest)
