"""A reply for people: the tool, each question with its answer and value, the request, and what came back."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console

from agents import wording
from agents.calls import Call
from agents.conversation import Reply, ShownCall
from agents.messages import PHRASEBOOKS
from agents.messages.phrasebook import Phrasebook
from console.tables import table, tables
from console.terminal import plain
from tools.tool import Requirement, Tool

_STYLES = {"done": "green", "failed": "red", "no_tool": ""}


class Display:
    def __init__(self, console: Console, catalog: Sequence[Tool]) -> None:
        self._console = console
        self._tools = {tool.name: tool for tool in catalog}
        self._awaiting: list[ShownCall] = []

    def show(self, reply: Reply) -> None:
        phrases = PHRASEBOOKS[reply.language]
        if not (reply.results and reply.calls == self._awaiting):  # just confirmed, and still on the screen
            for call in reply.calls:
                self._call(call, phrases)
        self._awaiting = reply.calls if reply.pending else []
        for result in reply.results:
            if result.status == "done" and result.data is not None:
                for piece in tables(result.data, phrases):
                    self._console.print(piece)
        if message := self._message(reply, phrases):
            self._line(message, _STYLES.get(reply.status, "yellow"))

    def _call(self, call: ShownCall, phrases: Phrasebook) -> None:
        labels = phrases.labels
        self._line(f"{labels['tool']}: {call.name} ({labels['confidence']} {call.confidence:.0%})", "bold")
        tool = self._tools[call.name]
        if tool.description:
            self._line(tool.description)
        if rows := [_row(requirement, call, phrases) for requirement in tool.requirements]:
            self._console.print(table([labels["question"], labels["answer"], labels["value"]], rows))
        if call.request:
            self._line(call.request, "cyan")

    def _message(self, reply: Reply, phrases: Phrasebook) -> str:
        """The agent's message, less the list of values that the tables have just shown."""
        calls = [
            Call(call.name, {one.name: _value(one, call) for one in self._tools[call.name].requirements})
            for call in reply.calls
        ]
        listed = wording.summary(calls, self._tools, phrases) if calls else ""
        return "\n".join(filter(None, reply.message.replace(listed, "", 1).split("\n")))

    def _line(self, text: str, style: str = "") -> None:
        self._console.print(plain(text, style), soft_wrap=True)  # a URL stays in one piece


def _row(requirement: Requirement, call: ShownCall, phrases: Phrasebook) -> tuple[str, str, str]:
    value, evidence = _value(requirement, call), call.evidence.get(requirement.name)
    if value is None:
        return requirement.question, "—", phrases.labels["missing"] if requirement.name in call.missing else "—"
    assumed = _stated(requirement, call) is None
    answer = evidence.text if evidence else phrases.labels["default"] if assumed else "—"
    return requirement.question, answer, wording.show(requirement, value, phrases)


def _value(requirement: Requirement, call: ShownCall) -> Any:
    stated = _stated(requirement, call)
    return requirement.schema.get("default") if stated is None else stated


def _stated(requirement: Requirement, call: ShownCall) -> Any:
    value: Any = call.arguments
    for key in requirement.path or (requirement.name,):
        value = value.get(key) if isinstance(value, dict) else None
    return value
