"""Makes a reader smaller: fewer layers, and narrower feed-forward blocks. Distillation then mends what that breaks."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from despachante.models.readers.network import PLAIN_LAYERS, Network
from despachante.training.fitting.batches import Batch
from despachante.training.fitting.loop import mean_losses

DAMPING = 0.01  # of the mean activation's square, so that a neuron which the sample never fired counts too


def drop_layer(network: Network, batches: Sequence[Batch]) -> None:
    """Removes the layer whose loss raises the network's the least. Those below the roles stay."""
    stack = network.encoder.encoder
    layers = list(stack.layer)

    def loss_without(at: int) -> float:
        stack.layer = nn.ModuleList(layers[:at] + layers[at + 1 :])
        return sum(mean_losses(network, batches).values())

    del layers[min(range(PLAIN_LAYERS, len(layers)), key=loss_without)]
    stack.layer, network.encoder.config.num_hidden_layers = nn.ModuleList(layers), len(layers)


@torch.no_grad()
def narrow(network: Network, batches: Sequence[Batch], width: int) -> None:
    """Leaves `width` neurons in each feed-forward block."""
    layers, size = network.encoder.encoder.layer, network.encoder.config.intermediate_size
    moments = {layer.output.dense: torch.zeros(size + 1, size + 1) for layer in layers}

    def record(dense: nn.Module, inputs: Any) -> None:
        fired = pad(inputs[0].flatten(0, 1).float(), (0, 1), value=1)  # the bias is a neuron that always fires
        with torch.autocast(fired.device.type, enabled=False):
            moments[dense] += fired.T @ fired

    hooks = [dense.register_forward_pre_hook(record) for dense in moments]
    mean_losses(network, batches)
    for hook in hooks:
        hook.remove()
    for layer in layers:
        up, down = layer.intermediate.dense, layer.output.dense
        kept, weights = fewest_neurons(torch.cat([down.weight, down.bias[:, None]], 1), moments[down], width)
        layer.intermediate.dense = _linear(up.weight[kept], up.bias[kept])
        layer.output.dense = _linear(weights[:, :-1], weights[:, -1])
    network.encoder.config.intermediate_size = width


def fewest_neurons(weights: Tensor, moments: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """The neurons that stay, and the weights by which they best stand in for all (Optimal Brain Surgeon).

    The last column is the bias. `moments` sums the products of each two neurons' activations.
    """
    damping = DAMPING * moments.diagonal()[:-1].mean() * torch.eye(len(moments))
    inverse, weights = torch.linalg.inv((moments + damping).double()), weights.double()
    kept = torch.ones(len(moments), dtype=torch.bool)
    for _ in range(len(moments) - 1 - width):
        costs = (weights.square().sum(0) / inverse.diagonal()).masked_fill(~kept, torch.inf)
        at = int(costs[:-1].argmin())
        shares = inverse[at] / inverse[at, at]
        weights.addr_(weights[:, at].clone(), shares, alpha=-1)
        inverse.addr_(inverse[:, at].clone(), shares, alpha=-1)
        kept[at] = False
    return kept[:-1], weights[:, kept].float()


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear
