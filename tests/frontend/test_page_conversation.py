"""The page against the real service."""

import json
import re

import pytest
from stdnum.br import cpf

from despachante.agents.calls import Doubt
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.frontend.views.cases import cases
from despachante.tools.catalogs.catalog import load_catalog
from despachante.training.evaluation.cases import read_cases

TCU = "Gere o relatório do TCU de 2022"
HIRE = "Cadastre a funcionária Helena Prado, CPF 529.982.247-25, com salário de R$ 4.200,00"
BOOK = "Reserve uma sala de reunião"


def test_an_example_runs_and_is_explained(visit, demo):
    page = visit(demo)
    page.press(
        f"example-welcome-{next(at for at, one in enumerate(page.buttons('example')) if 'tribunal' in one.label)}"
    )
    page.agree_if_unsure()
    assert "Relatório ao TCU do exercício de 2022" in page.text
    assert '<mark class="">2022<small class="">year</small></mark>' in page.html
    [best, *_] = page.chat.turns[0].reply["trace"]["parts"][0]["candidates"]
    scores = " ".join(f"{best[name]:.2f}".replace(".", ",") for name in ("vector", "keyword", "fit"))
    for shown in (f"relatorio_tcu {scores}", "/tcu-report?year=2022", "HTTP 200", "executar"):
        assert shown in page.text


def test_a_question_takes_a_typed_answer_and_each_span_is_shown_in_its_own_message(visit, demo):
    page = visit(demo)
    page.type("Gere o relatório financeiro de 2023")
    assert page.field("selectbox", "month").options[3] == "abril"
    page.type("maio")
    page.agree_if_unsure()
    assert "de maio de 2023" in page.text
    assert "maio month" in page.html.replace('<small class="">', " ")
    assert "2023 year" in page.html.replace('<small class="">', " ")


def test_a_doubt_between_tools_gets_a_button(visit, demo, monkeypatch):
    interpret = Interpreter.interpret

    def doubtful(self, command, tools, chosen=None):
        found = interpret(self, command, tools, chosen)
        found.calls[0].doubts = [] if chosen else [Doubt("tool", "produtos_mais_vendidos")]
        return found

    monkeypatch.setattr(Interpreter, "interpret", doubtful)
    page = visit(demo)
    page.type(TCU)
    assert ["mais vendidos" in one.label for one in page.buttons("rival")] == [True]
    page.press("rival")
    assert "Produtos mais vendidos em" in page.text
    assert json.loads(cases(page.chat.turns))["expect"][0]["name"] == "produtos_mais_vendidos"


def test_a_card_sends_its_edits_once(card, office):
    card.fill(start="14h30")
    card.field("text_input", "cpf").set_value("529.982.247-25")
    card.field("text_input", "budget").set_value("R$ 4.200")
    card.field("selectbox", "floor").set_value(1)
    card.field("text_area", "guests").set_value("Ana\n\n Rui ")
    card.press("confirm")
    card.run()
    edited = {"start": "14:30:00", "cpf": "52998224725", "budget": 4200, "floor": "cobertura", "guests": ["Ana", "Rui"]}
    assert office.sent() == [{"day": "2031-03-04", "seats": 4} | edited]
    assert (card.status, card.buttons("confirm")) == ("done", [])


def test_a_typed_yes_confirms_the_card_as_it_was_edited(card, office):
    card.fill(seats="9")
    card.type("sim")
    assert office.sent() == [{"day": "2031-03-04", "seats": 9}]
    assert "Cadeiras: 9\nsim" in card.text


def test_a_value_that_cannot_be_used_is_not_sent(card, office):
    card.field("text_input", "budget").set_value("12.50")
    for confirm in (lambda: card.press("confirm"), lambda: card.type("sim")):
        confirm()
        assert "“12.50” não é um número" in card.text
    card.field("text_input", "budget").set_value("9.500")
    card.press("confirm")
    assert (card.status, "acima do máximo" in card.text) == ("needs_input", True)
    card.press("skip")
    card.type("talvez")
    assert "Não entendi a resposta." in card.text
    card.press("cancel")
    assert ("Cancelado" in card.text, office.seen, cases(card.chat.turns)) == (True, [], "")


def test_a_cleared_field_whose_default_would_be_sent_is_shown_again(card, office):
    card.fill(seats="")
    card.press("confirm")
    assert (card.box("seats"), office.seen) == ("4", [])


def test_the_dry_run_switch_stops_a_card_that_is_already_shown(card, office):
    card.app.toggle(key="dry_run").set_value(True)
    card.press("confirm")
    assert ("nada foi enviado" in card.text, office.seen) == (True, [])


