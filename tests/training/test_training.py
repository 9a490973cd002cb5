import json
import math
from itertools import product
from random import Random

import pytest
import torch

from despachante.console.cli import main
from despachante.tools.schemas.schema import tool_from_schema
from despachante.training.evaluation.cases import Case, CaseError, Expected, read_cases
from despachante.training.examples.align import align
from despachante.training.examples.lessons import Teacher
from despachante.training.examples.mix import SHARES, read_corpus
from despachante.training.fitting.loss import log_partition
from despachante.training.markup import read_domain

CATALOG = """
tools:
  - name: zarpar
    description: Registra a saída de um barco
    requirements:
      barco: {question: "Qual o barco?", required: true}
      dias: {question: "Por quantos dias?", type: integer}
  - name: abastecer
    description: Abastece um barco com diesel
    requirements:
      barco: {question: "Qual o barco?", required: true}
"""


def case(command, name, **arguments):
    expect = [{"name": name, "arguments": {key: [value] for key, value in arguments.items()}}]
    return json.dumps({"command": command, "expect": expect}, ensure_ascii=False)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "catalog.yaml").write_text(CATALOG, "utf-8")

    def run(subcommand, lines, *flags):
        (tmp_path / "cases.jsonl").write_text("\r\n".join(lines) + "\r\n\r\n", "utf-8-sig")
        return main([subcommand, str(tmp_path / "cases.jsonl"), "--catalog", str(tmp_path / "catalog.yaml"), *flags])

    return run


def test_the_partition_sums_over_every_set_of_spans():
    scores = torch.randn(1, 5, 3, generator=torch.Generator().manual_seed(0))
    total = 0.0
    for tags in product("OBI", repeat=4):  # the fifth token is padding
        if "OI" not in "O" + "".join(tags):
            used = [
                [tag == "B", tag != "O", tag != "O" and after != "I"]
                for tag, after in zip(tags, [*tags[1:], "O"], strict=True)
            ]
            total += math.exp((scores[0, :4] * torch.tensor(used)).sum())
    assert log_partition(scores, torch.tensor([4])).item() == pytest.approx(math.log(total), abs=1e-4)


def test_lessons_repeat_with_the_seed_and_point_at_words():
    corpus = read_corpus("dev")
    first, second = (
        [one for _ in range(300) for one in t.draw()] for t in [Teacher(corpus, SHARES, Random(3)) for _ in "ab"]
    )
    assert first == second
    marked = [one.command[a:b] for one in first for target in one.targets for a, b, _ in target.spans or ()]
    assert len(marked) > 200
    assert all(text and text == text.strip() for text in marked)


def test_no_held_out_command_is_trained_on():
    train, drills, dev = (
        {e.text for own in read_corpus(split).values() for d in own for e in d.examples}
        for split in ("train", "drills", "dev")
    )
    assert len(train) > 10_000
    assert not {text for text in (train | drills) & dev if len(text) > 40}


def test_a_corpus_error_names_its_line(tmp_path):
    (tmp_path / "pt-x.txt").write_text("tool a: A\n? n integer: Quantos?\n> [3](m) caixas\n", "utf-8")
    with pytest.raises(ValueError, match=r"pt-x.txt:3: a has no requirement m"):
        read_domain(tmp_path / "pt-x.txt")


def test_values_are_aligned_to_the_words_that_gave_them():
    properties = {
        "barco": {"type": "string"},
        "dias": {"type": "integer", "description": "Quantos dias?"},
        "porto": {"type": "string"},
    }
    tool = tool_from_schema("zarpar", "Zarpa", {"properties": properties})
    expect = Expected(name="zarpar", arguments={"barco": ["São João"], "dias": [14], "porto": ["Santos"]})
    domain, unaligned = align([Case("o sao joao sai por duas semanas", [expect], [tool], line=7)], "pt")
    pieces = domain.examples[0].parts[0].pieces
    assert {piece.answers[0][0]: piece.text for piece in pieces if piece.answers} == {
        "barco": "sao joao",
        "dias": "duas",
    }
    assert unaligned == ["line 7: zarpar.porto = 'Santos'"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "holds no case"), ('\n{"command": "x"}', "line 2: expect"), (case("x", "voar"), "no tool 'voar'")],
)
def test_a_bad_case_is_named(tmp_path, text, cause):
    (tmp_path / "cases.jsonl").write_text(text, "utf-8")
    with pytest.raises(CaseError, match=cause):
        read_cases(tmp_path / "cases.jsonl", [])


@pytest.mark.usefixtures("shared_models")
def test_eval_reports_confusions_and_fails_under_the_threshold(run, capsys):
    lines = [case("Abasteça o barco Gaivota", name, barco="Gaivota") for name in ("abastecer", "zarpar")]
    assert run("eval", lines, "--json", "--min-exact", "60") == 1
    report = json.loads(capsys.readouterr().out)
    assert report["figures"]["all"]["exact"] == 50
    assert report["confused"] == [{"expected": "zarpar", "got": "abastecer", "times": 1}]
    assert run("eval", lines, "--min-exact", "50") == 0
