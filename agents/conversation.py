"""What goes into a turn and what comes out of it. The state is plain data, so it can be stored between turns."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from despachante.agents.calls import Call, Evidence, Record
from despachante.agents.views import Answer
from despachante.tools.results import Outcome

Status = Literal["ready", "done", "failed", "needs_confirmation", "needs_input", "unsure", "no_tool"]


@dataclass(frozen=True)
class Caller:
    name: str = "local"  # owns conversations and signs the audit: `key:ana`, `jwt:<sub>` or `local`
    roles: frozenset[str] | None = None  # None: the machine's operator, who may use every tool
    claims: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
    token: str | None = field(default=None, repr=False)  # a JWT, for systems that take the caller's own

    def may_use(self, roles: tuple[str, ...]) -> bool:
        return self.roles is None or not roles or not self.roles.isdisjoint(roles)


@dataclass(frozen=True)
class Message:
    """Typed text or, from a page, a choice of tool, edited arguments or a confirmation."""

    command: str | None = None
    tool: str | None = None
    arguments: dict[str, Any] | None = None
    confirm: str | None = None
    now: datetime | None = None
    locale: str | None = None
    call: int | None = None  # which of the calls `arguments` edits
    dry_run: bool = False
    scripted: bool = False  # written before the calls were shown, so its yes settles no doubt
    relayed: bool = False  # a model passes the words on, so a yes among them confirms no write
    hold: bool = False  # no call is run in this turn: those that would have run wait for a confirmation
    cancel: bool = False  # drops what is waiting, in no language
    choice: int | None = None  # one of the last reply's `choices`, from 0
    more: bool = False  # asks for the next rows of the last read
    look_up: bool = False  # lets a dry run, or a mere reading, look records up


@dataclass(frozen=True)
class Memory:
    """The records that can be referred to. It outlasts the calls."""

    listed: tuple[Record, ...] = ()  # the rows shown last, which "the second" counts in
    partial: bool = False  # their list has more
    source: Call | None = None  # the read that gave them, which "all of them" repeats where it showed only some
    focus: tuple[Record, ...] = ()  # the records last spoken of, of each entity, which "it" and "her" stand for
    topic: str = ""  # the entity whose focus a command means when it names no record at all


@dataclass
class State:
    calls: list[Call] = field(default_factory=list)  # waiting for a value or for a yes
    pending: str | None = None  # names exactly the calls that were shown; None while a value is missing
    command: str | None = None  # that the calls came from
    language: str | None = None
    replies: list[str] = field(default_factory=list)  # that changed the calls since
    private: list[str] = field(default_factory=list)  # words in those that the audit must not keep
    shown: str | None = None  # a digest of the requests that `pending` stands for
    rehearsal: bool = False  # they were shown in a dry run, so a yes sends nothing
    last: list[Call] = field(default_factory=list)  # ran last; "and for May?" builds on them
    wrote: bool = False  # a write among them took place, or may have
    secret: bool = False  # `command` and `replies` may hold a secret, anywhere
    confirmed: str | None = None  # the `pending` that ran `last`
    receipts: dict[str, list["Result"]] = field(default_factory=dict)  # by the `pending` that ran them
    interrupted: bool = False  # a turn began from this state, and never ended
    suggestions: list[str] = field(default_factory=list)  # tools that were offered for `command`
    memory: Memory = field(default_factory=Memory)

    @property
    def phase(self) -> Literal["idle", "asking", "confirming", "offering", "finished"]:
        if self.calls:
            return "confirming" if self.pending else "asking"
        return "offering" if self.suggestions else "finished" if self.last else "idle"


@dataclass
class ShownDoubt:
    reason: str
    text: str
    message: str


@dataclass
class ShownRecord:
    entity: str
    value: Any
    label: str
    detail: str = ""


@dataclass
class Choice:
    """A record among namesakes, or a tool that may have been meant."""

    label: str
    detail: str = ""


@dataclass
class ShownCall:
    name: str
    arguments: dict[str, Any]
    missing: list[str]
    confidence: float
    evidence: dict[str, Evidence]
    request: str | None = None  # method and URL, with secrets masked, or `name(a=1)`
    effect: Literal["read", "write"] = "write"
    simulated: bool = False
    values: dict[str, Any] = field(default_factory=dict)  # the arguments by requirement name, as edits take them
    problems: dict[str, str] = field(default_factory=dict)  # why a value was refused
    doubts: list[ShownDoubt] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)  # other tools that may have been meant
    title: str = ""  # the tool's, for people
    labels: dict[str, str] = field(default_factory=dict)  # of all its requirements, for people
    records: dict[str, list[ShownRecord]] = field(default_factory=dict)  # that the values stand for
    not_looked_up: list[str] = field(default_factory=list)  # these values are names as they were said
    from_call: dict[str, int] = field(default_factory=dict)  # values that an earlier call's result will give
    fixed: dict[str, str] = field(default_factory=dict)  # what a write always sets, by label, for people


@dataclass
class Result:
    name: str
    status: Literal["done", "failed"]
    message: str
    request: str | None = None
    http_status: int | None = None
    data: Any = None
    outcome: Outcome = "not_sent"
    arguments: dict[str, Any] = field(default_factory=dict)
    simulated: bool = False
    sentence: str | None = None  # the tool's template, filled
    title: str = ""  # the tool's, and the record's that it acted on
    answer: Answer | None = None  # `message`, in parts that a page can draw


@dataclass
class Reply:
    status: Status
    message: str
    language: str
    calls: list[ShownCall] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    pending: str | None = None
    trace: dict[str, Any] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # how `message` opens, for a page that draws the calls itself
    repeated: bool = False  # `results` are those of an earlier turn, and nothing was sent in this one
    choices: list[Choice] = field(default_factory=list)  # that `message` asks to choose from
    suggestions: list[str] = field(default_factory=list)  # the names of the tools, where `choices` are tools
    card: str = ""  # the lines of `message` that list the calls
    examples: list[str] = field(default_factory=list)  # commands to try, as `message` lists them
    more: bool = False  # the last read has further rows

    def after(self, *remarks: str) -> "Reply":
        return replace(self, message="\n".join([*remarks, self.message]), remarks=[*remarks, *self.remarks])
