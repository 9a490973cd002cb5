"""Tunes the router's embedder: `python -m training.router --help`."""

import argparse
import gc
import time
from itertools import islice
from pathlib import Path
from random import Random

import torch

from despachante.models.files.encoders import load_encoder
from despachante.models.files.hub import locate, source
from despachante.models.files.packed import is_packed
from despachante.models.inputs.tokenizer import load_tokenizer
from despachante.models.runtimes.export import save_router
from despachante.training.examples.mix import Public, load_public, mix
from despachante.training.fitting.contrast import Tuner, embed
from despachante.training.fitting.episodes import episodes
from despachante.training.fitting.loop import schedule
from despachante.training.fitting.rounding import rounded_fairly

BASE = "ibm-granite/granite-embedding-107m-multilingual"
# The reader's mix has little English, and few catalogs of many unlike tools.
BOOSTS = {"en": 1.8, "apis-en": 2.0, "people-en": 1.5, "clinc-en": 3.0}


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="folder for the tuned embedder")
    parser.add_argument("--base", default=BASE, help="a packed router, or an embedder that pools its first token")
    parser.add_argument("--public", type=Path, help="folder of the public data sets, or a bundle's file of them")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--rate", type=float, default=7e-5)
    parser.add_argument("--every", type=int, default=250, help="steps between checkpoints")
    parser.add_argument("--device", type=torch.device, default="cpu", help="cpu or cuda")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> None:
    options, began = parse(arguments), time.monotonic()
    torch.manual_seed(options.seed)
    folder = locate(source(options.base))
    encoder, tokenizer = load_encoder(folder).to(options.device), load_tokenizer(folder)
    sources, shares = mix(load_public(options.public) if options.public else Public())
    shares = {name: share * BOOSTS.get(name, 1) for name, share in shares.items()}
    drawn = episodes(sources, shares, Random(options.seed))

    if not is_packed(folder):  # the base's vectors all point much the same way, which wastes the range of the cosine
        texts = [text for one in islice(drawn, 6) for text in one.commands + one.tools]
        with torch.no_grad():
            encoder.encoder.layer[-1].output.LayerNorm.bias -= embed(encoder, tokenizer, texts).mean(0)
    gc.freeze()  # else each full collection walks every example

    tuner, recent = Tuner(encoder, tokenizer), []
    for done in range(1, options.steps + 1):
        recent.append(tuner.step(next(drawn), options.rate * schedule(done, (done - 1) / options.steps, decay=0.7)))
        if done % options.every == 0 or done == options.steps:
            with rounded_fairly(encoder, folder):
                save_router(encoder, folder, options.out)
            print(f"step {done}, {time.monotonic() - began:.0f} s, loss {sum(recent) / len(recent):.3f}", flush=True)
            recent = []


if __name__ == "__main__":
    torch.set_num_threads(1)
    main()
