"""The one agent behind every door. A turn is (state, message) → (state, reply)."""

import secrets
import unicodedata
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from agents import wording
from agents.amend import SHORT, amend, edit
from agents.calls import Call, Interpretation
from agents.command import Command, CommandError
from agents.conversation import Caller, Message, Reply, ShownCall, State, Status
from agents.execute import execute, preview, vet
from agents.interpreter import Interpreter
from agents.messages import PHRASEBOOKS
from tools.arguments import nest
from tools.send import Limits
from tools.tool import Tool
from values import detect_language

NEW_COMMAND = 0.8  # how surely a tool must serve a message for it to replace a waiting call


@dataclass(frozen=True)
class Agent:
    interpreter: Interpreter
    catalog: Sequence[Tool]
    limits: Limits = field(default_factory=Limits)
    locale: str = "pt-BR"

    def tools_for(self, caller: Caller) -> list[Tool]:
        return [tool for tool in self.catalog if caller.may_use(tool.roles)]

    def interpret(self, message: Message, tools: Sequence[Tool]) -> Reply:
        """Reads a command and runs nothing."""
        return _Turn(self, tools, State(), message).interpret()

    def turn(self, state: State, message: Message, caller: Caller) -> tuple[State, Reply]:
        turn = _Turn(self, self.tools_for(caller), deepcopy(state), message)
        reply = turn.take()
        return turn.state, reply


