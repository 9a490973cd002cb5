"""A command as what it asks of rows: operations, dates, numbers and words, with what qualifies each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Any

import regex

from despachante.agents.replies.meanings import QUESTIONS, split
from despachante.languages import CUES
from despachante.languages.grammar.answers import Extreme
from despachante.values import Context, Match, find, fold, tense

FIGURES = ("count", "sum", "total", "average")
OPERATIONS = (*FIGURES, "extreme", "ascending", "descending")
QUESTION_WORDS = ("who", "asks")
CONTENT = ("word", "date", "number", "overdue")
_QUALIFIERS = ("negation", "about", "having", "by", "either", "of")


@dataclass(eq=False)
class Token:
    kind: str  # one of the above, or `taken`, `idle` or `verb`
    start: int
    end: int
    plain: str  # folded; for a word of the company's own, what it means
    marks: set[str] = field(default_factory=set)  # its qualifiers
    extreme: Extreme | None = None
    low: Any = None  # a date's or a number's ends. A bound leaves one open
    high: Any = None
    unit: str | None = None
    bound: str = ""  # the words that opened an end


@dataclass(frozen=True)
class Sentence:
    text: str
    language: str
    tokens: list[Token]  # with no qualifiers or idle words

    def typed(self, *tokens: Token) -> str:
        return self.text[min(one.start for one in tokens) : max(one.end for one in tokens)]

    def of_kind(self, *kinds: str) -> list[Token]:
        return [one for one in self.tokens if one.kind in kinds]

    def within(self, start: int, end: int) -> list[Token]:
        return [one for one in self.tokens if one.start < end and start < one.end]

    def beside(self, token: Token, step: int) -> Token | None:
        at = self.tokens.index(token) + step
        return self.tokens[at] if 0 <= at < len(self.tokens) else None

    def touch(self, a: Token, b: Token) -> bool:
        return len(self.text[min(a.end, b.end) : max(a.start, b.start)].strip()) < (2 if self.postposed else 1)

    @property
    def postposed(self) -> bool:
        return QUESTIONS[self.language].postposed


def parse(
    text: str,
    language: str,
    now: datetime,
    taken: Sequence[tuple[int, int]] = (),
    glossary: Mapping[str, str] | None = None,
) -> Sentence:
    """`taken` has the spans that gave the call's values."""
    folded, own = fold(text), QUESTIONS[language]
    tokens = _ranges(_scan(text, folded, language, now, taken, glossary or {}), folded, language)
    for at, token in enumerate(tokens):
        if token.kind in ("lower", "upper", "lower_after", "upper_after"):
            _bind_bound(token, tokens[:at][::-1] if token.kind.endswith("after") else tokens[at + 1 :])
    for at, token in enumerate(tokens):
        if token.kind in _QUALIFIERS:
            backwards = own.postposed and token.kind != "either"
            _qualify(token, tokens[:at][::-1] if backwards else tokens[at + 1 :], backwards)
    return Sentence(text, language, [one for one in tokens if one.kind not in ("idle", *_QUALIFIERS)])


