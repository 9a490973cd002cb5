"""A packed model: a folder that runs as it is, and from which the torch network can be rebuilt."""

import hashlib
import json
import zlib
from pathlib import Path
from typing import Any

from despachante.models import ModelError
from despachante.models.inputs import tokenizer

FORMAT = 3  # raise it when an earlier release could not run the files
# The graph holds no weights: it points into their file. The word table is apart, as training never changes it.
CONFIG, GRAPH, WEIGHTS, WORDS = "config.json", "graph.onnx", "weights.safetensors", "words.npy"
FILES = (CONFIG, GRAPH, WEIGHTS, WORDS, tokenizer.FILE)
SEAL = "checksums"


def is_packed(model: str | Path) -> bool:
    """True also of one that has lost files, so that the loss is what gets reported."""
    return any(Path(model, name).is_file() for name in (GRAPH, WORDS))


def seal(folder: Path) -> None:
    (folder / SEAL).write_bytes(_checksums(folder))


def is_whole(folder: Path) -> bool:
    """Checked at each start: a changed byte in the weights raises no error, and gives wrong readings."""
    try:
        return (folder / SEAL).read_bytes() == _checksums(folder)
    except OSError:
        return False


def checked(folder: Path, part: str) -> Path:
    if not is_whole(folder):
        raise _damaged(folder)
    config = read_config(folder)
    if config["format"] > FORMAT:
        raise ModelError(f"The model in {folder} has format {config['format']}; this release reads {FORMAT}.")
    if config["part"] != part:
        raise ModelError(f"{folder} holds the {config['part']}, so it can't be the {part}.")
    return folder


def fingerprint(folder: Path) -> str:
    try:
        return hashlib.sha256((folder / SEAL).read_bytes()).hexdigest()[:16]
    except OSError as error:
        raise _damaged(folder) from error


def read_config(folder: Path) -> dict[str, Any]:
    """Our own part of it. The rest describes the encoder to transformers."""
    return dict(json.loads((folder / CONFIG).read_bytes())["despachante"])


def _damaged(folder: Path) -> ModelError:
    return ModelError(f"A file of the model in {folder} is missing or damaged. Install or copy it again.")


def _checksums(folder: Path) -> bytes:
    """CRC-32 is enough against accidents, and several times as fast as SHA-256."""
    lines = []
    for name in FILES:
        with (folder / name).open("rb") as file:
            checksum = 0
            while block := file.read(1 << 23):  # large, as a loading thread waits for Python's lock after each
                checksum = zlib.crc32(block, checksum)
        lines.append(f"{checksum:08x} {name}\n")
    return "".join(lines).encode()
