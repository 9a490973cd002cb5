"""Where the packed copies of other models are kept. They are a cache, named by what they were made from."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from huggingface_hub import constants

from despachante.models import ModelError
from despachante.models.files.checksums import EMBEDDER, sha256
from despachante.models.files.hub import READER_WEIGHTS, is_one_pass, locate, reader_source, scratch, source
from despachante.models.files.packed import FILES, FORMAT, checked, is_packed, is_whole, seal
from despachante.settings import Settings

Part = Literal["embedder", "reader"]


def export_name(part: Part, model: str) -> str | None:
    """None for a model that only torch runs."""
    if part == "embedder":
        origin = source(model).revision if model == EMBEDDER else None
    else:
        origin = f"{reader_source(model)} {sha256(Path(model, READER_WEIGHTS))}" if is_one_pass(model) else None
    return origin and f"{part}-{hashlib.sha256(f'{FORMAT} {origin}'.encode()).hexdigest()[:16]}"


def export_folder(name: str) -> Path:
    return Path(constants.HF_ASSETS_CACHE, "despachante", name)


def exported(part: Part, model: str) -> Path | None:
    """The model, packed: now, if need be. A child packs it, so that this process needs no torch."""
    if is_packed(model):
        return checked(Path(model), part)
    if (name := export_name(part, model)) is None:
        return None
    if not is_whole(folder := export_folder(name)):
        locate(source(model) if part == "embedder" else reader_source(model))
        with writing(folder) as partial:
            if not is_whole(folder):  # another process may have held the lock
                print(f"Exporting the {part} to ONNX, once.", file=sys.stderr)
                _export(part, model, partial)
    return folder


def export_all(settings: Settings) -> list[Path]:
    found = (exported("embedder", settings.embedder), exported("reader", settings.reader))
    return [folder for folder in found if folder and folder == export_folder(folder.name)]


@contextmanager
def writing(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `folder` only when it is whole."""
    try:
        with scratch(folder.with_name("partial"), "lock") as partial:
            yield partial
            if all((partial / file).is_file() for file in FILES):
                seal(partial)
                shutil.rmtree(folder, ignore_errors=True)
                partial.rename(folder)
    except OSError as error:
        cure = "Set HF_HOME to a folder that can be written, or DESPACHANTE_RUNTIME=torch."
        raise ModelError(f"Can't write the exported model to {folder}: {error.strerror}. {cure}") from error


def _export(part: Part, model: str, folder: Path) -> None:
    command = [sys.executable, "-P", "-m", "despachante.models.runtimes.export", part, model, str(folder)]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    ran = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if ran.returncode:
        cause = ran.stderr.strip().rpartition("\n")[2] or f"exit code {ran.returncode}"
        raise ModelError(f"The {part} {model} could not be exported ({cause}). DESPACHANTE_RUNTIME=torch does without.")
