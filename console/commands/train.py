"""`train CASES --out FOLDER`: adapts the reader and the router to the integrator's own cases."""

import shlex
import tempfile
from pathlib import Path

from rich.console import Console
from rich.progress import track

from despachante.agents.calibration import FILE as CALIBRATION
from despachante.console.output.terminal import tell
from despachante.models import ModelError
from despachante.models.files.hub import is_one_pass, locate, reader_source, source
from despachante.models.files.packed import FILES, SEAL
from despachante.service.catalog import open_catalog
from despachante.settings import OWN_ROUTER, Settings
from despachante.training.evaluation.cases import CaseError, read_cases
from despachante.training.examples.own import own_domain


def run(settings: Settings, file: Path, out: Path, steps: int | None) -> None:
    with open_catalog(settings) as catalog:
        cases = read_cases(file, catalog)
    _check_models(settings)
    _check_folder(out)
    _, unaligned = own_domain(cases, settings.locale[:2].lower())
    if unaligned:
        tell("These values are not in their commands, so they teach nothing (the rest of each case does):", "yellow")
        tell("\n".join(f"  {line}" for line in unaligned))
    from despachante.training.adapt import adapt, tunes_router, usual_steps  # bad input shouldn't wait for torch

    steps = steps or usual_steps(cases)
    if not tunes_router(settings):
        tell("DESPACHANTE_EMBEDDER is set, so only the reader is tuned. Keep that setting when you use it.", "yellow")
    tell(f"Training on {len(cases)} cases, in {steps} steps.")
    try:
        for _ in track(adapt(settings, cases, out, steps), "", steps, console=Console(stderr=True)):
            pass
    except OSError as error:
        cure = f"They take about 100 MB in {out}, and as much in {tempfile.gettempdir()} for a while."
        raise ModelError(f"The models can't be saved: {error.strerror}. {cure}") from error
    tell(f"Saved. To use it, set DESPACHANTE_READER={shlex.quote(str(out.resolve()))}")


def _check_models(settings: Settings) -> None:
    for model in (source(settings.embedder), reader_source(settings.reader)):
        locate(model)
    if not is_one_pass(settings.reader):
        cure = "Unset DESPACHANTE_READER."
        raise ModelError(f"Only a one-pass reader can be adapted, and {settings.reader} is not one. {cure}")


def _check_folder(folder: Path) -> None:
    """Before the minutes of training, not after them."""
    try:
        if is_one_pass(str(folder)):
            raise CaseError(f"{folder} already holds a reader. Choose another folder, or remove it first.")
        if taken := [name for name in (*FILES, SEAL, CALIBRATION, OWN_ROUTER) if (folder / name).exists()]:
            raise CaseError(f"{folder / taken[0]} would be overwritten. Choose another folder, or remove it first.")
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CaseError(f"Can't write to {folder}: {error.strerror}. Choose another folder.") from None
