"""`train CASES --out FOLDER`: adapts the reader to the integrator's own cases."""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rich.console import Console
from rich.progress import track

from despachante.console.exits import Exit
from despachante.console.output.terminal import tell
from despachante.models.files.exported import exported
from despachante.models.files.hub import READER_WEIGHTS
from despachante.service.catalog import open_catalog
from despachante.settings import Settings
from despachante.training.evaluation.cases import CaseError, read_cases
from despachante.training.examples.align import align


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("cases", type=Path, metavar="CASES", help="a file with one JSON case a line")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="where the new reader goes")
    parser.add_argument("--steps", type=int, metavar="N", help="default: one for each case, from 60 to 600")


def run(arguments: Namespace, settings: Settings) -> Exit:
    if arguments.steps is not None and arguments.steps < 1:
        raise CaseError(f"--steps is {arguments.steps}, and has to be at least 1.")
    with open_catalog(settings) as catalog:
        cases = read_cases(arguments.cases, catalog)
    _check_folder(arguments.out)
    domain, unaligned = align(cases, settings.locale[:2].lower())
    if unaligned:
        tell("These values are not in their commands, so they teach nothing (the rest of each case does):", "yellow")
        tell("\n".join(f"  {line}" for line in unaligned))
    from despachante.training.adapt import (  # torch takes seconds to import, which bad input shouldn't wait for
        adapt,
        usual_steps,
    )

    steps = arguments.steps or usual_steps(domain)
    tell(f"Training on {len(cases)} cases, in {steps} steps.")
    for _ in track(adapt(settings.reader, domain, arguments.out, steps), "", steps, console=Console(stderr=True)):
        pass
    if settings.runtime == "onnx":
        exported("reader", str(arguments.out))
    tell(f"Saved. To use it, set DESPACHANTE_READER={arguments.out.resolve()}")
    return Exit.OK


def _check_folder(folder: Path) -> None:
    """Before the minutes of training, not after them."""
    if (folder / READER_WEIGHTS).exists():
        raise CaseError(f"{folder} already holds a reader. Choose another folder, or remove it first.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CaseError(f"Can't write to {folder}: {error.strerror}. Choose another folder.") from None
