"""Which tool serves a request, if any: the router's short list, reranked by the reader."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from despachante.agents.calibration import Calibration, Features, weigh
from despachante.agents.command import Command
from despachante.agents.filling.assignment import sigmoid
from despachante.agents.interpreting.fill import Resolution
from despachante.agents.interpreting.leftovers import leftovers
from despachante.models.search.router import Hit
from despachante.models.work import OverBudget
from despachante.tools.tool import Tool
from despachante.values import fold

SERVED = 0.5
ROUTER_MARGIN = 0.4  # tools whose description the reader weighs
READ_IN_FULL, READER_MARGIN = 3, 4.0  # tools whose questions it then answers
CLEAR_LEAD, SURE_FIT = 0.05, 4.0  # of the router's score, and in log-odds
FAINT_BREAK = -5.0  # log-odds at which a further request is worth looking for
FITTED_TOOLS = 12  # the calibration saw no larger catalogs, so it says nothing of them
MOST_UNUSED = 2  # more stray values tell of a long message, not of the wrong tool
LARGEST_READING = 400_000  # characters of the command, times the fields of the likeliest tools
ROUTER_WEIGHT = 6.0  # log-odds for a unit of the router's score, before the questions are read


@dataclass
class Contender:
    tool: Tool
    features: Features
    resolution: Resolution | None = None  # None: dropped before its questions were read
    probability: float = 0.0  # that it is the best of the tools

    @property
    def glance(self) -> float:
        return self.features.get("glance", 0.0)


@dataclass
class Route:
    contenders: list[Contender]  # the best first
    served: float  # the probability that the best tool serves the request at all
    breaks: dict[int, float] = field(default_factory=dict)

    @property
    def resolution(self) -> Resolution:
        assert self.contenders[0].resolution
        return self.contenders[0].resolution

    @property
    def is_served(self) -> bool:
        return self.served >= SERVED

    def trace(self) -> dict[str, Any]:
        candidates = [
            {"name": one.tool.name}
            | {name: round(number, 3) for name, number in ({"probability": one.probability} | one.features).items()}
            for one in self.contenders
        ]
        return {"text": self.resolution.command.text, "served": round(self.served, 3), "candidates": candidates}


def given(resolution: Resolution) -> Route:
    """For a tool that the caller chose."""
    return Route([Contender(resolution.tool, {}, resolution, 1.0)], 1.0)


def short_list(command: Command, tools: Sequence[Tool], hits: Sequence[Hit]) -> list[Contender]:
    hits = [hit for hit in hits if hit.score >= hits[0].score - ROUTER_MARGIN]
    # Known before any reading, so that the refusal is quick.
    if len(command.text) * sum(len(tools[hit.index].requirements) for hit in hits[:READ_IN_FULL]) > LARGEST_READING:
        raise OverBudget
    return [
        Contender(tools[hit.index], {"vector": hit.vector, "keyword": hit.keyword, "lag": hits[0].score - hit.score})
        for hit in hits
    ]


def leads_clearly(contenders: Sequence[Contender]) -> bool:
    return all(other.features["lag"] >= CLEAR_LEAD for other in contenders[1:])


def sure_leader(contenders: Sequence[Contender]) -> Contender | None:
    """The first tool, if it has been read and fits so well that no other is worth reading."""
    if (resolution := contenders[0].resolution) is None:
        return None
    fit = resolution.reading.fit or 0.0
    sure = fit > SURE_FIT and all(logit < FAINT_BREAK for logit in resolution.reading.breaks.values())
    return with_glances(contenders[:1], [fit])[0] if sure else None


def with_glances(contenders: Sequence[Contender], fits: Sequence[float]) -> list[Contender]:
    return [replace(one, features=one.features | {"glance": fit}) for one, fit in zip(contenders, fits, strict=True)]


def worth_reading(contenders: Sequence[Contender]) -> list[Contender]:
    ranked = sorted(contenders, key=_promise, reverse=True)
    return [one for one in ranked[:READ_IN_FULL] if _promise(one) >= _promise(ranked[0]) - READER_MARGIN]


def best(contenders: Sequence[Contender], catalog_size: int, calibration: Calibration) -> Route:
    # "Don't close ticket 7" is refused by the tool that it names, which is no reason to try the next one.
    common = {"nearest glance": min(contenders[0].glance, 0.0), "catalog": math.log(min(catalog_size, FITTED_TOOLS))}
    close = worth_reading(contenders)
    for contender in close:
        assert contender.resolution
        contender.features |= _features(contender.resolution) | common
    scores = [weigh(calibration.which, contender.features) for contender in close]
    weights = [math.exp(score - max(scores)) for score in scores]
    for contender, weight in zip(close, weights, strict=True):
        contender.probability = weight / sum(weights)
    ranked = sorted(contenders, key=lambda one: (one.probability, _promise(one)), reverse=True)
    route = Route(ranked, sigmoid(weigh(calibration.whether, ranked[0].features)))
    if _plain(route.resolution.command.text) in map(_plain, ranked[0].tool.counter_examples):
        route.served = 0.0
    route.breaks = route.resolution.reading.breaks
    return route


def _plain(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _promise(contender: Contender) -> float:
    return contender.glance - ROUTER_WEIGHT * contender.features["lag"]


def _features(resolution: Resolution) -> Features:
    required = [slot for slot in resolution.slots if slot.requirement.required]
    answered = [sigmoid(slot.mass(slot.taken[0])) for slot in resolution.slots if slot.taken]
    return {
        "fit": resolution.reading.fit or 0.0,
        "missing": sum(not slot.taken for slot in required) / max(len(required), 1),
        "incomplete": float(any(not slot.taken for slot in required)),
        "answered": math.log1p(sum(answered)),
        "unused": math.log1p(min(len(set(leftovers(resolution))), MOST_UNUSED)),
        "bare": float(not resolution.slots),
    }
