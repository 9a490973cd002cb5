"""An encoder's layer in int8, for ONNX Runtime.

Each token's activations have a scale of their own, so no token's result depends on what shares its batch.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

NEWER = "newer"  # stands for the standard domain, whose `Attention` torch's tracer doesn't know
GELU_ZERO, GELU_LEAST_TOP = 24, 1.7  # GELU never goes below -0.17, so nearly all 256 steps go to what is above zero


class _Operator(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, name: str, attributes: dict[str, Any], result: Tensor, *inputs: Tensor) -> Tensor:
        return result.clone()

    @staticmethod
    def symbolic(graph: Any, name: str, attributes: dict[str, Any], result: Any, *inputs: Any) -> Any:
        return graph.op(name, *inputs, **attributes).setType(result.type())


def _op(name: str, shape: tuple[int, ...], *inputs: Tensor, **attributes: Any) -> Tensor:
    """Tracing needs only the result's shape."""
    result: Tensor = _Operator.apply(name, attributes, torch.zeros([*map(int, shape)]), *inputs)  # type: ignore[no-untyped-call]
    return result


class _Bytes(NamedTuple):
    steps: Tensor
    tops: Tensor  # for each token, the activation that the byte 255 stands for
    zero: int  # the byte that stands for zero

    @classmethod
    def of(cls, states: Tensor, after_gelu: bool = False) -> "_Bytes":
        if after_gelu:
            zero, tops = GELU_ZERO, states.amax(2, keepdim=True).clamp(min=GELU_LEAST_TOP)
        else:
            zero, tops = 128, states.abs().amax(2, keepdim=True)
        step, origin = torch.tensor(1 / (255 - zero)), torch.tensor(zero, dtype=torch.uint8)
        return cls(_op("QuantizeLinear", states.shape, states * tops.reciprocal(), step, origin), tops, zero)

    def times(self, linear: Any) -> Tensor:
        """Without the bias, which the operator would add before it applies each token's scale."""
        scale, origin = linear.scale / (255 - self.zero), torch.tensor(self.zero, dtype=torch.uint8)
        shape = (*self.steps.shape[:2], linear.out_features)
        return _op("com.microsoft::MatMulIntegerToFloat", shape, self.steps, linear.weight, self.tops, scale, origin)

    def through(self, linear: Any) -> Any:
        return self.times(linear) + linear.bias


def _to_int8(linear: nn.Linear) -> None:
    matrix = linear.weight.detach()
    # Without VNNI, a processor adds neighbouring products in 16 bits, so each pair must fit as well as each weight.
    tops = torch.cat([matrix, matrix[:, ::2] + matrix[:, 1::2]], 1).abs().amax(1)
    scale = tops.clamp(min=1e-12) / 127
    del linear.weight
    linear.register_buffer("weight", (matrix.T / scale).round().to(torch.int8).contiguous())
    linear.register_buffer("scale", scale)


class Int8Layer(nn.Module):
    """Good for nothing but an export. Its weights keep their names."""

    def __init__(self, plain: Any, first_only: bool = False) -> None:
        super().__init__()
        self.attention, self.intermediate, self.output = plain.attention, plain.intermediate, plain.output
        self.first_only = first_only  # the other tokens' states are not wanted
        for linear in [module for module in self.modules() if isinstance(module, nn.Linear)]:
            _to_int8(linear)

    def forward(self, states: Tensor, *mask: Tensor) -> Any:
        own, out = self.attention.self, self.attention.output
        asking = every = _Bytes.of(states)
        if self.first_only:
            asking = _Bytes.of(states := states[:, :1])
        # The keys' bias would add the same to each of a query's logits.
        inputs = [asking.through(own.query), every.times(own.key), every.through(own.value), *mask]
        heads = {"q_num_heads_i": own.num_attention_heads, "kv_num_heads_i": own.num_attention_heads}
        seen = _op(f"{NEWER}::Attention", states.shape, *inputs, **heads)
        states = out.LayerNorm(_Bytes.of(seen).through(out.dense) + states)
        wide = gelu(_Bytes.of(states).through(self.intermediate.dense))
        return self.output.LayerNorm(_Bytes.of(wide, after_gelu=True).through(self.output.dense) + states)
