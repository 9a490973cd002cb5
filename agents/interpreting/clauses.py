"""Clauses that the reader didn't cut into requests: none may be lost, and none may lend a write its value unseen."""

import re
from dataclasses import dataclass
from itertools import pairwise

from despachante.agents.calls import Doubt
from despachante.agents.command import Command
from despachante.agents.interpreting.choose import FAINT_BREAK, Route
from despachante.agents.interpreting.fill import Resolution
from despachante.agents.interpreting.leftovers import other_words
from despachante.agents.interpreting.split import BREAK
from despachante.languages import CUES
from despachante.tools.tool import Tool

MOST_TRIED = 3
ANOTHER_REQUEST = 0.8  # how surely a second tool must serve a clause where the reader saw no break


@dataclass(frozen=True)
class Clause:
    command: Command
    apart: float  # log-odds of a break at either end
    tool: Tool  # that serves the words around it

    @property
    def text(self) -> str:
        return self.command.text.strip(" ,;.")


def spare(whole: Route, catalog_size: int) -> list[Clause]:
    """The clauses that give no value, and so may ask for something else than the chosen tool."""
    resolution = whole.resolution
    command, tool = resolution.command, resolution.tool
    used = [one for slot in resolution.slots for one in slot.taken]
    cuts = sorted({cut.end() for cut in re.finditer(CUES[command.language].clause, command.folded)})
    cuts = sorted({*cuts, *(at for at, logit in whole.breaks.items() if logit > BREAK)})
    own = tool.own_words
    found = []
    for start, end in pairwise([0, *cuts, len(command.text)] if cuts else []):
        clause = command.part(start, end)
        if not any(one.start < end and start < one.end for one in used) and other_words(clause, [], own)[1:]:
            apart = max(whole.breaks.get(at, -20.0) for at in (start, end))
            found.append(Clause(clause, apart, tool))
    found.sort(key=lambda one: -one.apart)
    return [one for one in found[:MOST_TRIED] if one.apart > FAINT_BREAK or catalog_size > 1]


def is_lost(clause: Clause, alone: Route) -> bool:
    """`alone` is the clause routed as a command of its own."""
    same = alone.resolution.tool is clause.tool
    elsewhere = not same and alone.served >= ANOTHER_REQUEST
    return elsewhere or (clause.apart > FAINT_BREAK and not (same and alone.is_served))


def doubt_shared_writes(resolution: Resolution) -> None:
    """ "Pay 200 to Ana and then pay Caio" doesn't say what Caio gets; "pay 200 to Ana and to Caio" does."""
    if resolution.tool.effect != "write":
        return
    origins = resolution.command.origins
    breaks = [origins[at] for at, logit in resolution.reading.breaks.items() if logit > BREAK]
    for call in resolution.calls[1:] if breaks else ():
        requests = {name: sum(at <= said.start for at in breaks) for name, said in call.evidence.items()}
        earlier = (name for name, request in requests.items() if request < max(requests.values()))
        call.doubts += [Doubt("shared", call.evidence[name].text) for name in earlier]
