"""Regular expressions that come from a catalog or a caller, and so must not be able to hang the process."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

import regex

from despachante.tools.errors import CatalogError

MAX_LENGTH = 2000
MAX_UNROLLED = 50_000
TIMEOUT_SECONDS = 0.05

_seconds_left: ContextVar[float] = ContextVar("seconds_left", default=math.inf)


@contextmanager
def time_budget(seconds: float) -> Iterator[None]:
    """Bounds the CPU time of all the patterns within, as a thousand short time-outs make a long one."""
    token = _seconds_left.set(seconds)
    try:
        yield
    finally:
        _seconds_left.reset(token)


@contextmanager
def _charged() -> Iterator[None]:
    if _seconds_left.get() <= 0:
        raise CatalogError("the patterns take too long", "Use fewer, or simpler ones.")
    began = time.thread_time()
    try:
        yield
    finally:
        _seconds_left.set(_seconds_left.get() - (time.thread_time() - began))


@lru_cache(maxsize=256)
@_charged()
def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    if len(pattern) > MAX_LENGTH or _unrolled_size(pattern) > MAX_UNROLLED:
        raise CatalogError("the pattern is too large", "Shorten it, or use minLength in place of long repeats.")
    try:
        return regex.compile(pattern, cache_pattern=False)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise CatalogError(f"the pattern {pattern!r} is not valid ({error})", "Write a regular expression.") from None


def matches(pattern: str, text: str) -> bool:
    """Whether `text` holds the pattern. A search that takes too long is a mismatch."""
    try:
        compiled = compile_pattern(pattern)
        with _charged():
            return compiled.search(text, timeout=TIMEOUT_SECONDS) is not None
    except (TimeoutError, MemoryError):
        return False


def _unrolled_size(pattern: str) -> int:
    # Compiling unrolls `{n}` and has no time-out, so assume that all repeated groups nest.
    compact = "".join(pattern.split())
    repeats = [(before, max(int(count), 1)) for before, count in regex.findall(r"(?<=(.))\{([0-9]+)", compact)]
    verbose = regex.search(r"\(\?\w*x", compact)  # a comment could stand between a group and its count
    groups = math.prod(count for before, count in repeats if verbose or before in ")}")
    return groups * max([len(compact), *(count for _, count in repeats)])
