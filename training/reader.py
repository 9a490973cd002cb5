"""Trains the one-pass reader: `python -m training.reader --help`."""

import argparse
import gc
import multiprocessing
import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import torch

from despachante.models.files.hub import ENCODER, locate, reader_source, source
from despachante.models.inputs.layout import Typesetter
from despachante.models.inputs.tokenizer import load_tokenizer
from despachante.models.readers.network import FROZEN_LAYERS, Network, load_network, load_weights, save_weights
from despachante.training.examples.lessons import Teacher
from despachante.training.examples.mix import SHARES, Public, load_public, mix, read_corpus, size
from despachante.training.fitting.batches import BATCH_TOKENS, Batch, by_length, draw, in_processes, stream
from despachante.training.fitting.distilling import distilled
from despachante.training.fitting.loop import (
    BATCHES_A_STEP,
    Measure,
    make_optimizer,
    mean_losses,
    measure,
    schedule,
    step,
)
from despachante.training.fitting.sifting import sift


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Trains one stage of the reader. Run it again to resume the stage.")
    parser.add_argument("out", type=Path, help="folder for the weights and the checkpoint")
    parser.add_argument("--start", type=Path, help="folder of the reader to continue from")
    parser.add_argument("--base", default=ENCODER, help="encoder to start from, without --start")
    parser.add_argument("--public", type=Path, help="folder of the public data sets, or a bundle's file of them")
    parser.add_argument("--public-weight", type=float, default=1.0, help="multiplies their share")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, default=3000)
    length.add_argument("--minutes", type=float, help="train for this long from now; the clock sets the rate")
    parser.add_argument("--rate", type=float, default=1.5e-4)
    parser.add_argument("--decay", type=float, default=0.5, help="last share of the run, over which the rate falls")
    parser.add_argument("--sift", action="store_true", help="train mostly on the lessons that it gets wrong")
    parser.add_argument("--distil", type=Path, metavar="READER", help="also learn to answer as this reader does")
    parser.add_argument("--pool-from", type=int, metavar="LAYER", help="from it on, each question is one token")
    parser.add_argument("--every", type=int, default=250, help="steps between checkpoints")
    parser.add_argument("--device", type=torch.device, default="cpu", help="cpu or cuda")
    parser.add_argument("--batch-tokens", type=int, default=BATCH_TOKENS, help=f"a step is {BATCHES_A_STEP} batches")
    parser.add_argument("--workers", type=int, default=1, help="processes that train; with 1, --steps repeat exactly")
    parser.add_argument("--drawers", type=int, default=0, help="processes that only draw lessons, to feed a GPU")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(arguments)
    if (options.drawers or options.device.type != "cpu") and (options.sift or options.workers > 1):
        parser.error("--sift and --workers are for a CPU, and don't go with --drawers or another --device")
    return options


def main(arguments: list[str] | None = None) -> None:
    options, began = parse(arguments), time.monotonic()
    torch.manual_seed(options.seed)
    base = reader_source(str(options.start)) if options.start else source(options.base)
    encoder = locate(base)
    network = (load_weights(options.start, encoder) if options.start else Network(encoder)).to(options.device)
    if options.pool_from is not None:
        if not FROZEN_LAYERS < options.pool_from < (layers := network.encoder.config.num_hidden_layers):
            sys.exit(f"--pool-from must be from {FROZEN_LAYERS + 1}, above where the roles join, to {layers - 1}.")
        network.encoder.config.pooled_from = options.pool_from
    loss: Measure = partial(distilled, load_network(options.distil).to(options.device)) if options.distil else measure
    typesetter = Typesetter(load_tokenizer(encoder))
    optimizer, done, checkpoint = make_optimizer(network), 0, options.out / "checkpoint.pt"
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint, options.device)
        network.load_state_dict(weights, strict=False)
        optimizer.load_state_dict(state)

    public = load_public(options.public) if options.public else Public()
    sources, shares = mix(public, options.public_weight)
    for name, share in shares.items():
        print(f"{name}: {size(sources[name])} commands, {share / sum(shares.values()):.1%} of the draws", flush=True)
    examiners = {"held out": Teacher(read_corpus("dev"), SHARES, Random(0))}
    examiners |= {"people": Teacher({"pt": public.held_out}, SHARES, Random(0))} if public.held_out else {}
    exams = {
        name: [*map(Batch.of, by_length(draw(one, typesetter, 260), options.batch_tokens))]
        for name, one in examiners.items()
    }
    if options.workers > 1:
        for weight in network.trained().values():
            weight.share_memory_()  # type: ignore[no-untyped-call]
    processes = multiprocessing.get_context("fork")
    counter = processes.Value("i", done)
    taught: Counter[str] = Counter()

    def batches_of(worker: int) -> Iterator[Batch]:
        random = Random(f"{options.seed}-{done}-{worker}")
        teacher = Teacher(sources, shares, random)
        gc.freeze()  # else each full collection walks every example
        keeps = partial(sift, network, random) if options.sift else list
        return stream(teacher, typesetter, random, options.batch_tokens, keeps)

    def progress() -> float:
        share: float = (
            (time.monotonic() - began) / 60 / options.minutes if options.minutes else counter.value / options.steps
        )
        return min(share, 1.0)

    def work(worker: int) -> None:
        """Workers update the shared weights as they go, so that a slow one holds nobody up."""
        batches = in_processes(batches_of, options.drawers) if options.drawers else batches_of(worker)
        recent, saved = [], done
        while progress() < 1:
            own = list(islice(batches, BATCHES_A_STEP))
            rate = options.rate * schedule(counter.value, progress(), options.decay)
            recent.append(step(network, optimizer, own, rate, loss))
            taught.update(name for batch in own for name in batch.sources)
            with counter.get_lock():
                counter.value += 1
            if worker == 0 and counter.value >= saved + options.every and progress() < 1:
                keep(saved := counter.value, f", rate {rate:.1e}, loss {sum(recent) / len(recent):.3f}")
                recent = []

    def keep(at: int, remark: str = "") -> None:
        save_weights(network, base, encoder, options.out)
        torch.save((network.trained(), optimizer.state_dict(), at), checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)
        marks = (
            f"{name}: " + " ".join(f"{output} {loss:.3f}" for output, loss in mean_losses(network, exam).items())
            for name, exam in exams.items()
        )
        print(f"step {at}, {time.monotonic() - began:.0f} s{remark}", *marks, sep="; ", flush=True)

    others = [processes.Process(target=work, args=(n,), daemon=True) for n in range(1, options.workers)]
    for process in others:
        process.start()
    work(0)
    for process in others:
        process.join()
    keep(counter.value)
    print("lessons of the first worker:", ", ".join(f"{name} {count}" for name, count in taught.most_common()))


if __name__ == "__main__":
    torch.set_num_threads(1)
    main()
