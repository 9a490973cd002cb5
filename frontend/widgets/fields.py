"""The fitting widget for a requirement. It holds nothing: it shows the value that it is given, and reports changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from despachante.frontend.state.client import Json
from despachante.frontend.state.draft import Unread
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import label
from despachante.frontend.widgets.spelling import Spelling, field_of, with_field

FIRST_DAY, LAST_DAY = date(1, 1, 1), date(9999, 12, 31)  # Streamlit's own bounds are ten years either way


@dataclass(frozen=True)
class Field:
    spelling: Spelling
    key: str
    get: Callable[[], Any]
    put: Callable[[Any], None]
    locked: bool = False
    labelled: bool = True

    @property
    def requirement(self) -> Json:
        return self.spelling.requirement

    @property
    def editable(self) -> bool:
        requirement = self.requirement
        if requirement["from_caller"] or (requirement.get("secret") and requirement["many"]):  # no box hides lines
            return False
        return bool(requirement.get("items")) or self.spelling.schema.get("type") not in ("object", "array")

    def draw(self) -> None:
        if not self.editable:
            self.draw_fixed(self.spelling.shown(self.get()))
        elif self.requirement.get("items"):
            self._draw_items()
        elif options := self._options():
            self._draw_choice(options)
        else:
            self._draw_box()

    def draw_fixed(self, text: str) -> None:
        replace(self, locked=True)._widget(st.text_input, text, str)

    def _widget(self, widget: Callable[..., Any], shown: Any, read: Callable[[Any], Any], **more: Any) -> None:
        # Only when it differs, or each run would overwrite what is being typed.
        if self.key not in st.session_state or st.session_state[self.key] != shown:
            st.session_state[self.key] = shown
        widget(
            label(self.requirement["label"]),
            key=self.key,
            on_change=lambda: self.put(read(st.session_state[self.key])),
            disabled=self.locked,
            label_visibility="visible" if self.labelled else "collapsed",
            **more,
        )

    def _draw_box(self) -> None:
        """Numbers and dates are typed as text: the browser's boxes make 1 of "1.200", and 28/02 of "31/02"."""
        value, problem, many = self.get(), "", self.requirement["many"]
        if isinstance(value, Unread):
            try:
                self.put(value := self._read(value.text))  # it may make sense in another language
            except ValueError as error:
                problem = str(error)
        items = value or [] if many else [value]
        text = value.text if isinstance(value, Unread) else "\n".join(map(self.spelling.written, items))
        if self.requirement.get("secret"):
            self._widget(st.text_input, text, self._entry, type="password", autocomplete="off")
            problem = problem and self.spelling.language("not_valid")
        elif many or "\n" in text:
            self._widget(st.text_area, text, self._entry, placeholder=self.spelling.language("one_a_line") * many)
        else:
            hint = self.spelling.hint or self.requirement["question"]
            with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
                self._widget(st.text_input, text, self._entry, placeholder=hint, autocomplete="off")
                if self.spelling.schema.get("format") == "date":
                    self._draw_calendar(value)
        # A message keeps its room once it is mended, or Confirm would move under the click that ends the typing.
        if said := problem or st.session_state.get(f"said-{self.key}"):
            st.session_state[f"said-{self.key}"] = said
            markup.say(said, "wrong" if problem else "wrong unseen")

    def _draw_calendar(self, value: Any) -> None:
        day, language = None, self.spelling.language
        with suppress(TypeError, ValueError):
            day = date.fromisoformat(value)
        with st.popover("", icon=":material/calendar_month:", help=language("calendar"), disabled=self.locked):
            limits = {"min_value": FIRST_DAY, "max_value": LAST_DAY, "value": None, "format": language.day_layout}
            calendar = replace(self, key=f"calendar-{self.key}")
            calendar._widget(st.date_input, day, lambda picked: picked and picked.isoformat(), **limits)

    def _entry(self, text: str) -> Any:
        try:
            return self._read(text)
        except ValueError:
            return Unread(text)

    def _read(self, text: str) -> Any:
        if self.requirement["many"]:
            return [self.spelling.read(line.strip()) for line in text.split("\n") if line.strip()] or None
        return self.spelling.read(text.strip()) if text.strip() else None

    def _options(self) -> list[Any]:
        kind = self.spelling.schema.get("type")
        if self.requirement.get("secret") or self.requirement.get("entity"):
            return []
        if self.requirement["options"]:
            return list(self.requirement["options"])
        if self.requirement["type"] == "month" and kind == "integer":
            return list(range(1, 13))
        return [True, False] if kind == "boolean" else []

    def _draw_choice(self, options: list[Any]) -> None:
        """The widget holds places in `options`. Drop-down options are plain text; a radio's are Markdown."""
        value, many = self.get(), self.requirement["many"]
        chosen = [] if value is None else value if many else [value]
        options = options + [one for one in chosen if one not in options]
        places, names = [options.index(one) for one in chosen], [self.spelling.option(one) for one in options]
        common: Json = {"options": range(len(options)), "format_func": names.__getitem__}
        common["placeholder"] = self.spelling.language("choose")
        if many:
            self._widget(st.multiselect, places, lambda picked: [options[at] for at in picked] or None, **common)
        else:
            place = places[0] if places else None
            self._widget(st.selectbox, place, lambda at: None if at is None else options[at], index=None, **common)

    def _draw_items(self) -> None:
        """A list of objects, one a row."""
        language, count = self.spelling.language, len(self._items())
        markup.say(self.requirement["label"], "quiet")
        for at in range(count):
            key = f"{self.key}-{count}-{at}"  # a row that moves up is another widget
            with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
                for one in self.requirement["items"]:
                    get, put = partial(self._cell, at, one["name"]), partial(self._put_cell, at, one["name"])
                    with st.container():
                        Field(self.spelling.of_item(one), f"{key}-{one['name']}", get, put, self.locked, not at).draw()
                self._button("", f"remove-{key}", partial(self._remove, at), "delete", help=language("remove_item"))
        self._button(language("add_item"), f"add-{self.key}", lambda: self.put([*self._items(), {}]), "add")

    def _button(self, text: str, key: str, act: Callable[[], None], icon: str, help: str | None = None) -> None:
        st.button(text, key, help, act, icon=f":material/{icon}:", type="tertiary", disabled=self.locked)

    def _items(self) -> list[Json]:
        return list(self.get() or [])

    def _cell(self, at: int, name: str) -> Any:
        return field_of(self._items()[at], name)

    def _put_cell(self, at: int, name: str, value: Any) -> None:
        self.put([with_field(item, name, value) if n == at else item for n, item in enumerate(self._items())])

    def _remove(self, at: int) -> None:
        self.put([item for n, item in enumerate(self._items()) if n != at])
