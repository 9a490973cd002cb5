"""Cuts a reader down, as the start of a distillation: `python -m training.prune --help`."""

import argparse
from pathlib import Path
from random import Random

from despachante.models.files.hub import locate, reader_source
from despachante.models.inputs.layout import Typesetter
from despachante.models.inputs.tokenizer import load_tokenizer
from despachante.models.readers.network import PLAIN_LAYERS, load_network
from despachante.models.runtimes.export import save_reader
from despachante.training.examples.lessons import Teacher
from despachante.training.examples.mix import Public, load_public, mix
from despachante.training.fitting.batches import Batch, by_length, draw
from despachante.training.fitting.pruning import drop_layer, narrow


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", type=Path)
    parser.add_argument("out", type=Path, help="folder for the smaller reader, packed")
    parser.add_argument("--layers", type=int, required=True)
    parser.add_argument("--width", type=int, required=True, help="neurons of each feed-forward block")
    parser.add_argument("--public", type=Path, help="folder of the public data sets")
    parser.add_argument("--commands", type=int, default=600, help="drawn to see what the reader can spare")
    options = parser.parse_args(arguments)
    network, origin = load_network(options.reader), locate(reader_source(str(options.reader)))
    config = network.encoder.config
    if not PLAIN_LAYERS < options.layers <= config.num_hidden_layers:
        parser.error(f"--layers must be from {PLAIN_LAYERS + 1} to {config.num_hidden_layers}")
    if not 0 < options.width <= config.intermediate_size or options.width % 2:
        parser.error(f"--width must be even, and from 2 to {config.intermediate_size}")

    teacher = Teacher(*mix(load_public(options.public) if options.public else Public()), Random(0))
    batches = [*map(Batch.of, by_length(draw(teacher, Typesetter(load_tokenizer(origin)), options.commands)))]
    while config.num_hidden_layers > options.layers:
        drop_layer(network, batches[::5])  # it reads them once for each layer
    narrow(network, batches, options.width)
    save_reader(network, origin, options.out)


if __name__ == "__main__":
    main()
