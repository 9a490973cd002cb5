"""Weighs the reader's score for a span with what it can't see: the other requirements, units, order and quotes."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from agents.assignment import CHOICES, Slot
from agents.calibration import Calibration, Signs, weigh
from agents.candidates import Candidate
from agents.periods import END, START, is_end
from tools.tool import Requirement, words
from values import KINDS, convert, fold, unit_asked

NUMBERS = {"integer", "number", "money"}
MISTAKABLE = {*NUMBERS, "text", "object", "uf"}  # unlike a date or a CPF, which seldom belongs elsewhere
CHOICE_REQUIRED, CHOICE_OPTIONAL = 1.0, 0.0
NAME = re.compile(r"[A-ZÀ-Ý][\w-]*( (d[aeo]s? |of )?[A-ZÀ-Ý][\w-]*)*")
AN_IDENTIFIER = re.compile(r"\b(numero|codigo|matricula|protocolo|placa|number|id)\b|번호")
QUOTED = re.compile(r"""(?<!\w)['"“‘]([^'"“”‘’]+)['"”’](?!\w)""")


def weigh_slots(slots: Sequence[Slot], text: str, calibration: Calibration) -> None:
    """Sets each slot's leaning, and replaces the scores of its candidates."""
    spanned = [slot for slot in slots if slot.requirement.type not in CHOICES]
    weighed = []
    for slot in spanned:
        typed = slot.requirement.type in KINDS
        weights = calibration.typed if typed else calibration.text
        slot.signs = _slot_signs(slot)
        slot.leaning = weigh(weights, slot.signs)
        candidates = []
        for one in slot.candidates:
            signs = _shared_signs(one, slot, spanned, text)
            signs |= _typed_signs(one, slot, spanned, text) if typed else _text_signs(one, slot.requirement, text)
            candidates.append(replace(one, score=weigh(weights, signs), signs=signs))
        weighed.append(sorted(candidates, key=lambda candidate: -candidate.score))
    for slot, candidates in zip(spanned, weighed, strict=True):
        slot.candidates = candidates
    for slot in (slot for slot in slots if slot.requirement.type in CHOICES):
        slot.leaning = CHOICE_REQUIRED if slot.requirement.required else CHOICE_OPTIONAL


def _slot_signs(slot: Slot) -> Signs:
    required, distinct = slot.requirement.required, slot.requirement.type not in MISTAKABLE
    return {
        "required" if required else "optional": 1.0,
        "distinct": float(distinct),
        "required and distinct": float(required and distinct),
        # Doubt about a span's edges is no reason to think that nothing was said.
        "spread": sum(min(slot.mass(one) - one.score, 2.0) for one in slot.candidates[:1]),
    }


def _shared_signs(candidate: Candidate, slot: Slot, slots: Sequence[Slot], text: str) -> Signs:
    others = (one for other in slots if other is not slot for one in other.candidates[:3] if one.overlaps(candidate))
    rival = max([-6.0, *(one.score for one in others)])
    before = re.findall(r"\w+", fold(text[: candidate.start]))[-2:]
    after = re.findall(r"\w+", fold(text[candidate.end :]))[:1]
    named = _stems(words(slot.requirement.name))
    return {
        "score": candidate.score,
        "unclaimed": min(max(-rival, 0.0), 6.0),
        "outbid": min(max(rival - candidate.score, 0.0), 6.0),
        "after its name": float(bool(named & _stems(" ".join(before)))),
        "before its name": float(bool(named & _stems(" ".join(after)))),
    }


def _typed_signs(candidate: Candidate, slot: Slot, slots: Sequence[Slot], text: str) -> Signs:
    match, requirement = candidate.match, slot.requirement
    if match is None:
        return {"unreadable": 1.0}
    family = NUMBERS if requirement.type in NUMBERS else {requirement.type}
    kin = [other for other in slots if other.requirement.type in family]
    starts = sorted({one.start for one in slot.candidates if one.match})
    asked = unit_asked(f"{requirement.name} {requirement.question}")
    fits = match.unit and asked and (match.unit == asked or convert(1, match.unit, asked) is not None)
    cue = " ".join(fold(text[: candidate.start]).split()[-3:])
    side = bool(END.search(cue)) - bool(START.search(cue)) if len(kin) > 1 else 0  # "until" is 1, "from" is -1
    one = requirement.type in NUMBERS and match.value == 1 and not re.search(r"\d", match.text)
    things = (thing for other in slots if other.requirement.type == "text" for thing in other.candidates[:1])
    counts = any(thing.score > 0 and 0 <= thing.start - candidate.end <= 1 for thing in things)
    return {
        # "Um pedido de uma cadeira": the first is an article, and the second a quantity.
        "counts a value": float(one and counts),
        "an article": float(one and not counts and not match.unit),
        "right side": float(side if is_end(requirement) else -side) * (requirement.type not in NUMBERS),
        "an end alone": float(is_end(requirement) and len(starts) == 1 and len(kin) > 1 and side < 1),
        # People tend to give like values in the order in which a form lists them.
        "in order": float(1 < len(starts) <= len(kin) and starts.index(candidate.start) == kin.index(slot)),
        "spelled": float(requirement.type in NUMBERS and not re.search(r"\d", match.text)),
        "doubtful": float(match.doubtful),
        "unit fits": float(bool(fits)),
        "unit differs": float(bool(match.unit and asked and not fits)),
    }


def _text_signs(candidate: Candidate, requirement: Requirement, text: str) -> Signs:
    start, end = candidate.start, candidate.end
    said = text[start:end].split()
    names = [name.span() for name in NAME.finditer(text) if name.start() > 0]
    quoted = [quote.span(1) for quote in QUOTED.finditer(text)]
    named = _stems(words(requirement.name))
    numbered = bool(AN_IDENTIFIER.search(fold(f"{words(requirement.name)} {requirement.question}")))
    return {
        "length": math.log(max(len(said), 1)),
        "a name": float((start, end) in names),
        "cuts a name": float(any(a < start < b or a < end < b for a, b in names)),
        "quoted": float(any(a == start and 0 <= b - end <= 1 for a, b in quoted)),
        "cuts a quote": float(any(a < start < b or a < end < b - 1 for a, b in quoted)),
        "holds its name": float(bool(named & _stems(" ".join(said[:1] + said[-1:])))),
        "has digits": float(bool(re.search(r"\d", text[start:end]))),
        "lacks digits": float(numbered and not re.search(r"\d", text[start:end])),
        "ends a clause": float(text[end : end + 1] in ("", ",", ".", ";", "?", "!")),
    }


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{2,}", fold(text))} - {"de", "da", "do", "of", "em", "in", "to"}
