"""Text is taken as it was typed."""

import pytest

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
