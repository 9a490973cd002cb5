"""A requirement's value as people read it, and the value that their typing gives."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, tzinfo
from typing import Any

from despachante.frontend.language import Language, fold
from despachante.frontend.state.client import Json
from despachante.frontend.widgets.masking import MASK

STEM = 4  # letters that an option shares with another form of the same word
_PUNCTUATED = ("cpf", "cnpj", "cep", "phone")
_MASKS = {"cpf": "###.###.###-##", "cnpj": "##.###.###/####-##", "cep": "#####-###"}


def current_value(requirement: Json, call: Json) -> Any:
    name = requirement["name"]
    return None if name in call["missing"] else call["values"].get(name, requirement["schema"].get("default"))


def records_of(requirement: Json, call: Json) -> list[Json]:
    """Those of its items' fields, or of its value. A requirement may send another field than a record's own value."""
    records: list[Json] = call["records"].get(requirement["name"], [])
    value = call["values"].get(requirement["name"])
    sent = value if isinstance(value, list) else [value]
    if not requirement.get("items") and len(sent) == len(records):
        records = [record | {"value": one} for record, one in zip(records, sent, strict=True)]
    return _told_apart(records)


def _told_apart(records: list[Json]) -> list[Json]:
    """A label is read back as its record, so namesakes get their detail or their value beside it."""

    def is_alone(record: Json, *fields: str) -> bool:
        alike = (one for one in records if all(one[name] == record[name] for name in ("entity", *fields)))
        return all(one["value"] == record["value"] for one in alike)

    def label(record: Json) -> str:
        more = record["detail"] if record["detail"] and is_alone(record, "label", "detail") else record["value"]
        return str(record["label"]) if is_alone(record, "label") else f"{record['label']} ({more})"

    return [one | {"label": label(one)} for one in records]


@dataclass(frozen=True)
class Spelling:
    requirement: Json
    language: Language
    records: list[Json] = field(default_factory=list)  # their labels stand for their values
    zone: tzinfo | None = None  # the user's

    @property
    def schema(self) -> Json:
        """Of one value. A record is named in words, whatever is sent for it."""
        schema: Json = {} if self.requirement.get("entity") else self.requirement["schema"]
        return schema.get("items", {}) if self.requirement["many"] else schema

    @property
    def hint(self) -> str:
        day = self.language("day_hint")
        return {"date": day, "time": "14:30", "date-time": f"{day} 14:30"}.get(self.schema.get("format", ""), "")

    def of_item(self, requirement: Json) -> "Spelling":
        return Spelling(requirement, self.language, self.records, self.zone)

    def shown(self, value: Any, *, named: bool = False) -> str:
        """Where it can't be edited. `named`: options are as in a drop-down."""
        if self.requirement.get("secret") and value is not None:
            return MASK
        if isinstance(value, list) and (fields := self.requirement.get("items")):
            rows = (
                [self.of_item(one).shown(field_of(item, one["name"]), named=named) for one in fields] for item in value
            )
            return "\n".join(" · ".join(filter(None, row)) for row in rows)
        if isinstance(value, list) and not any(isinstance(item, dict) for item in value):
            return "; ".join(self.shown(item, named=named) for item in value)
        return self.option(value) if named else self.written(value)

    def option(self, value: Any) -> str:
        """With the catalog's word for it, where that says something more: "2 (alta)"."""
        text, options = self.written(value), self.requirement.get("options", [])
        if value not in options:
            return text
        spaced = text.replace("_", " ")
        text = text if spaced in options else spaced
        name = dict(enumerate(self.requirement.get("option_names", []))).get(options.index(value))
        return f"{text} ({name})" if name and fold(name)[:STEM] != fold(text)[:STEM] else text

    def written(self, value: Any) -> str:
        """One value, as `read` takes it back."""
        kind, language = self.requirement["type"], self.language
        if record := next((one for one in self._records if str(one["value"]) == str(value)), None):
            return str(record["label"])
        if kind == "month" and type(value) is int and 1 <= value <= 12:
            return language.month(value)
        if not isinstance(value, str):
            return language.show(value, 2 if kind == "money" else 0, grouped=kind == "money")
        if value.isalnum() and len(value) == _MASKS.get(kind, "").count("#"):
            return _MASKS[kind].replace("#", "{}").format(*value)
        with suppress(ValueError):
            if self.schema.get("format") == "time":
                return language.clock(time.fromisoformat(value))
            if self.schema.get("format") == "date-time":
                moment = datetime.fromisoformat(value)
                moment = moment.astimezone(self.zone) if moment.tzinfo and self.zone else moment
                return f"{language.day(moment)} {language.clock(moment)}"
        return language.show(value) if self.schema.get("format") == "date" else value

    def read(self, text: str) -> Any:
        """Raises `ValueError` with a sentence for the user."""
        schema, language = self.schema, self.language
        if self.requirement.get("entity"):
            return next((one["value"] for one in self._records if one["label"] == text), text)
        if self.requirement["type"] in _PUNCTUATED:
            bare = re.sub(r"[\s()./-]", "", text)
            if schema.get("type") == "integer":
                return int(bare) if bare.isdecimal() and len(bare) < 20 else text
            return bare if _fits(schema, bare) else text
        match schema.get("type"), schema.get("format"):
            case "integer", _:
                return language.read_whole_number(text)
            case "number", _:
                return language.read_number(text)
            case _, "date":
                return language.read_day(text).isoformat()
            case _, "time":
                return language.read_clock(text).isoformat()
            case _, "date-time":
                if not (parts := re.fullmatch(r"(.+?),?\s+([0-9]{1,2}(?:[:h].*|\s*[ap]\.?m\.?))", text, re.IGNORECASE)):
                    raise ValueError(language("not_a_moment", text=text, example=self.hint))
                day, clock = language.read_day(parts[1]), language.read_clock(parts[2])
                return datetime.combine(day, clock, self.zone).isoformat()
        return text

    @property
    def _records(self) -> list[Json]:
        return [one for one in self.records if one["entity"] == self.requirement.get("entity")]


def field_of(item: Any, name: str) -> Any:
    for step in name.split("."):
        item = item.get(step) if isinstance(item, dict) else None
    return item


def with_field(item: Json, name: str, value: Any) -> Json:
    outer, _, inner = name.partition(".")
    changed = item | {outer: (with_field(item.get(outer, {}), inner, value) or None) if inner else value}
    return {key: one for key, one in changed.items() if one is not None}


def _fits(schema: Json, text: str) -> bool:
    try:
        return len(text) >= schema.get("minLength", 0) and bool(re.search(schema.get("pattern", ""), text))
    except re.error:  # another dialect; the service will judge
        return False
