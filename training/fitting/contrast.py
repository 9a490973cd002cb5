"""Draws each command towards its tool, and away from the others."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from despachante.models.inputs.tokenizer import PAD, Tokenizer
from despachante.models.search.router import NO_TOOL
from despachante.training.fitting.episodes import UNSERVED, Episode

SCALE = 16.0  # logits for a unit of cosine
LONGEST = 56  # tokens of a text
A_BATCH = 16  # texts of like length
UNSERVED_WEIGHT, EXAMPLES_WEIGHT = 0.5, 0.5


def embed(encoder: nn.Module, tokenizer: Tokenizer, texts: Sequence[str]) -> Tensor:
    """The state of each text's first token, at the length that it has."""
    device = next(encoder.parameters()).device
    rows = [torch.tensor(tokenizer.sentence(text, LONGEST)) for text in texts]
    order = torch.tensor([len(row) for row in rows]).argsort()
    states = []
    for some in torch.split(order, A_BATCH):
        ids = pad_sequence([rows[at] for at in some], batch_first=True, padding_value=PAD).to(device)
        states.append(encoder(input_ids=ids, attention_mask=ids != PAD).last_hidden_state[:, 0])
    return torch.cat(states)[order.argsort()]


def loss(encoder: nn.Module, tokenizer: Tokenizer, episode: Episode) -> Tensor:
    vectors = normalize(embed(encoder, tokenizer, episode.commands + episode.tools))
    commands, tools = vectors[: len(episode.commands)], vectors[len(episode.commands) :]
    answers, command_catalogs, tool_catalogs = (
        torch.tensor(one, device=vectors.device)
        for one in (episode.answers, episode.command_catalogs, episode.tool_catalogs)
    )
    unserved = answers == UNSERVED
    # Another catalog may well serve what this one refuses.
    unknown = unserved[:, None] & (command_catalogs[:, None] != tool_catalogs)

    def wrongness(cosines: Tensor) -> Tensor:
        logits = torch.cat([torch.full_like(cosines[:, :1], NO_TOOL), cosines.masked_fill(unknown, -1)], 1)
        each = cross_entropy(SCALE * logits, answers + 1, reduction="none")
        return (each * torch.where(unserved, UNSERVED_WEIGHT, 1.0)).mean()

    # For each command, some of the others stand as their tools' examples.
    shown = (torch.rand_like(commands @ commands.T) < 0.7).float().fill_diagonal_(0)
    owners = (answers[:, None] == torch.arange(len(tools), device=vectors.device)).float()
    centres = normalize(tools + torch.einsum("ce,et,ed->ctd", shown, owners, commands), dim=2)
    return wrongness(commands @ tools.T) + EXAMPLES_WEIGHT * wrongness((centres * commands[:, None]).sum(2))


class Tuner:
    """The word table stays as it is."""

    def __init__(self, encoder: Any, tokenizer: Tokenizer) -> None:
        self._encoder, self._tokenizer = encoder, tokenizer
        encoder.embeddings.requires_grad_(False)
        self._weights = list(encoder.encoder.parameters())
        self._optimizer = torch.optim.AdamW(self._weights, betas=(0.9, 0.98), weight_decay=0.0, fused=True)

    def step(self, episode: Episode, rate: float) -> float:
        torch.autograd.backward(wrongness := loss(self._encoder, self._tokenizer, episode))
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0, foreach=True)
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return wrongness.item()
