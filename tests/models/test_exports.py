"""The ONNX runtime against torch, and the life of an export."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants

from despachante.models import ModelError
from despachante.models.files.exported import FILES, GRAPH, SEAL, export_folder, export_name, exported, writing
from despachante.models.files.hub import READER_WEIGHTS
from despachante.models.inputs.reading import Question, Sheet
from despachante.models.loading import load_embedder, load_reader
from despachante.models.runtimes.onnx_runtime import OnnxScorer
from despachante.settings import EMBEDDER, READER, load_settings

QUESTIONS = (Question("origem", "De onde?"), Question("pressa", "Com pressa?", "boolean", options=("true", "false")))


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets" / "despachante"


def test_both_runtimes_read_alike():
    command, sheets = "leve a carga que está em Bagé, sem pressa", [Sheet("levar", "Leva uma carga", QUESTIONS)]
    [fast], [exact] = (load_reader(load_settings(runtime=name)).read(command, sheets) for name in ("onnx", "torch"))
    assert fast.fit == pytest.approx(exact.fit, abs=1)
    assert {command[one.answers[0].spans[0].start : one.answers[0].spans[0].end] for one in (fast, exact)} == {"Bagé"}
    scores = [[choice.score for choice in one.answers[1].choices] for one in (fast, exact)]
    assert scores[0] == pytest.approx(scores[1], abs=1)


def test_both_runtimes_embed_alike():
    texts = ["consultar o saldo de férias", "서울 날씨 어때?", "", "a long sentence, " * 60]
    fast, exact = (load_embedder(load_settings(runtime=name)).embed_phrases(texts) for name in ("onnx", "torch"))
    assert (fast * exact).sum(1).min() > 0.98


def test_answering_imports_no_torch_and_leaves_no_telemetry(tmp_path):
    script = "import sys; from despachante.console import cli; cli.main(['--dry-run', 'relatório do TCU de 2022']); "
    script += "assert not {'torch', 'transformers'} & {*sys.modules}"
    home = {"HOME": str(tmp_path), "HF_HOME": constants.HF_HOME, "XDG_CACHE_HOME": str(tmp_path)}
    environment = os.environ | home | {"PYTHONPATH": str(Path(__file__).parents[2])}
    del environment["ORT_DISABLE_TELEMETRY"]
    ran = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert "year=2022" in ran.stdout
    assert not list(tmp_path.iterdir())  # with telemetry on, ONNX Runtime stores a device id there


def test_other_weights_have_another_export(tmp_path):
    weights = (READER / READER_WEIGHTS).read_bytes()
    (tmp_path / READER_WEIGHTS).write_bytes(weights)
    assert export_name("reader", str(tmp_path)) == export_name("reader", str(READER))
    (tmp_path / READER_WEIGHTS).write_bytes(weights[:-1] + bytes([weights[-1] ^ 1]))
    assert export_name("reader", str(tmp_path)) != export_name("reader", str(READER))


def test_an_interrupted_export_leaves_nothing(empty_cache):
    with pytest.raises(KeyboardInterrupt), writing(export_folder("reader-0")) as partial:
        (partial / GRAPH).write_bytes(b"half")
        raise KeyboardInterrupt
    assert not [path for path in empty_cache.iterdir() if path.name != "lock"]


def test_a_cache_that_cannot_be_written_names_the_cure(empty_cache):
    empty_cache.parent.write_text("a file")
    with pytest.raises(ModelError, match="DESPACHANTE_RUNTIME=torch"):
        exported("reader", str(READER))


@pytest.mark.parametrize("file", [*FILES, SEAL])
@pytest.mark.parametrize("damage", [lambda whole: whole[:-1], lambda whole: b"?" + whole[1:], None])
def test_a_damaged_export_is_made_again(empty_cache, monkeypatch, file, damage):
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


def test_an_export_that_cannot_be_loaded_names_the_cure(tmp_path):
    for file in FILES:
        (tmp_path / file).write_bytes(b"damaged")
    with pytest.raises(ModelError, match="Delete it"):
        OnnxScorer(tmp_path)
