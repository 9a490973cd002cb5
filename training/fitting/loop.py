"""The training loop, shared by full training and by adaptation to a catalog."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from despachante.models.readers.network import Network, Scores
from despachante.training.fitting.batches import Batch
from despachante.training.fitting.loss import losses

BATCHES_A_STEP = 3
HEAD_RATE = 6  # times the encoder's
WARM_UP = 40  # steps
Measure = Callable[[Network, Batch], dict[str, Tensor]]


def on_device(network: Network, arrays: Mapping[str, NDArray[Any]]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(network.roles.weight.device) for name, array in arrays.items()}


def score(network: Network, batch: Batch, bfloat16: bool = True) -> Scores:
    device = network.roles.weight.device
    # Without hardware support, bfloat16 is slower than float32.
    supported = torch.cuda.is_bf16_supported(False) if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16 and supported):
        scores: Scores = network(**on_device(network, batch.inputs))
    return scores


def measure(network: Network, batch: Batch, bfloat16: bool = True) -> dict[str, Tensor]:
    """Each lesson's loss, by output."""
    return losses(score(network, batch, bfloat16), on_device(network, batch.key))


@torch.no_grad()
def mean_losses(network: Network, batches: Sequence[Batch]) -> dict[str, float]:
    total: Counter[str] = Counter()
    for batch in batches:
        total.update({name: loss.sum().item() for name, loss in measure(network, batch).items()})
    return {name: loss / sum(len(batch.sources) for batch in batches) for name, loss in sorted(total.items())}


def make_optimizer(network: Network) -> torch.optim.Optimizer:
    def pace(name: str) -> float:
        if name.startswith("encoder.encoder.layer."):
            return 0.93 ** (len(network.encoder.encoder.layer) - 1 - int(name.split(".")[3]))
        return 0.4 if name.startswith("encoder.") else HEAD_RATE

    weights = network.trained()
    groups = [
        {"params": [w for n, w in weights.items() if pace(n) == p], "pace": p} for p in sorted({*map(pace, weights)})
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def step(
    network: Network, optimizer: torch.optim.Optimizer, batches: Sequence[Batch], rate: float, by: Measure = measure
) -> float:
    """One update; gives the mean loss of its lessons."""
    totals = []
    for batch in batches:
        loss = torch.stack(list(by(network, batch).values())).sum()
        torch.autograd.backward(loss / 24)
        totals.append(loss.detach())
    torch.nn.utils.clip_grad_norm_(network.trained().values(), 1.0, foreach=True)
    for group in optimizer.param_groups:
        group["lr"] = rate * group["pace"]
    optimizer.step()
    optimizer.zero_grad()
    return torch.stack(totals).sum().item() / sum(len(batch.sources) for batch in batches)


def schedule(done: int, progress: float, decay: float) -> float:
    """Warms up, holds, and falls to zero over the last `decay` of the run, whose `progress` goes from 0 to 1."""
    warm = max((done + 1) / WARM_UP, 10 * progress)  # a short run is warm after a tenth
    return min(warm, 1.0, (1 - progress) / decay if decay else 1.0)
