"""What every view of the chat draws with."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import streamlit as st

from despachante.frontend.language import Language
from despachante.frontend.state.catalog import Catalog
from despachante.frontend.state.chat import Chat
from despachante.frontend.state.client import Client, Trouble
from despachante.frontend.state.turns import Message
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import element, label


@dataclass(frozen=True)
class Screen:
    chat: Chat
    client: Client
    catalog: Catalog
    language: Language
    dry_run: bool
    epoch: int
    on_edit: Callable[[], None]

    def key(self, at: int) -> str:
        """For the widgets of a turn. A click on those of an earlier drawing reaches nothing."""
        return f"{self.chat.key}-{self.epoch}-{at}"

    def post(self, message: Message) -> None:
        self.chat.post(message, self.client, user_now(), dry_run=self.dry_run)

    def button(self, text: str, key: str, message: Message, *, primary: bool = False) -> None:
        busy = self.chat.sending is not None
        if st.button(label(text), key=key, type="primary" if primary else "secondary", disabled=busy, wrap=True):
            if message.kind == "send" and not self.chat.draft.entries:
                st.toast(self.language("fill_in"))
            self.post(message)
            st.rerun()

    def examples(self, examples: list[str], place: str) -> None:
        for at, example in enumerate(examples):
            self.button(example, f"example-{place}-{at}", Message.of(example))


def draw_trouble(trouble: Trouble, language: Language) -> None:
    pieces = [element("p", language(trouble.cause), "bad" if trouble.cause in _FAULTS else "warn")]
    if trouble.detail and trouble.cause != "expired":
        pieces.append(markup.folded(language("details"), element("p", trouble.detail, "quiet")))
    markup.draw(*pieces)


_FAULTS = ("down", "unavailable", "forbidden", "refused", "lost")


def user_now() -> datetime:
    """On the user's clock: their "today" may not be the server's."""
    behind = st.context.timezone_offset
    return datetime.now().astimezone(None if behind is None else timezone(-timedelta(minutes=behind)))
