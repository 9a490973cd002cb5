"""Loads the configured models from disk. torch takes seconds and memory, so it is imported only where it is needed."""

from despachante.models.files.exported import exported
from despachante.models.files.hub import is_one_pass
from despachante.models.files.packed import is_packed
from despachante.models.inputs.reading import Reader
from despachante.models.readers.one_pass import OnePassReader
from despachante.models.runtimes.onnx_runtime import OnnxEncoder, OnnxScorer
from despachante.models.search.embedder import Embedder
from despachante.models.search.vectors import VectorFile
from despachante.models.work import usual_threads
from despachante.settings import Settings


def load_embedder(settings: Settings, creates_files: bool = True) -> Embedder:
    on_disk = creates_files or (settings.data_dir / "vectors.db").is_file()
    kept = VectorFile(settings.data_file("vectors.db") if on_disk else None)
    if settings.runtime == "onnx" and (folder := exported("embedder", settings.embedder)):
        return Embedder(OnnxEncoder(folder, settings.threads), kept)
    from despachante.models.runtimes.torch_runtime import PackedEncoder, TorchEncoder

    return Embedder((PackedEncoder if is_packed(settings.embedder) else TorchEncoder)(settings.embedder), kept)


def load_reader(settings: Settings) -> Reader:
    if settings.runtime == "onnx" and (folder := exported("reader", settings.reader)):
        return OnePassReader(OnnxScorer(folder, settings.threads))
    from despachante.models.runtimes.torch_runtime import TorchScorer, load_question_answerer

    name = settings.reader
    return OnePassReader(TorchScorer(name)) if is_one_pass(name) else load_question_answerer(name)


def commands_at_once(settings: Settings) -> int:
    """One for each thread. torch spreads each pass over every core, so its reader takes one at a time."""
    return (settings.threads or usual_threads()) if settings.runtime == "onnx" and is_one_pass(settings.reader) else 1
