"""Runs the exported models, without torch.

A pass takes one sequence: activations are scaled to int8 as a whole, so a batch would change its results.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from despachante.models import ModelError
from despachante.models.files.exported import GRAPH, WORDS
from despachante.models.inputs.layout import Layout, batch
from despachante.models.inputs.tokenizer import END, START, load_tokenizer
from despachante.models.search.embedder import LONGEST, Vectors
from despachante.models.work import give_way, usual_threads


class Graph:
    def __init__(self, folder: Path, threads: int | None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or usual_threads()
        options.add_session_config_entry("session.force_spinning_stop", "1")  # the other model needs the cores next
        options.enable_mem_pattern = False  # it would keep a plan for every length
        try:
            self.tokenizer = load_tokenizer(folder)
            self._words = np.load(folder / WORDS, mmap_mode="r")
            self._session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
        except Exception as error:  # the errors of these libraries share no base
            raise ModelError(
                f"The export in {folder} is damaged ({error}). Delete it, and it is made again."
            ) from error

    def run(self, ids: NDArray[Any], inputs: dict[str, NDArray[Any]]) -> list[NDArray[Any]]:
        give_way()
        rows = self._words[ids]
        return list(self._session.run(None, inputs | {"words": rows["vector"] * rows["scale"][..., None]}))


class OnnxEncoder:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.identity = folder.name
        self._graph = Graph(folder, threads)

    def offsets(self, text: str) -> list[tuple[int, int]]:
        return self._graph.tokenizer.encode(text)[1]

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = ([START, *self._graph.tokenizer.encode(text)[0][: LONGEST - 2], END] for text in texts)
        return np.concatenate([self._graph.run(np.array([ids]), {})[0] for ids in rows])


class OnnxScorer:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._graph = Graph(folder, threads)
        self.tokenizer = self._graph.tokenizer

    def score(self, layouts: Sequence[Layout]) -> Iterator[list[NDArray[Any]]]:
        for inputs in (batch([layout]) for layout in layouts):
            yield [output[0] for output in self._graph.run(inputs["ids"], inputs)]
