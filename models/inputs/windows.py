"""Cuts what is too long for a model into overlapping windows, so that all of it is read."""


def windows(length: int, size: int) -> list[slice]:
    """Windows of `size` that cover `length`; neighbours share at least a third."""
    last = max(length - size, 0)
    return [slice(start, start + size) for start in [*range(0, last, size - size // 3), last]]