def _scan(
    text: str, folded: str, language: str, now: datetime, taken: Sequence[tuple[int, int]], glossary: Mapping[str, str]
) -> list[Token]:
    own, cues, used, found = QUESTIONS[language], CUES[language], bytearray(len(folded)), []

    def add(kind: str, start: int, end: int, **more: Any) -> bool:
        if free := start < end and not any(used[start:end]):
            used[start:end] = b"\1" * (end - start)
            found.append(Token(kind, start, end, folded[start:end].strip(), **more))
        return free

    def spans(pattern: str) -> list[tuple[int, int]]:
        # Korean particles attach to their word, so only a Latin letter hides a boundary.
        bounded = rf"(?:(?<![a-z0-9])|(?![a-z0-9]))(?:{pattern})(?![a-z0-9])"
        return [match.span() for match in regex.finditer(bounded, folded)]

    def mark(kind: str, pattern: str, **more: Any) -> None:
        for start, end in spans(pattern):
            add(kind, start, end, **more)

    for start, end in sorted(taken):
        for part in regex.finditer(b"\0+", bytes(used[start:end])):
            add("taken", start + part.start(), start + part.end())
    for word, meaning in glossary.items():
        for start, end in spans(regex.escape(fold(word)) + "s?"):
            if add("idle", start, end):
                said = (one for one in split(meaning) if not regex.fullmatch(own.idle, one))
                found += [Token("word", start, end, one) for one in said]
    mark("idle", own.idle_phrases)
    context = Context(language, now, tense(text, language) or "nearest")
    for match in sorted(find("date", text, context), key=lambda one: one.start - one.end):
        if match.value and not match.doubtful and not regex.fullmatch(r"\d{4}", match.text):
            add("date", match.start, match.end, low=match.value, high=match.last or match.value)
    mark("descending", own.descending)
    mark("lower", own.older)
    mark("upper", own.newer)
    for kind, pair in (("lower", cues.lower), ("upper", cues.upper)):
        mark(kind, pair[0])
        mark(f"{kind}_after", pair[1])
    for start, end in spans(own.meanings["author"]):  # "opened by" is neither a state nor a grouping
        if " " in folded[start:end]:
            add("word", start, end)
    for extreme in own.extremes:
        mark("extreme", extreme.pattern, extreme=extreme)
    for prefix in regex.finditer(own.prefix, folded):
        add("negation", *prefix.span())
    for kind in ("overdue", *FIGURES, "ascending", *QUESTION_WORDS, *_QUALIFIERS):
        mark(kind, getattr(own, kind))
    for match in sorted(find("number", text, context), key=lambda one: one.start - one.end):
        if _is_a_number(match, text):
            unit = match.unit not in (None, "money") and regex.match(r" ?[^\W\d]+", folded[match.end :])
            end = match.end + (unit.end() if unit else 0)
            add("number", match.start, end, low=match.value, high=match.value, unit=match.unit)
    verbs = spans(own.verb)
    rest = "".join(" " if mask else letter for letter, mask in zip(folded, used, strict=True))
    for one in regex.finditer(r"[^\W_]+(?:[-.@_][^\W_]+)*", rest):
        verb = any(start <= one.start() < end for start, end in verbs)
        add("idle" if regex.fullmatch(own.idle, one[0]) else "verb" if verb else "word", *one.span())
    return sorted(found, key=lambda one: one.start)


def _is_a_number(match: Match, text: str) -> bool:
    """ "One" is also an article, and the 4 of "A4" is part of a word."""
    spelled_one = match.value == 1 and not regex.search(r"\d", match.text)
    inside = regex.search(r"[A-Za-z]-?$", text[: match.start])
    return match.value is not None and not (match.doubtful or match.composite or spelled_one or inside)


def _ranges(tokens: list[Token], folded: str, language: str) -> list[Token]:
    cues = CUES[language]
    for first, last in pairwise([one for one in tokens if one.kind in ("date", "number")]):
        gap = regex.sub(r"r?\$", "", folded[first.end : last.start]).strip()
        between = regex.search(rf"(?:{cues.between}) (?:r?\$ ?)?$", folded[: first.start])
        joined = regex.fullmatch(cues.through, gap) or (between and regex.fullmatch(cues.also, gap))
        if first.kind == last.kind and joined and first.low <= last.high:
            tokens = [one for one in tokens if not first.start < one.start < last.end]
            first.end, first.high, first.unit = last.end, last.high, first.unit or last.unit
    return tokens


def _bind_bound(cue: Token, onward: Sequence[Token]) -> None:
    value = next((one for one in onward if one.kind not in ("idle", "of")), None)
    lower = cue.kind.startswith("lower")
    cue.kind = "idle" if value and value.kind in ("date", "number", "taken") else "word"
    if value and value.kind in ("date", "number"):
        value.bound = cue.plain
        value.marks.add("lower" if lower else "upper")


def _qualify(cue: Token, onward: Sequence[Token], backwards: bool) -> None:
    targets = [one for one in onward if one.kind not in ("idle", *_QUALIFIERS)]
    if not targets or (cue.kind == "negation" and targets[0].kind not in (*CONTENT, "taken")):
        cue.kind = "word" if cue.kind in ("negation", "about") else "idle"  # as a word, it can't be lost
        return
    targets[0].marks.add(cue.kind)
    if cue.kind == "about" and not backwards:  # the whole phrase: "about the broken printer"
        for before, one in pairwise(onward[onward.index(targets[0]) :]):
            if one.kind != "word" or before.kind != "word":
                break
            one.marks.add("about")
