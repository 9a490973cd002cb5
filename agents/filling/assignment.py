"""Gives each requirement its values, so that one span serves one requirement."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from despachante.agents.calibration import Features
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import KEPT, total
from despachante.agents.filling.periods import is_end
from despachante.models.work import give_way
from despachante.tools.tool import Requirement

BEAM = 48
CHOICES = ("enum", "boolean")
SHARING = ({"month", "year"}, {"date", "time"}, {"money", "currency"})  # one expression can give both
SHARERS = {*CHOICES, "datetime"}.union(*SHARING)
ANOTHER_CALL = 0.5  # log-odds that splitting a value into those of two calls must gain
BACKWARDS = 3.0  # log-odds against a period that ends before it starts


@dataclass(eq=False)
class Slot:
    """A requirement while it is being filled."""

    requirement: Requirement
    candidates: list[Candidate]  # the likeliest first
    leaning: float = 0.0  # log-odds towards an answer
    taken: list[Candidate] = field(default_factory=list)
    certainty: float = 1.0
    features: Features = field(default_factory=dict)  # that the leaning was weighed from
    further: list[Candidate] = field(default_factory=list)  # weighed as further values, taken or not
    partner: str | None = None  # the name of its period's other end

    def mass(self, candidate: Candidate) -> float:
        """The log-odds that a value is there, wherever its edges are."""
        if self.requirement.type in CHOICES or candidate.match:
            return candidate.score
        return total(other.score for other in self.candidates if other.overlaps(candidate))


def sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def assign(slots: Sequence[Slot], periods: Sequence[tuple[Requirement, Requirement]] = ()) -> None:
    """`periods` are the pairs of a start and an end."""
    at_name = {slot.requirement.name: at for at, slot in enumerate(slots)}
    pairs = [(at_name[start.name], at_name[end.name]) for start, end in periods]
    for start, end in pairs:
        slots[start].partner, slots[end].partner = slots[end].requirement.name, slots[start].requirement.name
    beam = [(score - BACKWARDS * sum(_after(p[a], p[b]) for a, b in pairs), p) for score, p in _search(slots)]
    beam.sort(key=lambda state: -state[0])
    weights = [math.exp(score - beam[0][0]) for score, _ in beam]
    for at, (slot, best) in enumerate(zip(slots, beam[0][1], strict=True)):
        slot.taken = [best] if best else []
        agreeing = (w for w, (_, picks) in zip(weights, beam, strict=True) if same_value(picks[at], best))
        slot.certainty = sum(agreeing) / sum(weights)
    for slot in slots:
        _split(slot, slots)


def _after(start: Candidate | None, end: Candidate | None) -> bool:
    return bool(start and end and start.match and end.match and str(start.match.value) > str(end.match.value))


def _split(slot: Slot, slots: Sequence[Slot]) -> None:
    """Takes "A" and "B" for "A and B", where the two together outscore the whole."""
    if not slot.taken or slot.requirement.type != "text":
        return
    [whole] = slot.taken
    rivals = [(other, pick) for other in slots if other is not slot for pick in other.taken]
    inside = [one for one in slot.candidates if one.overlaps(whole) and one.score > 0 and not one.problem]
    chains: list[tuple[float, list[Candidate]]] = [(0.0, [])]
    for one in sorted(inside, key=lambda candidate: candidate.end):
        if not any(clash(slot, one, other, pick) for other, pick in rivals):
            # Two values have more than a space between them.
            score, chain = max((c for c in chains if not c[1] or c[1][-1].end + 1 < one.start), key=lambda c: c[0])
            chains.append((score + one.score, [*chain, one]))
    score, chain = max(chains, key=lambda c: c[0])
    if len(chain) > 1 and score > whole.score + (0 if slot.requirement.many else ANOTHER_CALL):
        slot.taken = chain


def _search(slots: Sequence[Slot]) -> list[tuple[float, tuple[Candidate | None, ...]]]:
    """A beam search. Each state keeps the words in use as bits, so that most candidates need no comparing."""
    beam: list[tuple[float, tuple[Candidate | None, ...], int, int]] = [(0.0, (), 0, 0)]
    for slot in slots:
        unsaid, jealous = -slot.leaning, slot.requirement.type not in SHARERS
        offered = [None, *(one for one in slot.candidates[:KEPT] if one.score > unsaid - 8)]
        moves = [(state[0] + (one.score if one else unsaid), one, state) for one in offered for state in beam]
        beam = []
        for score, one, (_, picks, used, owned) in sorted(moves, key=lambda move: -move[0]):
            bits = (1 << one.end) - (1 << one.start) if one else 0
            if one and (bits & used or (slot.requirement.many and one.run is not None)):
                rivals = zip(slots, picks, strict=False)
                if (jealous and bits & owned) or any(pick and clash(slot, one, other, pick) for other, pick in rivals):
                    continue
            beam.append((score, (*picks, one), used | bits, owned | bits * jealous))
            if len(beam) == BEAM:
                break
        give_way()
    return [(score, picks) for score, picks, *_ in beam]


def clash(slot: Slot, candidate: Candidate, other: Slot, pick: Candidate) -> bool:
    one, two = slot.requirement, other.requirement
    if not candidate.overlaps(pick):
        return one.many and two.many and candidate.run is not None and candidate.run == pick.run
    if one.type in CHOICES or two.type in CHOICES:  # words can be a value and also show a choice
        return one.type == two.type == "enum" and one.options == two.options
    if (
        {one.type, two.type} in SHARING
        or _is_its_unit(one, candidate, two, pick)
        or _is_its_unit(two, pick, one, candidate)
    ):
        return False
    # One period gives a start and its own end, and not those of a second pair of dates.
    paired = {slot.partner, other.partner} in ({None}, {one.name, two.name}) and is_end(one) != is_end(two)
    return not (paired and one.type == two.type and one.type in ("date", "datetime") and candidate.value != pick.value)


def _is_its_unit(amount: Requirement, said: Candidate, other: Requirement, word: Candidate) -> bool:
    """ "150 euros" is an amount, and also holds the name of a currency."""
    inside = said.start < word.start and word.end >= said.end
    return amount.type == "money" and other.type == "text" and inside and not re.search(r"\d", str(word.value))


def same_value(one: Candidate | None, other: Candidate | None) -> bool:
    return one is other or (one is not None and other is not None and one.value == other.value)
