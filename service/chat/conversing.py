"""`despachante-agent`: a stored conversation behind a protocol whose client keeps the history, and may rewrite it.

Each reply ends in the id of a snapshot of the state that it left. A history that goes on from an older reply was
regenerated, edited or replayed: it gets that snapshot back, less the power to confirm a write.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from despachante.agents.command import CommandError, check_command
from despachante.agents.conversation import Caller, Message, Reply, Result, State
from despachante.agents.dialogue.agent import Agent
from despachante.languages import PHRASEBOOKS
from despachante.service.chat.bodies import Answer
from despachante.service.chat.history import Exchange
from despachante.service.chat.markdown import MARK, in_markdown, marked
from despachante.service.chat.repeats import Sent
from despachante.service.state.storage import take_turn
from despachante.store.conversations import BusyConversation, Conversations, UnknownConversation
from despachante.store.database import StoreError

logger = logging.getLogger(__name__)


@dataclass
class Snapshot:
    conversation: str | None = None
    state: State = field(default_factory=State)
    told: list[str] = field(default_factory=list)  # the confirmations whose outcome this history shows
    warned_of: str = ""  # the confirmation that had already sent the waiting writes, when they were shown


_SNAPSHOT = TypeAdapter(Snapshot)


def converse(agent: Agent, conversations: Conversations, history: Sequence[Exchange], caller: Caller) -> Answer:
    message = Message(check_command(history[-1].command))
    owner = f"snapshot:{caller.name}"  # so that no other route takes one for a conversation, and confirms it again
    branch = _Branch(agent, Sent(conversations, caller, agent.tools_for(caller).named), Snapshot())
    with suppress(UnknownConversation):  # it has expired, or is somebody else's, and so the chat starts anew
        for key in MARK.findall(history[-2].answer if len(history) > 1 else "")[-1:]:
            branch.snapshot = _SNAPSHOT.validate_json(conversations.read(key, owner))
    try:
        key, reply = take_turn(branch, conversations, branch.snapshot.conversation, message, caller)
    except UnknownConversation:  # it expires a moment before its last snapshot
        branch.snapshot = Snapshot()
        key, reply = take_turn(branch, conversations, None, message, caller)
    text = in_markdown(reply)
    try:
        saved = _SNAPSHOT.dump_json(replace(branch.snapshot, conversation=key)).decode()
        return Answer(reply.status, marked(text, conversations.create(owner, saved)))
    except StoreError as error:  # a write may have gone out, and an error in place of its result invites another
        logger.error("A reply's snapshot was not stored. %s", error)
        return Answer(reply.status, text)


@dataclass
class _Branch:
    """Takes the agent's turn from the snapshot, while the conversation is held, and moves the snapshot on."""

    agent: Agent
    sent: Sent
    snapshot: Snapshot

    def turn(self, latest: State, message: Message, caller: Caller) -> tuple[State, Reply]:
        in_step = replace(latest, interrupted=False) == self.snapshot.state
        if latest.interrupted and not in_step:  # an empty turn records what may have been sent
            latest = self.agent.turn(latest, Message(), caller)[0]
        state, reply = self._guarded(latest if in_step else self._rewound(latest), message, caller)
        told = [key for key in state.receipts if key in (*self.snapshot.told, state.confirmed)]
        writes = self.sent.writes(state.calls) if state.pending else []
        self.snapshot = Snapshot(state=state, told=told, warned_of=self.sent.last(writes) if writes else "")
        untold = [one for key, results in state.receipts.items() if key not in told for one in results]
        used = {one.name for one in untold if _took_place(one)}
        repeats = self.snapshot.warned_of or any(call.name in used for call in writes)
        warning = PHRASEBOOKS[reply.language].doubts["again"]
        return state, reply.after(warning) if repeats and warning not in reply.message else reply

    def _guarded(self, before: State, message: Message, caller: Caller) -> tuple[State, Reply]:
        """A yes doesn't count for writes that another chat has sent since they were shown."""
        if before.pending and before.shown and self.sent.writes(before.calls):
            with suppress(BusyConversation), self.sent.holding(before.calls) as held:
                if (last := held.last) in ("", self.snapshot.warned_of):
                    held.last = before.pending  # after a fault, nobody knows what was sent
                    try:
                        state, reply = self.agent.turn(before, message, caller)
                    except CommandError:
                        held.last = last
                        raise
                    if not any(map(_took_place, state.receipts.get(before.pending, ()))):
                        held.last = last
                    return state, reply
            before = replace(before, shown=None)
        return self.agent.turn(before, message, caller)

    def _rewound(self, latest: State) -> State:
        then, receipts = self.snapshot.state, latest.receipts
        state = replace(then, receipts=receipts, confirmed=then.confirmed if then.confirmed in receipts else None)
        reads = {tool.name for tool in self.agent.catalog if tool.effect == "read"}
        if not then.pending or all(call.name in reads for call in then.calls):
            return state
        if then.pending in receipts:  # a yes is told how it went
            wrote = any(map(_took_place, receipts[then.pending]))
            return replace(state, calls=[], pending=None, last=then.calls, confirmed=then.pending, wrote=wrote)
        return replace(state, shown=None)  # a yes has the calls shown again


def _took_place(result: Result) -> bool:
    return result.outcome in ("done", "unknown")
