"""How sure the agent is of its calls. `ready` is a promise, so any doubt withholds it."""

import math
from collections.abc import Sequence

from despachante.agents.calibration import Calibration, Signs, weigh
from despachante.agents.calls import Call, Doubt
from despachante.agents.filling.assignment import sigmoid
from despachante.agents.interpreting.leftovers import leftovers, untaken_names
from despachante.agents.interpreting.route import Route

CLOSE_SECOND = 0.25
LONG = 700  # characters; the confidence was fitted on shorter commands


def judge(routes: Sequence[Route], calls: Sequence[Call], calibration: Calibration) -> Signs:
    """Sets the calls' confidence and adds their doubts; gives the signs that it weighed."""
    slots = [slot for route in routes for slot in route.resolution.slots]
    unused = [text for route in routes for text in leftovers(route.resolution)]
    signs = {
        "which": min(_odds(route.contenders[0].probability) for route in routes),
        "whether": min(_odds(route.served) for route in routes),
        "values": _odds(math.prod(slot.certainty for slot in slots)),
        "texts": math.log1p(sum(len(str(one.value).split()) for slot in slots for one in slot.taken if not one.match)),
        "names": math.log1p(sum(untaken_names(route.resolution) for route in routes)),
        "unused": float(bool(unused)),
        "several": float(len(calls) > 1),
        "unbroken": min(-max([-7.0, *route.breaks.values()]) for route in routes),
        "glance": min(min(route.contenders[0].signs.get("glance", 0.0), 5.0) for route in routes),
        "keyword": min(route.contenders[0].signs.get("keyword", 0.0) for route in routes),
        "bare": float(not slots),
        "guessed": math.log1p(sum(_is_guess(one.signs) for slot in slots for one in slot.taken)),
        "missing": float(any(call.missing for call in calls)),
    }
    confidence = sigmoid(weigh(calibration.right, signs))
    doubts = [Doubt("unused", text) for text in unused[:3]]
    doubts += [
        Doubt("tool", c.tool.name) for route in routes for c in route.contenders[1:] if c.probability > CLOSE_SECOND
    ]
    if any(len(route.resolution.command.text) > LONG for route in routes):
        doubts.append(Doubt("long"))
    calls[0].doubts += [doubt for doubt in doubts if doubt not in calls[0].doubts]
    for call in calls:
        call.confidence = round(confidence, 3)
        if confidence < calibration.ready:
            call.doubts.append(Doubt("low"))
    return signs


def _is_guess(signs: Signs) -> bool:
    """A choice that the command doesn't spell out."""
    return "choice" in signs and not signs.get("named") and not signs.get("with its name")


def _odds(probability: float) -> float:
    probability = min(max(probability, 0.001), 0.999)
    return math.log(probability / (1 - probability))
