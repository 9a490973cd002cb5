"""The writes that a caller's chats have sent lately.

A chat's first message has no reply before it, so a front end that regenerates its answer seems to open a new chat.
Only the calls tell that the two are one, so each set of writes has a row of its own, which names its last confirmation.
"""

import hashlib
import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from despachante.agents.calls import Call
from despachante.agents.conversation import Caller
from despachante.store.conversations import Conversations, UnknownConversation
from despachante.store.database import StoreError
from despachante.tools.tool import Tool

logger = logging.getLogger(__name__)


@dataclass
class Held:
    last: str  # the confirmation that last sent the writes, or nothing


@dataclass(frozen=True)
class Sent:
    conversations: Conversations
    caller: Caller
    tools: Mapping[str, Tool]

    def writes(self, calls: Sequence[Call]) -> list[Call]:
        return [call for call in calls if call.name in self.tools and self.tools[call.name].effect == "write"]

    def last(self, calls: Sequence[Call]) -> str:
        with suppress(UnknownConversation, StoreError):  # `holding` looks again before anything is sent
            return self.conversations.read(self._key(calls), self._owner)
        return ""

    @contextmanager
    def holding(self, calls: Sequence[Call]) -> Iterator[Held]:
        """Keeps the caller's other chats from sending the same. Raises `BusyConversation` if one of them is at it."""
        self.conversations.ensure(key := self._key(calls), self._owner)
        claim = self.conversations.claim(key, self._owner)
        held = Held(claim.holder if claim.interrupted else claim.state)  # a turn that was cut short may have sent them
        try:
            with self.conversations.renewing(claim):
                yield held
        finally:
            try:
                self.conversations.release(claim, held.last)
            except StoreError as error:  # the lease lapses, and the writes then count as sent
                logger.error("A chat's writes were not noted. %s", error)

    @property
    def _owner(self) -> str:
        return f"sent:{self.caller.name}"

    def _key(self, calls: Sequence[Call]) -> str:
        told = [(call.name, _telling(call, self.tools[call.name])) for call in self.writes(calls)]
        return hashlib.sha256(json.dumps([self.caller.name, told], sort_keys=True).encode()).hexdigest()


def _telling(call: Call, tool: Tool) -> dict[str, Any]:
    """Without sensitive values, which could be guessed from a key. "In two hours" is the same a minute later."""
    values = {}
    for one in tool.requirements:
        said = call.evidence.get(one.name) if one.type in ("time", "datetime") else None
        values[one.name] = None if one.sensitive else said.text if said else call.values.get(one.name)
    return values
