"""A password is sent whole, and is in nothing that is shown or kept."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_core import to_jsonable_python
from rich.console import Console

from despachante.agents.conversation import Message
from despachante.console.output.display import Display
from despachante.service.chat.bodies import ChatRequest
from despachante.service.chat.calling import respond
from despachante.service.chat.history import exchanges
from despachante.store.audit import Audit
from despachante.store.database import open_database
from despachante.tools.tool import Requirement, Tool
from despachante.tools.transports.http import Endpoint
from despachante.tools.transports.masking import masked
from despachante.tools.transports.run import preview

OK = (200, {"ok": True})
CHANGING = "Troque a senha do usuário joao de Velha123 para Nova456"
CHANGE = {
    "name": "trocar_senha",
    "description": "Troca a senha de um usuário",
    "request": "POST /users/{usuario}/password",
    "sentence": "A senha de {usuario} agora é {senha}.",
    "requirements": {
        "usuario": {"question": "Qual o usuário?", "required": True},
        "senha": {"question": "Qual a nova senha?", "required": True, "in": "query"},
    },
}
ORDER = {
    "name": "pedido",
    "description": "Mostra um pedido",
    "request": "GET /o",
    "requirements": {"id": {"question": "Qual o número do pedido?", "type": "integer", "required": True}},
}


@pytest.fixture
def audit(tmp_path):
    with open_database(tmp_path) as engine:
        yield Audit(engine)


@pytest.fixture
def start(talk, stand_in, audit):
    def started(*replies, **password):
        change = CHANGE | {"requirements": dict(CHANGE["requirements"])}
        change["requirements"]["senha"] = change["requirements"]["senha"] | password
        return talk(stand_in(*replies), [change, ORDER], audit=audit)

    return started


def told(chat, *replies):
    """All but the arguments, and what the console draws."""
    console, parts = Console(file=io.StringIO(), width=200), to_jsonable_python(replies)
    for reply in replies:
        Display(console, chat.agent.catalog).show(reply)
    for one in (one for reply in parts for one in (*reply["calls"], *reply["results"])):
        one.update(arguments=None, values=None)
    return json.dumps(parts, ensure_ascii=False) + console.file.getvalue()


def test_neither_the_new_password_nor_the_old_is_shown_or_audited(start, audit):
    chat = start((200, {"echo": {"senha": "Nova456"}}))
    read = chat.agent.interpret(Message(CHANGING), chat.agent.catalog)
    replies = [read, chat.say(CHANGING), chat.say(arguments={"usuario": "joao", "senha": "Nova456"}), chat.say("sim")]
    assert chat.sent == ["/users/joao/password?senha=Nova456"]
    assert replies[2].calls[0].arguments == replies[3].results[0].arguments == {"usuario": "joao", "senha": "Nova456"}
    assert "Nova senha: ***" in replies[2].message
    assert replies[3].message == "A senha de joao agora é ***."
    [record] = audit.export()
    assert (record["messages"], record["arguments"]) == (["***"], {"usuario": "joao", "senha": "***"})
    everything = told(chat, *replies) + str(record)
    assert [word for word in ("Velha123", "Nova456") if word in everything] == []


def test_a_refused_password_is_asked_for_again_and_not_quoted(start, audit):
    chat = start((400, {"message": "Nova456 é fraca"}), OK)
    chat.say(CHANGING)
    chat.say(arguments={"usuario": "joao", "senha": "Nova456"})
    replies = [chat.say("sim"), chat.say("Forte789"), chat.say("sim")]
    assert replies[0].message == "O sistema recusou “***”. *** é fraca. Qual a nova senha?"
    assert chat.sent[1:] == ["/users/joao/password?senha=Forte789"]
    everything = told(chat, *replies) + str(list(audit.export()))
    assert [word for word in ("Velha123", "Nova456", "Forte789") if word in everything] == []


def test_an_invalid_password_is_not_quoted(start):
    chat = start(OK, pattern=r"^\S{12,}$")
    chat.say("Troque a senha do usuário joao", tool="trocar_senha")
    reply = chat.say("Curta12")
    assert (reply.calls[0].missing, "Curta12" in told(chat, reply)) == (["senha"], False)


def test_a_changed_password_needs_a_new_confirmation_though_it_looks_the_same(start):
    chat = start(OK)
    chat.say(CHANGING)
    shown = chat.say(arguments={"usuario": "joao", "senha": "Nova456"})
    chat.state.calls[0].values["senha"] = "Outra789"
    assert (chat.say(confirm=shown.pending).status, chat.sent) == ("needs_confirmation", [])


def test_the_command_is_not_audited_under_another_tool_and_the_next_one_is(start, audit):
    chat = start(OK)
    chat.say(f"{CHANGING}, do pedido 81", tool="trocar_senha")
    chat.say(tool="pedido")
    chat.settle(arguments={"id": 81})
    chat.settle("Mostre o pedido 82", tool="pedido")
    *earlier, last = (one["messages"] for one in audit.export())
    assert ({text for messages in earlier for text in messages}, last) == ({"***"}, ["Mostre o pedido 82"])


def test_a_catalog_can_say_that_a_value_is_no_secret(start):
    chat = start(OK, sensitive=False)
    chat.say(CHANGING)
    assert "Nova456" in chat.say(arguments={"usuario": "joao", "senha": "Nova456"}).message


def test_the_final_message_of_a_chat_completion_masks_it(start):
    agent = start(OK).agent
    call = {"name": "trocar_senha", "arguments": '{"usuario": "joao", "senha": "Nova456"}'}
    result = {"role": "function", "name": "trocar_senha", "content": '{"senha": "Nova456"}'}
    request = ChatRequest(messages=[{"role": "assistant", "function_call": call}, result])
    answer = respond(agent, agent.catalog, request, exchanges(request.messages))
    assert answer.text == "trocar_senha (usuario: joao, senha: ***)\n- senha: ***"


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.text(min_size=4).filter(lambda text: "*" not in text) | st.integers(1000))
def test_any_secret_is_masked_where_it_is_nested_or_repeated(secret):
    requirements = (Requirement("user.key", "", path=("user", "key"), secret=True), Requirement("note", ""))
    tool = Tool("t", "", requirements, transport=Endpoint("GET", "https://erp.example.com", "/a"))
    arguments = {"user": {"key": secret}, "note": f"→{secret}←"}
    assert masked(tool, arguments)["user"] == {"key": "***"}
    assert str(secret) not in masked(tool, arguments)["note"]
    assert "user%5Bkey%5D=***&" in preview(tool, masked(tool, arguments))
    assert arguments["user"]["key"] == secret
