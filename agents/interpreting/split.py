"""Where a command that holds several requests is cut."""

from collections.abc import Sequence
from itertools import pairwise

from despachante.agents.command import Command
from despachante.agents.interpreting.choose import FAINT_BREAK, Route

MOST_PARTS, SHORTEST_PART = 8, 12
BREAK = 0.0  # log-odds
CLEAR_FIT = 1.5  # that each side of a faint break needs
WHOLE_REQUEST = 0.9  # how surely a tool must serve a part that lacks its values


def at_breaks(whole: Route) -> list[Command]:
    """The pieces between the breaks that the reader believes in, or none."""
    command = whole.resolution.command
    cuts = [0, len(command.text)]
    for at in sorted(whole.breaks, key=lambda at: -whole.breaks[at])[: MOST_PARTS - 1]:
        if whole.breaks[at] > BREAK and all(abs(at - other) >= SHORTEST_PART for other in cuts):
            cuts.append(at)
    return [command.part(start, end) for start, end in pairwise(sorted(cuts))] if len(cuts) > 2 else []


def at_faint_break(piece: Route) -> list[Command]:
    """The two sides of a faint break, where a second tool fits too; or none."""
    command = piece.resolution.command
    inside = [at for at in piece.breaks if SHORTEST_PART <= at <= len(command.text) - SHORTEST_PART]
    at = max(inside, key=piece.breaks.__getitem__, default=None)
    fitting = sum(one.glance > 0 for one in piece.contenders)
    if at is None or piece.breaks[at] < FAINT_BREAK or fitting < 2:
        return []
    return [command.part(0, at), command.part(at, len(command.text))]


def are_two_requests(sides: Sequence[Route]) -> bool:
    """Whether each side is a whole request, for a tool of its own."""
    read = [side.resolution for side in sides]
    clear = ((one.reading.fit or 0) > CLEAR_FIT and one.calls[0].evidence and not one.calls[0].missing for one in read)
    return bool(read) and all(clear) and read[0].tool is not read[1].tool


def whole_or_parts(whole: Route, parts: list[Route]) -> list[Route]:
    for part in parts if len(parts) > 1 else ():
        if part.served < WHOLE_REQUEST and (part.resolution.calls[0].missing or not part.resolution.calls[0].evidence):
            part.served = min(part.served, 1 - part.served)  # more likely talk around the request
    served = [part for part in parts if part.is_served]
    # "Then do the same for March" means little alone, and much to a reader of the whole.
    if whole.is_served and all(part.resolution.tool is whole.resolution.tool for part in served):
        calls = [call for part in served for call in part.resolution.calls]
        if len(whole.resolution.calls) >= len(calls) and (len(served) < len(parts) or any(c.missing for c in calls)):
            return [whole]
    return parts
