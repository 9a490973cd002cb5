"""Text is taken as it was typed."""

import pytest

from despachante.languages import PHRASEBOOKS
from tests.sketches import arguments, ask, tool


@pytest.mark.parametrize(
    ("name", "question", "typed", "value"),
    [
        ("senha", "Qual a nova senha?", "Senha123!", "Senha123!"),
        ("senha", "Qual a nova senha?", "?a:b=c;", "?a:b=c;"),
        ("senha", "Qual a nova senha?", '"abc12"', '"abc12"'),
        ("senha", "Qual a nova senha?", "a senha é Senha123!", "Senha123!"),
        ("titulo", "Qual o título?", "Erro: disco cheio!", "Erro: disco cheio!"),
        ("titulo", "Qual o título?", " Por que caiu? ", "Por que caiu?"),
        ("titulo", "Qual o título?", "“Plano B.”", "Plano B."),
        ("titulo", "Qual o título?", "título: Plano B", "Plano B"),
    ],
)
def test_an_answer_keeps_its_signs(talk, stand_in, name, question, typed, value):
    entry = {"name": "mudar", "description": "Muda", "request": "POST /x"}
    chat = talk(stand_in((200, {})), [entry | {"requirements": {name: {"question": question, "required": True}}}])
    assert chat.say("mude", tool="mudar").status == "needs_input"
    assert arguments(chat.say(typed)) == [{name: value}]


def test_a_password_in_a_command_keeps_a_closing_sign_as_a_doubt(fill):
    reply = fill("Troque a senha para Nova456!", tool("trocar", "Troca a senha", senha=ask("Qual a nova senha?")))
    assert (reply.status, arguments(reply)) == ("unsure", [{"senha": "Nova456!"}])


def test_an_answer_that_may_hold_its_own_frame_is_a_doubt(talk, stand_in):
    asked = {"name": {"question": "What is the album's name?", "required": True}}
    chat = talk(
        stand_in((200, {})), [{"name": "rename", "description": "Renames", "request": "GET /x", "requirements": asked}]
    )
    chat.say("rename it", tool="rename", locale="en")
    reply = chat.say("It's Summer!!")
    assert reply.status != "done" or arguments(reply) == [{"name": "It's Summer!!"}]


COMMENT = {
    "name": "comentar",
    "description": "Comenta em um chamado",
    "request": "POST /c",
    "fixed": {"interno": True, "X-Origem": {"in": "header", "value": "chat"}},
    "requirements": {"texto": {"question": "Qual o comentário?", "required": True}},
}
SHOW = {
    "name": "ver",
    "description": "Mostra um chamado",
    "request": "GET /t/{id}",
    "requirements": {"id": {"question": "Qual o número do chamado?", "type": "integer"}},
}


def test_a_text_that_reads_like_a_command_is_the_text_until_it_is_said_again(talk, stand_in):
    chat = talk(stand_in((200, {})), [COMMENT, SHOW])
    chat.say("comente", tool="comentar")
    reply = chat.say("Mostra o chamado 12")
    assert (arguments(reply), chat.sent) == ([{"texto": "Mostra o chamado 12"}], [])
    assert (reply.remarks, reply.calls[0].fixed) == ([PHRASEBOOKS["pt"].taken_as_text], {"Interno": "sim"})
    assert (chat.settle("Mostra o chamado 12").status, chat.sent) == ("done", ["/t/12"])
    chat.say("comente", tool="comentar")
    assert chat.say('"Mostra o chamado 12"').remarks == []
