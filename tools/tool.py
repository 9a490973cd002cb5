"""What a tool is, whatever format it came from."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

Location = Literal["path", "query", "header", "body", "whole_body"]
Encoding = Literal["json", "form", "multipart"]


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

    @property
    def sensitive(self) -> bool:
        return (self.type == "cpf" or self.secret) if self.masked is None else self.masked


@dataclass(frozen=True)
class OAuth:
    """OAuth2 client credentials."""

    token_url: str
    client_id: str = field(repr=False)
    client_secret: str = field(repr=False)
    scopes: tuple[str, ...] = ()
    in_body: bool = False  # else as HTTP Basic


@dataclass(frozen=True)
class Endpoint:
    method: str
    base_url: str
    path: str
    headers: dict[str, str] = field(default_factory=dict, repr=False)  # may hold secrets
    query: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # sent with every call
    secrets: tuple[str, ...] = field(default=(), repr=False)  # masked wherever a call is shown
    encoding: Encoding = "json"  # of the body
    text_reply: bool = False  # a reply that is not JSON is passed on as text
    oauth: OAuth | None = None
    forwards_token: bool = False  # the caller's own JWT goes as the bearer token
    unset: tuple[str, ...] = ()  # variables without which no call is sent


@dataclass(frozen=True)
class Mock:
    reply: Any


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
    endpoint: Endpoint | None = None
    function: Callable[[dict[str, Any]], Any] | None = field(default=None, repr=False)  # takes the arguments object
    mock: Mock | None = None  # answers in place of the endpoint or function
    sentence: str = ""  # a template over the reply and the arguments
    secrets: tuple[str, ...] = field(default=(), repr=False)  # masked in what the function returns or raises
    callers_own: bool = False  # came with a request, and is run by whoever sent it
    body_rules: dict[str, Any] = field(
        default_factory=dict
    )  # JSON Schema of the body; other rules are `schema`'s allOf

    @property
    def simulated(self) -> bool:
        return self.mock is not None or (self.endpoint is None and self.function is None and not self.callers_own)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content, which keys caches."""
        return hashlib.sha256(repr(self).encode(errors="backslashreplace")).hexdigest()
