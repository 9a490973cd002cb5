"""A reply for people: the tool, each question with its answer and value, the request, and what came back."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from rich.console import Console

from despachante.agents.conversation import Reply, ShownCall
from despachante.agents.replies import wording
from despachante.agents.views import Answer
from despachante.console.output.tables import table, tables
from despachante.console.output.terminal import plain
from despachante.languages import PHRASEBOOKS
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.redaction import conceal
from despachante.tools.tool import Requirement, Tool
from despachante.tools.transports.masking import secrets_among

_STYLES = {"done": "green", "failed": "red", "no_tool": ""}


class Display:
    def __init__(self, console: Console, catalog: Sequence[Tool]) -> None:
        self._console = console
        self._tools = {tool.name: tool for tool in catalog}
        self._awaiting: list[tuple[str, dict[str, Any]]] = []

    def show(self, reply: Reply) -> None:
        answered = reply.results or not reply.pending
        if not (answered and _plan(reply) == self._awaiting):  # else they are still on the screen
            self._calls(reply.calls, PHRASEBOOKS[reply.language])
        self._awaiting = _plan(reply) if reply.pending else []
        # The message is printed in its own order, with tables in place of the lines that they stand for.
        rest, style = reply.message.replace(reply.card, "", 1), _STYLES.get(reply.status, "yellow")
        for result in reply.results:
            if result.answer and result.answer.tables and result.message in rest:
                before, _, rest = rest.partition(result.message)
                self._answer(before, result.answer, style)
        listed = "\n".join(wording.numbered(reply.choices))
        if reply.choices and listed in rest:
            before, _, rest = rest.partition(listed)
            self._text(before, style)
            rows = [(str(n), one.label, one.detail) for n, one in enumerate(reply.choices, 1)]
            self._console.print(
                table(None, [row if any(one.detail for one in reply.choices) else row[:2] for row in rows])
            )
        self._text(rest, style)

    def _answer(self, before: str, answer: Answer, style: str) -> None:
        self._text(before + answer.heading, style)
        for piece in tables(answer):
            self._console.print(piece)
        self._text(answer.note, "yellow")

    def _calls(self, calls: Sequence[ShownCall], phrases: Phrasebook) -> None:
        steps = any(call.from_call for call in calls)
        for name, group in groupby(enumerate(calls, 1), key=lambda pair: pair[1].name):
            tool, numbered = self._tools[name], list(group)
            veiled = [replace(one, values=conceal(one.values, secrets_among(tool, one.values))) for _, one in numbered]
            if len(veiled) > 1 and veiled[0].records and not steps:
                self._rows(veiled, tool, phrases)
                continue
            for (number, _), call in zip(numbered, veiled, strict=True):
                self._call(call, tool, phrases, f"{number}. " if steps else "")

    def _call(self, call: ShownCall, tool: Tool, phrases: Phrasebook, step: str) -> None:
        labels = phrases.labels
        heading = f"{step}{labels['tool']}: {call.name} ({labels['confidence']} {call.confidence:.0%})"
        self._text(wording.marked(heading, tool, phrases), "bold")
        self._text(tool.description)
        asked = [one for one in tool.requirements if not one.unspoken or one.name in call.missing]
        rows = [(one.question, _said(one, call, phrases), _value(one, call, phrases)) for one in asked]
        if rows := rows + [(label, "—", text) for label, text in call.fixed.items()]:
            self._console.print(table([labels["question"], labels["answer"], labels["value"]], rows))
        self._text(call.request or "", "cyan")

    def _rows(self, calls: Sequence[ShownCall], tool: Tool, phrases: Phrasebook) -> None:
        """One call for each of several records."""
        self._text(wording.marked(phrases.plan.format(tool=tool.title, count=len(calls)), tool, phrases), "bold")
        given = [one for one in tool.requirements if any(_value(one, call, phrases) != "—" for call in calls)]
        rows = [[_value(one, call, phrases) for one in given] + list(call.fixed.values()) for call in calls]
        self._console.print(table([*(one.label for one in given), *calls[0].fixed], rows))

    def _text(self, text: str, style: str = "") -> None:
        if lines := "\n".join(filter(None, text.split("\n"))):
            self._console.print(plain(lines, style), soft_wrap=True)  # a URL stays in one piece


def _plan(reply: Reply) -> list[tuple[str, dict[str, Any]]]:
    """Less the values that one step gives another, which are known only once it has run."""
    return [(call.name, {k: v for k, v in call.values.items() if k not in call.from_call}) for call in reply.calls]


def _said(requirement: Requirement, call: ShownCall, phrases: Phrasebook) -> str:
    evidence = call.evidence.get(requirement.name)
    by_default = requirement.name not in call.values and requirement.schema.get("default") is not None
    return phrases.labels["default"] if by_default else evidence.text if evidence and evidence.text else "—"


def _value(requirement: Requirement, call: ShownCall, phrases: Phrasebook) -> str:
    """A record's label stands in the place of its id."""
    name = requirement.name
    value, records = call.values.get(name, requirement.schema.get("default")), call.records.get(name, [])
    if name in call.from_call:
        return phrases.from_step.format(step=call.from_call[name] + 1)
    if value is None:
        return phrases.labels["missing"] if name in call.missing else "—"
    if name in call.not_looked_up:
        return phrases.not_looked_up.format(text=wording.show(requirement, value, phrases))
    if records and not requirement.items:
        return "\n".join(f"{one.label} ({one.detail})" if one.detail else one.label for one in records)
    if requirement.items and isinstance(value, list):
        kinds = {one.name: one.entity.name for one in requirement.items if one.entity}
        labels = {(one.entity, str(one.value)): one.label for one in records}
        named = ({key: labels.get((kinds.get(key, ""), str(own)), own) for key, own in item.items()} for item in value)
        return "\n".join(wording.show(requirement, item, phrases) for item in named)
    return wording.show(requirement, value, phrases)
