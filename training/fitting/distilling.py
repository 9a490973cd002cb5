"""Teaches a quicker network to answer as a slower one does, which says more than the labels do."""

import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from despachante.models.readers.network import Network, Scores
from despachante.training.fitting.batches import Batch
from despachante.training.fitting.loop import on_device, score
from despachante.training.fitting.loss import losses

STATES_WEIGHT, LOGITS_WEIGHT = 10.0, 0.3


def distilled(original: Network, network: Network, batch: Batch) -> dict[str, Tensor]:
    """Each lesson's loss, by output, and how far it is from the original's last states and logits."""
    inputs = on_device(network, batch.inputs)
    said = (inputs["segments"][:, inputs["command"]] == 0).float()  # past a short command lie other segments

    def compared(one: Network) -> tuple[Scores, list[Tensor], list[Tensor]]:
        seen: list[Tensor] = []
        with (
            one.token.register_forward_pre_hook(lambda _, given: seen.append(given[0].float() * said[..., None])),
            one.question.register_forward_pre_hook(lambda _, given: seen.append(given[0].float())),
        ):
            own = score(one, batch)
        return own, seen, [own.spans, own.choices, own.fit, own.breaks * said, own.stated * said]

    with torch.no_grad():
        _, wanted_states, wanted_logits = compared(original)
    scores, states, logits = compared(network)
    far = [STATES_WEIGHT / 2 * (own - other).square() for own, other in zip(states, wanted_states, strict=True)]
    far += [LOGITS_WEIGHT * smooth_l1_loss(*pair, reduction="none") for pair in zip(logits, wanted_logits, strict=True)]
    distance = torch.stack([one.reshape(len(one), -1).mean(1) for one in far]).sum(0)
    return losses(scores, on_device(network, batch.key)) | {"distance": distance}
