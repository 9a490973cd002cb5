"""Rebuilds the agent's state from the history, and takes the last turn. Every turn is a dry run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from despachante.agents.calls import Call
from despachante.agents.command import CommandError, check_command
from despachante.agents.conversation import Caller, Message, Reply, State
from despachante.agents.dialogue.agent import Agent
from despachante.agents.dialogue.amend import edited
from despachante.agents.dialogue.fragments import plain_word
from despachante.languages import PHRASEBOOKS
from despachante.service.chat.history import Exchange, MadeCall
from despachante.tools.tool import Tool
from despachante.tools.transports.masking import by_name
from despachante.values import detect_language

# Each earlier message costs a reading, so only so much of a history is read again.
MOST_EXCHANGES, MOST_CHARACTERS, MOST_FINISHED, MOST_CALLS = 24, 16_000, 3, 16


def _this_minute() -> datetime:
    """So that "in two hours" reads the same when it is shown and when it is confirmed."""
    return datetime.now().astimezone().replace(second=0, microsecond=0)


@dataclass
class Replay:
    agent: Agent  # with the request's tools as its catalog
    named: Tool | None = None
    now: datetime = field(default_factory=_this_minute)

    def reply(self, history: Sequence[Exchange]) -> Reply:
        *earlier, last = history
        start = self._start(earlier)
        state, unseen = self._remembered(earlier[:start]), False
        for exchange in earlier[start:]:
            try:
                after, reply = self._turn(state, exchange.command, unseen, None)
                if self.named and not _said(reply, exchange):  # the history doesn't say which turns were forced
                    after, reply = self._turn(state, exchange.command, unseen, self.named)
            except CommandError:  # it was refused then too
                continue
            state, unseen = after, bool(after.pending or after.suggestions) and not _said(reply, exchange)
            state.wrote |= reply.status == "ready" or self._has_run(exchange)
        return self._turn(state, last.command, unseen, self.named)[1]

    def _turn(self, state: State, text: str, unseen: bool, named: Tool | None) -> tuple[State, Reply]:
        """`unseen`: the waiting calls are not those that the history shows, so no yes can be for them."""
        word = plain_word(check_command(text))
        message = Message(text, now=self.now, dry_run=True)
        if unseen and word == "yes":
            return self.agent.turn(state, replace(message, confirm=""), Caller())  # shows them again
        if unseen:
            state = State(command=state.command, language=state.language, wrote=state.wrote)
        if named is None:
            return self.agent.turn(state, message, Caller())
        agent = replace(self.agent, catalog=[named])
        if any(call.name == named.name for call in state.calls or state.last):
            after, reply = agent.turn(state, message, Caller())
            if reply.calls or word:
                return after, reply
        return agent.turn(state, replace(message, tool=named.name), Caller())

    def _start(self, earlier: Sequence[Exchange]) -> int:
        """The first exchange to read again. Nothing is waiting after a call, a final message or a refusal."""
        characters = finished = 0
        for at in reversed(range(len(earlier))):
            characters += len(earlier[at].command)
            finished += self._is_finished(earlier[at])
            if earlier[at].calls or finished > MOST_FINISHED:
                return at + 1
            if characters > MOST_CHARACTERS or len(earlier) - at > MOST_EXCHANGES:
                return at + 1
        return 0

    def _is_finished(self, exchange: Exchange) -> bool:
        refusals = tuple(phrases.no_tool for phrases in PHRASEBOOKS.values())
        return exchange.answer.startswith(refusals) or self._has_run(exchange)

    def _has_run(self, exchange: Exchange) -> bool:
        """Many clients remember the final message and not the call, so its heading has to tell."""
        heading = re.split(r" \(|\n", exchange.answer, maxsplit=1)[0]
        return any(tool.name == heading for tool in self.agent.catalog)

    def _remembered(self, before: Sequence[Exchange]) -> State:
        """What the client ran last, which "and in Busan?" builds on."""
        if not before or not 0 < len(before[-1].calls) <= MOST_CALLS:
            return State(wrote=bool(before and before[-1].calls))
        tools = {tool.name: tool for tool in self.agent.catalog}
        last = [_as_call(made, tools[made.name]) for made in before[-1].calls if made.name in tools]
        language = detect_language(" ".join(exchange.command[:500] for exchange in before[-3:]))
        return State(command=before[-1].command[:MOST_CHARACTERS], language=language, last=last, wrote=True)


def _said(reply: Reply, exchange: Exchange) -> bool:
    return " ".join(reply.message.split()) in " ".join(exchange.answer.split())


def _as_call(made: MadeCall, tool: Tool) -> Call:
    values = by_name(tool, made.arguments)
    return edited(Call(tool.name), tool, values)  # which checks them, as anyone may have written the history
