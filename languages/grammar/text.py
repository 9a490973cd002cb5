"""Text without case or accents, which remembers where each character came from."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from despachante.languages.grammar.match import Match

T = TypeVar("T")
Span = TypeVar("Span", bound=Any)  # has a `start` and an `end`
_PLAIN = dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | dict.fromkeys("\u2018\u2019\u00b4`", "'")
_PLAIN["\u2044"] = "/"
_REACH = 48  # how far a cue may stand before a value; a bound keeps every search linear


@lru_cache(maxsize=4096)
def _fold_char(char: str) -> str:
    if char in _PLAIN:
        return _PLAIN[char]
    category = unicodedata.category(char)
    if category in ("Lo", "No") and char not in "ºª":  # Hangul, and the "²" that must not turn 5² into 52
        return char
    base = [c for c in unicodedata.normalize("NFKD", char).lower() if not unicodedata.combining(c)]
    return base[0] if len(base) == 1 else char


def _letters(text: str) -> Iterator[tuple[str, int, int]]:
    """Each folded letter with its span, which is longer than one in decomposed (NFD) text."""
    start = 0
    while start < len(text):
        char, end = text[start], start + 1
        while end < len(text) and text[end] >= "\u0300":
            if "\u1161" <= text[end] <= "\u11c2" and len(joined := unicodedata.normalize("NFC", char + text[end])) == 1:
                char = joined
            elif not unicodedata.combining(text[end]):
                break
            end += 1
        yield _fold_char(char), start, end
        start = end


def fold(text: str) -> str:
    """Lower case without accents, Hangul intact, and as long as `text`.

    A decomposed (NFD) word gets shorter, so spaces after it make up the difference.
    """
    if text.isascii():
        return text.lower()
    if max(text) < "\u0300":  # no combining marks: the usual case, and a quick one
        return "".join(map(_fold_char, text))
    folded, owed = [], 0
    for char, start, end in _letters(text):
        if owed and not char.isalnum():
            folded.append(" " * owed)
            owed = 0
        folded.append(char if not unicodedata.combining(char) else " ")
        owed += end - start - 1
    return "".join(folded) + " " * owed


def folded(text: str) -> str:
    """The start of a description, in lower case with no accents."""
    return fold(unicodedata.normalize("NFC", text[:2000]))


@dataclass(frozen=True)
class Text:
    """`plain` is what patterns read: folded, with single spaces. Character i is source[starts[i]:ends[i]]."""

    source: str
    plain: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, source: str) -> "Text":
        # The usual case, and a quick one: no combining or invisible marks, and no spaces but single plain ones.
        is_simple = source.isprintable() and max(source, default="") < "\u0300"
        if is_simple and "  " not in (plain := "".join(map(_fold_char, source))):
            return cls(source, plain, list(range(len(source))), list(range(1, len(source) + 1)))
        chars: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for char, start, end in _letters(source):
            if char.isspace():
                char = "\n" if char == "\n" else " "
                if chars and chars[-1].isspace():
                    chars[-1] = min(char, chars[-1])  # a line break wins: it keeps two values apart
                    continue
            elif unicodedata.category(char) == "Cf":  # invisible marks left by copy and paste
                continue
            chars.append(char)
            starts.append(start)
            ends.append(end)
        return cls(source, "".join(chars), starts, ends)

    def rewrite(self, edits: Iterable[tuple[int, int, str]]) -> "Text":
        """Replace sorted spans of `plain`; each new character stands for its whole span."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        at = 0
        for start, end, new in edits:
            pieces += [self.plain[at:start], new]
            starts += [*self.starts[at:start], *[self.starts[start]] * len(new)]
            ends += [*self.ends[at:start], *[self.ends[end - 1]] * len(new)]
            at = end
        plain = "".join(pieces) + self.plain[at:]
        return Text(self.source, plain, [*starts, *self.starts[at:]], [*ends, *self.ends[at:]])

    def locate(self, other: "Text", start: int, end: int) -> tuple[int, int]:
        """Where a span of another view of the same source lies in this one."""
        return bisect_left(self.starts, other.starts[start]), bisect_left(self.starts, other.ends[end - 1])

    def typed(self, start: int, end: int) -> str:
        return self.source[self.starts[start] : self.ends[end - 1]]

    def match(self, start: int, end: int, value: Any, **details: Any) -> Match:
        return Match(self.starts[start], self.ends[end - 1], self.typed(start, end), value, **details)

    def after(self, expression: str, at: int) -> re.Match[str] | None:
        """The expression, if it starts at `at`."""
        return pattern(expression).match(self.plain, at)

    def before(self, expression: str, at: int) -> re.Match[str] | None:
        """The expression, if it ends at `at`."""
        return pattern(rf"(?:{expression})\Z").search(self.plain, max(0, at - _REACH), at)

    def between(self, expression: str, start: int, end: int) -> re.Match[str] | None:
        """The expression, if it fills the gap."""
        return pattern(expression).fullmatch(self.plain, start, end) if 0 <= end - start <= _REACH else None

    def is_all(self, start: int, end: int) -> bool:
        """Whether the span is the whole text, punctuation aside: a short reply."""
        return bool(self.between(r"[ \n\"']*", 0, start) and self.between(r"[ \n.!?\"']*", end, len(self.plain)))


NEVER = "(?!)"
SYLLABLES = "가-힣"  # letters beyond a to z, for a character class: particles attach to them with no space


@lru_cache(maxsize=1024)
def pattern(expression: str) -> re.Pattern[str]:
    # ASCII, so that \b falls between a digit and the Korean particle attached to it
    return re.compile(expression, re.ASCII)


def either(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first."""
    return "(?:" + ("|".join(re.escape(word) for word in sorted(words, key=lambda w: (-len(w), w))) or NEVER) + ")"


def table(**groups: str) -> dict[str, str]:
    """From `meaning="word other_word"` to {"word": "meaning", "other word": "meaning"}."""
    return by_word(groups)


def by_word(groups: Mapping[T, str]) -> dict[str, T]:
    return {word.replace("_", " "): meaning for meaning, words in groups.items() for word in words.split()}


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


def numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    """From "um|uma dois|duas" to {"um": 1, "uma": 1, "dois": 2, "duas": 2}."""
    groups = enumerate(words.split())
    return {word.replace("_", " "): first + i * step for i, group in groups for word in group.split("|")}


def longest(found: Iterable[Span], rank: Callable[[Span], Any] = lambda one: one.start - one.end) -> list[Span]:
    """In order. Of those that overlap, the longest or else the lowest in `rank`; of equals, the first."""
    taken: set[int] = set()
    kept = []
    for one in sorted(found, key=rank):
        if taken.isdisjoint(span := range(one.start, one.end)):
            taken.update(span)
            kept.append(one)
    return sorted(kept, key=lambda one: one.start)


def captured(match: re.Match[str]) -> dict[str, str]:
    """The groups that took part. A name can't appear twice in a pattern, so `minute2` counts as `minute`."""
    return {name.rstrip("2"): value for name, value in match.groupdict().items() if value is not None}
