"""Which tool serves a request, if any: the router's short list, reranked by the reader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from cachetools import LRUCache

from despachante.agents.calibration import Calibration, Signs, weigh
from despachante.agents.command import Command
from despachante.agents.filling.assignment import sigmoid
from despachante.agents.filling.sheets import entry, sheet
from despachante.agents.interpreting.leftovers import leftovers
from despachante.agents.interpreting.resolve import Resolution, Resolver
from despachante.models.inputs.reading import Reader
from despachante.models.search.embedder import Embedder
from despachante.models.search.router import Router
from despachante.models.work import OverBudget
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox

SERVED = 0.5
SHORT_LIST, ROUTER_MARGIN = 8, 0.4  # tools whose description the reader weighs
READ_IN_FULL, READER_MARGIN = 3, 4.0  # tools whose questions it then answers
CLEAR_LEAD, SURE_FIT = 0.05, 4.0  # of the router's score, and in log-odds
FAINT_BREAK = -5.0  # log-odds at which a further request is worth looking for
FITTED_TOOLS = 12  # the calibration saw no larger catalogs, so it says nothing of them
MOST_UNUSED = 2  # more stray values tell of a long message, not of the wrong tool
LARGEST_READING = 400_000  # characters of the command, times fields of a tool
ROUTER_WEIGHT = 6.0  # log-odds for a unit of the router's score, before the questions are read


@dataclass
class Contender:
    tool: Tool
    signs: Signs
    resolution: Resolution | None = None  # None: dropped before its questions were read
    probability: float = 0.0  # that it is the best of the tools


@dataclass
class Route:
    contenders: list[Contender]  # the best first
    served: float  # the probability that the best tool serves the request at all
    breaks: dict[int, float] = field(default_factory=dict)

    @property
    def resolution(self) -> Resolution:
        assert self.contenders[0].resolution
        return self.contenders[0].resolution


class Dispatcher:
    def __init__(self, embedder: Embedder, reader: Reader, calibration: Calibration) -> None:
        self._embedder = embedder
        self._reader = reader
        self._calibration = calibration
        self._resolver = Resolver(reader, embedder, calibration)
        self._routers: LRUCache[str, Router] = LRUCache(32)

    def router(self, tools: Sequence[Tool]) -> Router:
        key = Toolbox.of(tools).fingerprint
        if key not in self._routers:
            self._routers[key] = Router(self._embedder, [entry(tool) for tool in tools])
        return self._routers[key]

    def route(self, command: Command, tools: Sequence[Tool]) -> Route:
        hits = self.router(tools).search(command.text, SHORT_LIST)
        hits = [hit for hit in hits if hit.score >= hits[0].score - ROUTER_MARGIN]
        # Known before any reading, so that the refusal is quick.
        if len(command.text) * max(len(tools[hit.index].requirements) for hit in hits[:READ_IN_FULL]) > LARGEST_READING:
            raise OverBudget
        contenders = [
            Contender(
                tools[hit.index], {"vector": hit.vector, "keyword": hit.keyword, "lag": hits[0].score - hit.score}
            )
            for hit in hits
        ]
        if self._stands_out(command, contenders):
            contenders = contenders[:1]
        elif self._reader.judges_fit:
            readings = self._reader.read(command.text, [sheet(contender.tool) for contender in contenders])
            for contender, reading in zip(contenders, readings, strict=True):
                contender.signs["glance"] = reading.fit or 0.0
        # "Don't close ticket 7" is refused by the tool that it names, which is no reason to try the next one.
        named = {"nearest glance": min(contenders[0].signs.get("glance", 0.0), 0.0)}
        contenders.sort(key=_promise, reverse=True)
        close = [one for one in contenders[:READ_IN_FULL] if _promise(one) >= _promise(contenders[0]) - READER_MARGIN]
        for contender in close:
            contender.resolution = contender.resolution or self._resolver.resolve(command, contender.tool)
            contender.signs |= (
                _signs(contender.resolution) | named | {"catalog": math.log(min(len(tools), FITTED_TOOLS))}
            )
        scores = [weigh(self._calibration.which, contender.signs) for contender in close]
        weights = [math.exp(score - max(scores)) for score in scores]
        for contender, weight in zip(close, weights, strict=True):
            contender.probability = weight / sum(weights)
        contenders.sort(key=lambda contender: -contender.probability)
        route = Route(contenders, sigmoid(weigh(self._calibration.whether, contenders[0].signs)))
        route.breaks = route.resolution.reading.breaks
        return route

    def _stands_out(self, command: Command, contenders: Sequence[Contender]) -> bool:
        """Whether the router's first tool is so far ahead, and fits so well, that no other is worth reading."""
        first, *others = contenders
        if not self._reader.judges_fit or any(other.signs["lag"] < CLEAR_LEAD for other in others):
            return False
        first.resolution = self._resolver.resolve(command, first.tool)
        reading = first.resolution.reading
        first.signs["glance"] = reading.fit or 0.0
        return first.signs["glance"] > SURE_FIT and all(odds < FAINT_BREAK for odds in reading.breaks.values())


def _promise(contender: Contender) -> float:
    return contender.signs.get("glance", 0.0) - ROUTER_WEIGHT * contender.signs["lag"]


def _signs(resolution: Resolution) -> Signs:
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
