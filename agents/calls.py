"""What reading a command gives."""

from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["ready", "unsure", "needs_input", "no_tool"]


@dataclass(frozen=True)
class Evidence:
    text: str
    start: int
    end: int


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
        "rule", "identity", "changed", "kept", "again",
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


@dataclass
class Interpretation:
    calls: list[Call]
    trace: dict[str, Any] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        if not self.calls:
            return "no_tool"
        if any(call.missing for call in self.calls):
            return "needs_input"
        return "unsure" if any(call.doubts for call in self.calls) else "ready"
