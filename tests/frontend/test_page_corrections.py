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


def ask(page, *commands):
    for command in commands:
        page.type(command)
        page.agree_if_unsure()


def object_with(page, button, tool=None):
    """AppTest can't click an expander, nor does it remember one."""
    key = f"{page.chat.key}-0-{len(page.chat.turns) - 1}"
    page.app.session_state[f"not-that-{key}"] = True
    page.run()
    if tool:
        page.app.session_state[f"not-that-{key}"] = True
        page.choose("selectbox", f"right-tool-{key}", tool)
    page.app.session_state[f"not-that-{key}"] = True
    page.press(button)


def kept(data_dir, pile="new"):
    return read_cases(
        data_dir / "corrections" / f"{pile}.jsonl", load_catalog([DEMO_CATALOG], {"DEMO_URL": "http://a"})
    )


def test_another_tool_is_run_kept_reviewed_and_read_by_eval(page, visit, service, data_dir):
    ask(page, TCU)
    object_with(page, "use-tool", "produtos_mais_vendidos")
    assert (page.box("year"), page.chat.turns[-1].reply["results"]) == ("2022", [])
    page.press("confirm")
    assert ("Produtos mais vendidos em" in page.text, "correção foi guardada" in page.text) == (True, True)
    assert page.app.radio(key="view").options == ["Conversa", "Catálogo"]

    with (data_dir / "corrections" / "new.jsonl").open("a") as file:
        file.write("not a case")
    review = visit(service, browser="integrator", operator=OPERATOR)
    review.choose("radio", "view", "corrections")
    assert (TCU in review.text, "não é um caso" in review.text) == (True, True)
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
    object_with(page, "wrong-value")
    page.fill(name="Helena")
    page.press("only_note")
    [case] = kept(data_dir)
    assert (case.expect[0].arguments["name"], "529.982.247" in case.command) == (["Helena"], False)
    assert not any(reply["results"] for turn in page.chat.turns for reply in turn.replies)


def test_a_corrected_follow_up_is_kept_with_its_conversation(page, data_dir):
    ask(page, "Gere o relatório financeiro de abril de 2023", "e de maio?")
    object_with(page, "wrong-value")
    page.press("confirm")
    first, second = json.loads((data_dir / "corrections" / "new.jsonl").read_text("utf-8"))["turns"]
    assert (first["expect"][0]["arguments"]["month"], second["command"]) == ([4], "e de maio?")
    assert second["expect"] == [{"name": "relatorio_financeiro", "arguments": {"month": [5], "year": [2023]}}]


def test_no_tool_should_have_served(page, data_dir):
    ask(page, TCU)
    object_with(page, "no-tool")
    assert [(case.command, case.expect) for case in kept(data_dir)] == [(TCU, [])]
