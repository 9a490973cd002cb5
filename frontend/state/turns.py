"""A message, and what came of it."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal

from despachante.frontend.state.client import Json, Trouble
from despachante.frontend.state.draft import Place
from despachante.frontend.state.tables import Table, result_tables

WAITING = ("needs_input", "needs_confirmation", "unsure")

Kind = Literal[
    "typed",
    "send",  # the card's values
    "confirm",  # the card's values, and then a yes to them
    "pick",  # a button that stands for `body`, and leaves the card's values out
    "choose",  # one that takes them along
    "redo",  # "that's not it": an earlier command, read for the right tool
    "note",  # keeps the card of a redo as a correction, and runs nothing
]


@dataclass(frozen=True)
class Message:
    said: str  # what the chat shows as the user's words
    kind: Kind = "pick"
    body: Json = field(default_factory=dict)  # for /v1/commands
    edits: tuple[Json, ...] = ()  # sent before it, and taken from the draft at that moment
    restore: Json = field(default_factory=dict)  # values that a redo puts back after its reading
    corrects: tuple["Turn", ...] = ()  # the turns in which a redo's command was misread
    after: tuple["Turn", ...] = ()  # what came before the follow-up that a redo corrects

    @classmethod
    def of(cls, text: str) -> "Message":
        return cls(text, "typed", {"command": text})

    @property
    def typed(self) -> bool:
        return self.kind == "typed"


@dataclass
class Turn:
    message: Message
    now: datetime
    dry_run: bool = False
    replies: list[Json] = field(default_factory=list)  # one for each request that the message took
    trouble: Trouble | None = None
    again: Message | None = None  # the confirmation whose answer was lost, which the service runs only once
    noted: Literal["noted", "not_noted"] | None = None  # whether its correction was kept
    correction: Json | None = None  # as a case

    @property
    def reply(self) -> Json:
        """Empty after trouble."""
        return self.replies[-1] if self.replies else {}

    @property
    def status(self) -> str | None:
        return self.reply.get("status")

    @property
    def waiting(self) -> bool:
        return self.status in WAITING and bool(self.calls)

    @property
    def turned_down(self) -> bool:
        """A lone write that surely did not take place, and may be mended and sent again."""
        outcomes = [one["outcome"] for one in self.reply.get("results", [])]
        lone = self.status == "failed" and [call["effect"] for call in self.calls] == ["write"]
        return lone and outcomes in (["failed"], ["not_sent"])

    @property
    def has_card(self) -> bool:
        return self.waiting or self.turned_down or (self.status == "ready" and len(self.calls) == 1)

    @property
    def calls(self) -> list[Json]:
        return list(self.reply.get("calls", []))

    @property
    def asked(self) -> Place | None:
        """The value that the reply asks for."""
        return next(((at, call["missing"][0]) for at, call in enumerate(self.calls) if call["missing"]), None)

    @property
    def reading(self) -> Json | None:
        """The reply in which a command was read afresh, if there is one."""
        return next((reply for reply in reversed(self.replies) if "command" in reply["trace"]), None)

    @property
    def command(self) -> str | None:
        return str(self.reading["trace"]["command"]) if self.reading else None

    @cached_property
    def tables(self) -> list[list[Table]]:
        """For each result."""
        return [result_tables(one) if one["status"] == "done" else [] for one in self.reply["results"]]

    def tool(self, name: str) -> Json:
        return tool_in(self.reply, name)

    def follows(self, before: "Turn") -> bool:
        """Whether it goes on with the same request."""
        if self.message.kind == "redo":
            return False
        if self.message.typed and self.reading:  # a yes to a suggestion has the earlier command read again
            parts = self.reading["trace"]["parts"]
            return bool(parts) and not any(map(was_routed, parts))
        if self.message.typed:
            return before.waiting or bool(self.reply.get("trace", {}).get("corrects"))
        return before.has_card or bool(before.reply.get("choices"))


def tool_in(reply: Json, name: str) -> Json:
    tools: list[Json] = reply["tools"]
    return next(tool for tool in tools if tool["name"] == name)


def was_routed(part: Json) -> bool:
    """A tool that the user chose has no scores."""
    return any(one.keys() - {"name", "probability"} for one in part["candidates"])


def threads(turns: list[Turn]) -> list[list[Turn]]:
    """Turns by the request that they serve: a command, with its answers, corrections and confirmation."""
    found: list[list[Turn]] = []
    for turn in turns:
        if found and turn.follows(found[-1][-1]):
            found[-1].append(turn)
        else:
            found.append([turn])
    return found
