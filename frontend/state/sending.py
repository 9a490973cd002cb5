"""One message on its way to the service. It may take several requests: a card's edits go first."""

import threading
import time
from dataclasses import dataclass, field

from despachante.frontend.state.background import in_background
from despachante.frontend.state.client import Client, Json, Trouble
from despachante.frontend.state.turns import Message, Turn, tool_in

SLOW_SECONDS = 4
HOLD = {"hold": True}  # the service runs nothing in that turn, whatever the message says


@dataclass
class Sending:
    client: Client
    turn: Turn
    conversation: str | None
    shown: Turn | None  # the last one on the screen
    readable: bool  # every box of its card
    may_act: bool = False  # the request under way could run a call
    _dropped: threading.Event = field(default_factory=threading.Event)
    _began: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self.future = in_background(self._take)

    @property
    def slow(self) -> bool:
        return time.monotonic() - self._began > SLOW_SECONDS

    def drop(self) -> None:
        """The request under way can't be called back, and no further one is made."""
        self._dropped.set()

    def _take(self) -> None:
        message = self.turn.message
        try:
            self._exchange(message)
        except Trouble as trouble:
            if trouble.cause != "expired" or "command" not in message.body:
                raise
            self.conversation, self.turn.replies = None, []
            self._send(message.body)
            self.turn.trouble = trouble if self.shown and self.shown.waiting else None
        read = self.turn.reply["calls"][0]["values"] if message.restore and self.turn.calls else message.restore
        if lost := {name: value for name, value in message.restore.items() if read.get(name) != value}:
            self._send({"arguments": lost} | HOLD)

    def _exchange(self, message: Message) -> None:
        for edit in message.edits:
            self._send(edit if message.kind == "send" and edit is message.edits[-1] else edit | HOLD)
        shown = self.shown.reply if self.shown else {}
        edited = self.turn.reply or shown
        seen = not message.edits or _as_on_the_card(shown, message.edits, edited)
        if message.kind == "confirm" and seen:
            self._send({"confirm": edited["pending"]})
        elif "choice" in message.body and edited["choices"] != shown["choices"]:
            return  # its number would stand for another record
        elif message.body:
            # The words may be a yes, which must not reach a box that can't be read, a card that nobody saw, or one
            # that was shown as a dry run.
            rehearsed = self.shown and self.shown.dry_run and not self.turn.dry_run
            unsafe = not self.readable or (edited.get("pending") and (not seen or rehearsed))
            self._send(message.body | HOLD if unsafe else message.body)

    def _send(self, body: Json) -> None:
        turn = self.turn
        common = {"now": turn.now.isoformat(timespec="seconds"), "dry_run": turn.dry_run}
        body = common | {"conversation": self.conversation} | body
        self.may_act = "arguments" not in body or "hold" not in body
        if "confirm" in body:
            kept = {name: body[name] for name in ("conversation", "confirm", "dry_run") if body[name]}
            turn.again = Message(turn.message.said, body=kept)
        if self._dropped.is_set():  # after `may_act`, so that whoever drops it never misses a request that acts
            raise Trouble("lost")
        turn.replies.append(self.client.turn(body))
        turn.again, self.conversation = None, turn.reply["conversation"]


def _as_on_the_card(shown: Json, edits: tuple[Json, ...], edited: Json) -> bool:
    """Whether the edited calls hold nothing that the user has not seen. If they do, they are shown again."""
    status = "needs_confirmation" if shown["status"] == "failed" else shown["status"]
    if not edited["pending"] or (edited["status"], len(edited["calls"])) != (status, len(shown["calls"])):
        return False
    changes = {edit["call"]: edit["arguments"] for edit in edits}
    for at, (old, new) in enumerate(zip(shown["calls"], edited["calls"], strict=True)):
        values = {name: value for name, value in (old["values"] | changes.get(at, {})).items() if value is not None}
        if (new["name"], new["values"]) != (old["name"], values):
            return False
        if any(doubt not in old["doubts"] for doubt in new["doubts"]):
            return False
        if any(one not in old["records"].get(name, []) for name, own in new["records"].items() for one in own):
            return False
        cleared = changes.get(at, {}).keys() - values.keys()
        requirements = tool_in(shown, old["name"])["requirements"]
        if any(one["name"] in cleared and one["schema"].get("default") is not None for one in requirements):
            return False
    return all(tool_in(edited, call["name"]) == tool_in(shown, call["name"]) for call in shown["calls"])
