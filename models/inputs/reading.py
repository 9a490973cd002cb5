"""What any reader is asked and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Question:
    name: str
    text: str
    type: str = "text"
    many: bool = False
    options: tuple[str, ...] = ()  # ("true", "false") for a boolean
    examples: tuple[str, ...] = ()  # answers that other commands gave


@dataclass(frozen=True)
class Sheet:
    """One tool as the reader sees it. With no questions, only its fit is judged."""

    name: str
    description: str
    questions: tuple[Question, ...] = ()
    examples: tuple[str, ...] = ()  # commands that it serves


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    score: float  # log-odds against "not said"


@dataclass(frozen=True)
class Choice:
    score: float  # log-odds against "not said"
    evidence: Span


@dataclass
class Answer:
    spans: list[Span] = field(default_factory=list)  # the likeliest first; they may overlap
    choices: list[Choice] = field(default_factory=list)  # one for each option, where the reader can choose


@dataclass
class Reading:
    answers: list[Answer]
    fit: float | None = None  # log-odds that the tool serves the command, where the reader can judge
    breaks: dict[int, float] = field(default_factory=dict)  # offset → log-odds that a further request starts there
    stated: list[Span] = field(default_factory=list)  # each word, with the log-odds that it is part of some value


class Reader(Protocol):
    def read(self, command: str, sheets: Sequence[Sheet]) -> list[Reading]: ...
