"""The pipeline, shared among threads. Nothing is run here."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from despachante.agents.calibration import Calibration
from despachante.agents.calls import Interpretation
from despachante.agents.command import Command, CommandError
from despachante.agents.interpreting import pipeline
from despachante.agents.interpreting.fill import Resolution, resolve
from despachante.agents.interpreting.models import Models
from despachante.models.inputs.reading import Reader
from despachante.models.search.embedder import Embedder, Progress
from despachante.models.work import Line, OverBudget, working
from despachante.tools.tool import Tool

BUDGET = 160_000  # tokens through the models for one request; an ordinary command takes under a thousand


class Interpreter:
    def __init__(self, embedder: Embedder, reader: Reader, calibration: Calibration, at_once: int = 1) -> None:
        self._embedder, self._models = embedder, Models(embedder, reader, calibration)
        self._line = Line(at_once)

    def index(self, tools: Sequence[Tool], progress: Progress) -> None:
        """Does ahead of time what the first command would wait for."""
        with working(self._line, math.inf):
            if tools:
                self._models.index(tools, progress)

    def search(self, command: Command, tools: Sequence[Tool]) -> list[Tool]:
        """The router's short list, the nearest first."""
        with self._at_work():
            return [tools[hit.index] for hit in self._models.search(command, tools)] if tools else []

    def resolve(self, command: Command, tool: Tool, leanings: Mapping[str, float]) -> Resolution:
        with self._at_work():
            return resolve(self._models, command, tool, leanings)

    def nearness(self, phrase: str, names: Sequence[str]) -> list[float]:
        """How near each name is to the phrase in meaning. Names are a system's data, so no vector is kept."""
        with self._at_work():
            vectors = self._embedder.embed_phrases([phrase, *names])
        return [float(one) for one in vectors[1:] @ vectors[0]]

    def interpret(self, command: Command, tools: Sequence[Tool], chosen: Tool | None = None) -> Interpretation:
        if not tools:
            return Interpretation([])
        with self._at_work():
            began = time.perf_counter()
            found = pipeline.interpret(command, tools, chosen, self._models)
        found.trace["ms"] = round(1000 * (time.perf_counter() - began), 1)
        return found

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
