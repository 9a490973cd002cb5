"""From the reader's spans to the values that one requirement could take."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from agents.calibration import Signs
from agents.calls import Problem
from agents.command import Command
from agents.periods import END, is_end
from models.reading import Span
from tools.arguments import spell
from tools.errors import Invalid
from tools.schema import item_schema
from tools.tool import Requirement, words
from values import KINDS, Match, convert, fold, tense, unit_asked

KEPT = 12
FLOOR = -15.0  # for a typed value that the reader gave no thought to
INVALID_COST, UNREADABLE_COST = 1.0, 2.5
LISTED = 2.0  # log-odds that a list requirement gains for a number in a run
BETWEEN_ITEMS = re.compile(r", ?|,? (and|e) ")
INSIDE_A_WORD = re.compile(r"[^\W_가-힣]{2}|[가-힣]{2}")
FRACTION = re.compile(r"decimal|fraction|fracao|probabil|proportion|significance|(between|entre|from) 0 (and|e|to) 1\b")
TWO_PARTS = re.compile(r"\b(city, (state|country)|cidade, (uf|estado))", re.IGNORECASE)
A_CODE = re.compile(r"\b(ISO|IATA|ticker|(currency|country|language|airport) code|sigla)\b", re.IGNORECASE)
TEMPERATURE = re.compile(r"\b(temp|temperatur\w*|kelvins?)\d?\b")
RATE = re.compile(r"^(?!.*(percent|%)).*\b(rate|yield)\b", re.DOTALL)


@dataclass(frozen=True)
class Candidate:
    value: Any  # spelled as the schema wants, once checked
    start: int
    end: int
    score: float  # log-odds against "not said"
    problem: Problem | None = None
    doubtful: bool = False
    match: Match | None = None
    signs: Signs = field(default_factory=dict, compare=False)  # that the score was weighed from
    run: int | None = None  # where its run of numbers starts, as in "1, 5 and 10"

    def overlaps(self, other: "Candidate | Span | Match") -> bool:
        return self.start < other.end and other.start < self.end


def total(scores: Iterable[float]) -> float:
    """The log-odds that any one of several exclusive things is so."""
    return float(np.logaddexp.reduce([FLOOR, *scores]))


def span_candidates(requirement: Requirement, spans: list[Span], command: Command) -> list[Candidate]:
    found = _typed(requirement, spans, command) if requirement.type in KINDS else _texts(spans, command.text)
    if requirement.type == "text" and not requirement.options:
        found = (replace(one, doubtful=_wants_another_form(requirement, one.value)) for one in found)
    best = sorted(found, key=lambda candidate: -candidate.score)[: 8 * KEPT if requirement.many else 2 * KEPT]
    return sorted((checked(requirement, one, command.text) for one in best), key=lambda candidate: -candidate.score)


def checked(requirement: Requirement, candidate: Candidate, text: str) -> Candidate:
    """The candidate as the schema spells it, or with the reason that it can't be."""
    if candidate.problem:
        return candidate
    single = (
        replace(requirement, many=False, schema=item_schema(requirement.schema)) if requirement.many else requirement
    )
    try:
        value = json.loads(candidate.value) if requirement.type == "object" else candidate.value
        return replace(candidate, value=spell(single, value))
    except Invalid as refusal:
        problem = Problem(refusal.reason, text[candidate.start : candidate.end], refusal.limit)
    except (ValueError, RecursionError):
        problem = Problem("type", text[candidate.start : candidate.end])
    return replace(candidate, problem=problem, score=candidate.score - INVALID_COST)


def _wants_another_form(requirement: Requirement, said: str) -> bool:
    """Asked for as "City, State" or as an ISO code, "Paris" and "euros" are only part of the answer."""
    if TWO_PARTS.search(requirement.question):
        return "," not in said
    return bool(A_CODE.search(requirement.question)) and not re.fullmatch(r"[A-Z\d.^-]+|[a-z]{2}([-_]\w\w)?", said)


