"""A command as the agent reads it: checked, composed, and with its language and clock."""

import unicodedata
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import cached_property
from itertools import accumulate

import regex

from despachante.agents.calls import Evidence
from despachante.languages.grammar.match import Prefer
from despachante.values import CLOCKED, Context, Match, find, fold

LONGEST = 8000


class CommandError(ValueError):
    """The request can't be read at all."""


def check_command(text: str) -> str:
    if not any(unicodedata.category(letter)[0] not in "CZ" for letter in text):
        raise CommandError("The command is empty. Type what you want done.")
    if len(text) > LONGEST:
        raise CommandError(f"The command has {len(text):,} characters, and the limit is {LONGEST:,}. Shorten it.")
    if regex.search(r"\p{Surrogate}", text):
        raise CommandError("The command is not valid Unicode text. Send it as UTF-8.")
    return text


@dataclass(frozen=True)
class Command:
    text: str  # NFC, as the models and the catalog's options expect
    language: str
    now: datetime
    sent: str
    origins: tuple[int, ...]  # where each character of `text`, and its end, lies in `sent`
    zones: tuple[tzinfo, ...] = ()  # where the user may be, when nothing says that `now` is their clock
    _found: dict[tuple[str, Prefer], list[Match]] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def of(cls, sent: str, language: str, now: datetime, zones: tuple[tzinfo, ...] = ()) -> "Command":
        letters = regex.findall(r"\X", check_command(sent))
        composed = [unicodedata.normalize("NFC", letter) for letter in letters]
        starts = accumulate(map(len, letters), initial=0)
        origins = [start for start, letter in zip(starts, [*composed, " "], strict=True) for _ in letter]
        return cls("".join(composed), language, now, sent, tuple(origins), zones)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    def part(self, start: int, end: int) -> "Command":
        return replace(self, text=self.text[start:end], origins=self.origins[start : end + 1])

    def evidence(self, start: int, end: int) -> Evidence:
        start, end = self.origins[start], self.origins[end]
        return Evidence(self.sent[start:end], start, end)

    def find(self, kind: str, prefer: Prefer = "nearest") -> list[Match]:
        if (kind, prefer) not in self._found:  # every requirement of every candidate tool asks
            self._found[kind, prefer] = find(kind, self.text, Context(self.language, self.now, prefer))
        return list(self._found[kind, prefer])

    def depends_on_zone(self, kind: str, match: Match) -> bool:
        """Whether "today" or "at 3" would be something else where the user may be."""

        def readings(command: Command) -> list[object]:
            found = [one for one in command.find(kind) if one.start == match.start and not one.problem]
            return [datetime.fromisoformat(one.value) if kind == "datetime" else one.value for one in found]

        return kind in CLOCKED and any(readings(other) != readings(self) for other in self._elsewhere)

    @cached_property
    def _elsewhere(self) -> list["Command"]:
        return [replace(self, now=self.now.astimezone(zone), zones=()) for zone in self.zones]
