"""The one-pass reader's network, and how its weights are stored."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, pad

from despachante.models.files.encoders import load_encoder, unpacked
from despachante.models.files.hub import READER_FORMAT, READER_WEIGHTS, Source, locate, reader_source
from despachante.models.files.packed import checked, is_packed
from despachante.models.inputs.layout import MARKS, ROLES
from despachante.models.inputs.tokenizer import END

HIDDEN = 192
FROZEN_LAYERS = 3


class Scores(NamedTuple):
    spans: Tensor  # batch, segment, token, (start, inside, end): a span's log-odds is their sum
    choices: Tensor  # batch, segment
    fit: Tensor  # batch
    breaks: Tensor  # batch, token
    tails: Tensor  # batch, token, 3: how many last characters of a span's last token are a Korean particle
    stated: Tensor  # batch, token: it is part of some value, whether or not a question asks for it


def _head(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, outputs))


def _echoes(words: Tensor, stems: Tensor, members: Tensor, command: Tensor) -> Tensor:
    """For each segment and command token: whether the segment has that word, and how near its nearest word is.

    A value tends to stand beside an echo of its question, which would take the encoder long to learn alone.
    """
    same = (stems[:, :, None] == stems[:, None, command]) & (stems[:, :, None] > 0)
    words = normalize(words, dim=2)
    nearness = (words @ words[:, command].transpose(1, 2)).clamp(min=0) ** 4
    nearest = (members @ nearness).float().clamp(max=1) ** 0.25  # a soft maximum over the segment's tokens
    return 2 * torch.stack([(members @ same.float()).float().clamp(max=1), nearest], 3)


def _around(features: Tensor, reach: int) -> Tensor:
    """Each token's features, with those of its neighbours."""
    tokens, steps = (torch.arange(count, device=features.device) for count in (features.shape[2], 2 * reach + 1))
    padded = pad(features, (0, 0, reach, reach))  # `unfold` can't be exported for any length
    return padded[:, :, tokens[:, None] + steps].transpose(3, 4).flatten(3)


