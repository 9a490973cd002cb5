"""Where a command that holds several requests is cut."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from threading import Lock

from cachetools import LRUCache, cached

from despachante.agents.command import Command
from despachante.agents.interpreting.choose import FAINT_BREAK, Route
from despachante.agents.interpreting.fill import Resolution
from despachante.agents.interpreting.leftovers import other_words
from despachante.languages import CUES
from despachante.tools.tool import Tool, words
from despachante.tools.toolbox import Toolbox
from despachante.values import fold

MOST_PARTS, SHORTEST_PART, SHORTEST_CLAUSE = 8, 12, 6
BREAK = 0.0  # log-odds
CLEAR_FIT = 1.5  # that each side of a faint break needs
NEAR = 0.4  # the cosine from which a tool that was not read may serve one side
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
    fitting = sum(one.fit > 0 or one.features.get("vector", 0) > NEAR for one in piece.contenders)
    if at is None or piece.breaks[at] < FAINT_BREAK or fitting < 2:
        return []
    return [command.part(0, at), command.part(at, len(command.text))]


def at_another_verb(piece: Route, tools: Sequence[Tool]) -> tuple[list[Command], list[Tool]]:
    """The two sides of the first "and" that goes on with the verb of another tool, and the tools with that verb."""
    resolution = piece.resolution
    command = resolution.command
    texts = [one for slot in resolution.slots for one in slot.taken if not one.match and slot.mass(one) > 0]
    for at in (cut.end() for cut in islice(re.finditer(CUES[command.language].clause, command.folded), MOST_PARTS)):
        if any(one.start < at < one.end for one in texts) or min(at, len(command.text) - at) < SHORTEST_CLAUSE:
            continue
        sides = [command.part(0, at), command.part(at, len(command.text))]
        later = _with_its_verb(sides[1], tools)
        # The whole may have gone to the tool of either verb.
        if later and any(tool is not resolution.tool for tool in later + _with_its_verb(sides[0], tools)):
            return sides, later
    return [], []


def _with_its_verb(clause: Command, tools: Sequence[Tool]) -> list[Tool]:
    cues = CUES[clause.language]
    said = [word for word in re.findall(r"\w+", clause.folded) if not re.fullmatch(cues.then, word)]
    said = said[-2:] if cues.verb_last else said[:1]
    toolbox = Toolbox.of(tools)
    places = _by_verb(toolbox, cues.verb_last)
    found = {at for word in said for size in (2, 3, 4) for at in places.get(word[:size], ())}
    return [toolbox[at] for at in sorted(found)]


@cached(LRUCache(32), key=lambda tools, last: (tools.fingerprint, last), lock=Lock())
def _by_verb(tools: Toolbox, last: bool) -> dict[str, list[int]]:
    """The places of the tools with each verb. A large catalog can't be gone through for each command."""
    places: dict[str, list[int]] = {}
    for at, tool in enumerate(tools):
        for verb in {_verb(text, last) for text in (words(tool.name), tool.description, *tool.examples)}:
            if len(verb) > 1:
                places.setdefault(verb, []).append(at)
    return places


def says_no_more(side: Resolution) -> bool:
    """Whether a clause is a verb and its values alone, as "e fecha" is. The models make little of so few words."""
    taken, then = (
        [one for slot in side.slots for one in slot.taken if slot.mass(one) > 0],
        CUES[side.command.language].then,
    )
    return sum(not re.fullmatch(then, word[0]) for word in other_words(side.command, taken, "")) <= 1


def _verb(text: str, last: bool) -> str:
    """Its stem, which "fecha", "feche" and "fechar" share."""
    said = re.findall(r"\w+", fold(text)) or [""]
    return said[-1][:2] if last else said[0][:4] if len(said[0]) > 2 else ""


def is_a_request(side: Route, *, named: bool = False) -> bool:
    """Whether one side of a cut stands alone. Only one that was cut where a verb `named` a tool may lack a value."""
    is_whole = not _lacks_values(side) or (named and side.served >= WHOLE_REQUEST)
    return is_whole and (side.served == 1 or (side.resolution.reading.fit or 0) > CLEAR_FIT)  # 1: it was given


def are_two_requests(first: Route, second: Route, *, named: bool = False) -> bool:
    """Whether each side is a request for a tool of its own."""
    both = is_a_request(first, named=named) and is_a_request(second, named=named)
    return both and first.resolution.tool is not second.resolution.tool


def _lacks_values(part: Route) -> bool:
    """A record that isn't named may be the one that an earlier request gives."""
    call, requirements = part.resolution.calls[0], part.resolution.tool.requirements
    records = {one.name for one in requirements if one.entity or one.from_record}
    return not records.issuperset(call.missing) or not (call.evidence or call.missing)


def whole_or_parts(whole: Route, parts: list[Route]) -> list[Route]:
    for part in parts if len(parts) > 1 else ():
        if part.served < WHOLE_REQUEST and _lacks_values(part):
            part.served = min(part.served, 1 - part.served)  # more likely talk around the request
    served = [part for part in parts if part.is_served]
    # "Then do the same for March" means little alone, and much to a reader of the whole.
    if whole.is_served and all(part.resolution.tool is whole.resolution.tool for part in served):
        calls = [call for part in served for call in part.resolution.calls]
        if len(whole.resolution.calls) >= len(calls) and (len(served) < len(parts) or any(c.missing for c in calls)):
            return [whole]
    return parts
