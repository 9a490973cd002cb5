"""One user's conversation. Nothing here calls Streamlit, which may stop a script at any of its calls."""

import secrets
import threading
from dataclasses import dataclass, field, replace
from datetime import datetime

from despachante.frontend.state.client import Client, Trouble
from despachante.frontend.state.draft import Draft
from despachante.frontend.state.sending import Sending
from despachante.frontend.state.turns import Message, Turn

_REOPEN = ({"call": 0, "arguments": {}},)  # makes a call that is over wait again


@dataclass
class Chat:
    key: str = field(default_factory=lambda: secrets.token_hex(4))  # keeps its widgets apart from the next chat's
    turns: list[Turn] = field(default_factory=list)
    conversation: str | None = None
    draft: Draft = field(default_factory=Draft)
    sending: Sending | None = None
    held: tuple[Message, Trouble] | None = None  # was not taken, and may be sent again
    _lock: threading.Lock = field(default_factory=threading.Lock)  # a browser's tabs share the chat

    @property
    def last(self) -> Turn | None:
        return self.turns[-1] if self.turns else None

    def post(self, message: Message, client: Client, now: datetime, *, dry_run: bool) -> None:
        """Sends it with the card as it is now, also when it is a second try."""
        with self._lock:
            needs_values = message.kind in ("send", "confirm", "note")
            if self.sending or (needs_values and not self.draft.readable):
                return
            last = self.last
            chosen = last.asked if last and message.kind == "choose" else None  # the button answers it, not the box
            edits = self.draft.edits(but=chosen) if message.kind not in ("pick", "redo") else ()
            if last and last.turned_down and message.kind in ("confirm", "note"):
                edits = edits or _REOPEN
            if last and last.waiting and message.kind == "confirm":
                dry_run |= last.dry_run  # its card says that confirming sends nothing, even with the switch off
            if edits or message.kind != "send":
                turn = Turn(replace(message, edits=edits), now, dry_run)
                self.sending, self.held = Sending(client, turn, self.conversation, last, self.draft.readable), None

    def collect(self) -> None:
        """Takes the answer in, if it has come."""
        with self._lock:
            if not (sending := self.sending) or not sending.future.done():
                return
            self.sending = None
            try:
                sending.future.result()
            except Trouble as trouble:
                self._fail(sending, trouble)
            else:
                self.conversation = sending.conversation
                self._add(sending.turn)

    def stop_waiting(self) -> None:
        with self._lock:
            if sending := self.sending:
                sending.drop()
                self.sending = None
                self._fail(sending, Trouble("lost"))

    def _fail(self, sending: Sending, trouble: Trouble) -> None:
        turn = sending.turn
        if trouble.cause == "lost" and not sending.may_act:
            trouble = Trouble("unavailable", trouble.detail)
        half_done = turn.message.kind == "redo" and turn.replies
        if trouble.cause not in ("expired", "lost") and not half_done:
            self.held = turn.message, trouble
            return
        # Nobody has seen what the conversation now waits for, so a later "yes" must not reach it.
        self.conversation = None
        again = turn.again if trouble.cause == "lost" else None
        if trouble.cause == "expired" and "conversation" in turn.message.body:
            trouble = Trouble("lost")  # the first sending may have run
        self._add(Turn(turn.message, turn.now, trouble=trouble, again=again))

    def _add(self, turn: Turn) -> None:
        before = self.last
        goes_on = before and turn.has_card and turn.follows(before)
        self.draft = self.draft.carried(before.calls, turn.calls) if before and goes_on else Draft()
        self.turns.append(turn)
