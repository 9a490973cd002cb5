"""Questions and follow-ups as users type them, with the real models."""

import io
import re
from dataclasses import replace

import pytest
from rich.console import Console

from despachante.agents.answering.asking import read_question
from despachante.agents.calls import Call, Doubt, Evidence, Interpretation
from despachante.agents.command import Command
from despachante.agents.conversation import Caller, Message
from despachante.agents.dialogue.agent import Agent
from despachante.console.output.display import Display
from despachante.service.catalog import DEMO_CATALOG
from despachante.tools.catalogs.catalog import load_catalog
from tests.agents.answering.shop import NOW
from tests.agents.conftest import Chat

OPEN = [9, 8, 7, 5, 4, 2, 1]


@pytest.fixture
def chat(interpreter, tools, shop):
    return Chat(Agent(interpreter, list(tools.values())), shop, Caller())


def outcome(reply):
    [result] = reply.results
    shown = [int(number) for number in re.findall(r"#(\d+)", reply.message)]
    return reply.status if reply.status != "done" else shown if result.answer.value is None else result.answer.value


@pytest.mark.parametrize(
    ("locale", "steps"),
    [
        ("pt", {"só os urgentes": [7, 4, 1], "e os fechados?": [6], "quantos são?": 1, "todos": OPEN}),
        ("pt", {"só os do Caio": [7, 2], "e os do Paulo?": [8], "os do Caio também": [8, 7, 2]}),
        ("pt", {"os fechados também": [9, 8, 7, 6, 5, 4, 3, 2, 1], "qual o mais antigo?": [3]}),
        ("pt", {"quantos são urgentes?": 3, "quais são?": [7, 4, 1], "só os de rede": [4], "mais": []}),
        ("pt", {"qual o mais antigo?": [1], "mais": [2, 4, 8, 9, 5, 7]}),
        ("pt", {"só os críticos": "no_tool", "só os sem responsável": [9, 5]}),
        ("en", {"only the urgent ones": [7, 4, 1], "and the closed ones?": [6], "how many?": 1, "all": OPEN}),
        ("ko", {"긴급만": [7, 4, 1], "닫힌 것은?": [6], "몇 개야?": 1, "전부": OPEN}),
    ],
)
def test_a_follow_up_changes_the_last_read(chat, locale, steps):
    assert outcome(chat.settle("Lista os chamados", now=NOW)) == OPEN
    assert {said: outcome(chat.say(said, now=NOW, locale=locale)) for said in steps} == steps


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("Quantos chamados urgentes estão abertos?", 3),
        ("Quantos chamados não estão abertos?", 2),
        ("Quantos chamados foram abertos em janeiro?", 2),
        ("Quais são os 2 chamados mais antigos?", [1, 2]),
        ("Quais chamados estão sem responsável?", [9, 5]),
        ("Qual o total dos pedidos acima de 400 reais?", 3000),
        ("Quantos chamados críticos tem?", "no_tool"),
    ],
)
def test_words_that_the_answer_accounts_for_are_no_doubt(chat, said, wanted):
    first = chat.say(said, now=NOW)
    assert not [doubt for call in first.calls for doubt in call.doubts if doubt.reason in ("unused", "part")]
    assert outcome(chat.agree()) == wanted


def test_a_mere_reading_keeps_its_doubt_as_nothing_will_filter(chat, tools):
    message = Message("Lista os pedidos acima de 400 reais", now=NOW)
    reply = chat.agent.interpret(message, list(tools.values()))
    assert reply.status == "unsure" and "400" in [doubt.text for doubt in reply.calls[0].doubts]


def test_another_noun_starts_a_new_read(chat):
    chat.settle("Lista os chamados")
    assert [call.name for call in chat.say("e os pedidos?").calls] != ["listar_chamados"]


def test_the_last_of_a_list_of_people_is_not_the_latest_row(demo_url):
    tools = load_catalog([DEMO_CATALOG], {"DEMO_URL": demo_url})
    said, mention = {"seller": Evidence("do último", 17, 26)}, {"seller": "do último"}
    marked = Call("listar_pedidos", dict(mention), said, doubts=[Doubt("low")], mentions=mention)
    command = Command.of("quais os pedidos do último?", "pt", NOW)
    readings = iter([Interpretation([marked]), Interpretation([Call("listar_pedidos")])])
    [call] = read_question(command, tools, lambda *_: next(readings), lambda *_: False).calls
    assert call.values == {"seller": "do último"} and call.query.taken == ((17, 26),)


