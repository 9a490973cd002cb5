"""The reader's runners-up, kept in case the system refuses its first choice."""

from collections.abc import Sequence

from despachante.agents.calls import Alternative
from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES, Slot
from despachante.agents.filling.candidate import Candidate

MOST, MARGIN = 2, 4.0  # log-odds behind the first choice


def alternatives(slots: Sequence[Slot], command: Command) -> dict[str, list[Alternative]]:
    found = {}
    for slot in (slot for slot in slots if len(slot.taken) == 1 and not slot.requirement.many):
        others = [pick for other in slots if other is not slot for pick in other.taken]
        free = [one for one in slot.candidates if _plausible(one, slot) and not any(map(one.overlaps, others))]
        if free:
            found[slot.requirement.name] = [
                Alternative(one.value, command.evidence(one.start, one.end)) for one in free[:MOST]
            ]
    return found


def _plausible(candidate: Candidate, slot: Slot) -> bool:
    [taken] = slot.taken
    if candidate.problem or candidate.value == taken.value:
        return False
    if slot.requirement.type in CHOICES:
        return candidate.score > 0
    return candidate.match is not None or candidate.score > taken.score - MARGIN
