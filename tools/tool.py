"""What a tool is, whatever format it came from."""

import hashlib
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from despachante.languages.grammar.text import fold
from despachante.tools.results import Limits, ToolResult

Location = Literal["path", "query", "header", "body", "whole_body"]


def words(identifier: str) -> str:
    """`getUser_byID` as `get user by id`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", identifier)
    return " ".join(re.split(r"[\s_.]+", spaced)).strip().lower()


@dataclass(frozen=True)
class Option:
    value: Any
    synonyms: tuple[str, ...] = ()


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
        values = arguments.items()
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
    body_rules: dict[str, Any] = field(default_factory=dict)  # JSON Schema of the body; other rules are in `schema`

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