class _Turn:
    def __init__(self, agent: Agent, tools: Sequence[Tool], state: State, message: Message) -> None:
        self.agent, self.message = agent, message
        self.tools = {tool.name: tool for tool in tools}
        # A catalog can change under a stored conversation.
        self.state = state if all(call.name in self.tools for call in state.calls) else State()
        self.language = self.state.language = self._language()
        self.phrases = PHRASEBOOKS[self.language]
        self.trace: dict[str, Any] = {}

    def interpret(self) -> Reply:
        found = self._read(self.message.command or "", self.message.tool)
        if not found.calls:
            return self._refuse()
        if found.status == "needs_input":
            return self._ask(found.calls)
        closing = [self.phrases.check] if found.status == "unsure" else []
        summary = wording.summary(found.calls, self.tools, self.phrases)
        return self._reply(found.status, "\n".join([summary, *closing]), found.calls)

    def take(self) -> Reply:
        state, message = self.state, self.message
        if message.confirm is not None:
            return self._run(state.calls) if message.confirm == state.pending else self._repeat(self.phrases.stale)
        if message.arguments is not None and state.calls:
            at = next((n for n, call in enumerate(state.calls) if call.missing), 0)
            state.calls[at] = edit(state.calls[at], self.tools[state.calls[at].name], message.arguments)
            return self._advance(state.calls)
        if message.tool is not None and (text := message.command or state.command):
            return self._begin(text, self._read(text, message.tool))
        if message.command is None:
            return self._repeat(self.phrases.nothing_pending)
        word = wording.plain_word(unicodedata.normalize("NFC", message.command))
        if state.calls:
            return self._follow_up(message.command, word)
        if word:
            return self._reply("no_tool", self.phrases.nothing_pending)
        return self._begin(message.command, self._read(message.command))

    def _follow_up(self, text: str, word: wording.Word | None) -> Reply:
        calls = self.state.calls
        at = next((n for n, call in enumerate(calls) if call.missing), 0)
        call, tool = calls[at], self.tools[calls[at].name]
        asked = next((one for one in tool.requirements if one.name in call.missing[:1]), None)
        if word == "yes" and self.state.pending:
            return self._run(calls)
        if word == "cancel" or (word == "no" and not (asked and asked.type == "boolean")):
            self.state = State(language=self.language)
            return self._reply("no_tool", self.phrases.cancelled)
        if len(text.split()) > SHORT - 2 and (fresh := self._read(text)).calls:
            other = fresh.calls[0].name != call.name
            whole = len(text.split()) > SHORT and not fresh.calls[0].missing and bool(fresh.calls[0].evidence)
            if fresh.trace["parts"][0]["served"] >= NEW_COMMAND and (other or (whole and not asked)):
                return self._begin(text, fresh)
        self.trace = {}
        # Which of several shown calls a correction means is anybody's guess.
        amended = amend(call, tool, self._command(text), self.agent.interpreter) if asked or len(calls) == 1 else None
        if amended is None:
            return self._repeat(self.phrases.not_understood)
        calls[at] = amended
        for sibling in calls:  # one answer serves all the calls that were waiting for it
            if asked and sibling.name == call.name and asked.name in sibling.missing and asked.name in amended.values:
                shared = {} if asked.name in sibling.problems else {asked.name: amended.values[asked.name]}
                calls[calls.index(sibling)] = edit(sibling, tool, shared)
        return self._advance(calls)

    def _begin(self, text: str, found: Interpretation) -> Reply:
        self.state = State(command=text, language=self.language)
        return self._advance(found.calls) if found.calls else self._refuse()

    def _advance(self, calls: list[Call]) -> Reply:
        """Asks for what is missing, then for a yes if one is needed; else runs."""
        for call in calls:
            vet(call, self.tools[call.name])
        shown_before, self.state.calls, self.state.pending = self.state.pending, calls, None
        if any(call.missing for call in calls):
            return self._ask(calls)
        if shown_before or any(call.doubts or self.tools[call.name].effect == "write" for call in calls):
            self.state.pending = secrets.token_urlsafe(12)
            return self._show(calls)
        return self._run(calls)

    def _run(self, calls: list[Call]) -> Reply:
        self.state = State(command=self.state.command, language=self.language)
        results = [execute(call, self.tools[call.name], self.agent.limits, self.phrases) for call in calls]
        status: Status = "done" if all(result.status == "done" for result in results) else "failed"
        reply = self._reply(status, "\n".join(dict.fromkeys(result.message for result in results)), calls)
        reply.results = results
        return reply

    def _ask(self, calls: list[Call]) -> Reply:
        call = next(call for call in calls if call.missing)
        return self._reply("needs_input", wording.question(call, self.tools[call.name], self.phrases), calls)

    def _show(self, calls: list[Call]) -> Reply:
        summary = wording.summary(calls, self.tools, self.phrases)
        if any(self.tools[call.name].effect == "write" for call in calls):
            return self._reply("needs_confirmation", f"{summary}\n{self.phrases.confirm}", calls)
        return self._reply("unsure", f"{summary}\n{self.phrases.check}", calls)

    def _repeat(self, remark: str) -> Reply:
        if not self.state.calls:
            return self._reply("no_tool", remark)
        reply = self._show(self.state.calls) if self.state.pending else self._ask(self.state.calls)
        reply.message = f"{remark}\n{reply.message}"
        return reply

    def _refuse(self) -> Reply:
        nearest = [one["name"] for part in self.trace.get("parts", ()) for one in part["candidates"]]
        return self._reply("no_tool", wording.abilities(list(self.tools.values()), nearest, self.phrases))

    def _reply(self, status: Status, message: str, calls: Sequence[Call] = ()) -> Reply:
        shown = []
        for call in calls:
            tool = self.tools[call.name]
            arguments = nest(tool, call.values)
            shown.append(
                ShownCall(call.name, arguments, call.missing, call.confidence, call.evidence, preview(call, tool))
            )
        return Reply(status, message, self.language, shown, pending=self.state.pending, trace=self.trace)

    def _read(self, text: str, chosen: str | None = None) -> Interpretation:
        if chosen is not None and chosen not in self.tools:
            raise CommandError(f"There is no tool named {chosen!r}.")
        tool = None if chosen is None else self.tools[chosen]
        found = self.agent.interpreter.interpret(self._command(text), list(self.tools.values()), tool)
        for call in found.calls:
            vet(call, self.tools[call.name])
        self.trace = found.trace
        return found

    def _command(self, text: str) -> Command:
        now = self.message.now or datetime.now()
        return Command.of(text, self.language, now if now.tzinfo else now.astimezone())

    def _language(self) -> str:
        if self.message.locale:
            return self.message.locale[:2].lower()
        text = self.message.command or ""
        if self.state.language and (self.state.calls or len(text.split()) <= SHORT):
            return self.state.language  # a short reply says too little
        described = " ".join(tool.description for tool in list(self.tools.values())[:20])
        return detect_language(text) or detect_language(described) or self.agent.locale[:2].lower()
