"""“Não era isso”, from the user's click to the integrator's file."""

import json

import pytest

from despachante.service.catalog import DEMO_CATALOG
from despachante.tools.catalogs.catalog import load_catalog
from despachante.training.evaluation.cases import read_cases

TCU = "Gere o relatório do TCU de 2022"
OPERATOR = "a1" * 16


@pytest.fixture(scope="module")
def service(serving, shared_models):
    with serving(operator_key=OPERATOR) as client:
        yield client.base_url


@pytest.fixture
def page(visit, service, data_dir):
    return visit(service)


def kept(data_dir, pile="new"):
    return read_cases(
        data_dir / "corrections" / f"{pile}.jsonl", load_catalog([DEMO_CATALOG], {"DEMO_URL": "http://a"})
    )


def written(data_dir):
    return json.loads((data_dir / "corrections" / "new.jsonl").read_text("utf-8"))


def test_another_tool_is_run_kept_reviewed_and_read_by_eval(page, visit, service, data_dir):
    page.ask(TCU)
    page.object_with("use-tool", "produtos_mais_vendidos")
    assert (page.box("year"), page.chat.turns[-1].reply["results"]) == ("2022", [])
    page.press("confirm")
    assert ("Produtos mais vendidos em" in page.text, "correção foi guardada" in page.text) == (True, True)
    assert written(data_dir)["rejected"] == ["relatorio_tcu"]
    assert page.app.radio(key="view").options == ["Conversa", "Catálogo"]

    with (data_dir / "corrections" / "new.jsonl").open("a") as file:
        file.write("not a case")
    review = visit(service, browser="integrator", operator=OPERATOR)
    review.choose("radio", "view", "corrections")
    assert (TCU in review.text, "Não era: relatorio_tcu" in review.text) == (True, True)
    assert ("não é um caso" in review.text, len(review.buttons("accept"))) == (True, 1)
    review.press("accept")
    review.press("discard-new")
    [case] = kept(data_dir, "accepted")
    assert (case.command, case.expect[0].name, case.expect[0].arguments) == (
        TCU,
        "produtos_mais_vendidos",
        {"year": [2022]},
    )
    assert (data_dir / "corrections" / "new.jsonl").read_text() == ""


def test_a_value_is_corrected_and_masked_with_nothing_sent(page, data_dir):
    page.type("Cadastre a funcionária Helena Prado, CPF 529.982.247-25, com salário de R$ 4.200,00")
    page.object_with("wrong-value")
    page.fill(name="Helena")
    page.press("only_note")
    [case] = kept(data_dir)
    assert (case.expect[0].arguments["name"], "529.982.247" in case.command) == (["Helena"], False)
    assert "rejected" not in written(data_dir)
    assert not any(reply["results"] for turn in page.chat.turns for reply in turn.replies)


def test_a_corrected_follow_up_is_kept_with_its_conversation(page, data_dir):
    page.ask("Gere o relatório financeiro de abril de 2023", "e de maio?")
    page.object_with("wrong-value")
    page.press("confirm")
    first, second = written(data_dir)["turns"]
    assert (first["expect"][0]["arguments"]["month"], second["command"]) == ([4], "e de maio?")
    assert second["expect"] == [{"name": "relatorio_financeiro", "arguments": {"month": [5], "year": [2023]}}]


def test_no_tool_should_have_served(page, data_dir):
    page.ask(TCU)
    page.object_with("no-tool")
    assert [(case.command, case.expect) for case in kept(data_dir)] == [(TCU, [])]
    assert written(data_dir)["rejected"] == ["relatorio_tcu"]


def test_a_suggestion_accepted_in_words_is_corrected_as_its_command(page, data_dir, softly_refused):
    softly_refused("relatorio_tcu")
    page.ask(TCU, "sim")
    assert "exercício de 2022" in page.text
    page.object_with("no-tool")
    assert (written(data_dir)["command"], written(data_dir)["rejected"]) == (TCU, ["relatorio_tcu"])


def test_a_password_that_the_wrong_tool_took_is_neither_kept_nor_shown(visit, office, data_dir):
    page = visit(office.service)
    page.type("Troque a senha para Girassol77")
    page.object_with("use-tool", "previsao_do_tempo")
    page.press("only_note")
    assert ("não pôde ser guardada" in page.text, "Troque a senha para G" in page.text) == (True, False)
    assert not (data_dir / "corrections").exists()
