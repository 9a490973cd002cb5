"""A kind of record that people name and a system knows by id, with the reads that find one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from despachante.tools.sentence import fill

if TYPE_CHECKING:
    from despachante.tools.tool import Tool


@dataclass(frozen=True)
class Entity:
    """Its fields are dotted: `repository.name`."""

    name: str
    value: str  # what a requirement sends
    names: tuple[str, ...] = ()  # what people say
    label: str = ""  # a template over a record
    details: tuple[str, ...] = ()  # what tells namesakes apart
    key: tuple[str, ...] = ()  # together they identify a record, where `value` alone doesn't
    words: tuple[str, ...] = ()  # what people call the kind
    list: "Tool | None" = None
    search: "Tool | None" = None
    get: "Tool | None" = None
    self: "Tool | None" = None  # gives the caller's own record
    search_by: str = ""  # the requirement of `search` that takes the text
    get_by: str = ""  # the requirement of `get` that takes the value
    self_claim: str = ""  # in place of `self`: the claim that holds the caller's value

    @property
    def reads(self) -> tuple["Tool", ...]:
        return tuple(read for read in (self.list, self.search, self.get, self.self) if read)

    def needs(self, read: "Tool") -> tuple[str, ...]:
        """What one of its reads must be given by the call that it serves, such as the project of a label."""
        own = self.search_by if read is self.search else self.get_by if read is self.get else ""
        return tuple(one.name for one in read.requirements if one.required and one.name != own)

    def value_of(self, record: Any) -> Any:
        return field_of(record, self.value)

    def key_of(self, record: Any) -> tuple[Any, ...]:
        return tuple(field_of(record, field) for field in self.key or (self.value,))

    def names_of(self, record: Any) -> tuple[str, ...]:
        found = (name for field in self.names for name in _flat(field_of(record, field)))
        texts = (str(name).strip() for name in found if type(name) in (str, int))
        return tuple(dict.fromkeys(filter(None, texts)))

    def label_of(self, record: Any) -> str:
        """A record that lacks the template's fields goes by its first name, else by its value."""
        if label := (fill(self.label, record, {}) or "").strip():
            return label
        return fill("{name}", {"name": next(iter(self.names_of(record)), self.value_of(record))}, {}) or ""

    def details_of(self, record: Any) -> dict[str, Any]:
        return {field: value for field in self.details if (value := field_of(record, field)) not in (None, "", [])}


def field_of(record: Any, field: str) -> Any:
    """None when it is absent. Through a list, as in `labels.name`, it is a list, unless a number picks one item."""
    if not field:
        return record
    if isinstance(record, dict) and field in record:  # OData's `@odata.nextLink` is one key
        return record[field]
    step, _, rest = field.partition(".")
    if isinstance(record, dict):
        return field_of(record.get(step), rest)
    if not isinstance(record, list):
        return None
    if step.isdecimal():
        return field_of(record[int(step)], rest) if int(step) < len(record) else None
    return [value for item in record for value in _flat(field_of(item, field)) if value is not None]


def _flat(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
