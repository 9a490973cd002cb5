"""Gives each requirement its values, so that one span serves one requirement."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.candidates import KEPT, Candidate, total
from tools.tool import Requirement

BEAM = 48
CHOICES = ("enum", "boolean")
ANOTHER_CALL, ANOTHER_ITEM = 0.5, -0.5  # log-odds that a further value needs


@dataclass
class Slot:
    """A requirement while it is being filled."""

    requirement: Requirement
    candidates: list[Candidate]  # the likeliest first
    leaning: float = 0.0  # log-odds towards an answer
    taken: list[Candidate] = field(default_factory=list)
    certainty: float = 1.0

    def mass(self, candidate: Candidate) -> float:
        """The log-odds that a value is there, wherever its edges are."""
        if self.requirement.type in CHOICES or candidate.match:
            return candidate.score
        return total(other.score for other in self.candidates if other.overlaps(candidate))


def sigmoid(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


def assign(slots: Sequence[Slot]) -> None:
    beam = _search(slots)
    weights = [math.exp(score - beam[0][0]) for score, _ in beam]
    for at, (slot, best) in enumerate(zip(slots, beam[0][1], strict=True)):
        slot.taken = [best] if best else []
        agreeing = (w for w, (_, picks) in zip(weights, beam, strict=True) if _same(picks[at], best))
        slot.certainty = sum(agreeing) / sum(weights)
    _take_further(slots)


def _search(slots: Sequence[Slot]) -> list[tuple[float, tuple[Candidate | None, ...]]]:
    beam: list[tuple[float, tuple[Candidate | None, ...]]] = [(0.0, ())]
    for slot in slots:
        best = slot.candidates[:1]
        # Doubt about a span's edges is no reason to think that nothing was said.
        unsaid = -slot.leaning - sum(min(slot.mass(one) - one.score, 1.0) for one in best)
        grown = [(score + unsaid, (*picks, None)) for score, picks in beam]
        for candidate in slot.candidates[:KEPT]:
            if candidate.score > unsaid - 8:
                for score, picks in beam:
                    rivals = zip(slots, picks, strict=False)
                    if not any(pick and _clash(slot, candidate, other, pick) for other, pick in rivals):
                        grown.append((score + candidate.score, (*picks, candidate)))
        beam = sorted(grown, key=lambda state: -state[0])[:BEAM]
    return beam


def _take_further(slots: Sequence[Slot]) -> None:
    """More items for a list; for anything else, the values of further calls."""
    waiting = [
        (slot, one) for slot in slots if slot.taken and slot.requirement.type != "boolean" for one in slot.candidates
    ]
    refused: dict[str, float] = {}
    for slot, candidate in sorted(waiting, key=lambda pair: -pair[1].score):
        many, choice = slot.requirement.many, slot.requirement.type in CHOICES
        if any(candidate is own or (candidate.overlaps(own) and not (many and choice)) for own in slot.taken):
            continue
        if any(_clash(slot, candidate, other, pick) for other in slots if other is not slot for pick in other.taken):
            continue
        odds = min(slot.mass(candidate), candidate.score + 1)
        if odds > (ANOTHER_ITEM if many else ANOTHER_CALL):
            slot.taken.append(candidate)
        elif not any(_same(candidate, own) for own in slot.taken):
            refused.setdefault(slot.requirement.name, odds)
    for slot in slots:
        if len(slot.taken) > 1 or (slot.taken and slot.requirement.many):
            odds_of = [(one.score, slot.mass(one)) for one in slot.taken]
            slot.certainty = math.prod(sigmoid(mass) * math.exp(min(own - mass, 0)) for own, mass in odds_of)
        slot.certainty *= sigmoid(-refused.get(slot.requirement.name, -math.inf))
        slot.taken.sort(key=lambda candidate: candidate.start)


def _clash(slot: Slot, candidate: Candidate, other: Slot, pick: Candidate) -> bool:
    if not candidate.overlaps(pick):
        return False
    one, two = slot.requirement, other.requirement
    if one.type in CHOICES or two.type in CHOICES:  # words can be a value and also show a choice
        return one.type == two.type == "enum" and one.options == two.options
    if {one.type, two.type} in ({"month", "year"}, {"date", "time"}):
        return False
    return not (one.type == two.type == "date" and candidate.value != pick.value)  # the two ends of a period


def _same(one: Candidate | None, other: Candidate | None) -> bool:
    return one is other or (one is not None and other is not None and one.value == other.value)
