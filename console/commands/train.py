"""`train CASES --out FOLDER`: adapts the reader and the router to the integrator's own cases."""

import tempfile
from pathlib import Path

from rich.console import Console
from rich.progress import track

from despachante.console.output.terminal import tell
from despachante.models.files.hub import is_one_pass
from despachante.service.catalog import open_catalog
from despachante.settings import Settings
from despachante.training.evaluation.cases import CaseError, read_cases
from despachante.training.examples.align import align


def run(settings: Settings, file: Path, out: Path, steps: int | None) -> None:
    with open_catalog(settings) as catalog:
        cases = read_cases(file, catalog)
    _check_folder(out)
    _, unaligned = align(cases, settings.locale[:2].lower())
    if unaligned:
        tell("These values are not in their commands, so they teach nothing (the rest of each case does):", "yellow")
        tell("\n".join(f"  {line}" for line in unaligned))
    from despachante.training.adapt import adapt, usual_steps  # bad input shouldn't wait seconds for torch

    steps = steps or usual_steps(cases)
    tell(f"Training on {len(cases)} cases, in {steps} steps.")
    for _ in track(adapt(settings, cases, out, steps), "", steps, console=Console(stderr=True)):
        pass
    tell(f"Saved. To use it, set DESPACHANTE_READER={out.resolve()}")


def _check_folder(folder: Path) -> None:
    """Before the minutes of training, not after them."""
    if is_one_pass(str(folder)):
        raise CaseError(f"{folder} already holds a reader. Choose another folder, or remove it first.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CaseError(f"Can't write to {folder}: {error.strerror}. Choose another folder.") from None
