"""The page against the real service."""

import json
from datetime import date, time

import pytest

from despachante.agents.calls import Doubt
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.frontend.state.chat import Message
from despachante.frontend.state.client import Client, Trouble
from despachante.frontend.views.cases import cases
from despachante.languages import PHRASEBOOKS
from despachante.settings import load_settings
from despachante.store.opening import open_store
from despachante.tools.catalogs.catalog import load_catalog
from despachante.training.evaluation.cases import read_cases

TCU = "Gere o relatório do TCU de 2022"
BOOK = "Reserve uma sala de reunião"
CATALOG = """
systems: {office: {base_url: "%s"}}
tools:
  - name: reservar_sala
    description: Reserva uma sala de reunião
    system: office
    request: POST /rooms
    requirements:
      day: {question: "Para qual dia?", type: date, required: true}
      start: {question: "A que horas?", type: time}
      cpf: {question: "Qual o CPF?", type: cpf}
      budget: {question: "Qual o orçamento?", type: money, maximum: 9000}
      seats: {question: "Quantas cadeiras?", type: integer, default: 4}
      floor: {question: "Qual o andar?", type: enum, options: [térreo, cobertura]}
      guests: {question: "Quais os convidados?", type: [text]}
  - name: trocar_senha
    description: Troca a senha do usuário
    system: office
    request: POST /password
    requirements:
      senha: {question: "Qual a nova senha?", type: text, required: true}
  - name: previsao_do_tempo
    description: Mostra a previsão do tempo
    effect: read
    mock: {céu: limpo}
"""


@pytest.fixture(scope="module")
def demo(serving, shared_models):
    with serving() as client:
        yield client.base_url


@pytest.fixture
def office(serving, shared_models, stand_in, tmp_path):
    system = stand_in((201, {"reserva": 7}))
    system.catalog = tmp_path / "office.yaml"
    system.catalog.write_text(CATALOG % system.url, "utf-8")
    system.sent = lambda: [json.loads(request.body) for request in system.seen]
    with serving(catalog=[system.catalog], data_dir=tmp_path) as client:
        system.service = client.base_url
        yield system


@pytest.fixture
def card(visit, office):
    """A page on which a write waits for its confirmation."""
    page = visit(office.service)
    page.type(BOOK)
    page.field("date_input", "day").set_value(date(2031, 3, 4))
    page.press("send")
    assert (page.status, office.seen) == ("needs_confirmation", [])
    return page


def test_an_example_runs_and_is_explained(visit, demo):
    page = visit(demo)
    page.press("example-welcome-1")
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
    assert "maio month" in page.app.main.get("html")[-1].value.replace('<small class="">', " ")
    assert "2023 year" in page.app.main.get("html")[-1].value.replace('<small class="">', " ")


def test_a_doubt_between_tools_gets_a_button(visit, demo, monkeypatch):
    interpret = Interpreter.interpret

    def doubtful(self, command, tools, chosen=None):
        found = interpret(self, command, tools, chosen)
        found.calls[0].doubts = [] if chosen else [Doubt("tool", "produtos_mais_vendidos")]
        return found

    monkeypatch.setattr(Interpreter, "interpret", doubtful)
    page = visit(demo)
    page.type(TCU)
    assert [one.label for one in page.buttons("rival")] == ["Lista os produtos mais vendidos em um mês ou em um ano"]
    page.press("rival")
    assert "Produtos mais vendidos em" in page.text
    assert json.loads(cases(page.chat.turns))["expect"][0]["name"] == "produtos_mais_vendidos"


def test_a_card_sends_its_edits_once(card, office):
    card.field("time_input", "start").set_value(time(14, 30))
    card.field("text_input", "cpf").set_value("529.982.247-25")
    card.field("text_input", "budget").set_value("R$ 4.200")
    card.field("selectbox", "floor").set_value(1)
    card.field("text_area", "guests").set_value("Ana\n\n Rui ")
    card.press("confirm")
    card.run()
    edited = {"start": "14:30:00", "cpf": "52998224725", "budget": 4200, "floor": "cobertura", "guests": ["Ana", "Rui"]}
    assert office.sent() == [{"day": "2031-03-04", "seats": 4} | edited]
    assert (card.status, card.buttons("confirm")) == ("done", [])


@pytest.mark.parametrize("edits", [{}, {"seats": 9}])
def test_a_confirmation_that_arrives_again_sends_nothing(card, office, edits):
    for name, value in edits.items():
        card.field("number_input", name).set_value(value)
    card.press("confirm")
    shown, done = card.chat.turns[-2:]
    card.chat.turns.pop()  # as if the page had never seen the answer
    card.chat.post(done.message)
    card.run()
    assert (shown.waiting, len(office.seen)) == (True, 1)


