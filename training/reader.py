"""Trains the one-pass reader: `python -m training.reader --help`."""

import argparse
import gc
import multiprocessing
import time
from collections import Counter
from pathlib import Path
from random import Random

import torch

from models.hub import ENCODER, locate, reader_source, source
from models.layout import Typesetter
from models.network import Network, load_weights, save_weights
from models.tokenizer import load_tokenizer
from training.lessons import Teacher
from training.loop import Batch, make_optimizer, measure, pack, schedule, step, stream
from training.markup import Domain, read_domain
from training.public import read_public

CORPUS = Path(__file__).parent / "corpus"
SHARES = {"pt": 52.0, "en": 18.0, "ko": 9.0}
DRILL_SHARE = 22.0
PUBLIC_SHARES = {"seal-en": 2.5, "sgd-en": 4, "massive-pt": 3, "massive-ko": 2, "massive-en": 3}
PUBLIC_SHARES |= {"restaurant-en": 0.5, "clinc-en": 1}


def read_corpus(split: str) -> dict[str, list[Domain]]:
    return {name: [read_domain(path) for path in sorted(CORPUS.glob(f"{split}/{name}-*.txt"))] for name in SHARES}


def held_out_loss(network: Network, batches: list[Batch]) -> str:
    total: dict[str, float] = Counter()  # type: ignore[assignment]
    with torch.no_grad():
        for lessons in batches:
            for name, loss in measure(network, lessons).items():
                total[name] += loss.item() / sum(map(len, batches))
    return " ".join(f"{name} {loss:.3f}" for name, loss in sorted(total.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains one stage of the reader. Run it again to resume the stage.")
    parser.add_argument("out", type=Path, help="folder for the weights and the checkpoint")
    parser.add_argument("--start", type=Path, help="folder of the reader to continue from")
    parser.add_argument("--base", default=ENCODER, help="encoder to start from, without --start")
    parser.add_argument("--public", type=Path, help="folder of the public data sets")
    parser.add_argument("--public-weight", type=float, default=1.0, help="multiplies their share")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--rate", type=float, default=1.5e-4)
    parser.add_argument("--decay", type=float, default=0.5, help="last share of the steps, over which the rate falls")
    parser.add_argument("--every", type=int, default=250, help="steps between checkpoints")
    parser.add_argument("--workers", type=int, default=2, help="one a core; with 1, a run repeats exactly")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    base = reader_source(str(options.start)) if options.start else source(options.base)
    encoder = locate(base)
    network = load_weights(options.start, encoder) if options.start else Network(encoder)
    typesetter = Typesetter(load_tokenizer(encoder))
    optimizer, done, checkpoint = make_optimizer(network), 0, options.out / "checkpoint.pt"
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint)
        network.load_state_dict(weights, strict=False)
        optimizer.load_state_dict(state)

    sources = read_corpus("train") | (read_public(options.public) if options.public else {})
    sources["drills"] = [domain for own in read_corpus("drills").values() for domain in own]
    shares = SHARES | {name: share * options.public_weight for name, share in PUBLIC_SHARES.items()}
    shares["drills"] = DRILL_SHARE
    examiner = Teacher(read_corpus("dev"), SHARES, Random(0))
    held_out = pack([lesson for _ in range(300) for lesson in examiner.draw()], typesetter)
    for weight in network.trained().values():
        weight.share_memory_()  # type: ignore[no-untyped-call]
    processes = multiprocessing.get_context("fork")
    counter, began = processes.Value("i", done), time.monotonic()

    def work(worker: int) -> None:
        """Workers update the shared weights as they go, so that a slow one holds nobody up."""
        random = Random(f"{options.seed}-{done}-{worker}")
        batches = stream(Teacher(sources, shares, random), typesetter, random)
        gc.freeze()  # else each full collection walks every example
        recent, saved = [], done
        while (at := counter.value) < options.steps:
            recent.append(step(network, optimizer, batches, options.rate * schedule(at, options.steps, options.decay)))
            with counter.get_lock():
                counter.value += 1
            if worker == 0 and at >= saved + options.every:
                keep(saved := at, sum(recent) / len(recent))
                recent = []

    def keep(at: int, loss: float | None = None) -> None:
        save_weights(network, base, encoder, options.out)
        torch.save((network.trained(), optimizer.state_dict(), at), checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)
        progress = f"step {at}, {time.monotonic() - began:.0f} s" + (f", loss {loss:.3f}" if loss else "")
        print(f"{progress}; held out: {held_out_loss(network, held_out)}", flush=True)

    others = [processes.Process(target=work, args=(n,), daemon=True) for n in range(1, options.workers)]
    for process in others:
        process.start()
    work(0)
    for process in others:
        process.join()
    keep(counter.value)


if __name__ == "__main__":
    main()
