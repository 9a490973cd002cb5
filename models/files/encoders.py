"""An encoder in torch, at full precision, from a Hugging Face folder or a packed one."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from transformers import AutoConfig, AutoModel
from transformers.utils import logging

from despachante.models.files.packed import WEIGHTS, WORDS, is_packed

ENCODER, TABLE = "encoder.", "encoder.embeddings.word_embeddings.weight"
NO_DROPOUT: dict[str, Any] = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
# On a CPU, the fused attention's backward pass is several times slower.
PLAIN: dict[str, Any] = {"add_pooling_layer": False, "attn_implementation": "eager", "dtype": torch.float32}

# Checkpoints carry heads that we don't use, and each would be reported at every start.
logging.set_verbosity_error()  # type: ignore[no-untyped-call]
logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def load_encoder(folder: Path) -> Any:
    if not is_packed(folder):
        return AutoModel.from_pretrained(folder, **NO_DROPOUT, **PLAIN)
    encoder = AutoModel.from_config(AutoConfig.from_pretrained(folder, **NO_DROPOUT), **PLAIN)  # type: ignore[no-untyped-call]
    weights = unpacked(folder)
    encoder.load_state_dict({name.removeprefix(ENCODER): weights[name] for name in weights if name.startswith(ENCODER)})
    return encoder.eval()


def unpacked(folder: Path) -> dict[str, Tensor]:
    """A packed model's weights, by their names in its network."""
    weights, words = load_file(folder / WEIGHTS), np.load(folder / WORDS)
    for layer in [name.removesuffix(".scale") for name in weights if name.endswith(".scale")]:
        weights[f"{layer}.weight"] = (weights[f"{layer}.weight"] * weights.pop(f"{layer}.scale")).T
    return weights | {TABLE: torch.from_numpy(words["vector"] * words["scale"][:, None])}
