"""Which tool serves a request, if any: the router's short list, reranked by the reader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from despachante.agents.calibration import Calibration, Features, weigh
from despachante.agents.command import Command
from despachante.agents.filling.assignment import sigmoid
from despachante.agents.interpreting.fill import Resolution
from despachante.agents.interpreting.leftovers import leftovers, unaccounted
from despachante.models.inputs.reading import Span
from despachante.models.search.router import NO_TOOL, Hit
from despachante.models.work import OverBudget
from despachante.tools.tool import Tool

SERVED, PLAUSIBLE = 0.5, 0.1
MOST_READ, MOST_READ_IF_LONG = 4, 2  # tools whose questions are answered
LONG = 700  # characters; the confidence was fitted on shorter commands, so a longer one is never `ready`
HOPELESS = 0.3  # the cosine under which no runner-up of the router was right, in 2,600 held-out commands
FAINT_BREAK = -5.0  # log-odds at which a further request is worth looking for
MOST_UNUSED = 2  # more stray values tell of a long message, not of the wrong tool
LARGEST_READING = 300_000  # characters of the command, times the fields of the likeliest tools
SAME = 0.95  # the cosine from which a command is an example, but for a value or a slip


@dataclass
class Contender:
    tool: Tool
    features: Features
    resolution: Resolution | None = None  # None: dropped before its questions were read
    probability: float = 0.0  # that it is the best of the tools

    @property
    def fit(self) -> float:
        return self.features.get("fit", 0.0)

    def read(self, resolution: Resolution) -> None:
        self.resolution = resolution
        self.features |= _features(self, resolution)

    @cached_property
    def leftovers(self) -> list[str]:
        return leftovers(self.resolution) if self.resolution else []

    @cached_property
    def unaccounted(self) -> list[Span]:
        return unaccounted(self.resolution) if self.resolution else []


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

    @property
    def plausible(self) -> list[str]:
        """The tools worth offering in place of a refusal."""
        return [one.tool.name for one in self.contenders if self.served * one.probability >= PLAUSIBLE]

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
    # Known before any reading, so that the refusal is quick.
    if len(command.text) * sum(len(tools[hit.index].requirements) for hit in hits[:2]) > LARGEST_READING:
        raise OverBudget
    return [Contender(tools[hit.index], _nearness(hit, hits)) for hit in hits]


def worth_reading(contender: Contender, contenders: Sequence[Contender], calibration: Calibration) -> bool:
    """Whether a good reading could still bring it near the best of those that have been read."""
    read = [weigh(calibration.which, one.features) for one in contenders if one.resolution]
    if read and contender.features["vector"] < HOPELESS:
        return False
    is_long = any(len(one.resolution.command.text) > LONG for one in contenders if one.resolution)
    hope = weigh(calibration.which, contender.features) + calibration.reach
    return len(read) < (MOST_READ_IF_LONG if is_long else MOST_READ) and hope > max(read, default=-math.inf)


def best(contenders: Sequence[Contender], calibration: Calibration) -> Route:
    # "Don't close ticket 7" is refused by the tool that it names, which is no reason to try the next one.
    common = {"nearest fit": min(contenders[0].fit, 0.0)}
    read = [one for one in contenders if one.resolution]
    scores = [weigh(calibration.which, contender.features) for contender in read]
    weights = [math.exp(score - max(scores)) for score in scores]
    for contender, weight in zip(read, weights, strict=True):
        contender.probability = weight / sum(weights)
        contender.features |= common
    ranked = sorted(contenders, key=lambda one: -one.probability)
    route = Route(ranked, sigmoid(weigh(calibration.whether, ranked[0].features)))
    route.breaks = route.resolution.reading.breaks
    return route


def _nearness(hit: Hit, hits: Sequence[Hit]) -> Features:
    rival = max((other.score for other in hits if other is not hit), default=hit.score)
    features = {"vector": hit.vector, "keyword": hit.keyword, "lead": hit.score - rival}
    features["far"] = max(NO_TOOL - hit.vector, 0.0)
    own = max(hit.vector, hit.example or 0.0)
    if hit.example is not None:
        features |= {"examples": 1.0, "is an example": float(hit.example >= SAME)}
    if hit.counter_example is not None:
        features["counter-example"] = max(hit.counter_example - own + 0.1, 0.0)
        features["is a counter-example"] = float(hit.counter_example >= max(SAME, own))
    return features


def _features(contender: Contender, resolution: Resolution) -> Features:
    required = [slot for slot in resolution.slots if slot.requirement.required]
    fit = resolution.reading.fit or 0.0
    return {
        "fit": fit,
        "fit with examples": fit * bool(resolution.tool.examples),
        "missing": sum(not slot.taken for slot in required) / max(len(required), 1),
        "shaky": sum(sigmoid(-slot.mass(one)) for slot in required for one in slot.taken[:1]),
        "unused": math.log1p(min(len(set(contender.leftovers)), MOST_UNUSED)),
        "unaccounted": max((sigmoid(one.score) for one in contender.unaccounted), default=0.0),
        "bare": float(not resolution.slots),
    }
