"""More items for a list; for any other requirement, the values of further calls."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from despachante.agents.calibration import Calibration, Features, weigh
from despachante.agents.filling.assignment import CHOICES, Slot, clash, same_value, sigmoid
from despachante.agents.filling.candidate import Candidate
from despachante.languages import HINTS
from despachante.models.work import give_way

WORTH_WEIGHING = -6.0
MOST_WEIGHED = 400  # each is compared with all the others
JOINED = re.compile(rf"\W*(,|\b{HINTS.last_item}\b|{HINTS.joining_particle})( \w{{1,5}}){{0,2}}\W*")
AND = re.compile(rf"{HINTS.further}|;|[.?] ", re.IGNORECASE)


def take_further(slots: Sequence[Slot], text: str, calibration: Calibration) -> None:
    offered = [(s, one) for s in slots if s.taken and s.requirement.type != "boolean" for one in s.candidates]
    offered = [(slot, one) for slot, one in offered if one.score > WORTH_WEIGHING and not _lacks_digits(one, slot)]
    filled = [slot for slot in slots if slot.taken]
    free = ((slot, one) for slot, one in sorted(offered, key=lambda p: -p[1].score) if _is_free(one, slot, filled))
    waiting = list(islice(free, MOST_WEIGHED))
    for slot, candidate in waiting:
        give_way()
        if _is_free(candidate, slot, filled) and not any(map(candidate.overlaps, _refused(slot))):
            features = _features(candidate, slot, [one for other, one in waiting if other is not slot], text)
            logit = weigh(calibration.item if slot.requirement.many else calibration.call, features)
            slot.further.append(replace(candidate, score=logit, features=features))
            if logit > 0:
                slot.taken.append(candidate)
            if slot.requirement.many or not any(same_value(candidate, own) for own in slot.taken[:1]):
                slot.certainty *= sigmoid(abs(logit))
    for slot in slots:
        slot.taken.sort(key=lambda candidate: candidate.start)


def _lacks_digits(candidate: Candidate, slot: Slot) -> bool:
    """After order 8812, a bare word is no second order number."""
    first, further = (bool(re.search(r"\d", str(one.value))) for one in (slot.taken[0], candidate))
    return first and not further and bool(candidate.features.get("lacks digits")) and not slot.requirement.entity


def _refused(slot: Slot) -> list[Candidate]:
    """Other edges for words that were turned down are the same question again."""
    return [] if slot.requirement.type in CHOICES else [one for one in slot.further if one.score <= 0]


def _is_free(candidate: Candidate, slot: Slot, slots: Sequence[Slot]) -> bool:
    shares_words = slot.requirement.many and slot.requirement.type in CHOICES
    if any(candidate is own or (candidate.overlaps(own) and not shares_words) for own in slot.taken):
        return False
    return not any(clash(slot, candidate, other, pick) for other in slots if other is not slot for pick in other.taken)


def _features(candidate: Candidate, slot: Slot, elsewhere: Sequence[Candidate], text: str) -> Features:
    first = slot.taken[0]
    nearest = min(slot.taken, key=lambda own: abs(own.start - candidate.start))
    between = text[min(nearest.end, candidate.end) : max(nearest.start, candidate.start)]
    seconds = [_own(one) for one in elsewhere if not one.overlaps(candidate)]
    return {
        "bias": 1.0,
        "own": _own(candidate),
        "weighed": candidate.score,
        "behind": min(max(_own(first) - _own(candidate), 0.0), 10.0),
        "choice": float(slot.requirement.type in CHOICES),
        "typed": float(candidate.match is not None),
        "run": float(candidate.run is not None and any(own.run == candidate.run for own in slot.taken)),
        "joined": float(bool(JOINED.fullmatch(between))),
        "adjacent": float(not between.strip()),
        "and between": float(bool(AND.search(between))),
        # A further call seldom changes one value alone, unless the two are listed together.
        "others too": math.log1p(math.exp(min(max(seconds, default=-9.0), 4.0))),
        "third": float(len(slot.taken) > 1),
    }


def _own(candidate: Candidate) -> float:
    """The reader's own log-odds, which allow for several answers."""
    return candidate.features.get("score", candidate.features.get("choice", candidate.score))
