"""Spends training on what the network gets wrong. Reading a lesson in int8 costs a fraction of learning it."""

import warnings
from copy import deepcopy
from random import Random

import torch
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

from despachante.models.readers.network import Network
from despachante.training.fitting.batches import Batch, Laid, by_length
from despachante.training.fitting.loop import measure

WRONG = 1.0  # the loss from which a lesson is always kept; a worse one gains nothing, as its label may be at fault
KNOWN_SHARE = 0.1  # of the lessons that it has right, so that it doesn't forget them


@torch.no_grad()
def sift(network: Network, random: Random, laid: Laid) -> Laid:
    quick = deepcopy(network, {id(network.encoder.embeddings): network.encoder.embeddings})
    with warnings.catch_warnings(action="ignore"):  # torch points to a package that we don't otherwise need
        layers = {torch.nn.Linear: per_channel_dynamic_qconfig}
        quantize_dynamic(quick.encoder.encoder, layers, inplace=True)  # type: ignore[no-untyped-call]
    kept = []
    for group in by_length(laid):
        losses = torch.stack(list(measure(quick, Batch.of(group), bfloat16=False).values())).sum(0).tolist()
        kept += [one for one, loss in zip(group, losses, strict=True) if random.random() < KNOWN_SHARE + loss / WRONG]
    return kept
