"""The words of one request, as they are dealt out to its mentions."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence

from despachante.agents.calls import Evidence
from despachante.agents.linking.names import Names
from despachante.agents.linking.words import POINTING, Word, compiled, content, split
from despachante.languages import PHRASEBOOKS
from despachante.languages.grammar.text import Text
from despachante.tools.entities import Entity
from despachante.tools.tool import Tool

Span = tuple[int, int]
TAKEN = "|"
REACH = 40  # characters at which a word may stand before the one that it introduces


class Request:
    """`text` is the command with single spaces, and `free` is this request's part of it, folded, less what is taken."""

    def __init__(self, sent: str, place: Span, tool: Tool, names: Names) -> None:
        self.names, self.language, self.pointing = names, names.language, POINTING[names.language]
        self._source = Text.of(sent)
        self.plain = self._source.plain
        letters = (self._source.typed(n, n + 1) for n in range(len(self.plain)))
        self.text = "".join(" " if one.isspace() else unicodedata.normalize("NFC", one)[0] for one in letters)
        self.start, self.end = self.span(Evidence("", *place))
        self.free = " " * self.start + self.plain[self.start : self.end].ljust(len(self.text) - self.start)
        self._common = {word.text for word in split(f"{tool.title} {tool.own_words}", self.language)}

    def __getitem__(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def matches(self, pattern: str, entity: Entity | None = None) -> list[Span]:
        return [one.span() for one in compiled(pattern, self.language, entity).finditer(self.free)]

    def before(self, pattern: str, at: int, entity: Entity | None = None) -> re.Match[str] | None:
        return compiled(rf"(?:{pattern})(?= ?$)", self.language, entity).search(self.plain, max(at - REACH, 0), at)

    def named(self, entity: Entity | None, read: Sequence[Span] = ()) -> list[Span]:
        """Where free words name a record. A name's first word counts if the reader marked it, or "of" leads to it."""
        if entity is None:
            return []
        text = "".join(free if free in (" ", TAKEN) else own for own, free in zip(self.text, self.free, strict=True))
        lead = f"{self.pointing.of}|{self.pointing.into}|{{noun}}"
        found = ((one.sure, (one.start, one.end)) for one in self.names.find(text, entity, self._common))
        return [span for sure, span in found if sure or overlap(read, span) or self.before(lead, span[0], entity)]

    def telling(self, span: Span, entity: Entity | None) -> list[Word]:
        """The free words there that are neither the tool's own nor mere glue. Offsets count from the span's start."""
        glue = re.compile(f"{PHRASEBOOKS[self.language].fillers}|{self.pointing.me}|{self.pointing.glue}")
        words = content(self.free[span[0] : span[1]], self.language, entity)
        return [one for one in words if one.text not in self._common and not glue.fullmatch(one.text)]

    def is_quoted(self, at: int) -> bool:
        return bool(re.search(r"""[:"'“‘«] ?$""", self.plain[max(at - 2, 0) : at]))

    def is_free(self, span: Span) -> bool:
        return TAKEN not in self.free[span[0] : span[1]]

    def take(self, spans: Sequence[Span]) -> None:
        for start, end in spans:
            self.free = self.free[:start] + TAKEN * (end - start) + self.free[end:]

    def span(self, said: Evidence) -> Span:
        return bisect_left(self._source.starts, said.start), bisect_left(self._source.starts, said.end)

    def evidence(self, start: int, end: int) -> Evidence:
        return Evidence(self._source.typed(start, end), self._source.starts[start], self._source.ends[end - 1])


def overlap(spans: Sequence[Span], span: Span) -> bool:
    return any(start < span[1] and span[0] < end for start, end in spans)
