"""What one turn works with: the state, the message, and the tools and language that it is read with."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Any

from despachante.agents.acting.auditing import may_hide_anywhere
from despachante.agents.acting.execute import Executor, vet
from despachante.agents.acting.identity import bind
from despachante.agents.answering.rows.cells import Locale
from despachante.agents.calls import Call
from despachante.agents.clock import clock
from despachante.agents.command import Command
from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.amend import OWN_SCRIPT, SHORT
from despachante.agents.linking.directory import Directory
from despachante.agents.linking.linker import tidy
from despachante.languages import PHRASEBOOKS
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox
from despachante.tools.transports.masking import has_secret
from despachante.values import detect_language

if TYPE_CHECKING:
    from despachante.agents.dialogue.agent import Agent


class Turn:
    def __init__(
        self, agent: "Agent", tools: Sequence[Tool], state: State, message: Message, caller: Caller, acts: bool = True
    ) -> None:
        """Unless it `acts`, the turn only reads its command."""
        self.agent, self.message, self.caller, self.acts = agent, message, caller, acts
        self.text = message.command or ""
        self.toolbox = Toolbox.of(tools)
        self.tools = self.toolbox.named
        self.receipts, self.memory = state.receipts, state.memory  # these outlast the calls
        self.heard_secret = False
        # A catalog, or the caller's roles, can change under a stored conversation.
        known = all(map(self._known, (*state.calls, *state.last))) and self.tools.keys() >= {*state.suggestions}
        self.state = state if known else State()
        self.language = self.state.language = self.choose_language(waiting=bool(self.state.calls))
        self.trace: dict[str, Any] = {"parts": [], "attempts": [], "steps": []}
        self.audited = State()  # a look-up's record has the user's words only once it is known which are private
        looks_up = message.look_up or (acts and not message.dry_run)
        locale = Locale(self.language, self._clock()[0])
        self.directory = Directory(self.toolbox, caller, locale, agent.recent, self._looker if looks_up else None)

    @property
    def phrases(self) -> Phrasebook:
        return PHRASEBOOKS[self.language]

    def command(self, text: str) -> Command:
        return Command.of(text, self.language, *self._clock())

    def executor(self, state: State, attempts: list[dict[str, Any]]) -> Executor:
        agent, now = self.agent, self._clock()[0]
        return Executor(agent.limits, agent.audit, self.caller, state, self.phrases, now, self.language, attempts)

    def prepare(self, calls: Sequence[Call]) -> None:
        for call in calls:
            tool = self.tools[call.name]
            bind(call, tool, self.caller)
            if not (call.unlinked or call.from_call):
                vet(call, tool)
            if call.mentions:
                tidy(call, tool)
        self.listen_for_secrets(calls)

    def listen_for_secrets(self, calls: Sequence[Call]) -> None:
        for call in calls:
            rivals = (one.text for one in call.doubts if one.reason == "tool")
            meant = [self.tools[name] for name in (call.name, *rivals) if name in self.tools]
            self.state.secret |= any(map(may_hide_anywhere, meant))
            self.heard_secret |= any(map(has_secret, meant))

    def writes(self, call: Call) -> bool:
        tool = self.tools[call.name]
        return tool.effect == "write" and tool.transport.runs

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.trace["steps"].append({"step": name, "ms": round(1000 * (time.perf_counter() - began), 1)})

    def choose_language(self, *, waiting: bool) -> str:
        if self.message.locale:
            return self.message.locale[:2].lower()
        says_little = len(self.text.split()) <= SHORT and not re.search(OWN_SCRIPT, self.text)
        if self.state.language and (waiting or says_little):
            return self.state.language
        described = " ".join(tool.description for tool in self.toolbox[:20])
        found = detect_language(self.text) or self.state.language or detect_language(described)
        return found or self.agent.locale[:2].lower()

    def _clock(self) -> tuple[datetime, tuple[tzinfo, ...]]:
        return clock(self.message.now, self.agent.timezone, self.message.locale or self.agent.locale)

    def _looker(self) -> Executor:
        return self.executor(self.audited, self.trace.setdefault("look_ups", []))

    def _known(self, call: Call) -> bool:
        if call.name not in self.tools:
            return False
        own = self.tools[call.name].requirements
        linkable = {one.name for one in own if one.entity or one.items}
        return {one.name for one in own} >= {*call.values, *call.missing} and linkable >= call.mentions.keys()
