"""Packs a torch network: int8 weights, a word table and an ONNX graph. `files.exported` runs this as a program."""

import inspect
import io
import json
import shutil
import sys
import warnings
from copy import deepcopy
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx
import torch
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn.functional import normalize

from despachante.models.files.encoders import TABLE, load_encoder
from despachante.models.files.hub import locate, reader_source, source
from despachante.models.files.packed import CONFIG, FORMAT, GRAPH, WEIGHTS, WORDS, is_packed, seal
from despachante.models.inputs import tokenizer
from despachante.models.inputs.layout import Typesetter, batch
from despachante.models.inputs.reading import Question, Sheet
from despachante.models.readers.network import Network, Scores, load_network
from despachante.models.runtimes.int8_layer import NEWER, Int8Layer

Pooling = Literal["first", "mean"]


class Sentence(nn.Module):
    """An embedder on texts of one length: a unit vector for each."""

    def __init__(self, encoder: Any, pooling: Pooling) -> None:
        super().__init__()
        self.encoder, self.pooling = encoder, pooling

    def forward(self, words: Tensor) -> Tensor:
        positions = torch.arange(words.shape[1])[None] + (2 if "roberta" in self.encoder.config.model_type else 0)
        own = self.encoder.embeddings
        states = own.LayerNorm(words + own.token_type_embeddings.weight[0] + own.position_embeddings(positions))
        for layer in self.encoder.encoder.layer:
            states = layer(states)
        return normalize(states[:, 0] if self.pooling == "first" else states.mean(1))


def save_router(encoder: Any, origin: Path, out: Path, pooling: Pooling = "first", longest: int = 64) -> None:
    """`origin` is the folder of the encoder's tokenizer, and `longest` the tokens of a text that are embedded."""
    model = _in_int8(Sentence(encoder, pooling))
    model.encoder.encoder.layer[-1].first_only = pooling == "first"
    _write_words(encoder, origin, out)
    _write_graph(model, {"words": torch.ones(2, 9, encoder.config.hidden_size)}, ["vector"], out)
    _finish(encoder, out, part="embedder", pooling=pooling, longest=longest)


def save_reader(network: Network, origin: Path, out: Path) -> None:
    """`origin` is the folder of the network's tokenizer."""
    typesetter = Typesetter(tokenizer.load_tokenizer(origin))
    sheet = Sheet("any", "Any tool will do", (Question("side", "Which side?", "enum", options=("left", "right")),))
    arrays = batch([typesetter.lay_out(typesetter.tokens("Turn to the left now"), sheet)] * 2)
    inputs = {name: torch.from_numpy(array) for name, array in arrays.items()}
    inputs["words"] = torch.ones(*inputs["ids"].shape, network.encoder.config.hidden_size)
    _write_words(network.encoder, origin, out)
    _write_graph(_in_int8(network), inputs, list(Scores._fields), out)
    _finish(network.encoder, out, part="reader")


def _in_int8(model: Any) -> Any:
    """A copy, without the word table."""
    copy = deepcopy(model, {id(model.encoder.embeddings.word_embeddings): nn.Embedding(1, 1)}).cpu().eval()
    copy.encoder.encoder.layer = nn.ModuleList(map(Int8Layer, copy.encoder.encoder.layer))
    return copy


def _write_words(encoder: Any, origin: Path, out: Path) -> None:
    """Apart from the graph, so that only the rows in use are ever in memory."""
    out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(origin / tokenizer.FILE, out / tokenizer.FILE)
    if is_packed(origin):  # training leaves the table as it is
        shutil.copyfile(origin / WORDS, out / WORDS)
        return
    vectors = encoder.embeddings.word_embeddings.weight.detach().cpu().numpy()
    rows = np.empty(len(vectors), [("scale", np.float32), ("vector", np.int8, vectors.shape[1])])
    rows["scale"] = np.abs(vectors).max(1).clip(1e-9) / 127
    rows["vector"] = (vectors / rows["scale"][:, None]).round()
    np.save(out / WORDS, rows)


def _write_graph(model: nn.Module, inputs: dict[str, Tensor], outputs: list[str], out: Path) -> None:
    names = [name for name in inspect.signature(model.forward).parameters if name in inputs]
    axes = {name: {0: "batch", 1: "tokens"} for name in names}
    axes |= {"sees": axes["words"] | {2: "tokens"}, "parents": {0: "batch", 1: "segments"}, "command": {0: "said"}}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():  # of shapes that only the trace uses
        torch.onnx.export(
            model,
            tuple(inputs[name] for name in names),
            traced := io.BytesIO(),  # type: ignore[arg-type]
            input_names=names,
            output_names=outputs,
            dynamic_axes={name: axes[name] for name in names},
            do_constant_folding=False,  # it would rename weights, and the runtime folds as it loads
            opset_version=20,
            dynamo=False,
        )
    graph = onnx.load_from_string(traced.getvalue())
    # Since the tracer's last version, 20, the other operators have only gained types.
    del graph.opset_import[:]
    graph.opset_import.extend([onnx.helper.make_opsetid("", 23), onnx.helper.make_opsetid("com.microsoft", 1)])
    for node in graph.graph.node:
        node.domain = node.domain.removeprefix(NEWER)
    del graph.graph.value_info[:]  # these shapes are the trace's own
    for output in graph.graph.output:
        output.type.tensor_type.ClearField("shape")
    weights = save({name: weight.contiguous() for name, weight in model.state_dict().items() if name != TABLE})
    (out / WEIGHTS).write_bytes(weights)
    # A safetensors file is the length of its header, the header, and the bytes of each tensor.
    start = 8 + int.from_bytes(weights[:8], "little")
    header = json.loads(weights[8:start])
    for tensor in graph.graph.initializer:
        first, end = header[tensor.name]["data_offsets"]
        onnx.external_data_helper.set_external_data(tensor, WEIGHTS, start + first, end - first)
        tensor.ClearField("raw_data")
    (out / GRAPH).write_bytes(graph.SerializeToString())


def _finish(encoder: Any, out: Path, **own: Any) -> None:
    config = encoder.config.to_diff_dict() | {"despachante": {"format": FORMAT, **own}}
    (out / CONFIG).write_text(json.dumps(config, indent=1, sort_keys=True) + "\n")
    seal(out)


if __name__ == "__main__":
    part, name, target = sys.argv[1:]
    if part == "reader":
        save_reader(load_network(Path(name)), locate(reader_source(name)), Path(target))
    else:  # the one embedder that is exported, as its own configuration has it
        save_router(load_encoder(folder := locate(source(name))), folder, Path(target), "mean", 126)