def _pooled(states: Tensor, sees: Tensor, members: Tensor, command: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The states, mask and members of a shorter sequence: the command's tokens, then one for each other segment.

    The heads take only the mean of such a segment, and its tokens are most of a pass.
    """
    places = torch.arange(states.shape[1], device=states.device)
    alone = (places[: command.shape[0] + 2, None] == places) * members[:, :1]
    groups = torch.cat([alone, members[:, 1:]], 1)
    sizes = groups.sum(2, keepdim=True)
    shares = groups / sizes.clamp(min=1)
    seen = (shares @ sees.float() @ groups.transpose(1, 2)).float()
    mask = torch.where(seen > 0, seen.clamp(min=1).log(), -1e4)  # a mean draws the attention of all its tokens
    return (shares @ states).float(), mask[:, None], members @ shares.transpose(1, 2)


class Network(nn.Module):
    def __init__(self, encoder_folder: Path) -> None:
        super().__init__()
        self.encoder = load_encoder(encoder_folder)
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        config = self.encoder.config
        width = config.hidden_size
        config.pooled_from = getattr(config, "pooled_from", None)  # the first layer that takes the shorter sequence
        self.first_position = 2 if "roberta" in config.model_type else 0
        self.roles = nn.Embedding(len(ROLES), width)
        self.marks = nn.Embedding(MARKS, width)
        nn.init.normal_(self.roles.weight, std=0.005)
        nn.init.normal_(self.marks.weight, std=0.005)
        self.norm = nn.LayerNorm(width)
        self.token, self.question, self.pair = (nn.Linear(width, HIDDEN) for _ in range(3))
        self.echo = nn.Linear(2 * 13, HIDDEN)
        self.narrow, self.widen = nn.Linear(HIDDEN, 24), nn.Linear(24 * 7, HIDDEN)
        self.choice_found = nn.Linear(HIDDEN, 1)
        self.span = nn.Linear(HIDDEN, 3)
        self.choice = _head(2 * width, 1)
        self.fit = _head(2 * width, 1)
        self.breaks = _head(width, 1)
        self.tails = _head(width, 3)
        self.stating, self.stated = nn.Linear(width, HIDDEN), nn.Linear(HIDDEN, 1)
        # A reader that was saved without this head then marks no word.
        nn.init.zeros_(self.stated.weight)
        nn.init.constant_(self.stated.bias, -2.0)
        nn.init.constant_(self.span.bias, -1.5)  # most tokens answer nothing

    def forward(
        self,
        ids: Tensor,
        positions: Tensor,
        roles: Tensor,
        marks: Tensor,
        segments: Tensor,
        stems: Tensor,
        parents: Tensor,
        sees: Tensor,
        command: Tensor,
        words: Tensor | None = None,  # the vectors of `ids`, which an export looks up outside its graph
    ) -> Scores:
        words = self.encoder.embeddings.word_embeddings(ids) if words is None else words
        mask = (~sees[:, None]).float() * -1e4
        members = (segments[:, None, :] == torch.arange(parents.shape[1], device=ids.device)[None, :, None]).float()
        said = ((segments == 0) & (ids != END))[:, None, command, None]  # past a short command lie other segments
        states = self.encoder.embeddings(
            inputs_embeds=words, position_ids=positions + self.first_position, token_type_ids=torch.zeros_like(ids)
        )
        layers = self.encoder.encoder.layer
        for layer in layers[:FROZEN_LAYERS]:
            states = layer(states, mask)
        echoes = _echoes(words, stems, members, command) * said
        # Joining here spares training the way back through the frozen layers.
        states = states + 8 * (self.roles(roles) + self.marks(marks))
        for at, layer in enumerate(layers[FROZEN_LAYERS:], FROZEN_LAYERS):
            if at == self.encoder.config.pooled_from:
                states, mask, members = _pooled(states, sees, members, command)
            states = layer(states, mask)
        states = self.norm(states)

        means = members @ states / members.sum(2, keepdim=True).clamp(min=1)
        tokens = states[:, command]
        pairs = self.pair(means[:, :, None] * tokens[:, None]) + self.token(tokens)[:, None]
        pairs = gelu(pairs + self.question(means)[:, :, None] + self.echo(_around(echoes, 6))) * said
        pairs = pairs + self.widen(gelu(_around(self.narrow(pairs) * said, 3))) * said
        found = pairs.masked_fill(~said, -1).amax(2)
        asked = means.gather(1, parents[:, :, None].expand_as(means))
        return Scores(
            self.span(pairs).float(),
            (self.choice(torch.cat([means, asked], 2)) + self.choice_found(found))[..., 0].float(),
            self.fit(torch.cat([states[:, 0], means[:, 1]], 1))[..., 0].float(),
            self.breaks(tokens)[..., 0].float(),
            self.tails(tokens).float(),
            self.stated(gelu(self.stating(tokens)))[..., 0].float(),
        )

    def trained(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}


def in_int8(name: str, matrix: Tensor) -> dict[str, Tensor]:
    scale = matrix.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    return {name: (matrix / scale).round().to(torch.int8), f"{name}.scale": scale}


def save_weights(network: Network, base: Source, encoder_folder: Path, folder: Path) -> None:
    """Stores the encoder's matrices as int8 differences from the base: a quarter of the size, at next to no loss."""
    original = Network(encoder_folder).trained()
    tensors: dict[str, Tensor] = {}
    for name, weight in network.trained().items():
        here = weight.detach().cpu()
        is_matrix = name.startswith("encoder.") and weight.dim() == 2
        tensors |= in_int8(name, here - original[name].detach()) if is_matrix else {name: here}
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{READER_WEIGHTS}.partial"
    header = {"format": READER_FORMAT, "base": asdict(base), "pooled_from": network.encoder.config.pooled_from}
    partial.write_bytes(save(tensors, {"reader": json.dumps(header)}))
    partial.replace(folder / READER_WEIGHTS)


def load_network(reader: Path) -> Network:
    return load_weights(reader, locate(reader_source(str(reader))))


def load_weights(folder: Path, encoder_folder: Path) -> Network:
    network = Network(encoder_folder)
    if is_packed(folder):
        network.load_state_dict(unpacked(checked(folder, "reader")))
        return network.eval()
    with safe_open(folder / READER_WEIGHTS, "pt") as stored, torch.no_grad():
        network.encoder.config.pooled_from = json.loads(stored.metadata()["reader"]).get("pooled_from")
        for name, weight in network.trained().items():
            if name.startswith("stat") and name not in stored.keys():  # noqa: SIM118, it is no mapping
                continue
            tensor = stored.get_tensor(name)
            weight.copy_(weight + tensor * stored.get_tensor(f"{name}.scale") if tensor.dtype == torch.int8 else tensor)
    return network.eval()
