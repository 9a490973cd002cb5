"""The ONNX runtime against torch, and the life of an export."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from huggingface_hub import constants
from safetensors.torch import load_file, save_file

from despachante.agents.calibration import FILE as CALIBRATION
from despachante.agents.conversation import Message
from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_interpreter
from despachante.models import ModelError
from despachante.models.files.checksums import EMBEDDER, ENCODER
from despachante.models.files.exported import export_folder, export_name, exported, writing
from despachante.models.files.hub import READER_WEIGHTS, pull, source
from despachante.models.files.packed import FILES, GRAPH, SEAL
from despachante.models.inputs.reading import Question, Sheet
from despachante.models.loading import load_embedder, load_reader
from despachante.models.readers.network import Network, load_network, save_weights
from despachante.settings import READER, ROUTER, load_settings
from tests.sketches import NOW, ask, calls, tool

QUESTIONS = (Question("origem", "De onde?"), Question("pressa", "Com pressa?", "boolean", options=("true", "false")))


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets" / "despachante"


@pytest.fixture(scope="module")
def differences(tmp_path_factory):
    """A reader as release 0.1.0 saved one: differences from the hub's encoder, and none of the later heads."""
    folder, base = tmp_path_factory.mktemp("differences"), pull(source(ENCODER))
    network = Network(base)
    network.load_state_dict(load_network(READER).trained(), strict=False)
    save_weights(network, source(ENCODER), base, folder)
    stored = {name: one for name, one in load_file(folder / READER_WEIGHTS).items() if not name.startswith("stat")}
    save_file(stored, folder / READER_WEIGHTS, {"reader": json.dumps({"format": 1, "base": asdict(source(ENCODER))})})
    shutil.copyfile(Path(__file__).with_name("calibration-0.1.0.json"), folder / CALIBRATION)
    return folder


def test_a_reader_of_the_first_release_still_serves_and_refuses(differences, empty_cache):
    agent = Agent(load_interpreter(load_settings(reader=str(differences))), [])
    tools = [
        tool("cancelar_pedido", "Cancela um pedido", pedido=ask("Qual o número do pedido?", "integer")),
        tool("ver_previsao", "Mostra a previsão do tempo de uma cidade", cidade=ask("De qual cidade?")),
    ]
    commands = ["Cancele o pedido 81", "Qual a previsão do tempo em Bagé?", "Quem descobriu o Brasil?"]
    replies = [agent.interpret(Message(command, now=NOW), tools) for command in commands]
    assert [(reply.status, calls(reply)) for reply in replies] == [
        ("ready", [("cancelar_pedido", {"pedido": 81})]),
        ("ready", [("ver_previsao", {"cidade": "Bagé"})]),
        ("no_tool", []),
    ]


def test_both_runtimes_read_alike():
    command, sheets = "leve a carga que está em Bagé, sem pressa", [Sheet("levar", "Leva uma carga", QUESTIONS)]
    [fast], [exact] = (load_reader(load_settings(runtime=name)).read(command, sheets) for name in ("onnx", "torch"))
    assert fast.fit == pytest.approx(exact.fit, abs=1)
    assert {command[one.answers[0].spans[0].start : one.answers[0].spans[0].end] for one in (fast, exact)} == {"Bagé"}
    scores = [[choice.score for choice in one.answers[1].choices] for one in (fast, exact)]
    assert scores[0] == pytest.approx(scores[1], abs=1)


@pytest.mark.parametrize("embedder", [str(ROUTER), EMBEDDER])
def test_both_runtimes_embed_alike(hub_embedder, embedder):
    texts = ["consultar o saldo de férias", "서울 날씨 어때?", "", "a long sentence, " * 60]
    both = (load_settings(runtime=name, embedder=embedder) for name in ("onnx", "torch"))
    fast, exact = (load_embedder(settings).embed_phrases(texts) for settings in both)
    assert (fast * exact).sum(1).min() > 0.98


def test_answering_needs_no_torch_and_no_download_and_leaves_no_telemetry(tmp_path):
    script = "import sys; from despachante.console import cli; cli.main(['--dry-run', 'relatório do TCU de 2022']); "
    script += "assert not {'torch', 'transformers', 'onnx'} & {*sys.modules}"
    home = {"HOME": str(tmp_path), "HF_HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    environment = os.environ | home | {"PYTHONPATH": str(Path(__file__).parents[2])}
    del environment["ORT_DISABLE_TELEMETRY"]
    ran = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert "year=2022" in ran.stdout
    assert not list(tmp_path.iterdir())  # with telemetry on, ONNX Runtime stores a device id there


def test_other_weights_have_another_export(differences, tmp_path):
    weights = (differences / READER_WEIGHTS).read_bytes()
    (tmp_path / READER_WEIGHTS).write_bytes(weights)
    assert export_name("reader", str(tmp_path)) == export_name("reader", str(differences))
    (tmp_path / READER_WEIGHTS).write_bytes(weights[:-1] + bytes([weights[-1] ^ 1]))
    assert export_name("reader", str(tmp_path)) != export_name("reader", str(differences))


def test_an_interrupted_export_leaves_nothing(empty_cache):
    with pytest.raises(KeyboardInterrupt), writing(export_folder("reader-0")) as partial:
        (partial / GRAPH).write_bytes(b"half")
        raise KeyboardInterrupt
    assert not [path for path in empty_cache.iterdir() if path.name != "lock"]


def test_a_cache_that_cannot_be_written_names_the_cure(differences, empty_cache):
    empty_cache.parent.write_text("a file")
    with pytest.raises(ModelError, match="DESPACHANTE_RUNTIME=torch"):
        exported("reader", str(differences))


@pytest.mark.parametrize("file", [*FILES, SEAL])
@pytest.mark.parametrize("damage", [lambda whole: whole[:-1], lambda whole: b"?" + whole[1:], None])
def test_a_damaged_export_is_made_again(hub_embedder, empty_cache, monkeypatch, file, damage):
    made = []

    def export(part, model, folder):  # the real one takes too long for a dozen cases
        made.append([(folder / name).write_text(name) for name in FILES])

    monkeypatch.setattr("despachante.models.files.exported._export", export)
    path = exported("embedder", EMBEDDER) / file
    whole = path.read_bytes()
    exported("embedder", EMBEDDER)
    assert len(made) == 1
    path.write_bytes(damage(whole)) if damage else path.unlink()
    exported("embedder", EMBEDDER)
    assert (len(made), path.read_bytes()) == (2, whole)
