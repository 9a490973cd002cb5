"""Adapts the reader and the router to an integrator's own cases, rehearsing the corpus so that they forget nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import torch

from despachante.agents.calibration import Calibration, load_calibration, save_calibration
from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_interpreter
from despachante.models import ModelError
from despachante.models.files.encoders import load_encoder
from despachante.models.files.hub import is_one_pass, locate, reader_source
from despachante.models.files.packed import is_packed
from despachante.models.inputs.layout import Typesetter
from despachante.models.inputs.tokenizer import load_tokenizer
from despachante.models.readers.network import load_network
from despachante.models.runtimes.export import save_reader, save_router
from despachante.settings import OWN_ROUTER, Settings
from despachante.training.evaluation.cases import Case
from despachante.training.evaluation.scoring import attempt
from despachante.training.examples.align import align
from despachante.training.examples.lessons import Teacher
from despachante.training.examples.mix import SHARES, read_corpus
from despachante.training.examples.trials import written_cases
from despachante.training.fitting.batches import stream
from despachante.training.fitting.confidence import fit_confidence
from despachante.training.fitting.contrast import Tuner
from despachante.training.fitting.episodes import episodes
from despachante.training.fitting.loop import BATCHES_A_STEP, make_optimizer, schedule, step

RATE = 7e-5
OWN_SHARE = 0.5
FROZEN_LAYERS = 6  # of the reader: the way back through them takes time, and teaches little in so few steps
REHEARSED = 40  # of the corpus's catalogs, in each language
EPISODE = 24  # commands
FEWEST_TO_HOLD_OUT, HELD_OUT = 50, 5  # cases; one in so many
TRIED = 120  # written cases beside them, so that the confidence stays right for other tools
FIRMNESS = 10.0  # how closely the refit keeps to the former weights


def usual_steps(cases: Sequence[Case]) -> int:
    return min(max(len(cases) // 2, 30), 300)


class _Pupils:
    """The reader, and the router unless the embedder is someone else's."""

    def __init__(self, settings: Settings, random: Random) -> None:
        if not is_one_pass(settings.reader):
            cure = "Unset DESPACHANTE_READER."
            raise ModelError(f"Only a one-pass reader can be adapted, and {settings.reader} is not one. {cure}")
        self._settings, self._random = settings, random
        self._origin, self._network = locate(reader_source(settings.reader)), load_network(Path(settings.reader))
        self._network.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        for joined in (self._network.roles, self._network.marks):  # they enter below those layers
            joined.requires_grad_(False)
        self._optimizer = make_optimizer(self._network)
        self._router = load_encoder(Path(settings.embedder)) if is_packed(settings.embedder) else None
        self._tuner = self._router and Tuner(self._router, load_tokenizer(Path(settings.embedder)))
        self._corpus = {
            name: random.sample(own, min(len(own), REHEARSED)) for name, own in read_corpus("train").items()
        }

    def learn(self, cases: Sequence[Case], rates: Sequence[float]) -> Iterator[float]:
        sources = self._corpus | {"own": [align(cases, self._settings.locale[:2].lower())[0]]}
        shares = {name: (1 - OWN_SHARE) * share / sum(SHARES.values()) for name, share in SHARES.items()}
        shares["own"] = OWN_SHARE
        batches = stream(Teacher(sources, shares, self._random), Typesetter(load_tokenizer(self._origin)), self._random)
        for rate, episode in zip(rates, episodes(sources, shares, self._random, EPISODE), strict=False):
            if self._tuner:
                self._tuner.step(episode, rate / 2)
            yield step(self._network, self._optimizer, [*islice(batches, BATCHES_A_STEP)], rate)

    def save(self, out: Path, calibration: Calibration) -> Settings:
        out.mkdir(parents=True, exist_ok=True)
        save_calibration(calibration, out)
        if self._router:
            save_router(self._router, Path(self._settings.embedder), out / OWN_ROUTER)
        save_reader(self._network, self._origin, out)
        own = {"embedder": str(out / OWN_ROUTER)} if self._router else {}
        return self._settings.model_copy(update={"reader": str(out), **own})


def adapt(settings: Settings, cases: Sequence[Case], out: Path, steps: int, seed: int = 0) -> Iterator[float]:
    """Yields the loss of each step, and saves the models in `out` after the last.

    Some cases wait until the confidence has been refitted on them, and are learned in the last steps.
    """
    torch.manual_seed(seed)
    random = Random(seed)
    pupils, calibration = _Pupils(settings, random), load_calibration(settings.reader)
    rates = [RATE * schedule(done, done / steps, decay=0.4) for done in range(steps)]
    if len(cases) >= FEWEST_TO_HOLD_OUT:
        cases, first = random.sample(cases, len(cases)), steps - steps // 4
        held_out = cases[: len(cases) // HELD_OUT]
        yield from pupils.learn(cases[len(held_out) :], rates[:first])
        others = random.sample([case for own in written_cases() for case in own], TRIED)
        with TemporaryDirectory() as folder:
            agent = Agent(load_interpreter(pupils.save(Path(folder), calibration), creates_files=False), [])
            outcomes = [attempt(agent, replace(case, then=())) for case in [*held_out, *others]]
        calibration = fit_confidence(outcomes, calibration, FIRMNESS)
        cases, rates = [*cases, *held_out, *held_out], rates[first:]
    yield from pupils.learn(cases, rates)
    pupils.save(out, calibration)
