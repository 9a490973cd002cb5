"""Finds models on disk. Only `pull` ever uses the network."""

import json
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import list_repo_files, snapshot_download, try_to_load_from_cache
from safetensors import SafetensorError, safe_open

from settings import EMBEDDER

ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
REVISIONS = {
    EMBEDDER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ENCODER: "1427fd652930e4ba29e8149678df786c240d8825",
}
READER_FORMAT, READER_WEIGHTS = 1, "reader.safetensors"
MODEL_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
# A clone has no `despachante` script, and a wheel has no scripts/.
PROGRAM = "scripts/run" if (Path(__file__).parents[1] / "scripts" / "run").is_file() else "despachante"


class ModelError(Exception):
    """A model is missing or can't be used."""


@dataclass(frozen=True)
class Source:
    """A model's folder, or its name on the Hugging Face hub."""

    name: str
    revision: str | None = None


def source(name: str) -> Source:
    return Source(name, REVISIONS.get(name))


def is_one_pass(reader: str) -> bool:
    return Path(reader, READER_WEIGHTS).is_file()


def reader_source(reader: str) -> Source:
    """The pretrained model that a reader needs: a one-pass reader names the encoder it was trained from."""
    if not is_one_pass(reader):
        return source(reader)
    try:
        with safe_open(Path(reader, READER_WEIGHTS), "numpy") as stored:
            header = json.loads(stored.metadata()["reader"])
    except (SafetensorError, KeyError, TypeError) as error:
        raise ModelError(f"{Path(reader, READER_WEIGHTS)} is damaged ({error}). Copy it again.") from error
    if header["format"] > READER_FORMAT:
        raise ModelError(f"The reader in {reader} has format {header['format']}; this release reads {READER_FORMAT}.")
    return Source(**header["base"])


def locate(model: Source) -> Path:
    if Path(model.name).is_dir():
        return Path(model.name)
    if not _is_hub_name(model.name):
        raise ModelError(f"There is no model folder at {model.name}.")
    for file in MODEL_WEIGHTS:
        if isinstance(found := try_to_load_from_cache(model.name, file, revision=model.revision), str):
            return Path(found).parent
    raise ModelError(f"The model {model.name} is not on this machine. Fetch it with: {PROGRAM} models pull")


def pull(model: Source) -> Path:
    """Downloads a model unless it is here already."""
    try:
        return locate(model)
    except ModelError:
        if not _is_hub_name(model.name):
            raise
    try:
        files = list_repo_files(model.name, revision=model.revision)
        weights = next((file for file in MODEL_WEIGHTS if file in files), None)
        if weights is None:
            raise ModelError(f"it has none of {', '.join(MODEL_WEIGHTS)}")
        # The weights come last, so that their presence means a whole model.
        for patterns in (["*.json", "*.txt", "*.model", "[0-9]_*/*"], [weights]):
            snapshot_download(model.name, revision=model.revision, allow_patterns=patterns)
    except Exception as error:  # the hub client raises its own errors, and those of its HTTP library
        raise ModelError(f"Could not fetch the model {model.name}: {error}") from error
    return locate(model)


def _is_hub_name(name: str) -> bool:
    return name.count("/") <= 1 and name[:1].isalnum() and " " not in name
