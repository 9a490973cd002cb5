"""A value that nothing took, beside the one empty requirement that could take it, is offered for that requirement."""

from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.values import DISTINCT

PLAUSIBLE = -6.0  # log-odds


def offer_strays(slots: Sequence[Slot]) -> None:
    """The reader doesn't know every way to write a date. Left out, it would be a doubt too, and a less useful one."""
    for kind in DISTINCT:
        own = [slot for slot in slots if slot.requirement.type == kind]
        if len(own) == 1 and not own[0].taken:
            used = [one for slot in slots for one in slot.taken]
            sure = (one for one in own[0].candidates if one.match and not one.doubtful and not one.problem)
            free = [one for one in sure if one.score > PLAUSIBLE and not any(map(one.overlaps, used))]
            fits = len(free) == 1 or own[0].requirement.many
            free.sort(key=lambda one: one.start)
            own[0].taken = [replace(one, doubtful=True) for one in free] if fits else []


def offer_named_options(slots: Sequence[Slot]) -> None:
    """An option that is named in so many words is a better question than "which one?"."""
    for slot in (slot for slot in slots if slot.requirement.required and not slot.taken):
        named = named_and_free(slot, slots)
        if len(named) == 1 or slot.requirement.many:
            slot.taken = [replace(one, doubtful=True) for one in sorted(named, key=lambda one: one.start)]


def named_and_free(slot: Slot, slots: Sequence[Slot]) -> list[Candidate]:
    """Its options that the command names in so many words, which no requirement has taken."""
    used = [one for other in slots for one in other.taken]
    return [one for one in slot.candidates if one.features.get("named") and not any(map(one.overlaps, used))]
