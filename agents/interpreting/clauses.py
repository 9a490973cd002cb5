"""Clauses that the reader didn't cut into requests: none may be lost, and none may lend a write its value unseen."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from despachante.agents.calls import Doubt
from despachante.agents.command import Command
from despachante.agents.interpreting.leftovers import other_words
from despachante.agents.interpreting.resolve import Resolution
from despachante.agents.interpreting.route import FAINT_BREAK, SERVED, Route
from despachante.languages import CUES

MOST_TRIED = 3
ANOTHER_REQUEST = 0.8  # how surely a second tool must serve a clause where the reader saw no break
LIKELY_BREAK = 0.0  # log-odds


def lost_requests(whole: Route, route: Callable[[Command], Route], tools: int) -> Iterator[str]:
    """The clauses that give no value, and that ask for something else than the chosen tool."""
    resolution = whole.resolution
    command, tool = resolution.command, resolution.tool
    used = [one for slot in resolution.slots for one in slot.taken]
    cuts = sorted({cut.end() for cut in re.finditer(CUES[command.language].clause, command.folded)})
    cuts = sorted({*cuts, *(at for at, odds in whole.breaks.items() if odds > LIKELY_BREAK)})
    own = " ".join([tool.description, *tool.keywords, *(one.question for one in tool.requirements)])
    spare = []
    for start, end in pairwise([0, *cuts, len(command.text)] if cuts else []):
        clause = command.part(start, end)
        if not any(one.start < end and start < one.end for one in used) and other_words(clause, [], own)[1:]:
            spare.append((max(whole.breaks.get(at, -20.0) for at in (start, end)), clause))
    for odds, clause in sorted(spare, key=lambda pair: -pair[0])[:MOST_TRIED]:
        if odds > FAINT_BREAK or tools > 1:
            alone = route(clause)
            same = alone.resolution.tool is tool
            elsewhere = not same and alone.served >= ANOTHER_REQUEST
            if elsewhere or (odds > FAINT_BREAK and not (same and alone.served >= SERVED)):
                yield clause.text.strip(" ,;.")


def doubt_shared_writes(resolution: Resolution) -> None:
    """ "Pay 200 to Ana and then pay Caio" doesn't say what Caio gets; "pay 200 to Ana and to Caio" does."""
    if resolution.tool.effect != "write":
        return
    origins = resolution.command.origins
    breaks = [origins[at] for at, odds in resolution.reading.breaks.items() if odds > LIKELY_BREAK]
    for call in resolution.calls[1:] if breaks else ():
        requests = {name: sum(at <= said.start for at in breaks) for name, said in call.evidence.items()}
        earlier = (name for name, request in requests.items() if request < max(requests.values()))
        call.doubts += [Doubt("shared", call.evidence[name].text) for name in earlier]
