"""`models`: fetching other models, which is the one use of the internet, and carrying them to a machine without it."""

import signal
from pathlib import Path

from despachante.console.output.terminal import tell
from despachante.models.files.bundle import load_bundle, write_bundle
from despachante.models.files.exported import export_all
from despachante.models.files.hub import Source, locate, pull, reader_source, source
from despachante.settings import READER, ROUTER, Settings


def install(settings: Settings, bundle: Path | None = None, load: Path | None = None) -> None:
    models = list(dict.fromkeys([source(settings.embedder), reader_source(settings.reader)]))
    # Being stopped then clears up as Ctrl+C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if load:
            tell(f"Verified and installed: {', '.join(load_bundle(load)) or 'nothing, as the bundle holds no model'}.")
        for model in models:  # after a load, this shows whether the bundle was made for these settings
            if Path(model.name) in (READER, ROUTER):
                tell(f"The {Path(model.name).name} is included, and needs no download.")
                continue
            tell(model.name, "bold")
            tell(f"  {locate(model) if load else pull(model)}")
        exports = export_all(settings) if settings.runtime == "onnx" else []
        if bundle:
            _bundle(models, exports, bundle)
    finally:
        signal.signal(signal.SIGTERM, before)


def _bundle(models: list[Source], exports: list[Path], file: Path) -> None:
    folders = [model for model in models if Path(model.name).is_dir()]
    write_bundle([model for model in models if model not in folders], exports, file)
    for name in (model.name for model in folders if Path(model.name) not in (READER, ROUTER)):
        tell(f"{name} is a folder, and is not in the bundle. Copy it too.", "yellow")
    tell(f"Wrote {file} ({file.stat().st_size / 1e6:,.0f} MB). On the other machine: despachante models load FILE")
