"""What became of a call, whatever its transport, and the limits that it ran under."""

from dataclasses import dataclass, field
from typing import Any, Literal

Problem = Literal[
    "unreachable",
    "timeout",
    "too_large",
    "not_json",
    "rejected",
    "server_error",
    "redirect",
    "not_configured",
    "no_token",
    "crashed",
]
Outcome = Literal["done", "failed", "not_sent", "unknown"]


@dataclass(frozen=True)
class Limits:
    timeout_seconds: float = 15.0  # for the whole exchange, from name lookup to the last byte
    max_reply_bytes: int = 5_000_000  # after decompression
    read_attempts: int = 3
    backoff_seconds: float = 0.25  # before the second attempt; it doubles
    max_wait_seconds: float = 10.0  # between the attempts of one call, in all


@dataclass(frozen=True)
class Attempt:
    status: int | None
    problem: Problem | None
    seconds: float
    waited_seconds: float = 0.0  # before it


@dataclass(frozen=True)
class ToolResult:
    status: int | None = None
    data: Any = None  # the reply's JSON, also when it is an error's
    problem: Problem | None = None
    detail: str = ""  # the system's own message
    sent: bool = True  # false only when the request surely never left
    simulated: bool = False
    sentence: str | None = None
    retry_after: str | None = field(default=None, repr=False)  # the header, as written
    headers: dict[str, str] = field(default_factory=dict, repr=False, compare=False)  # about paging; in lower case
    attempts: tuple[Attempt, ...] = ()
    text: str | None = field(default=None, repr=False, compare=False)  # of a success that is not JSON
    writes: bool = False

    @property
    def outcome(self) -> Outcome:
        """What became of the call. After `unknown`, a write may have taken place and must not be sent again."""
        if self.problem is None:
            return "done"
        if not self.sent:
            return "not_sent"
        if self.problem == "rejected" or 400 <= (self.status or 0) < 500:
            return "failed"
        # A system may break after it has written, and a gateway's 502 or 504 says nothing of what is behind it.
        broke = self.problem == "crashed" or ((self.status or 0) >= 500 and self.status not in (502, 504))
        return "failed" if broke and not self.writes else "unknown"
