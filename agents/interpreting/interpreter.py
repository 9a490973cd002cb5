"""From a command to calls. Nothing is run here."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from despachante.agents.calibration import Calibration
from despachante.agents.calls import Doubt, Interpretation
from despachante.agents.command import Command, CommandError
from despachante.agents.filling.sheets import embedded
from despachante.agents.interpreting.clauses import doubt_shared_writes, lost_requests
from despachante.agents.interpreting.confidence import judge
from despachante.agents.interpreting.parts import cut, share
from despachante.agents.interpreting.resolve import Resolution, Resolver
from despachante.agents.interpreting.route import SERVED, Contender, Dispatcher, Route
from despachante.models.inputs.reading import Reader
from despachante.models.search.embedder import Embedder, Progress
from despachante.models.work import Line, OverBudget, working
from despachante.tools.tool import Tool

BUDGET = 160_000  # tokens through the models for one request; an ordinary command takes under a thousand
SOLE_VALUE = 20.0  # log-odds towards an answer, when the command is nothing but the one value asked for


class Interpreter:
    def __init__(self, embedder: Embedder, reader: Reader, calibration: Calibration) -> None:
        self._calibration = calibration
        self._embedder = embedder
        self._dispatcher = Dispatcher(embedder, reader, calibration)
        self._resolver = Resolver(reader, embedder, calibration)
        self._line = Line()  # the models use every core, and their caches are not thread-safe

    def index(self, tools: Sequence[Tool], progress: Progress) -> None:
        """Does ahead of time what the first command would wait for."""
        with working(self._line, math.inf):
            if tools:
                self._embedder.keep([text for tool in tools for text in embedded(tool)], progress)
                self._dispatcher.router(tools)

    def resolve(self, command: Command, tool: Tool, leanings: Mapping[str, float]) -> Resolution:
        with self._at_work():
            return self._resolver.resolve(command, tool, leanings)

    def interpret(self, command: Command, tools: Sequence[Tool], chosen: Tool | None = None) -> Interpretation:
        if not tools:
            return Interpretation([])
        with self._at_work():
            began = time.perf_counter()
            route = partial(self._dispatcher.route, tools=tools)
            parts = [self._given(command, chosen)] if chosen else cut(command, route)
            served = [route for route in parts if route.served >= SERVED]
            calls = (
                share(command, served, self._resolver)
                if len(parts) > 1
                else [c for r in served for c in r.resolution.calls]
            )
            for one in served:
                doubt_shared_writes(one.resolution)
            lost = [] if chosen else [text for one in served for text in lost_requests(one, route, len(tools))]
        trace: dict[str, Any] = {"language": command.language, "parts": [_trace(route) for route in parts]}
        if calls:
            calls[0].doubts += [Doubt("part", r.resolution.command.text.strip()) for r in parts if r.served < SERVED]
            calls[0].doubts += [Doubt("part", text) for text in lost]
            trace["signs"] = judge(served, calls, self._calibration)
        return Interpretation(calls, trace | {"ms": round(1000 * (time.perf_counter() - began), 1)})

    @contextmanager
    def _at_work(self) -> Iterator[None]:
        try:
            with working(self._line, BUDGET):
                yield
        except OverBudget:
            raise CommandError(
                "The request needs more reading than the limit allows. "
                "Shorten the command, or send fewer or smaller tools."
            ) from None

    def _given(self, command: Command, tool: Tool) -> Route:
        resolution = self._resolver.resolve(command, tool)
        for slot in resolution.slots if len(resolution.slots) == 1 else ():
            if any(one.match and one.end - one.start > 0.6 * len(command.text) for one in slot.candidates):
                resolution = self._resolver.resolve(command, tool, {slot.requirement.name: SOLE_VALUE})
        return Route([Contender(tool, {}, resolution, 1.0)], 1.0)


def _trace(route: Route) -> dict[str, Any]:
    contenders = [
        {"name": one.tool.name, "probability": round(one.probability, 3)}
        | {k: round(v, 3) for k, v in one.signs.items()}
        for one in route.contenders
    ]
    return {"text": route.resolution.command.text, "served": round(route.served, 3), "candidates": contenders}
