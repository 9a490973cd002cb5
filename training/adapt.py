"""Adapts the reader and the router to an integrator's own cases, rehearsing the corpus so that they forget little."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import torch

from despachante.agents.calibration import Calibration, load_calibration, save_calibration
from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_interpreter
from despachante.models.files.encoders import load_encoder
from despachante.models.files.hub import locate, reader_source
from despachante.models.files.packed import checked
from despachante.models.inputs.layout import Typesetter
from despachante.models.inputs.tokenizer import load_tokenizer
from despachante.models.readers.network import load_network
from despachante.models.runtimes.export import save_reader, save_router
from despachante.settings import OWN_ROUTER, Settings
from despachante.training.evaluation.cases import Case
from despachante.training.evaluation.scoring import attempt
from despachante.training.examples.lessons import Teacher
from despachante.training.examples.mix import Public, mix
from despachante.training.examples.own import own_domain
from despachante.training.fitting.batches import stream
from despachante.training.fitting.caution import with_caution
from despachante.training.fitting.contrast import Tuner
from despachante.training.fitting.episodes import episodes
from despachante.training.fitting.loop import make_optimizer, schedule, step
from despachante.training.fitting.rounding import rounded_fairly

RATE, ROUTER_RATE = 1e-4, 0.7  # the router's is a share of the reader's
OWN_SHARE = 2 / 3
BATCHES_A_STEP, ROUTER_EVERY = 2, 2  # steps: the router learns sooner
REHEARSED = 12  # catalogs of each of the corpus's sources
EPISODE = 24  # commands
FEWEST_TO_HOLD_OUT, HELD_OUT = 25, 5  # cases; one in so many


def usual_steps(cases: Sequence[Case]) -> int:
    return min(max(len(cases) // 2, 30), 300)


def tunes_router(settings: Settings) -> bool:
    """An embedder that the settings name would be used in place of the tuned one."""
    return "embedder" not in settings.model_fields_set


def _freeze_lower_half(encoder: Any) -> Any:
    """The way back through those layers takes time, and teaches little in so few steps."""
    layers = encoder.encoder.layer
    layers[: len(layers) // 2].requires_grad_(False)
    return encoder


class Adaptation:
    def __init__(self, settings: Settings, random: Random) -> None:
        self._settings, self._random = settings, random
        self._origin, self._network = locate(reader_source(settings.reader)), load_network(Path(settings.reader))
        _freeze_lower_half(self._network.encoder)
        for joined in (self._network.roles, self._network.marks):  # they enter below those layers
            joined.requires_grad_(False)
        self._optimizer = make_optimizer(self._network)
        router = Path(settings.embedder)
        self._router = _freeze_lower_half(load_encoder(checked(router, "embedder"))) if tunes_router(settings) else None
        self._tuner = self._router and Tuner(self._router, load_tokenizer(router))
        sources, shares = mix(Public())
        self._corpus = {name: random.sample(own, min(len(own), REHEARSED)) for name, own in sources.items()}
        self._shares = {name: (1 - OWN_SHARE) * share / sum(shares.values()) for name, share in shares.items()}

    def learn(self, cases: Sequence[Case], rates: Sequence[float]) -> Iterator[float]:
        sources = self._corpus | {"own": [own_domain(cases, self._settings.locale[:2].lower())[0]]}
        shares = self._shares | {"own": OWN_SHARE}
        batches = stream(Teacher(sources, shares, self._random), Typesetter(load_tokenizer(self._origin)), self._random)
        drawn = episodes(sources, shares, self._random, EPISODE)
        for done, rate in enumerate(rates):
            if self._tuner and done % ROUTER_EVERY == 0:
                self._tuner.step(next(drawn), rate * ROUTER_RATE)
            yield step(self._network, self._optimizer, [*islice(batches, BATCHES_A_STEP)], rate)

    def refit(self, calibration: Calibration, cases: Sequence[Case]) -> Calibration:
        """On the models as they would be served."""
        with TemporaryDirectory() as temporary:
            self.save(folder := Path(temporary), calibration)
            served = {"reader": temporary, "data_dir": folder}
            served |= {"embedder": str(folder / OWN_ROUTER)} if self._router else {}
            agent = Agent(load_interpreter(self._settings.model_copy(update=served)), [], locale=self._settings.locale)
            return with_caution(calibration, [attempt(agent, replace(case, then=())) for case in cases])

    def save(self, out: Path, calibration: Calibration) -> None:
        """The reader is sealed last, so a folder that lacks any part is refused as damaged."""
        save_calibration(calibration, out)
        if self._router:
            with rounded_fairly(self._router, router := Path(self._settings.embedder)):
                save_router(self._router, router, out / OWN_ROUTER)
        with rounded_fairly(self._network.encoder, self._origin):
            save_reader(self._network, self._origin, out)


def adapt(settings: Settings, cases: Sequence[Case], out: Path, steps: int, seed: int = 0) -> Iterator[float]:
    """Yields the loss of each step, and saves the models in the folder `out` after the last.

    Some cases wait until the confidence has been refitted on them, and are learned in the last steps.
    """
    torch.manual_seed(seed)
    torch.set_num_threads(settings.threads or torch.get_num_threads())
    random = Random(seed)
    calibration, models = load_calibration(settings.reader), Adaptation(settings, random)
    rates = [RATE * schedule(done, done / steps, decay=0.4) for done in range(steps)]
    if len(cases) >= FEWEST_TO_HOLD_OUT:
        cases, first = random.sample(cases, len(cases)), steps * 2 // 3
        held_out = cases[: len(cases) // HELD_OUT]
        yield from models.learn(cases[len(held_out) :], rates[:first])
        calibration = models.refit(calibration, held_out)
        cases, rates = [*cases, *held_out, *held_out], rates[first:]
    yield from models.learn(cases, rates)
    models.save(out, calibration)