@pytest.mark.parametrize("typed", [True, False])
def test_a_card_that_says_dry_run_sends_nothing_once_the_switch_is_off(card, office, typed):
    card.choose("toggle", "dry_run", True)
    card.type("oi")
    card.choose("toggle", "dry_run", False)
    assert card.text.count("confirmar não envia nada") == 1
    card.type("sim") if typed else card.press("confirm")
    assert (card.status, office.seen) == ("needs_confirmation" if typed else "ready", [])


def test_an_expired_conversation_sends_nothing_and_the_next_command_works(card, office):
    card.chat.conversation = "gone"
    card.press("confirm")
    assert ("A conversa expirou" in card.text, office.seen) == (True, [])
    card.chat.conversation = "gone"
    card.type("Mostre a previsão do tempo")
    card.agree_if_unsure()
    assert "Resultado simulado" in card.text


def test_the_cases_hold_the_corrections_and_eval_reads_them(card, office, tmp_path):
    card.fill(seats="9")
    card.press("confirm")
    (tmp_path / "cases.jsonl").write_text(cases(card.chat.turns), "utf-8")
    [case] = read_cases(tmp_path / "cases.jsonl", load_catalog([office.catalog], {}))
    [call] = case.expect
    assert (case.command, call.name, call.arguments, call.missing) == (BOOK, "reservar_sala", {"seats": [9]}, ["day"])
    assert case.now.tzinfo


def test_a_follow_up_is_not_a_case(visit, demo):
    page = visit(demo)
    page.ask(TCU, "e de 2023?")
    assert "exercício de 2023" in page.text
    assert json.loads(cases(page.chat.turns))["expect"] == [{"name": "relatorio_tcu", "arguments": {"year": [2022]}}]


def test_a_change_of_mind_is_in_the_case_and_in_its_command(visit, demo):
    page = visit(demo)
    page.ask(TCU, "não, 2023")
    case = json.loads(cases(page.chat.turns))
    assert (case["command"], case["expect"][0]["arguments"]) == (TCU.replace("2022", "2023"), {"year": [2023]})


def test_a_case_has_a_made_up_cpf_and_a_dry_run_can_be_corrected(visit, demo):
    page = visit(demo)
    page.choose("toggle", "dry_run", True)
    page.type(HIRE)
    page.agree_if_unsure()
    page.fill(salary="5000")
    page.press("apply")
    page.agree_if_unsure()
    assert (page.status, page.box("salary"), "Isto altera" in page.text) == ("ready", "5.000,00", False)
    case = json.loads(cases(page.chat.turns))
    [made_up], [salary] = (case["expect"][0]["arguments"][name] for name in ("cpf", "salary"))
    assert (cpf.is_valid(made_up), made_up != "52998224725", salary) == (True, True, 5000)
    assert case["command"] == HIRE.replace("529.982.247-25", cpf.format(made_up)).replace("4.200", "5.000")


def test_a_refusal_is_explained_in_words(visit, demo):
    page = visit(demo)
    page.type("Conte uma piada sobre papagaios")
    [part] = page.chat.turns[0].reply["trace"]["parts"]
    assert f"A ferramenta mais próxima é {part['candidates'][0]['name']}, mas a chance" in page.text
    assert max(map(int, re.findall(r"(\d+)%", page.text))) <= round(100 * part["served"])


@pytest.mark.parametrize("names", [["relatorio_tcu"], ["ficha_funcional", "relatorio_tcu"]])
def test_a_soft_refusal_has_a_button_for_each_suggestion(visit, demo, softly_refused, names):
    softly_refused(*names)
    page = visit(demo)
    page.type(TCU)
    assert ("Você quis dizer" in page.text, "1. Ficha" in page.text) == (True, False)
    assert (len(page.buttons("choice")), f"sugerir {', '.join(names)}," in page.text) == (len(names), True)
    page.press("choice")
    page.agree_if_unsure()
    assert ("exercício de 2022" in page.text, "A ferramenta foi indicada" in page.text) == (True, True)
    case = json.loads(cases(page.chat.turns))
    assert (case["command"], case["expect"][0]["name"], page.buttons("choice")) == (TCU, "relatorio_tcu", [])


def test_boxes_that_were_filled_in_outlast_a_typed_answer(visit, demo):
    page = visit(demo)
    page.type("Cadastre um funcionário")
    page.fill(cpf="52998224725", salary="4200")
    page.type("Helena Prado")
    assert [page.box(name) for name in ("name", "cpf", "salary")] == ["Helena Prado", "529.982.247-25", "4.200,00"]
    assert page.status == "needs_confirmation"


def test_a_yes_typed_beside_the_last_boxes_shows_the_card_first(visit, office):
    page = visit(office.service)
    page.type(BOOK)
    page.fill(day="04/03/2031")
    page.type("sim")
    assert (page.status, office.seen) == ("needs_confirmation", [])


