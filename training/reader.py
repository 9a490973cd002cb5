"""Trains the one-pass reader: `python -m training.reader --help`."""

import argparse
import time
from collections import Counter
from pathlib import Path
from random import Random

import torch

from models.hub import ENCODER, locate, reader_source, source
from models.loading import load_typesetter
from models.network import Network, load_weights, save_weights
from training.lessons import Teacher
from training.loop import Batch, make_optimizer, measure, pack, schedule, step, stream
from training.markup import Domain, read_domain
from training.public import read_public

CORPUS = Path(__file__).parent / "corpus"
SHARES = {"pt": 52.0, "en": 18.0, "ko": 9.0}
PUBLIC_SHARES = {"seal-en": 6, "sgd-en": 6, "massive-pt": 2.5, "massive-ko": 2.5, "massive-en": 2.5}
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
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    base = reader_source(str(options.start)) if options.start else source(options.base)
    encoder = locate(base)
    network = load_weights(options.start, encoder) if options.start else Network(encoder)
    typesetter = load_typesetter(encoder)
    optimizer, done, checkpoint = make_optimizer(network), 0, options.out / "checkpoint.pt"
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint)
        network.load_state_dict(weights, strict=False)
        optimizer.load_state_dict(state)

    random = Random(f"{options.seed}-{done}")
    sources = read_corpus("train") | (read_public(options.public) if options.public else {})
    shares = SHARES | {name: share * options.public_weight for name, share in PUBLIC_SHARES.items()}
    batches = stream(Teacher(sources, shares, random), typesetter, random)
    examiner = Teacher(read_corpus("dev"), SHARES, Random(0))
    held_out = pack([lesson for _ in range(250) for lesson in examiner.draw()], typesetter)

    recent, began = [], time.monotonic()
    while done < options.steps:
        recent.append(step(network, optimizer, batches, options.rate * schedule(done, options.steps, options.decay)))
        done += 1
        if done % options.every == 0 or done == options.steps:
            save_weights(network, base, encoder, options.out)
            torch.save((network.trained(), optimizer.state_dict(), done), checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
            progress = f"step {done}, {time.monotonic() - began:.0f} s, loss {sum(recent) / len(recent):.3f}"
            print(f"{progress}; held out: {held_out_loss(network, held_out)}", flush=True)
            recent = []


if __name__ == "__main__":
    main()
