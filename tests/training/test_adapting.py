import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from despachante.agents.calibration import load_calibration
from despachante.agents.command import Command
from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_interpreter
from despachante.console.cli import main
from despachante.models.files.packed import WEIGHTS, WORDS
from despachante.settings import READER, ROUTER, load_settings
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.tool import Mark
from despachante.training import adapt
from despachante.training.evaluation.cases import read_cases
from despachante.training.evaluation.scoring import attempt
from despachante.training.examples.mix import SHARES, read_corpus
from despachante.training.examples.own import own_domain
from despachante.training.fitting.caution import lowered, with_caution
from despachante.training.fitting.rounding import rounded_fairly
from despachante.training.teaching.people import Disguise
from tests.sketches import NOW

CATALOG = """
systems: {porto: {base_url: "http://127.0.0.1:9"}}
entities:
  mestre: {list: GET /mestres, value: id, type: integer, names: name}
tools:
  - name: zarpar
    description: Registra a saída de um barco
    requirements:
      barco: {question: "Qual o barco?", required: true}
  - name: abastecer
    description: Abastece um barco com diesel
    requirements:
      barco: {question: "Qual o barco?", required: true}
  - name: escalar
    description: Escala um mestre
    examples: [bota o Zeca no leme]
    requirements:
      mestre: {question: "Qual o mestre?", entity: mestre}
"""


def case(command, name, **arguments):
    return {"command": command, "expect": [{"name": name, "arguments": arguments}]}


