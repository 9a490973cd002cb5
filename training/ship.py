"""Packs a router and a reader as the package's own models: `python -m training.ship --help`."""

import argparse
import json
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from despachante.agents.calibration import FILE as CALIBRATION
from despachante.models import ModelError
from despachante.models.files.encoders import load_encoder
from despachante.models.files.hub import READER_WEIGHTS, locate, reader_source, source
from despachante.models.files.packed import is_packed, read_config
from despachante.models.inputs.tokenizer import FILE
from despachante.models.readers.network import load_network
from despachante.models.runtimes.export import save_reader, save_router
from despachante.settings import READER, ROUTER
from despachante.training.examples.mix import CORPUS
from despachante.training.fitting.rounding import rounded_fairly
from despachante.training.pieces import cut, read_words, rows


def ship(router: Path, reader: Path, out: Path, texts: list[Path]) -> None:
    """Without `texts`, the vocabulary stays the included one, and so do the word tables."""
    if not _pools_first_token(router):
        raise ModelError(f"{router} is not an embedder that pools its first token.")
    encoder, network, base = load_encoder(router), load_network(reader), locate(reader_source(str(reader)))
    if texts:
        table = network.encoder.embeddings.word_embeddings.weight.detach().numpy()
        vocabulary = cut((base / FILE).read_bytes(), table, read_words([CORPUS, *texts]))
    else:
        vocabulary = (READER / FILE).read_bytes()
    with TemporaryDirectory() as temporary:  # the models in `out` may be the ones that are read
        made, shorter = Path(temporary, "made"), Path(temporary)
        (shorter / FILE).write_bytes(vocabulary)
        save_router(encoder, _shorten(encoder, router, shorter), made / ROUTER.name)
        with nullcontext() if is_packed(reader) else rounded_fairly(network.encoder, base):
            save_reader(network, _shorten(network.encoder, base, shorter), made / READER.name)
        if (reader / CALIBRATION).is_file():
            shutil.copyfile(reader / CALIBRATION, made / READER.name / CALIBRATION)
        # File by file, and never in place: a running service has the old ones open.
        for path in made.glob("*/*"):
            (target := out / path.relative_to(made)).parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            shutil.copyfile(path, target)
    (out / READER.name / READER_WEIGHTS).unlink(missing_ok=True)


def _pools_first_token(router: Path) -> bool:
    if is_packed(router):
        return read_config(router).get("pooling") == "first"
    file = router / "1_Pooling" / "config.json"
    pooling = json.loads(file.read_bytes()) if file.is_file() else {}
    return bool(pooling.get("pooling_mode_cls_token")) or pooling.get("pooling_mode") == "cls"


def _shorten(encoder: Any, origin: Path, shorter: Path) -> Path:
    """Cuts the encoder's table to the shorter vocabulary. Gives the folder of the tokenizer that it then has."""
    whole, wanted = ((folder / FILE).read_bytes() for folder in (origin, shorter))
    if whole == wanted:
        return origin
    table = encoder.embeddings.word_embeddings
    table.weight = torch.nn.Parameter(table.weight[rows(whole, wanted)])
    encoder.config.vocab_size = len(table.weight)
    return shorter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("router", help="a sentence-transformers model that pools its first token, or a packed router")
    parser.add_argument("reader", type=Path, help="folder of a one-pass reader")
    parser.add_argument("--texts", type=Path, nargs="+", default=[], help="cut the vocabulary anew, for these folders")
    parser.add_argument("--out", type=Path, default=READER.parent, help="where the two folders go")
    options = parser.parse_args()
    try:
        ship(locate(source(options.router)), options.reader, options.out, options.texts)
    except ModelError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