def _texts(spans: list[Span], text: str) -> Iterator[Candidate]:
    scores: dict[tuple[int, int], list[float]] = {}
    for span in spans:
        start, end = span.start, span.end
        while start > 0 and INSIDE_A_WORD.match(text, start - 1):
            start -= 1
        while INSIDE_A_WORD.match(text, end - 1) and not "가" <= text[end] <= "힣":  # a particle may follow
            end += 1
        scores.setdefault((start, end), []).append(span.score)
    return (Candidate(text[start:end], start, end, total(own)) for (start, end), own in scores.items())


def _typed(requirement: Requirement, spans: list[Span], command: Command) -> Iterator[Candidate]:
    asked = f"{requirement.name} {requirement.question}"
    if is_end(requirement):
        asked = END.sub("", fold(asked))  # the "last day" of a stay is not in the past
    prefer = tense(asked, command.language) or tense(command.text, command.language) or "nearest"
    kind = "number" if requirement.type == "integer" else requirement.type  # "1.5 hours" is a whole number of minutes
    # "10 days from 1 May" holds two dates. A span that covers both equally means the inner one, unless an end is asked.
    matches = sorted(command.find(kind, prefer), key=lambda match: len(match.text), reverse=is_end(requirement))
    scores: list[list[float]] = [[] for _ in matches]
    unread = []
    for span in spans:
        shared = [min(span.end, match.end) - max(span.start, match.start) for match in matches]
        if max(shared, default=0) > 0:
            # A span speaks for the value that it covers most, and the less the more else it holds.
            scores[int(np.argmax(shared))].append(span.score + 1.5 * math.log(max(shared) / (span.end - span.start)))
        else:
            unread.append(span)
    runs = _runs(matches, command.text) if kind in ("number", "money") else {}
    for match, own in zip(matches, scores, strict=True):
        run = runs.get(match.start)
        bonus = LISTED if requirement.many and run is not None else 0
        yield replace(_from_match(requirement, match, total(own) + bonus), run=run)
    for text in _texts(unread[:1], command.text):
        if text.score > UNREADABLE_COST / 2:
            yield replace(text, score=text.score - UNREADABLE_COST, problem=Problem("type", text.value))


def _runs(matches: list[Match], text: str) -> dict[int, int]:
    """For each number that is listed with others: where their run starts."""
    runs: dict[int, int] = {}
    for one, following in pairwise(sorted(matches, key=lambda match: match.start)):
        if BETWEEN_ITEMS.fullmatch(text[one.end : following.start]):
            runs[following.start] = runs.setdefault(one.start, one.start)
    return runs


def _from_match(requirement: Requirement, match: Match, score: float) -> Candidate:
    candidate = Candidate(match.value, match.start, match.end, score, doubtful=match.doubtful, match=match)
    asked = f"{requirement.name} {requirement.question}"
    if match.problem:
        return replace(candidate, problem=Problem(match.problem, match.text), score=score - INVALID_COST)
    if match.last is not None and requirement.type in ("date", "datetime") and is_end(requirement):
        return replace(candidate, value=match.last)
    if requirement.type == "datetime" and match.doubtful and is_end(requirement):  # "until Friday" includes Friday
        return replace(candidate, value=match.value.replace("T00:00:00", "T23:59:59"))
    if match.text.endswith("K") and TEMPERATURE.search(fold(words(asked))):
        return replace(candidate, value=match.value / 1000)  # kelvin, not thousands
    if match.unit == "percent" and (FRACTION.search(fold(asked)) or requirement.schema.get("maximum") == 1):
        return replace(
            candidate, value=match.value if re.search("percent|porcent|%", fold(asked)) else match.value / 100
        )
    if match.unit == "percent" and requirement.type == "number" and RATE.search(fold(words(asked))):
        return replace(candidate, value=round(match.value / 100, 12), doubtful=True)  # nothing says which is wanted
    if match.unit and (unit := unit_asked(asked)) and (amount := convert(match.value, match.unit, unit)) is not None:
        amount = round(amount, 9)
        return replace(candidate, value=int(amount) if amount == int(amount) else amount)
    return candidate
