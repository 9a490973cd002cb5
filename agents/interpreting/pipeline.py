"""The way from a command to its calls. Each step takes plain data and gives plain data; only `models` runs a model."""

from collections.abc import Sequence

from despachante.agents.calls import Interpretation
from despachante.agents.command import Command
from despachante.agents.interpreting import choose, clauses, split
from despachante.agents.interpreting.confidence import judge
from despachante.agents.interpreting.fill import fill, sole_value
from despachante.agents.interpreting.models import Models
from despachante.agents.interpreting.sharing import borrowers, share
from despachante.tools.tool import Tool


def interpret(command: Command, tools: Sequence[Tool], chosen: Tool | None, models: Models) -> Interpretation:
    calibration = models.calibration

    def route(request: Command) -> choose.Route:
        # 1. Short list: the router's nearest tools.
        contenders = choose.short_list(request, tools, models.search(request, tools))

        # 2. Read and fill. A clear leader is read at once; else the reader first glances at each description.
        if models.judges_fit and choose.leads_clearly(contenders):
            contenders[0].resolution = fill(models.read(request, contenders[0].tool), calibration)
        if leader := choose.sure_leader(contenders):
            contenders = [leader]
        elif models.judges_fit:
            contenders = choose.with_glances(contenders, models.glance(request, [one.tool for one in contenders]))
        for one in choose.worth_reading(contenders):
            one.resolution = one.resolution or fill(models.read(request, one.tool), calibration)

        # 3. Choose: which of them, and whether it serves the request at all.
        return choose.best(contenders, len(tools), calibration)

    if chosen:
        answers = models.read(command, chosen)
        resolution = fill(answers, calibration)
        if leanings := sole_value(resolution):
            resolution = fill(answers, calibration, leanings)
        parts = [choose.given(resolution)]
    else:
        # 4. Split and repeat, where the reader sees a further request start.
        whole, parts = route(command), []
        for piece in [route(one) for one in split.at_breaks(whole)] or [whole]:
            sides = [route(one) for one in split.at_faint_break(piece)]
            parts += sides if split.are_two_requests(sides) else [piece]
        parts = split.whole_or_parts(whole, parts)

    served = [part for part in parts if part.is_served]
    if len(parts) > 1:
        wholes = {one.tool.name: one.resolution for one in whole.contenders if one.resolution}
        for name, tool in borrowers(served).items():
            wholes[name] = wholes.get(name) or fill(models.read(command, tool), calibration)
        calls = share(served, wholes)
    else:
        calls = [call for part in served for call in part.resolution.calls]

    # 5. Judge. What no call accounts for is a doubt, and any doubt withholds `ready`.
    unserved = [part.resolution.command.text.strip() for part in parts if not part.is_served]
    for part in () if chosen else served:
        unserved += [one.text for one in clauses.spare(part, len(tools)) if clauses.is_lost(one, route(one.command))]
    features = judge(served, calls, unserved, calibration) if calls else {}
    trace = {"language": command.language, "parts": [part.trace() for part in parts], "features": features}
    return Interpretation(calls, trace)
