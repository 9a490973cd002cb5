"""What the pipeline asks of the router and the reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from despachante.agents.calibration import Calibration
from despachante.agents.command import Command
from despachante.agents.filling.choices import evidence_phrases
from despachante.agents.filling.sheets import (
    MOST_OPTIONS,
    Offer,
    embedded,
    entry,
    explained,
    meaning,
    offers_for,
    sheet,
)
from despachante.models.inputs.reading import Answer, Reader, Reading
from despachante.models.search.embedder import Embedder, Progress, Vectors
from despachante.models.search.router import Hit, Router
from despachante.tools.tool import Requirement, Tool
from despachante.tools.toolbox import Toolbox

SHORT_LIST = 8


@dataclass(frozen=True)
class Answers:
    """All that the models say of one command for one tool."""

    command: Command
    tool: Tool
    reading: Reading
    offers: list[list[Offer]]  # for each requirement, the options that were put to the reader
    nearness: list[list[float]]  # and how near each of them is to the words that the reader marked


class Models:
    def __init__(self, embedder: Embedder, reader: Reader, calibration: Calibration) -> None:
        self.calibration = calibration
        self._embedder, self._reader = embedder, reader
        routers: LRUCache[str, Router] = LRUCache(32)
        self._router = cached(routers, lambda tools: Toolbox.of(tools).fingerprint, Lock())(self._new_router)

    def index(self, tools: Sequence[Tool], progress: Progress) -> None:
        self._embedder.keep([text for tool in tools for text in embedded(tool)], progress)
        self._router(tools)

    def search(self, command: Command, tools: Sequence[Tool]) -> list[Hit]:
        return self._router(tools).search(explained(command, Toolbox.of(tools).glossary), SHORT_LIST)

    def read(self, command: Command, tool: Tool) -> Answers:
        offers = [self._offers(requirement, command, tool) for requirement in tool.requirements]
        [reading] = self._reader.read(command.text, [sheet(tool, offers, command)])
        asked = zip(tool.requirements, offers, reading.answers, strict=True)
        nearness = [self._near_marked(own, answer, command) if one.type == "enum" else [] for one, own, answer in asked]
        return Answers(command, tool, reading, offers, nearness)

    def _near_marked(self, offers: Sequence[Offer], answer: Answer, command: Command) -> list[float]:
        """The embedder knows more words than the reader has been taught: a locksmith is a "chaveiro"."""
        phrases, named = evidence_phrases(offers, answer, command.text) if offers else ([], [])
        said = [self._embedder.embed_phrases(phrases)] if phrases else []
        said += [self._meanings(named)] if named else []
        return self._nearness(offers, np.concatenate(said)) if said else [0.0] * len(offers)

    def _offers(self, requirement: Requirement, command: Command, tool: Tool) -> list[Offer]:
        """Of a long list of options, those that the command names or comes nearest to."""
        offers = offers_for(requirement, command, tool.glossary)
        if len(offers) <= MOST_OPTIONS:
            return offers
        nearness = self._nearness(offers, self._embedder.embed_command(command.text))
        ranked = sorted(zip(offers, nearness, strict=True), key=lambda pair: (not pair[0].mentions, -pair[1]))
        return [offer for offer, _ in ranked[:MOST_OPTIONS]]

    def _nearness(self, offers: Sequence[Offer], said: Vectors) -> list[float]:
        return [float(one) for one in (self._meanings(offers) @ said.T).max(1)]

    def _meanings(self, offers: Sequence[Offer]) -> Vectors:
        return self._embedder.embed_catalog([meaning(offer.option) for offer in offers])

    def _new_router(self, tools: Sequence[Tool]) -> Router:
        return Router(self._embedder, [entry(tool) for tool in tools])
