"""The calls in hand: a card to fill in or to confirm, and what it was once it is over."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import streamlit as st
from markupsafe import Markup

from despachante.frontend.language import Language
from despachante.frontend.state.catalog import distinct_titles
from despachante.frontend.state.client import Json
from despachante.frontend.state.turns import Message, Turn
from despachante.frontend.views.screen import Screen
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.fields import Field
from despachante.frontend.widgets.markup import NOTHING, element
from despachante.frontend.widgets.spelling import Spelling, current_value, records_of

CANCEL = {"command": "cancel"}  # understood in every language
MOST_EMPTY_FIELDS = 2  # more than these are folded away
MOST_FORMS = 2  # more calls of one tool than these are the rows of a table


def draw_values(turn: Turn, language: Language) -> None:
    """The calls as they were shown, where they can't be edited."""
    markup.draw(*(_as_table(turn, places, language) for places in _steps(turn)))


def told(before: Turn, edits: tuple[Json, ...], language: Language) -> list[str]:
    """What was changed on a card, in words."""
    lines = []
    for edit in edits:
        call = before.calls[edit["call"]]
        for one in before.tool(call["name"])["requirements"]:
            if one["name"] in edit["arguments"]:
                shown = _spelling(before, call, one, language).shown(edit["arguments"][one["name"]], named=True)
                lines.append(f"{one['label']}: {shown or '—'}")
    return list(dict.fromkeys(lines))


@dataclass(frozen=True)
class Card:
    """The last turn's calls, with the draft laid over them."""

    screen: Screen
    turn: Turn
    key: str
    correcting: bool  # it came of "that's not it"

    def draw(self) -> None:
        with st.container(border=True, key=f"card-{self.key}"):
            for places in _steps(self.turn):
                if len(places) > 1:
                    markup.draw(_as_table(self.turn, places, self.screen.language))
                    places = [at for at in places if self.turn.calls[at]["missing"]][:1]
                for at in places:
                    self._draw_call(at)
            with st.container(horizontal=True, key=f"actions-{self.key}"):
                self._draw_buttons()
            if not self.screen.chat.draft.readable:
                markup.say(self.screen.language("mend_first"), "wrong")
        self._draw_rivals()

    def _draw_buttons(self) -> None:
        turn, language = self.turn, self.screen.language

        def button(word: str, message: Message, *, primary: bool = False) -> None:
            self.screen.button(language(word), f"{word}-{self.key}", message, primary=primary)

        if turn.status in ("needs_input", "ready"):
            word = "send" if turn.waiting else "apply"
            button(word, Message("", "send"), primary=turn.waiting)
        else:
            button("confirm", Message(language("confirm"), "confirm"), primary=True)
        if turn.asked:
            at, name = turn.asked
            if not any(
                one["required"] for one in turn.tool(turn.calls[at]["name"])["requirements"] if one["name"] == name
            ):
                button("skip", Message(language("skip"), "choose", {"call": at, "arguments": {name: None}}))
        if turn.waiting:
            if self.correcting:
                button("only_note", Message(language("only_note"), "note", CANCEL))
            button("cancel", Message(language("cancel"), body=CANCEL))

    def _draw_call(self, at: int) -> None:
        call, language = self.turn.calls[at], self.screen.language
        markup.say(_title(self.turn, at), "title")
        if call["fixed"]:
            markup.draw(markup.table((), call["fixed"].items()))
        requirements = [one for one in self.turn.tool(call["name"])["requirements"] if not one["from_record"]]
        given = {*call["missing"], *call["from_call"]}
        empty = [one for one in requirements if current_value(one, call) is None and one["name"] not in given]
        folded = empty if len(empty) > MOST_EMPTY_FIELDS else []
        self._draw_grid(at, [one for one in requirements if one not in folded])
        if folded:
            # Open when it holds an edit, so that nothing is sent unseen.
            opened = any((at, one["name"]) in self.screen.chat.draft.entries for one in folded)
            with st.expander(language("more_fields"), opened, key=f"others-{self.key}-{at}"):
                self._draw_grid(at, folded)

    def _draw_grid(self, at: int, requirements: list[Json]) -> None:
        for wide, group in groupby(requirements, lambda one: bool(one.get("items"))):
            run = list(group)
            for start in range(0, len(run), width := 1 if wide else 2):  # row by row, to keep the order on a phone
                for column, one in zip(st.columns(width), run[start:], strict=False):
                    with column:
                        self._draw_field(at, one)

    def _draw_field(self, at: int, requirement: Json) -> None:
        call, name, language, chat = self.turn.calls[at], requirement["name"], self.screen.language, self.screen.chat
        draft, spelling = chat.draft, _spelling(self.turn, call, requirement, language)

        def get() -> Any:
            return draft.entries.get((at, name), current_value(requirement, call))

        def put(value: Any) -> None:
            self.screen.on_edit()
            for row in rows_served(self.turn, at, name):
                draft.put((row, name), value)

        # With the language in the key, a "4.200" typed in one is never read in another.
        key = f"field-{self.key}-{language.locale}-{at}-{name}"
        field = Field(spelling, key, get, put, locked=chat.sending is not None)
        if name in call["from_call"]:
            field.draw_fixed(language("from_step", step=_step_of(self.turn, call["from_call"][name])))
            return
        field.draw()
        # A note keeps its room after an edit, or the buttons would move under the click that ends the typing.
        edited, details = (at, name) in draft.entries, [one["detail"] for one in call["records"].get(name, [])]
        if problem := call["problems"].get(name):
            markup.say(problem, "quiet" if edited else "wrong")
        elif name in call["not_looked_up"]:
            markup.say(language("not_looked_up"), "quiet")
        elif any(details):
            markup.say("\n".join(filter(None, details)), "quiet unseen" if edited else "quiet")

    def _draw_rivals(self) -> None:
        # A choice has the whole command read for that tool, which would drop any other call.
        rivals = self.turn.calls[0]["rivals"] if len(self.turn.calls) == 1 and self.turn.waiting else []
        if rivals:
            markup.say(self.screen.language("rivals"), "quiet")
        titles = distinct_titles(self.turn.reply["tools"])
        for name in rivals:
            title = titles[name]
            self.screen.button(title, f"rival-{self.key}-{name}", Message(title, body={"tool": name}))


