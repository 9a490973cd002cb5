"""How sure the agent is of its calls. `ready` is a promise, so any doubt withholds it."""

import math
from collections.abc import Sequence

from despachante.agents.calibration import Calibration, Features, weigh
from despachante.agents.calls import Call, Doubt
from despachante.agents.filling.assignment import sigmoid
from despachante.agents.interpreting.choose import Route
from despachante.agents.interpreting.clauses import doubt_shared_writes
from despachante.agents.interpreting.leftovers import leftovers, untaken_names

CLOSE_SECOND = 0.25
LONG = 700  # characters; the confidence was fitted on shorter commands


def judge(routes: Sequence[Route], calls: Sequence[Call], unserved: list[str], calibration: Calibration) -> Features:
    """Sets the calls' confidence and adds their doubts; gives the features that it weighed."""
    for route in routes:
        doubt_shared_writes(route.resolution)
    calls[0].doubts += [Doubt("part", text) for text in unserved]
    slots = [slot for route in routes for slot in route.resolution.slots]
    unused = [text for route in routes for text in leftovers(route.resolution)]
    features = {
        "which": min(_logit(route.contenders[0].probability) for route in routes),
        "whether": min(_logit(route.served) for route in routes),
        "values": _logit(math.prod(slot.certainty for slot in slots)),
        "texts": math.log1p(sum(len(str(one.value).split()) for slot in slots for one in slot.taken if not one.match)),
        "names": math.log1p(sum(untaken_names(route.resolution) for route in routes)),
        "unused": float(bool(unused)),
        "several": float(len(calls) > 1),
        "unbroken": min(-max([-7.0, *route.breaks.values()]) for route in routes),
        "glance": min(min(route.contenders[0].glance, 5.0) for route in routes),
        "keyword": min(route.contenders[0].features.get("keyword", 0.0) for route in routes),
        "bare": float(not slots),
        "guessed": math.log1p(sum(_is_guess(one.features) for slot in slots for one in slot.taken)),
        "missing": float(any(call.missing for call in calls)),
    }
    confidence = sigmoid(weigh(calibration.right, features))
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
    return features


def _is_guess(features: Features) -> bool:
    """A choice that the command doesn't spell out."""
    return "choice" in features and not features.get("named") and not features.get("with its name")


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.001), 0.999)
    return math.log(probability / (1 - probability))
