"""The way from a command to its calls. Each step takes plain data and gives plain data; only `models` runs a model."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from cachetools import cached

from despachante.agents.calls import Interpretation
from despachante.agents.command import Command
from despachante.agents.filling.passages import framed, is_prose, passages
from despachante.agents.interpreting import choose, clauses, framing, split
from despachante.agents.interpreting.confidence import judge
from despachante.agents.interpreting.fill import Resolution, resolve, sole_value
from despachante.agents.interpreting.models import Models
from despachante.agents.interpreting.sharing import borrowers, share
from despachante.tools.tool import Tool

MOST_SUGGESTED = 2


def interpret(command: Command, tools: Sequence[Tool], chosen: Tool | None, models: Models) -> Interpretation:
    calibration = models.calibration
    resolutions: dict[tuple[tuple[int, ...], str], Resolution] = {}
    search = cached({}, attrgetter("text"))(partial(models.search, tools=tools))

    def read(request: Command, tool: Tool) -> Resolution:
        if (key := (request.origins, tool.name)) not in resolutions:
            resolutions[key] = resolve(models, request, tool)
        return resolutions[key]

    def route(request: Command) -> choose.Route:
        # 1. Short list: the router's nearest tools.
        contenders = choose.short_list(request, tools, search(request))

        # 2. Read and fill, for as long as a tool could still win.
        for one in contenders:
            if choose.worth_reading(one, contenders, calibration):
                one.read(read(request, one.tool))

        # 3. Choose: which of them, and whether it serves the request at all.
        return choose.best(contenders, calibration)

    def requests(frame: Command) -> list[choose.Route]:
        if chosen:
            leanings = sole_value(read(frame, chosen))
            return [choose.given(resolve(models, frame, chosen, leanings) if leanings else read(frame, chosen))]
        # 4. Split and repeat, where the reader sees a further request start.
        whole = route(frame)
        pieces = [route(one) for one in split.at_breaks(whole)] or [whole]
        return split.whole_or_parts(whole, [part for piece in pieces for part in cut_further(piece)])

    def cut_further(piece: choose.Route) -> list[choose.Route]:
        # Each reading is costly, so a side is routed only while the other still looks like a request.
        halves, named = split.at_another_verb(piece, tools)
        if halves and split.is_a_request(first := route(halves[0]), named=True):
            second = route(halves[1])
            if len(named) == 1 and not split.are_two_requests(first, second, named=True):
                said = read(halves[1], named[0])
                second = choose.given(said) if split.says_no_more(said) else second
            if split.are_two_requests(first, second, named=True):
                return [first, *cut_further(second)]
        halves = split.at_faint_break(piece)
        shorter = min(halves, key=lambda half: len(half.text), default=None)
        if shorter and split.is_a_request(tried := route(shorter)):
            sides = [tried if half is shorter else route(half) for half in halves]
            return sides if split.are_two_requests(*sides) else [piece]
        return [piece]

    # Free text is set aside first. If the tool that the rest asks for has no use for it, it is read after all.
    found = passages(command)
    if found and not any(is_prose(one) for tool in ([chosen] if chosen else tools) for one in tool.requirements):
        found = [one for one in found if one.kind == "saying"]
    parts, kept, unserved = requests(framed(command, found)), [], []
    for passage in found:
        if holder := framing.holder(passage, command, parts):
            kept += framing.confirmed(passage, holder, read(command, holder.tool))
        elif passage.kind == "saying":  # "avisa o Caio dizendo que pode fechar o 12" must not just close it
            unserved.append(command.text[: passage.start].strip())
    frame = framed(command, kept)
    parts = parts if kept == found else requests(frame)

    served = [part for part in parts if part.is_served]
    if len(parts) > 1:
        calls = share(served, {name: read(frame, tool) for name, tool in borrowers(served).items()})
    else:
        calls = [call for part in served for call in part.resolution.calls]

    # 5. Judge. What no call accounts for is a doubt, and any doubt withholds `ready`.
    unserved += [part.resolution.command.text.strip() for part in parts if not part.is_served]
    for part in () if chosen else served:
        unserved += [one.text for one in clauses.spare(part, len(tools)) if clauses.is_lost(one, route(one.command))]
    features = judge(served, calls, unserved, calibration) if calls else {}
    trace = {"language": command.language, "parts": [part.trace() for part in parts], "features": features}
    plausible = parts[0].plausible if len(parts) == 1 and not calls else []
    return Interpretation(calls, trace, plausible[:MOST_SUGGESTED])
