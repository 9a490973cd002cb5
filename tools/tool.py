"""What a tool is, whatever format it came from."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from despachante.languages.grammar.text import fold
from despachante.tools.entities import Entity
from despachante.tools.identifiers import words as words
from despachante.tools.labels import label_from, title_from
from despachante.tools.results import Limits, ToolResult
from despachante.tools.returns import Returns

FurtherRead = Callable[[str, Callable[[], ToolResult]], ToolResult]  # takes a request's line, and what sends it
Location = Literal["path", "query", "header", "body", "whole_body"]


def merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Two nested objects as one. Where both have a value, that of `over` counts."""
    both = dict(under)
    for key, value in over.items():
        below = both.get(key)
        both[key] = merged(below if isinstance(below, dict) else {}, value) if isinstance(value, dict) else value
    return both


@dataclass(frozen=True)
class Option:
    value: Any
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True)
class FromRecord:
    """A value that is a field of the record named for another requirement."""

    requirement: str
    field: str


@dataclass(frozen=True)
class Mark:
    """The words of an example that answer a requirement."""

    start: int
    end: int
    requirement: str
    option: str | None = None


@dataclass(frozen=True)
class Requirement:
    """One value that a tool needs. The fields of a nested object are requirements of their own."""

    name: str  # dotted for a nested field: `address.street`
    question: str
    type: str = "text"  # what the words mean (month, cpf); `schema` says how the value is spelled
    required: bool = False
    many: bool = False  # a list of `type`
    options: tuple[Option, ...] = ()
    schema: dict[str, Any] = field(default_factory=dict)  # JSON Schema of the whole value, with any default
    path: tuple[str, ...] = ()  # keys down to a nested field; empty at the top level
    location: Location | None = None
    sent_name: str = ""  # what the system calls it, or its outermost object, where two values share a name
    separator: str = ""  # joins a list in a query or form; with none, the name repeats
    masked: bool | None = None  # the catalog's `sensitive`, if it says
    from_caller: str = ""  # the claim of the caller's identity that gives the value
    unit: str = ""  # of a number: percent, fraction, an ISO currency code, cent, second, kg; empty where it is open
    secret: bool = False  # a password or a token, which is never shown
    label: str = ""  # what staff see; by default, made from the question or the name
    items: tuple["Requirement", ...] = ()  # the fields of one item, in a list of objects
    entity: Entity | None = None
    entity_field: str = ""  # the field of the record that is sent
    given: dict[str, str] = field(default_factory=dict)  # for each need of the entity's reads, this tool's name for it
    from_record: FromRecord | None = None
    unspoken: bool = False  # it comes from a record and has no question of its own, so it isn't looked for
    filter: str = ""  # it is not sent, and keeps the reply's rows in which this field has its value

    def __post_init__(self) -> None:
        if not self.label:
            name = self.entity.name if self.entity else self.name
            object.__setattr__(self, "label", label_from(self.question, words(name) or name))

    @cached_property
    def wording(self) -> str:
        """Its name and its question, folded, to look for cues in."""
        return fold(f"{words(self.name)} {self.question}")

    @property
    def sensitive(self) -> bool:
        return (self.type == "cpf" or self.secret) if self.masked is None else self.masked


@dataclass(frozen=True, repr=False)
class Delivery:
    """One call, as a transport gets it."""

    tool: "Tool"
    arguments: dict[str, Any]  # with their defaults
    limits: Limits
    idempotency_key: str  # the audit record's id
    secrets: tuple[str, ...]  # the transport's and the call's, to mask in errors
    further_read: FurtherRead  # any other request that the call leads to goes through this, to be audited


class Transport(ABC):
    """How a tool's calls get to its system. Only `send` is required. The repr goes into the tool's fingerprint."""

    runs = True  # a write that runs waits for a yes
    simulated = False
    forwards_token = False  # needs the caller's own JWT, which `on_behalf` brings
    secrets: tuple[str, ...] = ()  # masked in replies
    unset: tuple[str, ...] = ()  # variables without which no call is sent

    @abstractmethod
    def send(self, delivery: Delivery) -> ToolResult:
        """Whatever the system does is in the result. A write is sent once."""

    def preview(self, tool: "Tool", arguments: Mapping[str, Any]) -> str:
        """The call in one line, less `secrets`. Raises `Invalid` for a value that can't be carried."""
        values = tool.as_sent(arguments).items()
        return f"{tool.name}({', '.join(f'{name}={json.dumps(value, ensure_ascii=False)}' for name, value in values)})"

    def on_behalf(self, token: str) -> "Transport":
        return self

    def location(self, requirement: Requirement) -> Location | None:
        return requirement.location

    @property
    def real(self) -> "Transport":
        """Itself or, for a mock, what it stands in for."""
        return self

    def __repr__(self) -> str:
        return type(self).__name__


@dataclass(frozen=True)
class Described(Transport):
    """The tool is only a description. If it came with a request, whoever sent it runs it, and it isn't simulated."""

    simulated: bool = True
    runs = False

    def send(self, delivery: Delivery) -> ToolResult:
        return ToolResult(sent=False, simulated=True)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    requirements: tuple[Requirement, ...] = ()
    schema: dict[str, Any] = field(default_factory=dict)  # JSON Schema of the arguments
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    effect: Literal["read", "write"] = "write"
    roles: tuple[str, ...] = ()
    transport: Transport = field(default_factory=Described)
    sentence: str = ""  # a template over the reply and the arguments
    sentences: dict[str, str] = field(default_factory=dict)  # by language, where the catalog has several
    body_rules: dict[str, Any] = field(default_factory=dict)  # JSON Schema of the body; other rules are in `schema`
    title: str = ""  # what staff see; by default, made from the description or the name
    fixed: dict[str, Any] = field(default_factory=dict)  # arguments that are always sent, and never read or asked
    preset: tuple[Requirement, ...] = ()  # how fixed values and paging parameters are sent, where the catalog says
    returns: Returns | None = None
    counter_examples: tuple[str, ...] = ()  # commands that it must not take
    marks: tuple[tuple[Mark, ...], ...] = ()  # for each example, if any is marked
    glossary: dict[str, str] = field(default_factory=dict)  # the company's words, and what they mean
    search_text: str = ""  # further words to index, which are never shown
    unless: tuple[str, ...] = ()  # it gives way to a tool with one of these names

    def __post_init__(self) -> None:
        if not self.title:
            object.__setattr__(self, "title", title_from(self.description, words(self.name) or self.name))

    def with_fixed(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return merged(arguments, self.fixed)

    def as_sent(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """With the fixed values, and without those that only filter the reply."""
        filters = {one.name for one in self.requirements if one.filter}
        return self.with_fixed({name: value for name, value in arguments.items() if name not in filters})

    @property
    def entities(self) -> dict[str, Entity]:
        found = [one.entity for outer in self.requirements for one in (outer, *outer.items)]
        return {one.name: one for one in (*found, self.returns and self.returns.entity) if one}

    @property
    def simulated(self) -> bool:
        return self.transport.simulated

    @property
    def own_words(self) -> str:
        """Words that a command may repeat without giving a value."""
        return " ".join([self.description, *self.keywords, *(one.question for one in self.requirements)])

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content, which keys caches."""
        return hashlib.sha256(repr(self).encode(errors="backslashreplace")).hexdigest()
