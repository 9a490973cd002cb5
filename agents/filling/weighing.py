"""Weighs the reader's score for a span with what it can't see: the other requirements, units, order and quotes."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from despachante.agents.calibration import Calibration, Features, weigh
from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES, Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.periods import END, START, is_end
from despachante.languages import HINTS
from despachante.tools.schemas.units import is_currency
from despachante.tools.tool import Requirement, Tool, words
from despachante.values import KINDS, MISTAKABLE, NUMBERS, convert, fold

CHOICE_REQUIRED, CHOICE_OPTIONAL = 1.0, 0.0
UNCLAIMED = -6.0
NEARBY = 80  # characters
NAME = re.compile(rf"[A-ZÀ-Ý][\w-]*( ({HINTS.name_particle} )?[A-ZÀ-Ý][\w-]*)*")
AN_IDENTIFIER = re.compile(HINTS.identifier)
QUOTED = re.compile(r"""(?<!\w)['"“‘]([^'"“”‘’]+)['"”’](?!\w)""")


class _Field:
    """What every candidate is weighed against, found once so that time grows only with their number."""

    def __init__(self, tool: Tool, slots: Sequence[Slot], command: Command) -> None:
        self.command, self.tool_name = command, stems(words(tool.name))
        self.names = [name.span() for name in NAME.finditer(command.text) if name.start() > 0]
        self.quotes = [quote.span(1) for quote in QUOTED.finditer(command.text)]
        self.kin: Counter[str] = Counter()
        self.place: dict[Slot, int] = {}  # among its kin
        # For each slot and character: the best score of its leading candidates there.
        claims = np.full((len(slots) + 2, len(command.text) + 1), UNCLAIMED)
        for slot, row in zip(slots, claims, strict=False):
            self.place[slot] = self.kin[_family(slot.requirement)]
            self.kin[_family(slot.requirement)] += 1
            for one in slot.candidates[:3]:
                row[one.start : one.end] = row[one.start : one.end].clip(min=one.score)
        self._rows, self._holders = {slot: at for at, slot in enumerate(slots)}, claims.argmax(0)
        self._second, self._best = np.partition(claims, -2, axis=0)[-2:]
        texts = (one for slot in slots if slot.requirement.type == "text" for one in slot.candidates[:1])
        self.things = {one.start for one in texts if one.score > 0}

    def rival(self, candidate: Candidate, slot: Slot) -> float:
        """The best score that another requirement gives to any of the candidate's words."""
        at = slice(candidate.start, candidate.end)
        own = self._holders[at] == self._rows[slot]
        return float(np.where(own, self._second[at], self._best[at]).max(initial=UNCLAIMED))

    def before(self, candidate: Candidate) -> str:
        return self.command.folded[max(candidate.start - NEARBY, 0) : candidate.start]

    def after(self, candidate: Candidate) -> str:
        return self.command.folded[candidate.end : candidate.end + NEARBY]


def weigh_slots(tool: Tool, slots: Sequence[Slot], command: Command, calibration: Calibration) -> None:
    """Sets each slot's leaning, and replaces the scores of its candidates."""
    spanned = [slot for slot in slots if slot.requirement.type not in CHOICES]
    field = _Field(tool, spanned, command)
    weighed = []
    for slot in spanned:
        typed = slot.requirement.type in KINDS
        weights = calibration.typed if typed else calibration.text
        slot.features = _slot_features(slot)
        slot.leaning = weigh(weights, slot.features)
        candidates = []
        for one in slot.candidates:
            features = _shared_features(one, slot, field)
            features |= _typed_features(one, slot, field) if typed else _text_features(one, slot.requirement, field)
            candidates.append(replace(one, score=weigh(weights, features), features=features))
        weighed.append(sorted(candidates, key=lambda candidate: -candidate.score))
    for slot, candidates in zip(spanned, weighed, strict=True):
        slot.candidates = candidates
    for slot in (slot for slot in slots if slot.requirement.type in CHOICES):
        slot.leaning = CHOICE_REQUIRED if slot.requirement.required else CHOICE_OPTIONAL


