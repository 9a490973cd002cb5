"""Deals a tool's values out to calls: "in Seoul and in Busan tomorrow" is two calls that share a date."""

from collections.abc import Sequence

from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate


def group(slots: Sequence[Slot]) -> list[dict[str, list[Candidate]]]:
    """For each call, the candidates of each requirement that has any."""
    filled = [slot for slot in slots if slot.taken]
    count = max((len(slot.taken) for slot in filled if not slot.requirement.many), default=1)
    leaders = [slot for slot in filled if len(slot.taken) == count and not slot.requirement.many]
    if count == 1:
        return [{slot.requirement.name: slot.taken for slot in filled}]
    starts = [min(slot.taken[n].start for slot in leaders) for n in range(count)]
    ends = [max(slot.taken[n].end for slot in leaders) for n in range(count)]
    # One clause a call, as against "A and B, at 1 and 2 respectively".
    in_clauses = all(end <= start for end, start in zip(ends, starts[1:], strict=False))

    def clause(candidate: Candidate, leading: bool) -> int:
        """A value between two clauses goes with the next if values of its kind lead their clause."""
        if leading:
            return next((n for n, end in enumerate(ends) if candidate.start < end), count - 1)
        return max(sum(start <= candidate.start for start in starts) - 1, 0)

    calls: list[dict[str, list[Candidate]]] = [{} for _ in range(count)]
    for slot in filled:
        leading = slot.taken[0].start < starts[0]
        homes = [clause(candidate, leading) for candidate in slot.taken]
        for number, call in enumerate(calls):
            own = [candidate for candidate, home in zip(slot.taken, homes, strict=True) if home == number]
            if slot in leaders:
                own = [slot.taken[number]]
            elif slot.requirement.many:
                own = own if in_clauses and len(set(homes)) == count else slot.taken
            elif len(slot.taken) > 1:
                earlier = [candidate for candidate, home in zip(slot.taken, homes, strict=True) if home <= number]
                later = [candidate for candidate, home in zip(slot.taken, homes, strict=True) if home >= number]
                # In "Ana e Bia na segunda, Caio e Rui na terça", a day serves the names before it.
                own = (later[:1] if not leading and not own else []) or earlier[-1:] or slot.taken[:1]
            elif slot.requirement.required or len(leaders) == 1 or not starts[1] < slot.taken[0].start < ends[-1]:
                own = slot.taken
            if own:
                call[slot.requirement.name] = own
    return calls
