"""How sure the agent is of its calls. `ready` is a promise, so any doubt withholds it."""

import math
from collections.abc import Sequence

from despachante.agents.calibration import Calibration, Features, weigh
from despachante.agents.calls import Call, Doubt
from despachante.agents.filling.assignment import sigmoid
from despachante.agents.interpreting.choose import LONG, Route
from despachante.agents.interpreting.clauses import doubt_shared_writes

CLOSE_SECOND = 0.25
ROUTER_DISAGREES, READER_DISAGREES = 0.05, 2.0  # by which another tool leads: in the router's score, and in log-odds
STATED = 1.5  # log-odds from which words that no value covers are quoted
NO_BREAK = -8.0  # log-odds that a further request starts; anything lower says no more


def judge(routes: Sequence[Route], calls: Sequence[Call], unserved: list[str], calibration: Calibration) -> Features:
    """Sets the calls' confidence and adds their doubts; gives the features that it weighed."""
    for route in routes:
        doubt_shared_writes(route.resolution)
    unused = [text for route in routes for text in route.contenders[0].leftovers]
    stated = [(route.resolution.command, one) for route in routes for one in route.contenders[0].unaccounted]
    features = _features(routes, calls) | {
        "unused": float(bool(unused)),
        "unaccounted": max((sigmoid(one.score) for _, one in stated), default=0.0),
    }
    quoted = (command.evidence(one.start, one.end).text for command, one in stated if one.score > STATED)
    unused += [text for text in quoted if not any(other in text or text in other for other in unused)]
    doubts = [Doubt("part", text) for text in unserved] + [Doubt("unused", text) for text in unused[:3]]
    doubts += [Doubt("tool", name) for route in routes for name in _rivals(route)]
    if any(len(route.resolution.command.text) > LONG for route in routes):
        doubts.append(Doubt("long"))
    calls[0].doubts += [doubt for doubt in dict.fromkeys(doubts) if doubt not in calls[0].doubts]
    features["doubted"] = float(any(call.doubts for call in calls))
    confidence = chance_right(features, calibration)
    for call in calls:
        call.confidence = round(confidence, 3)
        if confidence < calibration.ready:
            call.doubts.append(Doubt("low"))
    return features


def chance_right(features: Features, calibration: Calibration) -> float:
    """That the tools are right, times that their values then are."""
    tools = sigmoid(weigh(calibration.right_tools, features)) if "lead" in features else 1.0  # else the caller chose
    return tools * sigmoid(weigh(calibration.right, features))


def _features(routes: Sequence[Route], calls: Sequence[Call]) -> Features:
    slots = [slot for route in routes for slot in route.resolution.slots]
    breaks = [logit for logit in routes[0].breaks.values() if len(routes) == 1]
    features = {
        "values": _logit(math.prod(slot.certainty for slot in slots)),
        "items": math.log1p(sum(len(slot.taken) for slot in slots if slot.requirement.many)),
        "break": max([NO_BREAK, *breaks]),
        "length": math.log(min(sum(len(route.resolution.command.text) for route in routes), LONG) / 40),
        "fit": min(route.resolution.reading.fit or 0.0 for route in routes),
        f"in {routes[0].resolution.command.language}": 1.0,  # the reader is not as good in every language
        "several": float(len(calls) > 1),
        "bare": float(not slots),
        "missing": float(any(call.missing for call in calls)),
    }
    chosen = [route.contenders[0] for route in routes]
    if all(one.features for one in chosen):
        features |= {
            "which": sum(math.log(one.probability) for one in chosen),
            "whether": min(_logit(route.served) for route in routes),
            "lead": min(one.features["lead"] for one in chosen),
        }
    return features


def _rivals(route: Route) -> list[str]:
    """The tools that come close, and any that the router or the reader would have chosen."""
    chosen, *others = route.contenders
    return [
        one.tool.name
        for one in others
        if one.probability > CLOSE_SECOND
        or (one.features["lead"] > ROUTER_DISAGREES and not chosen.features.get("is an example"))
        or (one.resolution and one.fit > max(chosen.fit, 0.0) + READER_DISAGREES and not chosen.tool.examples)
    ]


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.001), 0.999)
    return math.log(probability / (1 - probability))
