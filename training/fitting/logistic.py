"""Fits the small logistic models of a calibration."""

from collections.abc import Sequence

import torch

from despachante.agents.calibration import Features


def fit(
    names: Sequence[str],
    groups: Sequence[Sequence[Features]],
    winners: Sequence[int],
    prior: Features,
    firmness: float = 1,
) -> Features:
    """Weights near the prior under which each group's winner is likeliest. An empty member scores 0."""
    width = max(map(len, groups))
    padded = [[*group, *[{}] * (width - len(group))] for group in groups]
    features = torch.tensor(
        [[[one.get(name, name == "bias" and bool(one)) for name in names] for one in g] for g in padded]
    ).float()
    absent = torch.tensor([[at >= len(group) for at in range(width)] for group in groups])
    spread = features[~absent].std(0).clamp(min=0.4)  # a rare feature must not get a wild weight
    start = torch.tensor([float(prior.get(name, 0)) for name in names])
    weights = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = (features @ weights).masked_fill(absent, -1e4)
        total = torch.nn.functional.cross_entropy(scores, torch.tensor(winners), reduction="sum")
        total = total + firmness * ((weights - start) * spread).square().sum()
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}
