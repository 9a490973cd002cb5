"""Keeps a short training from being rounded away when a packed model is packed again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn

from despachante.models.files.encoders import ENCODER
from despachante.models.files.packed import WEIGHTS, is_packed

FAR = 0.5  # steps; a matrix that has moved more loses less to the nearest step than to chance


@contextmanager
def rounded_fairly(encoder: nn.Module, origin: Path) -> Iterator[None]:
    """For a while, each little-trained matrix is rounded at random to the int8 steps that it has in `origin`.

    It began exactly on them, and most weights move by under half a step, so the nearest step is the one that they left.
    """
    stored = load_file(origin / WEIGHTS) if is_packed(origin) else {}
    exact = []
    for name, layer in encoder.named_modules():
        if isinstance(layer, nn.Linear) and layer.weight.requires_grad and (key := f"{ENCODER}{name}.scale") in stored:
            matrix, step = layer.weight.data, stored[key][:, None]
            if (matrix / step - stored[f"{ENCODER}{name}.weight"].T).abs().mean() > FAR:
                continue
            exact.append((layer.weight, matrix))
            layer.weight.data = (matrix / step + torch.rand_like(matrix)).floor() * step
    try:
        yield
    finally:
        for weight, matrix in exact:
            weight.data = matrix
