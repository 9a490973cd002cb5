"""One user's conversation. Nothing here calls Streamlit, which may stop a script at any of its calls."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from despachante.frontend.state.client import Client, Json, Trouble
from despachante.frontend.state.tables import Table, tables

WAITING = ("needs_input", "needs_confirmation", "unsure")


@dataclass(frozen=True)
class Message:
    said: str  # what the chat shows as the user's words
    bodies: tuple[Json, ...]  # for /v1/commands, in order
    typed: bool = False
    confirms: bool = False  # the bodies are edits, made on a card whose Confirm was pressed
    edits: tuple[str, ...] = ()  # what was changed on a card, in words

    @classmethod
    def of(cls, text: str) -> "Message":
        return cls(text, ({"command": text},), typed=True)


@dataclass
class Turn:
    message: Message
    now: datetime
    reply: Json = field(default_factory=dict)  # empty after trouble
    trouble: Trouble | None = None
    again: Message | None = None  # the confirmation whose answer was lost, which the service runs only once

    @property
    def waiting(self) -> bool:
        return self.reply.get("status") in WAITING

    @property
    def calls(self) -> list[Json]:
        return list(self.reply.get("calls", []))

    @property
    def command(self) -> str | None:
        """The command, if this turn read one afresh."""
        command: str | None = self.reply.get("trace", {}).get("command")
        return command

    @cached_property
    def tables(self) -> list[list[Table]]:
        """For each result."""
        return [tables(one["data"]) if one["status"] == "done" else [] for one in self.reply["results"]]

    def tool(self, name: str) -> Json:
        tools: list[Json] = self.reply["tools"]
        return next(tool for tool in tools if tool["name"] == name)


@dataclass
class Chat:
    number: int = 0  # keeps the widgets of one chat apart from those of the next
    turns: list[Turn] = field(default_factory=list)
    conversation: str | None = None
    outbox: Message | None = None
    held: tuple[Message, Trouble] | None = None  # was not taken, and may be sent again

    def post(self, message: Message) -> None:
        if self.outbox is None:  # or it is the second half of a double click
            self.outbox, self.held = message, None

    def deliver(self, client: Client, now: datetime, *, dry_run: bool) -> None:
        message, self.outbox = self.outbox, None
        if message is None:
            return
        common = {"now": now.isoformat(timespec="seconds"), "dry_run": dry_run}
        turn = Turn(message, now)
        try:
            self.turns.append(self._take(client, turn, common))
        except Trouble as trouble:
            if trouble.cause in ("expired", "lost"):
                # Nobody has seen what the conversation now waits for, so a later "yes" must not reach it.
                self.conversation = None
                again = turn.again if trouble.cause == "lost" else None
                if trouble.cause == "expired" and "conversation" in message.bodies[0]:
                    trouble = Trouble("lost")  # the first sending may have run
                self.turns.append(Turn(message, now, trouble=trouble, again=again))
            else:
                self.held = message, trouble

    def _take(self, client: Client, turn: Turn, common: Json) -> Turn:
        def send(body: Json) -> Json:
            body = common | {"conversation": self.conversation} | body
            if "confirm" in body:
                kept = {name: body[name] for name in ("conversation", "confirm", "dry_run") if body[name]}
                turn.again = Message(turn.message.said, (kept,))
            reply = client.turn(body)
            turn.again = None
            self.conversation = reply["conversation"]
            return reply

        try:
            for body in turn.message.bodies:
                turn.reply = send(body)
        except Trouble as trouble:
            if trouble.cause != "expired" or not turn.message.typed:
                raise
            self.conversation = None
            turn.reply = send(turn.message.bodies[-1])
            turn.trouble = trouble if self.turns and self.turns[-1].waiting else None
        if turn.message.confirms and _as_on_the_card(self.turns[-1].reply, turn.message.bodies, turn.reply):
            turn.reply = send({"confirm": turn.reply["pending"]})
        return turn


def threads(turns: list[Turn]) -> list[list[Turn]]:
    """Turns by the request that they serve: a command, with its answers, corrections and confirmation."""
    found: list[list[Turn]] = []
    for turn in turns:
        if found and found[-1][-1].waiting and not (turn.message.typed and turn.command is not None):
            found[-1].append(turn)
        else:
            found.append([turn])
    return found


def _as_on_the_card(shown: Json, edits: tuple[Json, ...], edited: Json) -> bool:
    """Whether the edited calls hold nothing that the user has not seen. If they do, they are shown again."""
    if not edited["pending"] or (edited["status"], len(edited["calls"])) != (shown["status"], len(shown["calls"])):
        return False
    changes = {edit["call"]: edit["arguments"] for edit in edits}
    for at, (old, new) in enumerate(zip(shown["calls"], edited["calls"], strict=True)):
        values = {name: value for name, value in (old["values"] | changes.get(at, {})).items() if value is not None}
        if (new["name"], new["values"]) != (old["name"], values):
            return False
        if any(doubt not in old["doubts"] for doubt in new["doubts"]):
            return False
        requirements = next(tool for tool in shown["tools"] if tool["name"] == old["name"])["requirements"]
        cleared = changes.get(at, {}).keys() - values.keys()
        if any(one["name"] in cleared and one["schema"].get("default") is not None for one in requirements):
            return False
    return bool(edited["tools"] == shown["tools"])
