"""A packed model's word vectors, mapped from their file, so that every process shares one copy."""

import mmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


class WordTable:
    def __init__(self, path: Path) -> None:
        described = np.load(path, mmap_mode="r")
        with path.open("rb") as file:
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._rows = np.frombuffer(self._map, described.dtype, offset=described.offset)

    def __getitem__(self, ids: NDArray[Any]) -> NDArray[Any]:
        rows = self._rows[ids]
        # The system maps hundreds of rows with each one that is read. They go back to its cache.
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)
        return np.asarray(rows["vector"] * rows["scale"][..., None])
