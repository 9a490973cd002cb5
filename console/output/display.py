"""A reply for people: the tool, each question with its answer and value, the request, and what came back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rich.console import Console

from despachante.agents.calls import Call
from despachante.agents.conversation import Reply, ShownCall
from despachante.agents.replies import wording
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
        phrases = PHRASEBOOKS[reply.language]
        answered = reply.results or not reply.pending
        if not (answered and _plan(reply) == self._awaiting):  # else they are still on the screen
            for call in reply.calls:
                self._call(call, phrases)
        self._awaiting = _plan(reply) if reply.pending else []
        for result in reply.results:
            if result.status == "done" and result.data is not None and not result.sentence:
                for piece in tables(result.data, phrases):
                    self._console.print(piece)
        if message := self._message(reply, phrases):
            self._line(message, _STYLES.get(reply.status, "yellow"))

    def _call(self, call: ShownCall, phrases: Phrasebook) -> None:
        labels = phrases.labels
        tool = self._tools[call.name]
        heading = f"{labels['tool']}: {call.name} ({labels['confidence']} {call.confidence:.0%})"
        self._line(wording.marked(heading, tool, phrases), "bold")
        if tool.description:
            self._line(tool.description)
        veiled = replace(call, values=conceal(call.values, secrets_among(tool, call.values)))
        if rows := [_row(requirement, veiled, phrases) for requirement in tool.requirements]:
            self._console.print(table([labels["question"], labels["answer"], labels["value"]], rows))
        if call.request:
            self._line(call.request, "cyan")

    def _message(self, reply: Reply, phrases: Phrasebook) -> str:
        """The agent's message, less the list of values that the tables have just shown."""
        calls = [Call(call.name, call.values) for call in reply.calls]
        listed = wording.summary(calls, self._tools, phrases) if calls else ""
        return "\n".join(filter(None, reply.message.replace(listed, "", 1).split("\n")))

    def _line(self, text: str, style: str = "") -> None:
        self._console.print(plain(text, style), soft_wrap=True)  # a URL stays in one piece


def _plan(reply: Reply) -> list[tuple[str, dict[str, Any]]]:
    return [(call.name, call.values) for call in reply.calls]


def _row(requirement: Requirement, call: ShownCall, phrases: Phrasebook) -> tuple[str, str, str]:
    name = requirement.name
    value, evidence = call.values.get(name, requirement.schema.get("default")), call.evidence.get(name)
    if value is None:
        return requirement.question, "—", phrases.labels["missing"] if name in call.missing else "—"
    answer = evidence.text if evidence else "—" if name in call.values else phrases.labels["default"]
    return requirement.question, answer, wording.show(requirement, value, phrases)
