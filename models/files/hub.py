"""Finds models in the Hugging Face cache, and puts them there once verified. Only `pull` ever uses the network."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import huggingface_hub as hf  # which loads its parts on first use: the included models need none
from huggingface_hub import constants
from safetensors import SafetensorError, safe_open

from despachante.models import ModelError
from despachante.models.files.checksums import ENCODER as ENCODER
from despachante.models.files.checksums import PINNED, REVISIONS, damaged
from despachante.models.files.packed import fingerprint, is_packed

READER_FORMAT, READER_WEIGHTS = 1, "reader.safetensors"
MODEL_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
SMALL_FILES = ["*.json", "*.txt", "*.model", "[0-9]_*/*"]  # what a model needs beside its weights
# A clone has no `despachante` script, and a wheel has no scripts/.
PROGRAM = "scripts/run" if (Path(__file__).parents[3] / "scripts" / "run").is_file() else "despachante"


@dataclass(frozen=True)
class Source:
    """A model's folder, or its name on the Hugging Face hub."""

    name: str
    revision: str | None = None


def source(name: str) -> Source:
    return Source(name, REVISIONS.get(name))


def is_one_pass(reader: str) -> bool:
    return is_packed(reader) or Path(reader, READER_WEIGHTS).is_file()


def reader_source(reader: str) -> Source:
    """The pretrained model that a reader needs: a one-pass reader names the encoder it was trained from."""
    if is_packed(reader):
        return Source(str(Path(reader).absolute()), fingerprint(Path(reader)))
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
        if model.revision and is_packed(model.name) and model.revision != fingerprint(Path(model.name)):
            raise ModelError(f"The reader was trained from other weights than those now in {model.name}.")
        return Path(model.name)
    if not _is_hub_name(model.name):
        raise ModelError(f"There is no model folder at {model.name}.")
    for file in MODEL_WEIGHTS:
        if isinstance(found := hf.try_to_load_from_cache(model.name, file, revision=model.revision), str):
            return Path(found).parent
    cure = f"Fetch it with: {PROGRAM} models pull (with no internet: models load BUNDLE)"
    raise ModelError(f"The model {model.name} is not on this machine. {cure}")


def pull(model: Source) -> Path:
    """Downloads and verifies a model. One that is here stays, bar any file that differs from its pinned checksum."""
    checksums = PINNED.get(model.revision or "", {})
    try:
        folder = locate(model)
    except ModelError:
        if not _is_hub_name(model.name):
            raise
    else:
        checksums = {file: checksums[file] for file in damaged(folder, checksums)}
        if not checksums or folder == Path(model.name):
            return folder
    try:
        _download(model, checksums)
    except Exception as error:  # the hub client raises its own errors, and those of its HTTP library
        raise ModelError(f"Could not fetch the model {model.name}: {error}") from error
    return locate(model)


@contextmanager
def scratch(folder: Path, lock: str) -> Iterator[Path]:
    """An empty folder, removed after use. A second process waits for the lock beside it."""
    from filelock import FileLock  # slow to import

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(lock)):
        shutil.rmtree(folder, ignore_errors=True)  # what a killed process left
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def staging() -> AbstractContextManager[Path]:
    """Where files wait to be verified: on the cache's own disk, under the one name that the hub's tools pass over."""
    return scratch(Path(constants.HF_HUB_CACHE, ".locks", "despachante-staging"), "despachante.lock")


def publish(staged: Path, files: Iterable[str], name: str, commit: str, as_main: bool) -> None:
    """Moves verified files into place. The weights come last, so that their presence means a whole model."""
    home = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    for file in sorted(files, key=lambda file: file in MODEL_WEIGHTS):
        _move(staged / file, home / "snapshots" / commit / file)
    if as_main:
        (staged / ".main").write_text(commit)
        _move(staged / ".main", home / "refs" / "main")


def _move(origin: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    origin.replace(destination)


def _download(model: Source, pinned: dict[str, str]) -> None:
    hub = hf.HfApi()
    commit = model.revision or str(hub.model_info(model.name).sha)
    checksums = pinned or _listed(hub, model.name, commit)
    with staging() as staged:
        with suppress(ModelError):  # another process may have fetched it while this one waited for the lock
            if not damaged(locate(model), checksums):
                return
        for file in checksums:  # unless forced, the client would copy a damaged file from the cache
            hub.hf_hub_download(model.name, file, revision=commit, local_dir=staged, force_download=True)
        if wrong := damaged(staged, checksums):
            raise ModelError(f"{', '.join(wrong)} came with the wrong checksum. Nothing was kept; try again.")
        publish(staged, checksums, model.name, commit, as_main=model.revision is None)


def _listed(hub: "hf.HfApi", name: str, commit: str) -> dict[str, str]:
    """The files to fetch, with the hub's own checksums."""
    entries = hub.list_repo_tree(name, revision=commit, recursive=True)
    listed = {one.path: one.lfs.sha256 if one.lfs else one.blob_id for one in entries if isinstance(one, hf.RepoFile)}
    weights = next((file for file in MODEL_WEIGHTS if file in listed), None)
    if weights is None:
        raise ModelError(f"it has none of {', '.join(MODEL_WEIGHTS)}")
    return {file: listed[file] for file in listed if any(fnmatchcase(file, one) for one in [*SMALL_FILES, weights])}


def _is_hub_name(name: str) -> bool:
    return name.count("/") <= 1 and name[:1].isalnum() and " " not in name
