"""What one turn works with: the state, the message, and the tools and language that it is read with."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from despachante.agents.acting.auditing import may_hide_anywhere
from despachante.agents.acting.execute import vet
from despachante.agents.acting.identity import bind
from despachante.agents.calls import Call, Interpretation
from despachante.agents.clock import clock
from despachante.agents.command import Command, CommandError
from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.amend import OWN_SCRIPT, SHORT, amend
from despachante.languages import PHRASEBOOKS
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox
from despachante.tools.transports.masking import has_secret
from despachante.values import detect_language

if TYPE_CHECKING:
    from despachante.agents.dialogue.agent import Agent


class Turn:
    def __init__(self, agent: "Agent", tools: Sequence[Tool], state: State, message: Message, caller: Caller) -> None:
        self.agent, self.message, self.caller = agent, message, caller
        self.text = message.command or ""
        self.toolbox = Toolbox.of(tools)
        self.tools = self.toolbox.named
        self.receipts = state.receipts  # these outlast the calls
        self.heard_secret = False
        # A catalog, or the caller's roles, can change under a stored conversation.
        known = all(map(self._known, (*state.calls, *state.last))) and self.tools.keys() >= {*state.suggestions}
        self.state = state if known else State()
        self.language = self.state.language = self.choose_language(waiting=bool(self.state.calls))
        self.trace: dict[str, Any] = {"parts": [], "attempts": [], "steps": []}

    @property
    def phrases(self) -> Phrasebook:
        return PHRASEBOOKS[self.language]

    def command(self, text: str) -> Command:
        now, zones = clock(self.message.now, self.agent.timezone, self.message.locale or self.agent.locale)
        return Command.of(text, self.language, now, zones)

    def read(self, text: str, chosen: str | None = None) -> Interpretation:
        if chosen is not None and chosen not in self.tools:
            raise CommandError(f"There is no tool named {chosen!r}.")
        tool = None if chosen is None else self.tools[chosen]
        with self.step("read"):
            found = self.agent.interpreter.interpret(self.command(text), self.toolbox, tool)
        self.prepare(found.calls)
        self.trace |= found.trace
        return found

    def amend(self, call: Call, reply: Command) -> Call | None:
        with self.step("amend"):
            return amend(call, self.tools[call.name], reply, self.agent.interpreter)

    def prepare(self, calls: Sequence[Call]) -> None:
        for call in calls:
            bind(call, self.tools[call.name], self.caller)
            vet(call, self.tools[call.name])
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

    def _known(self, call: Call) -> bool:
        names = {one.name for one in self.tools[call.name].requirements} if call.name in self.tools else None
        return names is not None and names >= {*call.values, *call.missing}