def test_a_field_of_the_record_just_shown(chat):
    assert "Responsável: Caio Nunes" in chat.settle("Quem é o responsável pelo chamado 2?", now=NOW).message
    assert chat.say("e o prazo?", now=NOW).message == "#2 VPN cai toda hora\nPrazo: 20/03/2026 17:00"


def test_the_demo_pages_and_counts_over_http(serving, shared_models):
    with serving() as client:
        conversation = {}

        def say(**body):
            reply = client.post("/v1/commands", json=body | conversation).json()
            conversation["conversation"] = reply["conversation"]
            return say(confirm=reply["pending"]) if reply["status"] == "unsure" else reply

        replies = [say(command="Lista os pedidos"), say(command="mais"), say(more=True)]
        numbers = [row[0] for reply in replies for row in reply["results"][0]["answer"]["tables"][0]["values"]]
        assert numbers == list(range(48, 0, -1))
        assert [reply["more"] for reply in replies] == [True, True, False]
        assert "48 registros" in replies[0]["message"] and "#48 " in replies[0]["message"]
        assert say(command="Quantos pedidos estão sem vendedor?")["results"][0]["answer"]["value"] == 6


def test_the_console_draws_the_demos_choices_and_plans(interpreter, demo_url):
    chat = Chat(Agent(interpreter, load_catalog([DEMO_CATALOG], {"DEMO_URL": demo_url})), None, Caller())
    console = Console(file=io.StringIO(), width=120)
    display = Display(console, chat.agent.catalog)

    def drawn(said):
        console.file = io.StringIO()
        display.show(chat.settle(said))
        return console.file.getvalue()

    assert re.search(r"│ 1 │ Marina Costa │ Recife", drawn("Lista os pedidos da Marina"))
    listed = drawn("a de Recife")
    assert "│ 40 │ Marina Costa │ aberto" in listed and "- #40" not in listed
    assert "#40 Marina Costa" in drawn("Mostra o segundo")
    plan = drawn("Cancela todos os pedidos abertos do Hotel Maré Alta")
    assert plan.count("│ #43 Hotel") == plan.count("│ #37 Hotel") == 1 and chat.reply.status == "needs_confirmation"


def test_more_rows_can_be_asked_for_past_a_suggestion(chat):
    chat.settle("Lista os chamados", now=NOW)
    chat.state.suggestions = ["ver_chamado"]
    assert (chat.say(more=True).status, chat.state.phase) == ("done", "finished")


@pytest.mark.parametrize(
    ("said", "twin", "known", "doubted"),
    [
        ("quantos pedidos da Marina?", False, {"seller"}, False),
        ("quantos pedidos da Marina?", False, {"seller", "customer"}, True),
        ("quantos pedidos da Marina?", True, {"seller"}, True),
        ("quantos itens da Marina?", False, {"seller"}, True),
        ("quantos pedidos estranhos da Marina?", False, {"seller"}, True),
    ],
)
def test_a_low_confidence_stays_wherever_another_reading_is_possible(demo_url, said, twin, known, doubted):
    [tool] = (one for one in load_catalog([DEMO_CATALOG], {"DEMO_URL": demo_url}) if one.name == "listar_pedidos")
    tools = [tool, *([replace(tool, name="compras", description="Lista os pedidos de compra")] if twin else [])]
    words, mention = Evidence("Marina", said.index("Marina"), len(said) - 1), {"seller": "Marina"}
    found = Interpretation([Call(tool.name, dict(mention), {"seller": words}, doubts=[Doubt("low")], mentions=mention)])

    def knows(call, requirement, text):
        return text == "Marina" and requirement.name in known

    [call] = read_question(Command.of(said, "pt", NOW), tools, lambda *_: found, knows).calls
    assert (Doubt("low") in call.doubts) == doubted


def test_a_question_about_the_last_row_is_no_filter(chat):
    chat.settle("Lista os chamados", now=NOW)
    reply = chat.settle("o último já foi fechado?", now=NOW)
    assert [(call.name, call.values) for call in reply.calls] == [("ver_chamado", {"number": 1})]
