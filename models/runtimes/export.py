"""Writes a model as an int8 ONNX graph and a table of word vectors. `files.exported` runs this."""

import inspect
import shutil
import sys
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn.functional import normalize
from transformers import AutoModel

from despachante.models.files.exported import GRAPH, WORDS
from despachante.models.files.hub import locate, reader_source, source
from despachante.models.inputs import tokenizer
from despachante.models.inputs.layout import Typesetter, batch
from despachante.models.inputs.reading import Question, Sheet
from despachante.models.readers.network import Scores, load_weights
from despachante.models.runtimes.fused_attention import fuse_attention


class Sentence(nn.Module):
    """The default embedder on one text: the mean of its states, as a unit vector."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(folder, add_pooling_layer=False, attn_implementation="eager")

    def forward(self, words: Tensor) -> Tensor:
        positions = torch.arange(words.shape[1])[None]
        states = self.encoder.embeddings(inputs_embeds=words, position_ids=positions, token_type_ids=0 * positions)
        for layer in self.encoder.encoder.layer:
            states = layer(states)
        return normalize(states.mean(1))


def export_embedder(name: str, out: Path) -> None:
    folder = locate(source(name))
    model = Sentence(folder)
    _write_words(model.encoder.embeddings.word_embeddings, folder, out)
    _write_graph(model, {"words": torch.ones(1, 9, model.encoder.config.hidden_size)}, ["vector"], out)


def export_reader(name: str, out: Path) -> None:
    folder = locate(reader_source(name))
    network, typesetter = load_weights(Path(name), folder), Typesetter(tokenizer.load_tokenizer(folder))
    table = network.encoder.embeddings.word_embeddings
    sheet = Sheet("any", "Any tool will do", (Question("side", "Which side?", "enum", options=("left", "right")),))
    arrays = batch([typesetter.lay_out(typesetter.tokens("Turn to the left now"), sheet)])
    inputs = {name: torch.from_numpy(array) for name, array in arrays.items()}
    _write_words(table, folder, out)
    _write_graph(network, inputs | {"words": table(inputs["ids"])}, list(Scores._fields), out)


def _write_words(table: nn.Embedding, folder: Path, out: Path) -> None:
    """Apart from the graph, so that only the rows in use are ever in memory."""
    vectors = table.weight.detach().numpy()
    rows = np.empty(len(vectors), [("scale", np.float32), ("vector", np.int8, vectors.shape[1])])
    rows["scale"] = np.abs(vectors).max(1).clip(1e-9) / 127
    rows["vector"] = (vectors / rows["scale"][:, None]).round()
    np.save(out / WORDS, rows)
    shutil.copyfile(folder / tokenizer.FILE, out / tokenizer.FILE)


def _write_graph(model: nn.Module, inputs: dict[str, Tensor], outputs: list[str], out: Path) -> None:
    names = [name for name in inspect.signature(model.forward).parameters if name in inputs]
    axes = {name: {1: "tokens"} for name in names}
    axes |= {"sees": {1: "tokens", 2: "tokens"}, "parents": {1: "segments"}, "command": {0: "said"}}
    plain = out / "float.onnx"
    fuse_attention(model.encoder)
    torch.onnx.export(
        model.eval(),
        tuple(inputs[name] for name in names),
        plain,
        input_names=names,
        output_names=outputs,
        dynamic_axes={name: axes[name] for name in names},
        custom_opsets={"com.microsoft": 1},
        dynamo=False,
    )
    # With all 8 bits, sums overflow on processors that lack VNNI.
    quantize_dynamic(plain, out / GRAPH, ["MatMul", "Attention"], per_channel=True, reduce_range=True)
    plain.unlink()


if __name__ == "__main__":
    part, model, out = sys.argv[1:]
    {"embedder": export_embedder, "reader": export_reader}[part](model, Path(out))
