"""A packed model's word vectors, read from their file a row at a time, so that only those in use take memory."""

import threading
import weakref
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

REMEMBERED = 2048  # rows


class WordTable:
    """Mapping the file would make hundreds of rows resident with each one that is read."""

    def __init__(self, path: Path) -> None:
        described = np.load(path, mmap_mode="r")
        self._type, self._start = described.dtype, described.offset
        self._file, self._reading = path.open("rb", buffering=0), threading.Lock()
        weakref.finalize(self, self._file.close)
        self._row = lru_cache(REMEMBERED)(self._read)

    def __getitem__(self, ids: NDArray[Any]) -> NDArray[Any]:
        rows = np.frombuffer(b"".join(map(self._row, ids.ravel().tolist())), self._type).reshape(ids.shape)
        return np.asarray(rows["vector"] * rows["scale"][..., None])

    def _read(self, number: int) -> bytes:
        with self._reading:
            self._file.seek(self._start + number * self._type.itemsize)
            return self._file.read(self._type.itemsize)
