"""Loads the configured models from disk. torch takes seconds and memory, so it is imported only where it is needed."""

from models.embedder import Embedder
from models.exported import exported
from models.hub import is_one_pass
from models.one_pass import OnePassReader
from models.onnx_runtime import OnnxEncoder, OnnxScorer
from models.reading import Reader
from models.vectors import VectorFile
from settings import Settings


def load_embedder(settings: Settings) -> Embedder:
    kept = VectorFile(settings.data_file("vectors.db"))
    if settings.runtime == "onnx" and (folder := exported("embedder", settings.embedder)):
        return Embedder(OnnxEncoder(folder, settings.threads), kept)
    from models.torch_runtime import TorchEncoder

    return Embedder(TorchEncoder(settings.embedder), kept)


def load_reader(settings: Settings) -> Reader:
    if settings.runtime == "onnx" and (folder := exported("reader", settings.reader)):
        return OnePassReader(OnnxScorer(folder, settings.threads))
    from models.torch_runtime import TorchScorer, load_question_answerer

    name = settings.reader
    return OnePassReader(TorchScorer(name)) if is_one_pass(name) else load_question_answerer(name)