def _slot_features(slot: Slot) -> Features:
    required, distinct = slot.requirement.required, slot.requirement.type not in MISTAKABLE
    return {
        "required" if required else "optional": 1.0,
        "distinct": float(distinct),
        "required and distinct": float(required and distinct),
        # Doubt about a span's edges is no reason to think that nothing was said.
        "spread": sum(min(slot.mass(one) - one.score, 2.0) for one in slot.candidates[:1]),
    }


def _family(requirement: Requirement) -> str:
    return "number" if requirement.type in NUMBERS else requirement.type


def _shared_features(candidate: Candidate, slot: Slot, field: _Field) -> Features:
    rival = field.rival(candidate, slot)
    before = re.findall(r"\w+", field.before(candidate))[-2:]
    after = re.findall(r"\w+", field.after(candidate))[:1]
    named = stems(words(slot.requirement.name))
    return {
        "score": candidate.score,
        "unclaimed": min(max(-rival, 0.0), 6.0),
        "outbid": min(max(rival - candidate.score, 0.0), 6.0),
        "after its name": float(bool(named & stems(" ".join(before)))),
        "before its name": float(bool(named & stems(" ".join(after)))),
    }


def _typed_features(candidate: Candidate, slot: Slot, field: _Field) -> Features:
    match, requirement = candidate.match, slot.requirement
    if match is None:
        return {"unreadable": 1.0}
    kin = field.kin[_family(requirement)]
    starts = sorted({one.start for one in slot.candidates if one.match})
    asked = "" if is_currency(requirement.unit) else requirement.unit
    fits = match.unit and asked and (match.unit == asked or convert(1, match.unit, asked) is not None)
    cue = " ".join(field.before(candidate).split()[-3:])
    side = bool(END.search(cue)) - bool(START.search(cue)) if kin > 1 else 0  # "until" is 1, "from" is -1
    one = requirement.type in NUMBERS and match.value == 1 and not re.search(r"\d", match.text)
    counts = not field.things.isdisjoint((candidate.end, candidate.end + 1))
    return {
        # "Um pedido de uma cadeira": the first is an article, and the second a quantity.
        "counts a value": float(one and counts),
        "an article": float(one and not counts and not match.unit),
        "right side": float(side if is_end(requirement) else -side) * (requirement.type not in NUMBERS),
        "an end alone": float(is_end(requirement) and len(starts) == 1 and kin > 1 and side < 1),
        # People tend to give like values in the order in which a form lists them.
        "in order": float(1 < len(starts) <= kin and starts.index(candidate.start) == field.place[slot]),
        "spelled": float(requirement.type in NUMBERS and not re.search(r"\d", match.text)),
        "doubtful": float(match.doubtful),
        "unit fits": float(bool(fits)),
        "unit differs": float(bool(match.unit and asked and not fits)),
    }


def _text_features(candidate: Candidate, requirement: Requirement, field: _Field) -> Features:
    start, end, text = candidate.start, candidate.end, field.command.text
    said = text[start:end].split()
    names, quoted = field.names, field.quotes
    named = stems(words(requirement.name))
    numbered = bool(AN_IDENTIFIER.search(requirement.wording))
    return {
        "length": math.log(max(len(said), 1)),
        "a name": float((start, end) in names),
        "cuts a name": float(any(a < start < b or a < end < b for a, b in names)),
        "quoted": float(any(a == start and 0 <= b - end <= 1 for a, b in quoted)),
        "cuts a quote": float(any(a < start < b or a < end < b - 1 for a, b in quoted)),
        "holds its name": float(bool(named & stems(" ".join(said[:1] + said[-1:])))),
        "names the tool": float(len(said) == 1 and set() < stems(said[0]) <= field.tool_name),
        "has digits": float(bool(re.search(r"\d", text[start:end]))),
        "lacks digits": float(numbered and not re.search(r"\d", text[start:end])),
        "ends a clause": float(text[end : end + 1] in ("", ",", ".", ";", "?", "!")),
    }


@lru_cache(1024)
def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{2,}", fold(text)) if not re.fullmatch(HINTS.function_word, word)}
