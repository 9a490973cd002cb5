"""From the reader's spans to the values that one requirement could take."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np

from despachante.agents.calls import Problem
from despachante.agents.command import Command
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.periods import END, is_end
from despachante.agents.filling.scales import scaled
from despachante.languages import HINTS, PHRASEBOOKS
from despachante.models.inputs.reading import Span
from despachante.models.inputs.spans import FAINT, PAIRS
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import spell
from despachante.tools.schemas.schema import item_schema
from despachante.tools.tool import Requirement
from despachante.values import KINDS, NUMBERS, Match, fold, tense

KEPT, FEWEST = 12, 3
FLOOR = -15.0  # for a typed value that the reader gave no thought to
INVALID_COST, UNREADABLE_COST = 1.0, 2.5
LISTED = 2.0  # log-odds that a list requirement gains for a number in a run
TYPED_OUT = 8.0  # log-odds that JSON in a command is meant for a requirement that takes an object
BETWEEN_ITEMS = re.compile(rf", ?|,? {HINTS.last_item} ")
SYLLABLE = re.compile(HINTS.syllable)
INSIDE_A_WORD = re.compile(rf"(?:(?!{HINTS.syllable})[^\W_]){{2}}|{HINTS.syllable}{{2}}")
FORMS = (  # how a question asks for each, and what has it
    (re.compile(rf"\b{HINTS.two_parts}", re.IGNORECASE), re.compile(r"[^,]*,.*", re.DOTALL)),
    (re.compile(rf"\b{HINTS.code}\b", re.IGNORECASE), re.compile(r"[A-Z\d.^-]+|[a-z]{2}([-_]\w\w)?")),
)


def total(scores: Iterable[float]) -> float:
    """The log-odds that any one of several exclusive things is so."""
    top = max(own := [FLOOR, *scores])
    return top + math.log(sum(math.exp(score - top) for score in own))


def span_candidates(requirement: Requirement, spans: list[Span], command: Command) -> list[Candidate]:
    if requirement.type in KINDS:
        found = _typed(requirement, spans, command)
    else:
        found = _texts([one for at, one in enumerate(spans) if at < FEWEST or one.score > FAINT], command.text)
    if requirement.type == "object":
        found = chain(_typed_out(spans, command.text), found)
    if requirement.type == "text" and not requirement.options and (form := _form_asked(requirement)):
        found = (replace(one, doubtful=not form.fullmatch(one.value)) for one in found)
    if requirement.type == "text" and not requirement.entity:
        found = (one for one in found if not _is_the_speaker(one, command))
    if requirement.secret and requirement.type == "text":
        found = (_whole_secret(one, command.text) for one in found)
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
        return candidate if (spelled := spell(single, value)) is candidate.value else replace(candidate, value=spelled)
    except Invalid as refusal:
        problem = Problem(refusal.reason, text[candidate.start : candidate.end], refusal.limit)
    except (ValueError, RecursionError):
        problem = Problem("type", text[candidate.start : candidate.end])
    return replace(candidate, problem=problem, score=candidate.score - INVALID_COST)


def _is_the_speaker(candidate: Candidate, command: Command) -> bool:
    """No system knows anyone called "mim". In quotes or capitals, it may be a word or a code."""
    said, before = candidate.value, command.text[candidate.start - 1 : candidate.start]
    is_plain = before not in PAIRS and (not said.isupper() or command.text.isupper())
    return is_plain and bool(re.fullmatch(PHRASEBOOKS[command.language].oneself, said.lower()))


def _form_asked(requirement: Requirement) -> re.Pattern[str] | None:
    """Asked for as "City, State" or as an ISO code, "Paris" and "euros" are only part of the answer."""
    return next((form for asking, form in FORMS if asking.search(requirement.question)), None)


def _whole_secret(candidate: Candidate, text: str) -> Candidate:
    """A password may hold any sign. One that could also close the sentence is kept, as a doubt."""
    start, end = candidate.start, candidate.end
    if text[start - 1 : start] in PAIRS and (closing := text.find(PAIRS[text[start - 1]], end)) >= 0:
        return replace(candidate, value=text[start:closing], end=closing)
    while start > 0 and not text[start - 1].isspace() and text[start - 1] not in ":=":
        start -= 1
    while end < len(text) and not text[end].isspace() and not SYLLABLE.match(text, end):
        end += 1
    end -= text[end - 1 : end + 1] == ", "
    return replace(candidate, value=text[start:end], start=start, end=end, doubtful=text[end - 1] in ".;:?!")


def _typed_out(spans: list[Span], text: str) -> Iterator[Candidate]:
    """Each JSON object is one value, however the reader cut it."""
    end = 0
    for opening in islice(re.finditer(r'\{\s*"', text), 8 * KEPT):
        with suppress(ValueError, RecursionError):
            if (start := opening.start()) >= end:
                end = json.JSONDecoder().raw_decode(text, start)[1]
                marked = total(span.score for span in spans if span.start < end and start < span.end)
                yield Candidate(text[start:end], start, end, TYPED_OUT + max(marked, 0))


def _texts(spans: list[Span], text: str) -> Iterator[Candidate]:
    scores: dict[tuple[int, int], list[float]] = {}
    for span in spans:
        start, end = span.start, span.end
        while start > 0 and INSIDE_A_WORD.match(text, start - 1):
            start -= 1
        while INSIDE_A_WORD.match(text, end - 1) and not SYLLABLE.match(text, end):  # a particle may follow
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
    starts, ends = np.array([[match.start, match.end] for match in matches], int).reshape(-1, 2).T
    edges = np.array([[span.start, span.end] for span in spans], int).reshape(-1, 2)
    shared = np.zeros((len(spans), len(matches) + 1), int)
    shared[:, :-1] = np.minimum(edges[:, 1:], ends) - np.maximum(edges[:, :1], starts)
    for span, most, nearest in zip(spans, shared.max(1).tolist(), shared.argmax(1).tolist(), strict=True):
        if most > 0:
            # A span speaks for the value that it covers most, and the less the more else it holds.
            scores[nearest].append(span.score + 1.5 * math.log(most / (span.end - span.start)))
        else:
            unread.append(span)
    runs = _runs(matches, command.text) if kind in ("number", "money") else {}
    ranked = sorted(zip(matches, map(total, scores), strict=True), key=lambda pair: -pair[1])
    for match, score in ranked[: 8 * KEPT]:
        run = runs.get(match.start)
        bonus = LISTED if requirement.many and run is not None else 0
        yield replace(_from_match(requirement, match, score + bonus, command), run=run)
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


def _from_match(requirement: Requirement, match: Match, score: float, command: Command) -> Candidate:
    candidate = Candidate(match.value, match.start, match.end, score, doubtful=match.doubtful, match=match)
    if match.problem:
        return replace(candidate, problem=Problem(match.problem, match.text), score=score - INVALID_COST)
    if match.last is not None and requirement.type in ("date", "datetime") and is_end(requirement):
        return replace(candidate, value=match.last)
    if requirement.type == "datetime" and match.doubtful and is_end(requirement):  # "until Friday" includes Friday
        return replace(candidate, value=match.value.replace("T00:00:00", "T23:59:59"))
    return scaled(requirement, candidate, command) if requirement.type in NUMBERS else candidate
