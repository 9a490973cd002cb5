"""Teaches a pruned network to answer as the one that it was cut from, which says more than the labels do."""

import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from despachante.models.readers.network import Network, Scores
from despachante.training.fitting.batches import Batch
from despachante.training.fitting.loop import on_device, score
from despachante.training.fitting.loss import losses

STATES_WEIGHT, LOGITS_WEIGHT = 10.0, 0.3


def distilled(original: Network, weight: float, network: Network, batch: Batch) -> dict[str, Tensor]:
    """Each lesson's loss, by output, and how far it is from the original's last states and logits."""
    with torch.no_grad():
        wanted, wanted_states = _with_states(original, batch)
    scores, states = _with_states(network, batch)
    real = on_device(network, batch.inputs)["segments"] >= 0
    distance = ((states - wanted_states).square().mean(2) * real).sum(1) / real.sum(1)
    gaps = (smooth_l1_loss(own, other, reduction="none") for own, other in zip(scores, wanted, strict=True))
    gap = torch.stack([one.reshape(len(one), -1).mean(1) for one in gaps]).sum(0)
    imitation = weight * (STATES_WEIGHT * distance + LOGITS_WEIGHT * gap)
    return losses(scores, on_device(network, batch.key)) | {"imitation": imitation}


def _with_states(network: Network, batch: Batch) -> tuple[Scores, Tensor]:
    states: list[Tensor] = []
    with network.norm.register_forward_hook(lambda _norm, _inputs, output: states.append(output.float())):
        return score(network, batch), states[0]
