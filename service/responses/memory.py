"""The history behind a response's id. It is kept like a conversation: encrypted, its caller's alone, and expiring."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from despachante.agents.conversation import Caller
from despachante.service.chat.bodies import ChatMessage
from despachante.service.web.refusals import BadRequest
from despachante.store.conversations import Conversations, UnknownConversation

PREFIX = "resp_"
MOST_CHARACTERS = 100_000  # before the last user message; more than is ever read again
_MESSAGES = TypeAdapter(list[ChatMessage])


@dataclass(frozen=True)
class Memory:
    conversations: Conversations
    caller: Caller

    def recall(self, response_id: str) -> list[ChatMessage]:
        try:
            return _MESSAGES.validate_json(self.conversations.read(response_id.removeprefix(PREFIX), self._owner))
        except UnknownConversation:
            problem = "That response doesn't exist, has expired, or was not stored. Send the history in `input`."
            raise BadRequest("previous_response_id", problem, "previous_response_not_found") from None

    def keep(self, messages: Sequence[ChatMessage]) -> str:
        """The id of the response that is the last of the messages."""
        stored = _MESSAGES.dump_json(_needed(messages), exclude_none=True).decode()
        return PREFIX + self.conversations.create(self._owner, stored)

    @property
    def _owner(self) -> str:
        return f"response:{self.caller.name}"  # so that no other route takes it for a conversation


def _needed(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """A tool's result is read once, for the final message, so it is kept only while further calls are out."""
    kept: list[ChatMessage] = []
    room, in_last, unfinished = MOST_CHARACTERS, True, bool(messages[-1].tool_calls)
    for message in reversed([one for one in messages if one.role not in ("system", "developer")]):
        if message.role == "tool" and not (in_last and unfinished):
            message = message.model_copy(update={"content": None})
        room -= 0 if in_last else len(message.model_dump_json())
        if room < 0:
            break
        kept.append(message)
        in_last &= message.role != "user"
    return kept[::-1]
