import json

import pytest

from despachante.console.cli import main
from despachante.training.evaluation.cases import CaseError, parse_cases

CATALOG = """
systems: {porto: {base_url: "URL"}}
tools:
  - name: listar_viagens
    description: Lista as viagens de um ano
    request: GET /viagens
    requirements:
      ano: {question: "De qual ano?", type: year, required: true}
  - name: cancelar_viagem
    description: Cancela uma viagem
    request: DELETE /viagens/{numero}
    requirements:
      numero: {question: "Qual o número da viagem?", type: integer, required: true}
"""
pytestmark = pytest.mark.usefixtures("shared_models")


def turn(command, name, missing=(), **arguments):
    expected = {"name": name, "arguments": {key: [value] for key, value in arguments.items()}, "missing": missing}
    return {"command": command, "expect": [expected]}


@pytest.fixture
def system(stand_in, data_dir, tmp_path):
    system = stand_in((200, [{"numero": 7}]))
    (tmp_path / "catalog.yaml").write_text(CATALOG.replace("URL", system.url), "utf-8")
    return system


@pytest.fixture
def score(system, tmp_path, capsys):
    def score(lines, *flags, code=0):
        (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, lines)), "utf-8")
        assert main(["eval", "cases.jsonl", "--catalog", "catalog.yaml", "--json", "--min-exact", "0", *flags]) == code
        printed = capsys.readouterr()
        return printed.err if code else json.loads(printed.out)

    return score


def test_a_conversation_is_scored_by_its_first_wrong_turn_and_sends_nothing(score, system):
    asking = turn("Liste as viagens", "listar_viagens", ["ano"])
    right, wrong = turn("2023", "listar_viagens", ano=2023), turn("2023", "listar_viagens", ano=1999)
    later = turn("e de 2024?", "listar_viagens", ano=2024)
    report = score([{"turns": [asking, right, later]}, {"turns": [asking, wrong, later]}, asking])
    assert (report["figures"]["all"]["cases"], report["figures"]["all"]["exact"]) == (3, 66.7)
    assert [(m["line"], m["earlier"], m["command"]) for m in report["misses"]] == [(2, ["Liste as viagens"], "2023")]
    assert not system.seen


def test_look_ups_run_reads_and_never_a_write(score, system):
    cancel = turn("Cancele a viagem 7", "cancelar_viagem", numero=7)
    score(
        [
            {
                "turns": [
                    turn("Liste as viagens de 2023", "listar_viagens", ano=2023),
                    cancel,
                    cancel | {"command": "sim"},
                ]
            }
        ],
        "--look-up",
    )
    assert [(one.method, one.path) for one in system.seen] == [("GET", "/viagens?ano=2023")]


def test_cases_lent_as_examples_are_not_scored(score):
    lines = [turn(f"Cancele a viagem {n}", "cancelar_viagem", numero=n) for n in (7, 8, 9)]
    report = score(lines, "--examples", "2")
    assert (report["figures"]["all"]["cases"], report["without_examples"]["cases"]) == (1, 1)
    assert "no case is left" in score(lines, "--examples", "3", code=2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"turns": []}, "turns: List should have at least 1"),
        ({"turns": [{"command": "oi"}]}, "turns.0.expect"),
        ({"turns": [{"command": "oi", "expect": []}], "command": "oi"}, "'command' is beside 'turns'"),
        ({"turns": [{"command": "oi", "expect": []}, turn("voe", "voar")]}, "no tool 'voar'"),
    ],
)
def test_a_bad_conversation_is_named(line, cause):
    with pytest.raises(CaseError, match=cause):
        parse_cases([json.dumps(line)], [], "cases.jsonl")
