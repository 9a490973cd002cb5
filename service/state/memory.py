"""Keeps glibc from holding memory that the service has freed."""

import ctypes
import platform

M_ARENA_MAX = -8
_libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Each thread would otherwise keep its own, though Python lets only one of them allocate at a time."""
    if _libc:
        _libc.mallopt(M_ARENA_MAX, 1)


def give_back() -> None:
    if _libc:
        _libc.malloc_trim(0)
