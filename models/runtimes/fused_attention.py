"""Exports self-attention as one ONNX Runtime operator, in place of the thirty that tracing would write."""

from typing import Any

import torch
from torch import Tensor, nn


class _Operator(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, weight: Tensor, bias: Tensor, heads: int, sees: Tensor | None) -> Tensor:
        return states.clone()  # tracing needs only the shape

    @staticmethod
    def symbolic(graph: Any, states: Any, weight: Any, bias: Any, heads: int, sees: Any) -> Any:
        inputs = [states, weight, bias] + ([] if sees is None else [sees])
        return graph.op("com.microsoft::Attention", *inputs, num_heads_i=heads).setType(states.type())


class _Attention(nn.Module):
    def __init__(self, plain: Any) -> None:
        super().__init__()
        parts = (plain.query, plain.key, plain.value)
        self.weight = nn.Parameter(torch.cat([part.weight for part in parts]).T.contiguous())
        self.bias = nn.Parameter(torch.cat([part.bias for part in parts]))
        self.heads = plain.num_attention_heads

    def forward(self, states: Tensor, attention_mask: Tensor | None = None, **_: Any) -> tuple[Tensor, None]:
        sees = None if attention_mask is None else (attention_mask[:, 0] == 0).int()
        return _Operator.apply(states, self.weight, self.bias, self.heads, sees), None  # type: ignore[no-untyped-call]


def fuse_attention(encoder: Any) -> None:
    """After this, the encoder is good for nothing but an export."""
    for layer in encoder.encoder.layer:
        layer.attention.self = _Attention(layer.attention.self)
