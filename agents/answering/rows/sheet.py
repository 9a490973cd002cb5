"""Which field a command's words name, and which of the rows' values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from despachante.agents.answering.rows.cells import Locale
from despachante.agents.answering.rows.columns import Column, Row
from despachante.agents.answering.vocabulary import contains, is_same
from despachante.agents.replies.meanings import meaning_of, split, state_of
from despachante.agents.views import Condition
from despachante.tools.entities import field_of
from despachante.tools.tool import Tool, words

LISTED = 6  # options in a refusal


class Refusal(Exception):
    """The rows can't answer what was asked. `reason` is a key of the language's `refusals`."""

    def __init__(self, reason: str, text: str = "", options: Sequence[str] = ()) -> None:
        self.reason, self.text, self.options = reason, text, list(dict.fromkeys(options))[:LISTED]


@dataclass(frozen=True)
class Sheet:
    tool: Tool
    rows: Sequence[Row]
    columns: Sequence[Column]
    locale: Locale

    def column(self, field: str) -> Column:
        return next((one for one in self.columns if one.field == field), Column(field, words(field), "text"))

    def holds_many(self, field: str) -> bool:
        """Whether two values of it mean rows with both. Two labels do, and two people mean either."""
        listed = any(isinstance(field_of(row, field), list) for row in self.rows)
        return listed and self.column(field).meaning != "assignee"

    def meant(self, meaning: str) -> list[Column]:
        return _shown_first([one for one in self.columns if one.meaning == meaning])

    def named(self, said: str) -> list[Column]:
        """By the whole of a label or key, else by what the words mean, else by part of a label."""
        language = self.locale.language

        def is_called(name: str) -> bool:
            return contains(name, said, language) and contains(said, name, language)

        whole = [one for one in self.columns if is_called(one.label) or is_called(words(one.field))]
        meaning = meaning_of(said, language)
        partly = [one for one in self.columns if one.shown and contains(one.label, said, language)]
        meant = self.meant(meaning) if meaning else []
        return [one for one in whole if one.shown] or [one for one in meant if one.shown] or whole or meant or partly

    def value(self, said: str, among: Sequence[Column] | None = None) -> Condition | None:
        """The words as one of the rows' values. A part of one counts only in a field that is shown, or named."""
        shown = [one for one in self.columns if one.shown] if among is None else among
        # A person may be in `author` without anyone meaning that, so an object that isn't shown isn't searched.
        hidden = [one for one in self.columns if among is None and not one.shown and not self._is_an_object(one)]
        hidden = [one for one in hidden if one.kind != "number"]
        for columns, whole in ((shown, True), (shown, False), (hidden, True)):
            found = [(one, values) for one in columns if (values := self._matching(one, said, whole))]
            if not found:
                continue
            kept = {
                tuple(any(value in values for value in one.values(row)) for row in self.rows) for one, values in found
            }
            if len(kept) > 1 or (not whole and len(found[0][1]) > 1):
                options = [f"{one.label} {self.locale.text(value)}" for one, values in found for value in values]
                raise Refusal("ambiguous", said, options)
            return Condition(found[0][0].field, "is", tuple(found[0][1]))
        return None

    def _matching(self, column: Column, said: str, whole: bool) -> list[Any]:
        language, values = self.locale.language, self._distinct[column.field]
        if column.kind == "boolean":
            state = state_of(said, language)
            return [True] if whole and state and state == state_of(words(column.field), language) else []
        if column.kind == "date" or (column.kind == "number" and column.is_measure):
            return []
        if whole:
            return [one for one in values if any(is_same(said, name, language) for name in self._names(one))]
        if column.is_prose:
            return []
        ours = split(said)
        return [one for one in values if all(any(is_same(a, b, language) for b in split(str(one))[:8]) for a in ours)]

    def _names(self, value: Any) -> list[str]:
        options = (option for one in self.tool.requirements for option in one.options if option.value == value)
        return [str(value)[:200], *(name for option in options for name in option.synonyms)]

    def _is_an_object(self, column: Column) -> bool:
        return any(isinstance(row.get(column.field.split(".")[0]), dict) for row in self.rows)

    @cached_property
    def _distinct(self) -> dict[str, list[Any]]:
        def values(column: Column) -> list[Any]:
            found = (one for row in self.rows for one in column.values(row))
            return list(dict.fromkeys(one for one in found if not isinstance(one, list | dict)))

        return {one.field: values(one) for one in self.columns}


def _shown_first(columns: list[Column]) -> list[Column]:
    return [one for one in columns if one.shown] or columns
