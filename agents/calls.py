"""What reading a command gives."""

from dataclasses import dataclass, field
from typing import Any, Literal

from despachante.agents.views import Query

Status = Literal["ready", "unsure", "needs_input", "no_tool"]
Source = Literal["command", "catalog", "caller", "reply"]


@dataclass(frozen=True)
class Evidence:
    """The words that gave a value or, where it came from elsewhere, that pointed at it. There may be none."""

    text: str
    start: int
    end: int
    source: Source = "command"


@dataclass(frozen=True)
class Record:
    """One row of a system, as much of it as a conversation needs."""

    entity: str
    value: Any  # what a requirement sends
    label: str
    detail: str = ""  # tells it from its namesakes
    names: tuple[str, ...] = ()  # what people call it
    key: str = ""  # identifies it among its entity's records
    fields: dict[str, Any] = field(default_factory=dict, hash=False)  # those that some tool takes from it
    scope: dict[str, Any] = field(default_factory=dict, hash=False)  # what the read that found it was given
    said: str = ""  # the mention that was linked to it


@dataclass(frozen=True)
class Problem:
    """Why something that was said can't be the value."""

    reason: str
    text: str
    limit: Any = None


@dataclass(frozen=True)
class Alternative:
    value: Any
    evidence: Evidence


@dataclass(frozen=True)
class Doubt:
    reason: Literal[
        "tool", "value", "scale", "shared", "clock", "unused", "part", "long", "low",
        "rule", "identity", "changed", "kept", "again", "page",
    ]  # fmt: skip
    text: str = ""


@dataclass
class Call:
    name: str
    values: dict[str, Any] = field(default_factory=dict)  # by requirement name, spelled as the schema wants
    evidence: dict[str, Evidence] = field(default_factory=dict)
    problems: dict[str, Problem] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    confidence: float = 1.0
    alternatives: dict[str, list[Alternative]] = field(default_factory=dict)  # the likeliest first
    refused: dict[str, list[Any]] = field(default_factory=dict)  # values that the system has turned down
    query: Query | None = None  # what is asked of a read's reply
    said: tuple[int, int] | None = None  # where its request lies in the command as sent
    mentions: dict[str, Any] = field(default_factory=dict)  # the values that name records, as they were said
    hints: list[str] = field(default_factory=list)  # words that nothing took, which may tell namesakes apart
    changes: dict[str, Literal["add", "remove"]] = field(default_factory=dict)  # to lists that its record has
    unlinked: list[str] = field(default_factory=list)  # mentions that weren't looked up, and stand in for their values
    records: dict[str, list[Record]] = field(default_factory=dict)  # that the values stand for
    choices: dict[str, list[Record]] = field(default_factory=dict)  # to choose from, for a mention that isn't linked
    from_call: dict[str, int] = field(default_factory=dict)  # values that an earlier call of the plan will give


@dataclass
class Interpretation:
    calls: list[Call]
    trace: dict[str, Any] = field(default_factory=dict)
    suggestions: list[str] = field(default_factory=list)  # with no call: the names of tools that may have been meant

    @property
    def status(self) -> Status:
        if not self.calls:
            return "no_tool"
        if any(call.missing for call in self.calls):
            return "needs_input"
        return "unsure" if any(call.doubts for call in self.calls) else "ready"
