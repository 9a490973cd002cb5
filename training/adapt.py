"""Adapts a reader to an integrator's own cases, rehearsing the corpus so that it forgets nothing."""

import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import torch

from despachante.agents.calibration import FILE
from despachante.models import ModelError
from despachante.models.files.hub import is_one_pass, locate, reader_source
from despachante.models.inputs.layout import Typesetter
from despachante.models.inputs.tokenizer import load_tokenizer
from despachante.models.readers.network import load_weights, save_weights
from despachante.training.examples.lessons import Teacher
from despachante.training.examples.mix import SHARES, read_corpus
from despachante.training.fitting.batches import stream
from despachante.training.fitting.loop import BATCHES_A_STEP, make_optimizer, schedule, step
from despachante.training.markup import Domain

RATE = 5e-5
OWN_SHARE = 0.5


def usual_steps(cases: Domain) -> int:
    """About five looks at each example."""
    return min(max(len(cases.examples), 60), 600)


def adapt(reader: str, cases: Domain, out: Path, steps: int, seed: int = 0) -> Iterator[float]:
    """Yields the loss of each step, and saves the reader in `out` after the last."""
    if not is_one_pass(reader):
        raise ModelError(f"Only a one-pass reader can be adapted, and {reader} is not one. Unset DESPACHANTE_READER.")
    torch.manual_seed(seed)
    random, base = Random(seed), reader_source(reader)
    encoder = locate(base)
    network = load_weights(Path(reader), encoder)
    shares = {name: (1 - OWN_SHARE) * share / sum(SHARES.values()) for name, share in SHARES.items()}
    teacher = Teacher(read_corpus("train") | {"own": [cases]}, shares | {"own": OWN_SHARE}, random)
    batches, optimizer = stream(teacher, Typesetter(load_tokenizer(encoder)), random), make_optimizer(network)
    for done in range(steps):
        yield step(
            network, optimizer, [*islice(batches, BATCHES_A_STEP)], RATE * schedule(done, done / steps, decay=0.7)
        )
    out.mkdir(parents=True, exist_ok=True)
    if Path(reader, FILE).is_file():
        shutil.copyfile(Path(reader, FILE), out / FILE)
    save_weights(network, base, encoder, out)