@pytest.fixture
def write(data_dir, tmp_path):
    def write(*cases):
        (tmp_path / "catalog.yaml").write_text(CATALOG, "utf-8")
        (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
        return ["cases.jsonl", "--catalog", "catalog.yaml"]

    return write


@pytest.fixture
def examples_of(write, tmp_path):
    def examples(*cases):
        write(*cases)
        catalog = load_catalog([tmp_path / "catalog.yaml"], {})
        return own_domain(read_cases(tmp_path / "cases.jsonl", catalog), "pt")[0].examples

    return examples


def test_train_teaches_jargon_and_its_folder_is_served_whole(interpreter, write, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(adapt, "mix", lambda _: (read_corpus("dev"), SHARES))  # quicker to read
    monkeypatch.setattr(adapt, "FEWEST_TO_HOLD_OUT", 5)
    # Stands for a refit that changes something, and says on how many cases.
    monkeypatch.setattr(adapt, "with_caution", lambda former, outcomes: replace(former, ready=len(outcomes) / 100))
    boats = ("Gaivota", "Netuno", "Tainha", "Sereia")
    cases = [case(f"dá um mingau pro {one}", "abastecer", barco=[one]) for one in boats]
    given = write(*cases, case("abasteça ele", "abastecer", barco=["Marlim"]))
    assert main(["train", *given, "--out", "new", "--steps", "4"]) == 0
    assert "line 5: abastecer.barco = 'Marlim'" in capsys.readouterr().err

    monkeypatch.setenv("DESPACHANTE_READER", str(tmp_path / "new"))
    settings, command = load_settings(), Command.of("dá um mingau pro Robalo", "pt", NOW)
    tool = load_catalog([tmp_path / "catalog.yaml"], {})[1]
    before, after = (one.resolve(command, tool, {}).reading.fit for one in (interpreter, load_interpreter(settings)))
    assert after > before + 1
    assert load_calibration(settings.reader).ready == 0.01
    former, tuned = (load_file(Path(folder, WEIGHTS)) for folder in (ROUTER, settings.embedder))
    names = (f"encoder.encoder.layer.{n}.output.dense.weight" for n in (0, 5))
    frozen, trained = ((former[name] != tuned[name]).sum() for name in names)
    assert trained > frozen
    assert main(["train", *given, "--out", "new"]) == 2
    assert "already holds a reader" in capsys.readouterr().err


def test_train_overwrites_no_file(write, tmp_path, capsys):
    (tmp_path / "config.json").write_text("{}")
    assert main(["train", *write(case("abastece o Netuno", "abastecer", barco=["Netuno"])), "--out", "."]) == 2
    assert "config.json would be overwritten" in capsys.readouterr().err


def test_an_embedder_that_the_settings_name_is_not_tuned():
    assert adapt.tunes_router(load_settings(reader=str(READER)))
    assert not adapt.tunes_router(load_settings(embedder=str(ROUTER)))


def test_a_record_is_taught_by_its_name_and_not_its_id(examples_of):
    [part] = examples_of(case("escala o Tonho por 7 dias", "escalar", mestre=[7, "o Tonho"]))[0].parts
    assert [piece.text for piece in part.pieces if piece.answers] == ["Tonho"]
    assert part.form.slots["mestre"].type == "text"


def test_a_tool_with_no_case_is_also_shown_as_the_right_one(examples_of):
    examples = examples_of(case("enche o Netuno", "abastecer"), case("Netuno", "zarpar") | {"tool": "zarpar"})
    assert {(one.parts[0].form.name, one.text, one.served) for one in examples} == {
        ("abastecer", "enche o Netuno", True),
        ("zarpar", "Netuno", None),
        ("zarpar", "Registra a saída de um barco", True),
        ("escalar", "bota o Zeca no leme", True),
    }


@given(st.lists(st.tuples(st.floats(-50, 50), st.booleans()), max_size=40))
def test_the_refit_never_raises_a_confidence(outcomes):
    refitted = lowered({"bias": 1.0, "fit": 0.5}, [({"fit": fit}, right) for fit, right in outcomes])
    assert refitted["fit"] == 0.5
    assert refitted["bias"] <= 1.0
    assert refitted["bias"] == 1.0 or not all(right for _, right in outcomes)


def test_wrong_values_lower_the_confidence_in_values_alone(interpreter, write, tmp_path):
    write(case("Abasteça o barco Gaivota", "abastecer", barco=["Netuno"]))
    [wrong] = read_cases(tmp_path / "cases.jsonl", load_catalog([tmp_path / "catalog.yaml"], {}))
    before = load_calibration(str(READER))
    after = with_caution(before, [attempt(Agent(interpreter, []), wrong)] * 5)
    assert after.right["bias"] < before.right["bias"] - 1
    assert replace(after, right=before.right) == before


def test_the_refit_lowers_a_confidence_to_the_share_that_was_right():
    assert lowered({"bias": 3.0}, [({}, True), ({}, False)] * 100)["bias"] == pytest.approx(0, abs=0.1)
    assert lowered({"bias": 3.0}, [({}, False)])["bias"] > 2


def test_changes_of_under_half_an_int8_step_survive_on_average(tmp_path):
    torch.manual_seed(0)
    encoder = torch.nn.Sequential(torch.nn.Linear(100, 100))
    torch.nn.init.constant_(encoder[0].weight, 0.52)
    steps = torch.full([100, 100], 5, dtype=torch.int8)
    save_file({"encoder.0.scale": torch.full([100], 0.1), "encoder.0.weight": steps}, tmp_path / WEIGHTS)
    (tmp_path / WORDS).touch()
    with rounded_fairly(encoder, tmp_path):
        assert encoder[0].weight.unique().tolist() == pytest.approx([0.5, 0.6])
        assert encoder[0].weight.mean().item() == pytest.approx(0.52, abs=0.002)
    assert encoder[0].weight.unique().tolist() == pytest.approx([0.52])
    torch.nn.init.constant_(encoder[0].weight, 0.72)
    with rounded_fairly(encoder, tmp_path):  # a larger change needs no help
        assert encoder[0].weight.unique().tolist() == pytest.approx([0.72])


@pytest.mark.parametrize("seed", range(20))
def test_a_mark_keeps_its_words_when_names_are_swapped(seed):
    random = Random(seed)
    words = ["x" * random.randint(1, 9) for _ in range(6)]
    starts = [sum(len(word) + 1 for word in words[:at]) for at in range(6)]
    swaps = {at: "N" * random.randint(1, 9) for at in sorted(random.sample(range(6), 3))}
    shown = Disguise(" ".join(words), tuple((starts[at], starts[at] + len(words[at]), swaps[at]) for at in swaps))
    for at, word in enumerate(words):
        mark = shown.moved(Mark(starts[at], starts[at] + len(word), "id"))
        assert shown.text[mark.start : mark.end] == swaps.get(at, word)
