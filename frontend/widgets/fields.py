"""The fitting widget for a requirement, and the value that it gives."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from typing import Any

import streamlit as st

from despachante.frontend.language import Language
from despachante.frontend.state.client import Json
from despachante.frontend.widgets.markup import label
from despachante.frontend.widgets.masking import MASK

FIRST_DAY, LAST_DAY = date(1, 1, 1), date(9999, 12, 31)  # Streamlit's own bounds are ten years either way
LARGEST = 2**53 - 1  # that a browser holds exactly
_PUNCTUATED = ("cpf", "cnpj", "cep", "phone")
_MASKS = {"cpf": "###.###.###-##", "cnpj": "##.###.###/####-##", "cep": "#####-###"}


def show_value(requirement: Json, value: Any, language: Language) -> str:
    return MASK if requirement.get("secret") and value is not None else _spelled(requirement, value, language)


def _spelled(requirement: Json, value: Any, language: Language) -> str:
    if isinstance(value, list) and not any(isinstance(item, dict) for item in value):
        return "; ".join(_spelled(requirement, item, language) for item in value)
    if requirement["type"] == "month" and type(value) is int and 1 <= value <= 12:
        return language.month(value)
    mask = _MASKS.get(requirement["type"], "")
    if isinstance(value, str) and value.isalnum() and len(value) == mask.count("#"):
        return mask.replace("#", "{}").format(*value)
    money = requirement["type"] == "money"
    return language.show(value, 2 if money else 0, grouped=money)


def current_value(requirement: Json, call: Json) -> Any:
    name = requirement["name"]
    return None if name in call["missing"] else call["values"].get(name, requirement["schema"].get("default"))


@dataclass(frozen=True)
class Entry:
    """What a widget holds. One that the user left alone is never read back, so it can't alter its value."""

    before: Any
    after: Any
    convert: Callable[[Any], Any] = lambda held: held

    @property
    def changed(self) -> bool:
        return bool(self.after != self.before)

    def value(self) -> Any:
        """Raises `ValueError` with a sentence for the user."""
        held = self.after.strip() if isinstance(self.after, str) else self.after
        return None if held in (None, "", []) else self.convert(held)


@dataclass(frozen=True)
class Field:
    requirement: Json
    language: Language
    zone: tzinfo | None
    key: str

    @property
    def editable(self) -> bool:
        if self.requirement.get("secret") and self.requirement["many"]:  # no box hides several lines
            return False
        return not self.requirement["from_caller"] and self._schema.get("type") not in ("object", "array")

    def draw(self, value: Any, *, labelled: bool = True) -> Entry:
        question, kind, schema = label(self.requirement["question"]), self.requirement["type"], self._schema
        common: Json = {"key": self.key, "label_visibility": "visible" if labelled else "collapsed"}
        if not self.editable:
            st.text_input(question, show_value(self.requirement, value, self.language), disabled=True, **common)
            return Entry(None, None)
        if self.requirement.get("secret"):
            text = self._written(value)
            typed = st.text_input(question, text, type="password", autocomplete="off", **common)
            return Entry(text, typed, self._read)
        if options := self._options():
            return self._choice(question, options, value, common)
        if self.requirement["many"]:
            lines = "\n".join(map(self._written, value or []))
            typed = st.text_area(question, lines, placeholder=self.language("one_a_line"), **common)
            return Entry(
                lines, typed, lambda text: [self._read(one.strip()) for one in text.split("\n") if one.strip()]
            )
        if entry := self._moment(question, value, common):
            return entry
        if schema.get("type") == "integer" and kind in ("integer", "year") and abs(value or 0) <= LARGEST:
            whole = self._seed(None if value is None else int(value))
            return Entry(whole, st.number_input(question, value=None, step=1, **common))
        # A browser's number box would take the "4.200" of a Brazilian for 4.2.
        text = self._written(value)
        widget = st.text_area if "\n" in text else st.text_input
        return Entry(text, widget(question, text, **common), self._read)

    @property
    def _schema(self) -> Json:
        schema: Json = self.requirement["schema"]
        return schema.get("items", {}) if self.requirement["many"] else schema

    def _seed(self, value: Any) -> Any:
        """A widget that is given its value as a default can't be cleared, and a misread value must be removable."""
        st.session_state.setdefault(self.key, value)
        return value

    def _options(self) -> list[Any]:
        if self.requirement["options"]:
            return list(self.requirement["options"])
        if self.requirement["type"] == "month" and self._schema.get("type") == "integer":
            return list(range(1, 13))
        return [True, False] if self._schema.get("type") == "boolean" else []

    def _choice(self, question: str, options: list[Any], value: Any, common: Json) -> Entry:
        """The widget holds places in `options`. Drop-down options are plain text; a radio's are Markdown."""
        chosen = [] if value is None else value if self.requirement["many"] else [value]
        options = options + [one for one in chosen if one not in options]
        places, names = [options.index(one) for one in chosen], [self._written(one) for one in options]
        common = common | {"format_func": names.__getitem__, "placeholder": self.language("choose")}
        if self.requirement["many"]:
            picked = st.multiselect(question, range(len(options)), places, **common)
            return Entry(places, picked, lambda picked: [options[at] for at in picked])
        place = self._seed(places[0] if places else None)
        return Entry(place, st.selectbox(question, range(len(options)), None, **common), options.__getitem__)

    def _moment(self, question: str, value: Any, common: Json) -> Entry | None:
        """None where the system wants a layout of its own."""
        declared, layout = self._schema.get("format"), self.language.day_layout
        try:
            held = _MOMENTS[declared].fromisoformat(value) if declared in _MOMENTS and value else None
        except (TypeError, ValueError):
            return None
        if declared == "date":
            self._seed(held)
            day = st.date_input(question, None, FIRST_DAY, LAST_DAY, format=layout, **common)
            return Entry(held, day, date.isoformat)
        if declared not in _MOMENTS:
            return None
        zone, held = (held.tzinfo, held.replace(second=0, microsecond=0, tzinfo=None)) if held else (None, None)
        self._seed(held)
        if declared == "time":
            clock = st.time_input(question, None, step=60, **common)
            return Entry(held, clock, lambda clock: clock.replace(tzinfo=zone).isoformat())
        moment = st.datetime_input(question, None, FIRST_DAY, LAST_DAY, format=layout, step=60, **common)
        return Entry(held, moment, lambda moment: moment.replace(tzinfo=zone or self.zone).isoformat())

    def _written(self, value: Any) -> str:
        as_it_is = isinstance(value, str) and self.requirement["type"] not in _MASKS
        return str(value) if as_it_is else _spelled(self.requirement, value, self.language)

    def _read(self, text: str) -> Any:
        if self.requirement["type"] in _PUNCTUATED:
            bare = re.sub(r"[\s()./-]", "", text)
            if self._schema.get("type") == "integer":
                return int(bare) if bare.isdecimal() and len(bare) < 20 else text
            return bare if _fits(self._schema, bare) else text
        return self.language.read_number(text) if self._schema.get("type") in ("integer", "number") else text


_MOMENTS: dict[Any, Any] = {"date": date, "time": time, "date-time": datetime}


def _fits(schema: Json, text: str) -> bool:
    try:
        return len(text) >= schema.get("minLength", 0) and bool(re.search(schema.get("pattern", ""), text))
    except re.error:  # another dialect; the service will judge
        return False
