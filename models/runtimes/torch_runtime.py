"""Runs the models in torch, at full precision: any embedder, any Hugging Face QA model, or a one-pass reader."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import normalize
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from despachante.models import ModelError
from despachante.models.files.encoders import load_encoder
from despachante.models.files.hub import locate, reader_source, source
from despachante.models.files.packed import checked, fingerprint, read_config
from despachante.models.inputs.layout import Layout, batch
from despachante.models.inputs.tokenizer import load_tokenizer
from despachante.models.readers.network import load_weights
from despachante.models.readers.per_question import PerQuestionReader
from despachante.models.search.embedder import Vectors
from despachante.models.work import give_way

BATCH_TOKENS = 2048
A_TURN = 16  # texts embedded before other requests get their turn


class TorchEncoder:
    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer  # seconds that the included models can spare

        folder = locate(source(name)).resolve()
        try:
            self._model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
        except (OSError, ValueError) as error:
            raise ModelError(f"{name} can't be loaded as an embedder: {error}") from error
        self._lock = threading.Lock()  # each use changes the tokenizer's own settings
        # A folder can be trained again in place.
        self.identity = f"{folder} {max(path.stat().st_mtime_ns for path in folder.rglob('*'))}"

    def offsets(self, text: str) -> list[tuple[int, int]]:
        with self._lock:
            tokens = self._model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return list(tokens["offset_mapping"])

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors: list[Any] = []
        for some in (list(texts[at : at + A_TURN]) for at in range(0, len(texts), A_TURN)):
            give_way()
            with self._lock:
                vectors += list(self._model.encode(some, normalize_embeddings=True, show_progress_bar=False))
        return np.asarray(vectors, np.float32)


class PackedEncoder:
    def __init__(self, name: str) -> None:
        folder = checked(Path(name), "embedder")
        self._model, self._tokenizer, self._config = load_encoder(folder), load_tokenizer(folder), read_config(folder)
        self.identity = f"torch {fingerprint(folder)}"

    def offsets(self, text: str) -> list[tuple[int, int]]:
        return self._tokenizer.encode(text)[1]

    @torch.inference_mode()
    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = (self._tokenizer.sentence(text, self._config["longest"]) for text in texts)
        states = (self._model(torch.tensor([ids])).last_hidden_state[0] for ids in rows)
        pooled = [own[0] if self._config["pooling"] == "first" else own.mean(0) for own in states]
        return normalize(torch.stack(pooled)).numpy()


class TorchScorer:
    def __init__(self, name: str) -> None:
        folder = locate(reader_source(name))
        self._network = load_weights(Path(name), folder)
        self.tokenizer = load_tokenizer(folder)

    def score(self, layouts: Sequence[Layout]) -> Iterator[list[NDArray[Any]]]:
        size = max(BATCH_TOKENS // max(len(layout.ids) for layout in layouts), 1)
        for own in (layouts[at : at + size] for at in range(0, len(layouts), size)):
            with torch.inference_mode():
                scores = self._network(**{name: torch.from_numpy(array) for name, array in batch(own).items()})
            yield from ([output[item].numpy() for output in scores] for item in range(len(own)))


def load_question_answerer(name: str) -> PerQuestionReader:
    folder = locate(source(name))
    try:
        model, report = AutoModelForQuestionAnswering.from_pretrained(folder, output_loading_info=True)
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} can't be loaded as a reader: {error}") from error
    if report["missing_keys"]:
        raise ModelError(f"{name} was not trained for extractive question answering, so it can't be the reader.")
    return PerQuestionReader(model, tokenizer)
