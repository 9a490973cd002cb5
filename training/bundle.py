"""Trains the reader on a machine with a GPU and no network: `python -m training.bundle --help`."""

import argparse
import json
import shutil
import sys
import tarfile
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save, save_file

from despachante.models import ModelError
from despachante.models.files.hub import ENCODER, MODEL_WEIGHTS, Source, locate, reader_source, source
from despachante.models.inputs.tokenizer import FILE
from despachante.models.readers.network import Network, in_int8, load_network, load_weights, save_weights
from despachante.training import reader
from despachante.training.examples.mix import CORPUS, Public, load_public, mix, read_corpus
from despachante.training.examples.vocabulary import cut_vocabulary

ROOT = CORPUS.parents[1]  # the package, also when this file is run from the top of a clone
TABLE = "encoder.embeddings.word_embeddings.weight"
MIB = 2**20
RUN = """#!/bin/sh
# sh run.sh RESULT_FOLDER [--piece-mib N] [options of training.reader]
set -eu
here=$(dirname "$0") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m tarfile --extract "$here/bundle.tar.xz" "$work"
if [ -d "$work/wheels" ]; then python3 -m pip install -q --no-index --no-deps --target "$work" "$work"/wheels/*.whl; fi
PYTHONPATH="$work" python3 -P -u -m despachante.training.bundle train "$work" "$@"
"""


def pack(out: Path, start: Path | None, base: Source, public: Public, wheels: Path | None, limit: float) -> float:
    """Writes `run.sh` and the archive that it runs; gives their size in MiB."""
    encoder = locate(base)
    sources, _ = mix(public)
    domains = [one for own in [*sources.values(), *read_corpus("dev").values(), public.held_out] for one in own]
    vocabulary, kept = cut_vocabulary((encoder / FILE).read_bytes(), domains)
    tensors = {"kept": torch.tensor(kept)}
    network = load_weights(start, encoder) if start else Network(encoder)
    for name, weight in network.state_dict().items():
        is_matrix = name.startswith("encoder.") and weight.dim() == 2
        tensors |= in_int8(name, weight[kept] if name == TABLE else weight) if is_matrix else {name: weight}
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, "bundle")
        (folder / "encoder").mkdir(parents=True)
        (folder / "encoder" / FILE).write_bytes(vocabulary)
        network.encoder.config.to_json_file(folder / "encoder" / "config.json")
        save_file(tensors, folder / "network.safetensors")
        (folder / "base.json").write_text(json.dumps(asdict(base)))
        public.save(folder / "public.xz")
        packed = Path(temporary, "bundle.tar.xz")
        with tarfile.open(packed, "w:xz", preset=1) as archive:
            archive.add(folder, ".")
            code = [path for package in ROOT.glob("*/__init__.py") for path in package.parent.rglob("*.py")]
            for path in [CORPUS, *ROOT.glob("*.py"), *code]:
                archive.add(path, path.relative_to(ROOT.parent))
            if wheels:
                archive.add(wheels, "wheels")
        size = (packed.stat().st_size + len(RUN)) / MIB
        if size > limit:
            raise ModelError(f"The bundle takes {size:.1f} MiB, over the limit of {limit:g}. Try without --public.")
        out.mkdir(parents=True, exist_ok=True)
        shutil.move(packed, out / packed.name)
    (out / "run.sh").write_text(RUN)
    return size


def train(folder: Path, out: Path, piece_mib: float, options: list[str]) -> None:
    """Runs a stage in an unpacked bundle, and writes the trained weights in pieces."""
    out.mkdir(parents=True, exist_ok=True)
    _restore(folder)
    reader.main([f"{folder / 'run'}", f"--start={folder / 'start'}", f"--public={folder / 'public.xz'}", *options])
    weights, *_ = torch.load(folder / "run" / "checkpoint.pt", "cpu")
    # Whole weights, not differences: the encoder here is only an int8 copy of the base.
    halved = {name: weight.detach().half() for name, weight in weights.items()}
    pooled_from = json.dumps(load_network(folder / "run").encoder.config.pooled_from)
    result = save(halved, {"base": (folder / "base.json").read_text(), "pooled_from": pooled_from})
    size = int(piece_mib * MIB)
    for number, at in enumerate(range(0, len(result), size)):
        (out / f"weights.{number:03}").write_bytes(result[at : at + size])


def _restore(folder: Path) -> None:
    """Makes an ordinary encoder, and a reader to start from."""
    stored, encoder = load_file(folder / "network.safetensors"), folder / "encoder"
    kept = stored.pop("kept")
    weights = {
        name: tensor * stored[f"{name}.scale"] if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        if not name.endswith(".scale")
    }
    config = json.loads((encoder / "config.json").read_bytes())
    weights[TABLE] = torch.zeros(config["vocab_size"], config["hidden_size"]).index_copy_(0, kept, weights[TABLE])
    own = {name.removeprefix("encoder."): weight for name, weight in weights.items() if name.startswith("encoder.")}
    save_file(own, encoder / MODEL_WEIGHTS[0], {"format": "pt"})
    network = Network(encoder)
    network.load_state_dict(weights)
    save_weights(network, Source(str(encoder)), encoder, folder / "start")


def join(pieces: Path, out: Path) -> None:
    with TemporaryDirectory() as temporary:
        whole = Path(temporary, "weights")
        whole.write_bytes(b"".join(piece.read_bytes() for piece in sorted(pieces.glob("weights.[0-9]*"))))
        try:
            with safe_open(whole, "pt") as stored, torch.no_grad():
                base = Source(**json.loads(stored.metadata()["base"]))
                network = Network(locate(base))
                network.encoder.config.pooled_from = json.loads(stored.metadata()["pooled_from"])
                for name, weight in network.trained().items():
                    weight.copy_(stored.get_tensor(name))
        except SafetensorError as error:
            raise ModelError(f"A piece in {pieces} is missing or damaged ({error}). Copy them again.") from error
    save_weights(network, base, locate(base), out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    packing = commands.add_parser("pack", help="makes a folder that trains with no network")
    packing.add_argument("out", type=Path)
    packing.add_argument("--start", type=Path, help="folder of the reader to continue from")
    packing.add_argument("--base", default=ENCODER, help="encoder to start from, without --start")
    packing.add_argument("--public", type=Path, help="folder of the public data sets")
    packing.add_argument("--wheels", type=Path, help="folder of the packages that the other machine lacks")
    packing.add_argument("--limit-mib", type=float, default=float("inf"), help="refuse to make a larger bundle")
    training = commands.add_parser("train", help="what the bundle's run.sh calls", allow_abbrev=False)
    training.add_argument("folder", type=Path)
    training.add_argument("out", type=Path)
    training.add_argument("--piece-mib", type=float, default=100, help="the largest file to write")
    joining = commands.add_parser("join", help="makes a reader from the pieces that came back")
    joining.add_argument("pieces", type=Path)
    joining.add_argument("out", type=Path)
    options, others = parser.parse_known_args()
    if others and options.command != "train":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        if options.command == "pack":
            base = reader_source(str(options.start)) if options.start else source(options.base)
            public = load_public(options.public) if options.public else Public()
            size = pack(options.out, options.start, base, public, options.wheels, options.limit_mib)
            print(f"{options.out}: {size:.1f} MiB")
        elif options.command == "train":
            train(options.folder, options.out, options.piece_mib, others)
        else:
            join(options.pieces, options.out)
    except ModelError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    torch.set_num_threads(1)
    main()