def test_a_typed_yes_confirms_the_card_as_it_was_edited(card, office):
    card.field("number_input", "seats").set_value(9)
    card.type("sim")
    assert office.sent() == [{"day": "2031-03-04", "seats": 9}]
    assert "Quantas cadeiras? 9\nsim" in card.text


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
    card.field("number_input", "seats").set_value(None)
    card.press("confirm")
    assert (card.field("number_input", "seats").value, office.seen) == (4, [])


def test_the_dry_run_switch_stops_a_card_that_is_already_shown(card, office):
    card.app.toggle(key="dry_run").set_value(True)
    card.press("confirm")
    assert ("nada foi enviado" in card.text, office.seen) == (True, [])


def test_an_expired_conversation_sends_nothing_and_the_next_command_works(card, office):
    card.chat.conversation = "gone"
    card.press("confirm")
    assert ("A conversa expirou" in card.text, office.seen) == (True, [])
    card.chat.conversation = "gone"
    card.type("Mostre a previsão do tempo")
    card.agree_if_unsure()
    assert "Resultado simulado" in card.text


def test_the_cases_hold_the_corrections_and_eval_reads_them(card, office, tmp_path):
    card.field("number_input", "seats").set_value(9)
    card.press("confirm")
    (tmp_path / "cases.jsonl").write_text(cases(card.chat.turns), "utf-8")
    [case] = read_cases(tmp_path / "cases.jsonl", load_catalog([office.catalog], {}))
    [call] = case.expect
    assert (case.command, call.name, call.arguments, call.missing) == (BOOK, "reservar_sala", {"seats": [9]}, ["day"])
    assert case.now.tzinfo


def test_a_follow_up_is_not_a_case(visit, demo):
    page = visit(demo)
    for text in (TCU, "e de 2023?"):
        page.type(text)
        page.agree_if_unsure()
    assert "exercício de 2023" in page.text
    assert json.loads(cases(page.chat.turns))["expect"] == [{"name": "relatorio_tcu", "arguments": {"year": [2022]}}]


def test_a_refused_value_shows_each_attempt_and_is_not_a_case(visit, demo):
    page = visit(demo)
    page.type("Gere o relatório do TCU de 2099")
    page.agree_if_unsure()
    page.field("number_input", "year").set_value(2022)
    page.press("send")
    page.agree_if_unsure()
    for shown in ("1. relatorio_tcu · HTTP 422", "Correção: perguntar", "2. relatorio_tcu · HTTP 200"):
        assert shown in page.text
    assert cases(page.chat.turns) == ""


def test_signing_in_and_out(visit, office, tmp_path):
    def sign_in(secret):
        page.app.text_input(key="credential").set_value(secret)
        page.press("enter")

    with open_store(load_settings(data_dir=tmp_path)) as store:
        (key, secret), (_, other) = store.keys.create("ana", [], {}), store.keys.create("bia", [], {})
        page = visit(office.service)
        assert (len(page.app.chat_input), "não vale" in page.text) == (0, False)
        for wrong in ("wrong", "chave-inválida"):
            sign_in(wrong)
            assert "não vale" in page.text
        sign_in(f" {secret} ")
        store.keys.revoke(key.id)
        page.type(BOOK)
    assert "expirou" in page.text
    sign_in(other)
    page.press("retry")
    assert "Para qual dia?" in page.text
    page.press("leave")
    assert (page.chat.turns, len(page.app.chat_input)) == ([], 0)


def test_a_service_without_authentication_is_not_lent_to_other_machines(visit, demo):
    page = visit(demo, address="192.0.2.1")
    assert (len(page.app.chat_input), "keys create" in page.text) == (0, True)


def test_a_command_that_is_too_long_is_refused_and_kept(visit, demo):
    page = visit(demo)
    page.chat.post(Message.of("a" * 8001))
    page.run()
    assert ("recusou" in page.text, "a" * 8001 in page.text) == (True, True)


@pytest.mark.parametrize("edits", [{}, {"seats": 9}])
@pytest.mark.parametrize("arrived", [True, False])
def test_a_confirmation_whose_answer_was_lost_is_sent_again_and_runs_once(card, office, monkeypatch, edits, arrived):
    def losing(client, body, turn=Client.turn):
        reply = turn(client, body) if arrived or "confirm" not in body else None
        if "confirm" in body:
            raise Trouble("lost")
        return reply

    for name, value in edits.items():
        card.field("number_input", name).set_value(value)
    with monkeypatch.context() as patch:
        patch.setattr(Client, "turn", losing)
        card.press("confirm")
    assert (len(office.seen), card.chat.conversation) == (arrived, None)
    card.press("resend")
    assert (card.status, [one["seats"] for one in office.sent()]) == ("done", [edits.get("seats", 4)])
    assert (PHRASEBOOKS["pt"].repeated in card.text, card.buttons("resend")) == (arrived, [])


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