def rows_served(turn: Turn, at: int, name: str) -> list[int]:
    """One answer serves every row of a bulk write that has the same question."""
    rows, calls = next(places for places in _steps(turn) if at in places), turn.calls
    alike = {row for row in rows if calls[row]["problems"].get(name) == calls[at]["problems"].get(name)}
    return [row for row in rows if row == at or (row in alike and name in calls[row]["missing"])]


def _spelling(turn: Turn, call: Json, requirement: Json, language: Language) -> Spelling:
    return Spelling(requirement, language, records_of(requirement, call), turn.now.tzinfo)


def _steps(turn: Turn) -> list[list[int]]:
    """The places of the calls, with those of a bulk write together."""
    runs = [list(run) for _, run in groupby(range(len(turn.calls)), lambda at: turn.calls[at]["name"])]
    return [step for run in runs for step in ([run] if len(run) > MOST_FORMS else [[at] for at in run])]


def _step_of(turn: Turn, at: int) -> int:
    return next(number for number, places in enumerate(_steps(turn), 1) if at in places)


def _title(turn: Turn, at: int) -> str:
    title = str(turn.tool(turn.calls[at]["name"])["title"])
    return f"{_step_of(turn, at)}. {title}" if len(_steps(turn)) > 1 else title


def _as_table(turn: Turn, places: list[int], language: Language) -> Markup:
    def cell(call: Json, one: Json) -> str:
        if one["name"] in call["from_call"]:
            return language("from_step", step=_step_of(turn, call["from_call"][one["name"]]))
        return _spelling(turn, call, one, language).shown(current_value(one, call), named=True)

    calls = [turn.calls[at] for at in places]
    columns = [
        (one["label"], [cell(call, one) for call in calls]) for one in turn.tool(calls[0]["name"])["requirements"]
    ]
    columns += [(name, [text] * len(calls)) for name, text in calls[0]["fixed"].items()]
    columns = [(name, cells) for name, cells in columns if any(cells)]
    if len(calls) == 1:
        rows = [(name, cells[0]) for name, cells in columns]
        return element("p", _title(turn, places[0]), "title") + (markup.table((), rows) if rows else NOTHING)
    title = _title(turn, places[0]) + element("span", language("row_count", count=len(calls)), "tag")
    return element("p", title, "title") + markup.table(
        [name for name, _ in columns], zip(*(cells for _, cells in columns), strict=True)
    )