def test_an_edit_outlasts_the_catalog_another_language_and_a_reload(card, office, visit):
    card.fill(budget="5.000,50")
    card.choose("radio", "view", "catalog")
    card.choose("radio", "view", "chat")
    assert card.box("budget") == "5.000,50"
    card.choose("selectbox", "language", "English")
    assert (card.box("budget"), card.box("day")) == ("5,000.50", "03/04/2031")
    reloaded = visit(office.service)
    assert reloaded.box("budget") == "5,000.50"
    reloaded.press("confirm")
    assert office.sent() == [{"day": "2031-03-04", "seats": 4, "budget": 5000.5}]


def test_a_reload_keeps_the_dry_run_for_that_browser_alone(card, office, visit):
    card.choose("toggle", "dry_run", True)
    reloaded, other = visit(office.service), visit(office.service, browser="another")
    assert (reloaded.app.toggle(key="dry_run").value, "confirmar não envia nada" in reloaded.text) == (True, True)
    assert (other.app.toggle(key="dry_run").value, other.chat.turns) == (False, [])


@pytest.mark.parametrize("typed", [True, False])
def test_a_tab_does_not_confirm_what_another_has_changed(card, office, visit, typed):
    visit(office.service).fill(seats="9")
    card.type("sim") if typed else card.press("confirm")
    assert (office.seen, card.box("seats")) == ([], "9")


def test_a_tab_that_only_looks_costs_the_other_no_click(card, office, visit):
    visit(office.service)
    card.field("text_input", "seats").set_value("9")
    card.press("confirm")
    assert [one["seats"] for one in office.sent()] == [9]


def test_whole_numbers_and_dates_are_sent_as_typed_or_not_at_all(card, office):
    card.fill(seats="1,5", day="31/02/2015")
    card.press("confirm")
    assert ("não é um número inteiro" in card.text, "não é uma data" in card.text, office.seen) == (True, True, [])
    card.fill(seats="1.200", day="25/06/16")
    assert card.box("day") == "25/06/2016"
    card.press("confirm")
    assert office.sent() == [{"day": "2016-06-25", "seats": 1200}]


@pytest.mark.parametrize("word", ["cancela", "para"])
def test_a_card_with_an_unreadable_box_can_be_cancelled_in_words(card, office, word):
    card.fill(budget="12.50")
    card.type(word)
    assert ("Cancelado" in card.text, card.buttons("confirm"), office.seen) == (True, [], [])


@pytest.mark.parametrize("reason", ["A agenda está fechada.", "Já há uma reserva com este CPF."])
def test_a_write_that_the_system_turns_down_keeps_its_card(visit, open_office, book, reason):
    office = open_office((409, {"detail": reason}), (201, {}))
    card = book(visit(office.service))
    card.fill(cpf="529.982.247-25", seats="9")
    card.press("confirm")
    assert (reason in card.text, card.box("seats"), card.box("day")) == (True, "9", "04/03/2031")
    card.fill(cpf="111.444.777-35")
    if card.status == "needs_input":
        card.press("send")
    card.press("confirm")
    assert office.sent()[1:] == [{"day": "2031-03-04", "seats": 9, "cpf": "11144477735"}]


def test_a_refused_value_shows_each_attempt_and_is_not_a_case(visit, demo):
    page = visit(demo)
    page.type("Gere o relatório do TCU de 2099")
    page.agree_if_unsure()
    page.fill(year="2022")
    page.press("send")
    page.agree_if_unsure()
    for shown in ("1. relatorio_tcu · HTTP 422", "Correção: perguntar", "2. relatorio_tcu · HTTP 200"):
        assert shown in page.text
    assert cases(page.chat.turns) == ""


def test_a_service_without_authentication_is_not_lent_to_other_machines(visit, demo):
    page = visit(demo, address="192.0.2.1")
    assert (len(page.app.chat_input), "keys create" in page.text) == (0, True)


def test_a_command_that_is_too_long_is_refused_and_kept(visit, demo):
    page = visit(demo)
    page.type("a" * 8001)
    assert ("recusou" in page.text, "a" * 8001 in page.text) == (True, True)


@pytest.mark.parametrize("typed", [True, False])
def test_a_password_is_sent_and_is_neither_shown_nor_saved_as_a_case(visit, office, typed):
    page = visit(office.service)
    page.type("Troque a senha do usuário")
    if typed:
        page.type("Girassol77")
    else:
        page.field("text_input", "senha").set_value("Girassol77")
        page.press("send")
    box = page.field("text_input", "senha").proto
    assert box.type == box.PASSWORD
    page.press("confirm")
    assert office.sent() == [{"senha": "Girassol77"}]
    assert ("Girassol" in page.html, "***" in page.text, cases(page.chat.turns)) == (False, True, "")


def test_a_password_in_a_command_is_masked_in_the_history(visit, office):
    page = visit(office.service)
    page.type("Troque a senha para Girassol77")
    assert ("Troque a senha para ***" in page.text, "Girassol" in page.html) == (True, False)
