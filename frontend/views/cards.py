"""Calls that wait for the user: a question with its widget, or a card to confirm."""

from dataclasses import dataclass, replace

import streamlit as st

from despachante.frontend.language import Language
from despachante.frontend.state.chat import Chat, Message, Turn
from despachante.frontend.state.client import Json
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.fields import Entry, Field, current_value, show_value
from despachante.frontend.widgets.markup import element, label

CANCEL = {"command": "cancel"}  # understood in every language
MOST_EMPTY_FIELDS = 2  # more than these are folded away


def draw_values(turn: Turn, language: Language) -> None:
    """The calls as they were shown, once they can no longer be edited."""
    for call in turn.calls:
        tool = turn.tool(call["name"])
        values = [(one, current_value(one, call)) for one in tool["requirements"]]
        rows = [(one["question"], show_value(one, value, language)) for one, value in values if value is not None]
        markup.draw(element("p", _title(tool), "title"), markup.table((), rows) if rows else markup.NOTHING)


@dataclass(frozen=True)
class Card:
    """Draws the last turn's controls, and gives the message that the user sent with them, if any."""

    chat: Chat
    language: Language
    key: str

    @property
    def turn(self) -> Turn:
        return self.chat.turns[-1]

    def ask(self) -> Message | None:
        at, call = next((at, call) for at, call in enumerate(self.turn.calls) if call["missing"])
        known = {one["name"]: one for one in self.turn.tool(call["name"])["requirements"]}
        fields = {name: field for name in call["missing"] if (field := self._field(at, known[name])).editable}
        asked = known[call["missing"][0]]
        with st.form(f"form-{self.key}"):
            markup.say(_title(self.turn.tool(call["name"])), "quiet")
            alone = list(fields) == [asked["name"]]  # the message above has asked it
            entries = {name: field.draw(None, labelled=not alone) for name, field in fields.items()}
            with st.container(horizontal=True):
                sent = bool(fields) and self._submit("send", primary=True)
                skipped = not asked["required"] and self._submit("skip")
                cancelled = self._submit("cancel")
        if skipped:
            return Message(self.language("skip"), ({"call": at, "arguments": {asked["name"]: None}},))
        if sent and (edits := self._edits({at: entries})) is not None:
            if edits:
                return Message("\n".join(self._told(edits, questions=not alone)), edits)
            markup.say(self.language("fill_in"), "warn")
        return Message(self.language("cancel"), (CANCEL,)) if cancelled else self._rival()

    def confirm(self) -> Message | None:
        # Not a form, which would keep its edits in the browser while a typed "yes" confirmed the old values.
        with st.container(border=True, key=f"card-{self.key}"):
            entries = {at: self._call(at, call) for at, call in enumerate(self.turn.calls)}
            with st.container(horizontal=True):
                confirmed = st.button(self.language("confirm"), key=f"confirm-{self.key}", type="primary")
                cancelled = st.button(self.language("cancel"), key=f"cancel-{self.key}")
        if (typed := self.chat.outbox) and typed.typed and len(typed.bodies) == 1:
            edits = self._edits(entries)
            told = self._told(edits or (), questions=True)
            self.chat.outbox = None if edits is None else replace(typed, bodies=(*edits, *typed.bodies), edits=told)
        if confirmed and (edits := self._edits(entries)) is not None:
            bodies, told = edits or ({"confirm": self.turn.reply["pending"]},), self._told(edits, questions=True)
            return Message(self.language("confirm"), bodies, confirms=bool(edits), edits=told)
        return Message(self.language("cancel"), (CANCEL,)) if cancelled else self._rival()

    def _call(self, at: int, call: Json) -> dict[str, Entry]:
        tool = self.turn.tool(call["name"])
        markup.say(_title(tool), "title")
        empty = [one for one in tool["requirements"] if current_value(one, call) is None]
        folded = empty if len(empty) > MOST_EMPTY_FIELDS else []
        entries = self._grid(at, call, [one for one in tool["requirements"] if one not in folded])
        if folded:
            with st.expander(self.language("more_fields")):
                entries |= self._grid(at, call, folded)
        return entries

    def _grid(self, at: int, call: Json, requirements: list[Json]) -> dict[str, Entry]:
        entries = {}
        for start in range(0, len(requirements), 2):  # row by row, to keep the order on a phone
            for column, one in zip(st.columns(2, vertical_alignment="bottom"), requirements[start:], strict=False):
                with column:
                    entries[one["name"]] = self._field(at, one).draw(current_value(one, call))
        return entries

    def _field(self, at: int, requirement: Json) -> Field:
        # With the language in the key, a "4.200" typed in one is never read in another.
        key = f"field-{self.key}-{self.language.locale}-{at}-{requirement['name']}"
        return Field(requirement, self.language, self.turn.now.tzinfo, key)

    def _submit(self, word: str, *, primary: bool = False) -> bool:
        key = f"{word}-{self.key}"
        return st.form_submit_button(self.language(word), key=key, type="primary" if primary else "secondary")

    def _edits(self, entries: dict[int, dict[str, Entry]]) -> tuple[Json, ...] | None:
        """None, after saying why, when a field can't be read."""
        try:
            changes = {at: {n: one.value() for n, one in own.items() if one.changed} for at, own in entries.items()}
        except ValueError as error:
            markup.say(str(error), "bad")
            return None
        return tuple({"call": at, "arguments": arguments} for at, arguments in changes.items() if arguments)

    def _told(self, edits: tuple[Json, ...], *, questions: bool) -> tuple[str, ...]:
        lines = []
        for edit in edits:
            for one in self.turn.tool(self.turn.calls[edit["call"]]["name"])["requirements"]:
                if one["name"] in edit["arguments"]:
                    shown = show_value(one, edit["arguments"][one["name"]], self.language) or "—"
                    lines.append(f"{one['question']} {shown}" if questions else shown)
        return tuple(lines)

    def _rival(self) -> Message | None:
        # A choice has the whole command read for that tool, which would drop any other call.
        rivals = self.turn.calls[0]["rivals"] if len(self.turn.calls) == 1 else []
        if rivals:
            markup.say(self.language("rivals"), "quiet")
        titles = {name: _title(self.turn.tool(name)) for name in rivals}
        picked = [name for name, title in titles.items() if st.button(label(title), key=f"rival-{self.key}-{name}")]
        return Message(titles[picked[0]], ({"tool": picked[0]},)) if picked else None


def _title(tool: Json) -> str:
    return str(tool["description"].strip().split("\n")[0] or tool["name"])
