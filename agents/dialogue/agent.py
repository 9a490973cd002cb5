"""The one agent behind every door. A turn is (state, message) → (state, reply)."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from functools import cached_property, lru_cache

from despachante.agents.conversation import Caller, Message, Reply, State
from despachante.agents.dialogue import chatting, replying, running, table, understanding
from despachante.agents.dialogue.turn import Turn
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.agents.linking.directory import LookUpFailed, Recent
from despachante.store.audit import Audit
from despachante.tools.results import Limits
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Agent:
    interpreter: Interpreter
    catalog: Sequence[Tool]
    limits: Limits = field(default_factory=Limits)
    locale: str = "pt-BR"
    audit: Audit | None = None
    timezone: tzinfo | None = None
    recent: Recent = field(default_factory=Recent, compare=False, repr=False)

    def tools_for(self, caller: Caller) -> Toolbox:
        return self._open_to(caller.roles)

    @cached_property
    def _open_to(self) -> Callable[[frozenset[str] | None], Toolbox]:
        @lru_cache(32)
        def tools(roles: frozenset[str] | None) -> Toolbox:
            caller = Caller(roles=roles)
            return Toolbox.of(tool for tool in self.catalog if caller.may_use(tool.roles))

        return tools

    def interpret(self, message: Message, tools: Sequence[Tool], caller: Caller | None = None) -> Reply:
        """Reads a command and runs nothing. Names are looked up only if the message asks for that."""
        turn = Turn(self, tools, State(), message, caller or Caller(), acts=False)
        found = understanding.read(turn, turn.text, message.tool)
        if not message.tool and chatting.small_talk(turn.text) and not chatting.is_for_a_tool(found):
            return chatting.chat(turn)
        try:
            found.calls = understanding.link(turn, found.calls)
        except LookUpFailed as failure:
            return replying.not_looked_up(turn, failure)
        turn.prepare(found.calls)
        return replying.describe(turn, found)

    def turn(self, state: State, message: Message, caller: Caller) -> tuple[State, Reply]:
        turn = Turn(self, self.tools_for(caller), deepcopy(state), message, caller)
        if state.interrupted:
            running.recover(turn)
        reply = table.move_for(turn)(turn)
        reply = reply.after(turn.phrases.interrupted) if state.interrupted else reply
        return replace(turn.state, receipts=turn.receipts, memory=turn.memory), reply
