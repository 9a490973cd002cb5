"""Loads the configured models from disk."""

from pathlib import Path

from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from transformers import AutoModelForQuestionAnswering, AutoTokenizer
from transformers.utils import logging

from models.embedder import Embedder
from models.hub import ModelError, is_one_pass, locate, reader_source, source
from models.layout import Typesetter
from models.network import load_weights
from models.one_pass import OnePassReader
from models.per_question import PerQuestionReader
from models.reading import Reader

# Checkpoints carry heads that we don't use, and each would be reported at every start.
logging.set_verbosity_error()  # type: ignore[no-untyped-call]
logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def load_embedder(name: str) -> Embedder:
    folder = locate(source(name))
    try:
        return Embedder(SentenceTransformer(str(folder), device="cpu", local_files_only=True))
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} can't be loaded as an embedder: {error}") from error


def load_typesetter(encoder_folder: Path) -> Typesetter:
    return Typesetter(Tokenizer.from_file(str(encoder_folder / "tokenizer.json")))


def load_reader(name: str) -> Reader:
    folder = locate(reader_source(name))
    if is_one_pass(name):
        return OnePassReader(load_weights(Path(name), folder), load_typesetter(folder))
    try:
        model, report = AutoModelForQuestionAnswering.from_pretrained(folder, output_loading_info=True)
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} can't be loaded as a reader: {error}") from error
    if report["missing_keys"]:
        raise ModelError(f"{name} was not trained for extractive question answering, so it can't be the reader.")
    return PerQuestionReader(model, tokenizer)
