"""Puts models into the Hugging Face cache. Files wait in a folder apart until all of them are verified."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.file_download import repo_folder_name

MODEL_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


@contextmanager
def staging() -> Iterator[Path]:
    """An empty folder on the cache's own disk. A second process waits for it."""
    locks = Path(constants.HF_HUB_CACHE, ".locks")  # the one name that the hub's own tools pass over
    locks.mkdir(parents=True, exist_ok=True)
    folder = locks / "despachante-staging"
    with FileLock(locks / "despachante.lock"):
        shutil.rmtree(folder, ignore_errors=True)  # what a killed process left
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def publish(staged: Path, files: Iterable[str], name: str, commit: str, as_main: bool) -> None:
    """Moves verified files into place. The weights come last, so that their presence means a whole model."""
    home = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"))
    for file in sorted(files, key=lambda file: file in MODEL_WEIGHTS):
        _move(staged / file, home / "snapshots" / commit / file)
    if as_main:
        (staged / ".main").write_text(commit)
        _move(staged / ".main", home / "refs" / "main")


def _move(origin: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    origin.replace(destination)
