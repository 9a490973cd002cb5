"""Greetings, help, suggestions and dry runs."""

from types import SimpleNamespace

import pytest

from despachante.agents.calls import Interpretation
from despachante.agents.conversation import Message, State
from despachante.agents.dialogue.agent import Agent
from despachante.agents.dialogue.chatting import small_talk
from despachante.agents.dialogue.replying import describe
from despachante.agents.dialogue.turn import Turn
from despachante.console.commands.session import Dialogue
from tests.agents.conftest import STATE

HIRE = {
    "name": "admitir_funcionario",
    "description": "Admite um funcionário",
    "request": "POST /f",
    "examples": ["admita a Ana Lima"],
    "requirements": {
        "nome": {"question": "Qual o nome?", "required": True},
        "salario": {"question": "Qual o salário?", "type": "money"},
        "uf": {"question": "Qual o estado?", "type": "uf"},
    },
}
ORDER = {
    "name": "pedido",
    "description": "Mostra um pedido",
    "request": "GET /o/{id}",
    "requirements": {"id": {"question": "Qual o número do pedido?", "type": "integer"}},
}
OK = (200, {})


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("Oi!", ("greeting", "pt")),
        ("bom dia, tudo bem?", ("greeting", "pt")),
        ("ok, muito obrigada", ("thanks", "pt")),
        ("olá, o que você faz?", ("help", "pt")),
        ("What can you do?", ("help", "en")),
        ("thanks a lot", ("thanks", "en")),
        ("안녕하세요", ("greeting", "ko")),
        ("뭐 할 수 있어?", ("help", "ko")),
        ("oi, mostra o pedido 81", None),
        ("ajuda de custo", None),
        ("sim", None),
    ],
)
def test_what_is_small_talk(message, kind):
    assert small_talk(message) == kind


def test_a_greeting_gets_examples_in_its_language_at_every_door(talk, stand_in):
    chat = talk(stand_in(OK), [HIRE, ORDER])
    for reply in (chat.say("hello"), chat.agent.interpret(Message("hello"), chat.agent.catalog)):
        assert (reply.status, reply.language, reply.examples) == ("no_tool", "en", ["admita a Ana Lima"])
        assert reply.message.startswith("Hello!")
    assert "Mostra um pedido" in chat.say("ajuda").message


def test_small_talk_is_never_the_name_that_is_being_asked_for(talk, stand_in):
    chat = talk(stand_in(OK), [HIRE])
    chat.say("admita um funcionário", tool="admitir_funcionario")
    for message in ("oi", "ajuda", "obrigado"):
        reply = chat.say(message)
        assert (reply.status, reply.calls[0].values, len(reply.remarks)) == ("needs_input", {}, 1)


@pytest.mark.parametrize(("message", "states"), [("para", []), ("não, para", []), ("Pará", ["PA"])])
def test_para_cancels_and_the_state_has_its_accent(talk, stand_in, message, states):
    chat = talk(stand_in(OK), [HIRE])
    assert "admitir_funcionario" not in chat.say("admita Helena Prado", tool="admitir_funcionario").message
    assert [call.values["uf"] for call in chat.say(message).calls] == states


def test_a_dry_run_is_corrected_like_a_card(talk, stand_in):
    chat = talk(stand_in(OK), [HIRE])
    chat.settle("admita Helena Prado com salário de R$ 4.200", tool="admitir_funcionario", dry_run=True)
    reply = chat.say("mude o salário para 5000", dry_run=True)
    assert (reply.calls[0].values, chat.sent) == ({"nome": "Helena Prado", "salario": 5000}, [])
    assert "altera dados" not in reply.message


@pytest.mark.parametrize(
    ("offered", "answer"),
    [
        (["pedido"], {"command": "sim"}),
        (["admitir_funcionario", "pedido"], {"command": "o segundo"}),
        (["admitir_funcionario", "pedido"], {"choice": 1}),
    ],
)
def test_a_suggestion_that_is_taken_reads_the_same_command(talk, stand_in, offered, answer):
    chat = talk(stand_in(OK), [HIRE, ORDER])
    turn = Turn(chat.agent, chat.agent.catalog, State(), Message("cadê o pedido 81?"), chat.caller)
    reply = describe(turn, Interpretation([], suggestions=offered))
    assert (reply.status, reply.calls, reply.suggestions) == ("no_tool", [], offered)
    assert ("Você quis dizer" in reply.message, reply.choices[-1].label) == (True, "Mostra um pedido")
    chat.state = State(command=turn.text, suggestions=offered)
    assert (chat.settle(**answer).status, chat.sent) == ("done", ["/o/81"])


def test_a_conversation_that_the_first_release_stored_goes_on(talk, stand_in):
    chat = talk(stand_in(OK), [ORDER])
    chat.state = STATE.validate_json(
        '{"calls": [], "pending": null, "command": "pedido 81", "language": "pt", "last": [{"name": "pedido",'
        ' "values": {"id": 81}, "evidence": {"id": {"text": "81", "start": 7, "end": 9}}, "problems": {},'
        ' "missing": [], "doubts": [], "confidence": 0.9, "alternatives": {}, "refused": {}}]}'
    )
    assert (chat.settle("e o 82?").status, chat.sent) == ("done", ["/o/82"])


@pytest.mark.parametrize("answer", [{"command": "não"}, {"command": "sim", "scripted": True}])
def test_a_no_or_a_scripts_yes_takes_no_suggestion(talk, stand_in, answer):
    chat = talk(stand_in(OK), [ORDER])
    chat.state = State(command="cadê o 81?", suggestions=["pedido"])
    assert (chat.say(**answer).status, chat.state.phase, chat.sent) == ("no_tool", "idle", [])


def test_a_single_command_at_a_terminal_waits_for_the_answer_to_its_suggestion(talk, stand_in, monkeypatch):
    chat, shown = talk(stand_in(OK), [ORDER]), []
    real, lines = chat.agent.interpreter, iter(["sim", "sim"])

    def interpret(command, tools, chosen):
        return real.interpret(command, tools, chosen) if chosen else Interpretation([], {}, ["pedido"])

    monkeypatch.setattr("despachante.console.commands.session.at_terminal", lambda: True)
    monkeypatch.setattr("despachante.console.commands.session.read_line", lambda: next(lines))
    agent = Agent(SimpleNamespace(interpret=interpret), chat.agent.catalog)
    assert (Dialogue(agent, shown.append).complete("cadê o pedido 81?"), chat.sent) == (0, ["/o/81"])
