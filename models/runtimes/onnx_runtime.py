"""Runs the packed models, without torch."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from despachante.models import ModelError
from despachante.models.files.packed import GRAPH, WORDS, fingerprint, read_config
from despachante.models.inputs.layout import Layout, batch
from despachante.models.inputs.tokenizer import load_tokenizer
from despachante.models.runtimes.word_table import WordTable
from despachante.models.search.embedder import Vectors
from despachante.models.work import give_way, is_alone, usual_threads

BATCH_TOKENS = 256  # more would no longer fit in a core's cache
SLOWER = ("SkipLayerNormFusion", "BiasGeluFusion")  # than the operators that they replace


class Graph:
    """A command that is alone spreads its passes over the cores. Among others it keeps to one, which wastes less."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._folder, self._threads = folder, threads
        self._sessions: dict[int, Any] = {}  # by their threads
        self._opening = threading.Lock()
        try:
            self.tokenizer = load_tokenizer(folder)
            self._words = WordTable(folder / WORDS)
            self._session(self._threads)
        except Exception as error:  # the errors of these libraries share no base
            raise ModelError(f"The model in {folder} can't be run: {error}") from error

    def run(self, ids: NDArray[Any], inputs: dict[str, NDArray[Any]]) -> list[NDArray[Any]]:
        session = self._session(self._threads if is_alone() else 1)
        options = onnxruntime.RunOptions()
        if ids.size > BATCH_TOKENS:  # or it keeps all that the longest command ever needed
            options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        return list(session.run(None, inputs | {"words": self._words[ids]}, options))

    def _session(self, threads: int) -> Any:
        with self._opening:
            if threads not in self._sessions:
                self._sessions[threads] = self._open(threads)
            return self._sessions[threads]

    def _open(self, threads: int) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")  # the other model needs the cores next
        options.enable_mem_pattern = False  # it would keep a plan for every length
        path = self._folder / GRAPH
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"], disabled_optimizers=SLOWER)


class OnnxEncoder:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.identity, self._longest = fingerprint(folder), read_config(folder)["longest"]
        self._graph = Graph(folder, 1)  # its passes are too short to share out, so each thread takes whole ones
        self._threads = threads or usual_threads()

    def offsets(self, text: str) -> list[tuple[int, int]]:
        return self._graph.tokenizer.encode(text)[1]

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Texts of one length share a pass, which changes no bit of their vectors."""
        rows = [self._graph.tokenizer.sentence(text, self._longest) for text in texts]
        order = np.argsort([len(row) for row in rows], kind="stable")
        passes: list[NDArray[Any]] = []
        for length, group in groupby((rows[n] for n in order), len):
            alike, size = list(group), max(BATCH_TOKENS // length, 1)
            passes += [np.array(alike[at : at + size]) for at in range(0, len(alike), size)]
        vectors: list[Vectors] = []
        with ThreadPoolExecutor(self._threads) as pool:  # which starts no thread until it is used
            while left := passes[len(vectors) :]:
                give_way()
                is_shared = self._threads > 1 and len(left) > 1 and is_alone()
                vectors += pool.map(self._embed, left[: 4 * self._threads]) if is_shared else [self._embed(left[0])]
        return np.concatenate(vectors)[order.argsort()]

    def _embed(self, ids: NDArray[Any]) -> Vectors:
        return self._graph.run(ids, {})[0]


class OnnxScorer:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._graph = Graph(folder, threads or usual_threads())
        self.tokenizer = self._graph.tokenizer

    def score(self, layouts: Sequence[Layout]) -> Iterator[list[NDArray[Any]]]:
        """One a pass: each is long enough that a batch would gain less than its padding costs."""
        for inputs in (batch([layout]) for layout in layouts):
            give_way()
            yield [output[0] for output in self._graph.run(inputs["ids"], inputs)]
