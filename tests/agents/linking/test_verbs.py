"""A command's verb and its records correct what the models made of it."""

from dataclasses import replace

import pytest

from despachante.agents.calls import Call, Evidence, Interpretation
from despachante.agents.command import Command
from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.agent import Agent
from despachante.agents.dialogue.turn import Turn
from despachante.agents.dialogue.understanding import read
from despachante.agents.linking.verbs import deletes, to_delete
from tests.agents.conftest import Chat
from tests.sketches import NOW


def named(desk, name):
    return next(tool for tool in desk.catalog if tool.name == name)


class Misreading:
    """The real models, but for one wrong first reading."""

    def __init__(self, interpreter, call):
        self.real, self.call, self.nearness = interpreter, call, interpreter.nearness

    def interpret(self, command, tools, chosen):
        found, call, self.call = self.real.interpret(command, tools, chosen), self.call, None
        return Interpretation([call], found.trace) if call else found


@pytest.fixture
def misread(desk, interpreter):
    def calls(text, call):
        agent = Agent(Misreading(interpreter, call), desk.catalog)
        return read(Turn(agent, desk.catalog, State(), Message(text), Caller()), text).calls

    return calls


def test_an_order_to_close_is_no_list(misread):
    calls = misread("Feche os chamados 1, 2 e 4", Call("listar"))
    assert {call.name for call in calls} == {"fechar"}


def test_the_closed_ones_are_no_order_to_close(misread):
    assert [call.name for call in misread("fechados do Tiago", Call("listar"))] == ["listar"]


def test_a_name_goes_to_the_requirement_whose_records_have_it(misread, desk, monkeypatch):
    def mentions(said):
        words = Evidence("Vendas", said.index("Vendas"), len(said))
        return misread(said, Call("listar", {"project": "Vendas"}, {"project": words}))[0].mentions

    desk.people.append({"id": 5, "name": "Vendas Online"})
    # A large entity's names are not looked for in the command.
    tool = named(desk, "listar")
    project, person = tool.requirements
    person = replace(person, entity=replace(person.entity, search=person.entity.list))
    monkeypatch.setattr(desk, "catalog", [replace(tool, requirements=(project, person))])
    assert mentions("lista os chamados de Vendas") == {"responsavel": "Vendas"}
    assert mentions("lista os chamados do projeto Vendas") == {"project": "Vendas"}


@pytest.mark.parametrize(
    ("language", "said", "deleted"),
    [
        ("pt", "apaga o chamado da impressora", True),
        ("pt", "pode excluir o 12?", True),
        ("pt", "deleta esse", True),
        ("pt", "remova o segundo", True),
        ("en", "delete the ticket about the printer", True),
        ("ko", "티켓을 삭제해 줘", True),
        ("pt", "apaga o prazo do chamado 12", False),
        ("pt", "remove do chamado 12 a etiqueta", False),
        ("pt", "apaga esse comentário", False),
        ("en", "remove 2 labels from ticket 12", False),
        ("ko", "티켓에서 라벨을 삭제해 줘", False),
    ],
)
def test_what_is_to_be_deleted_is_the_verbs_own_object(desk, language, said, deleted):
    assert to_delete(named(desk, "fechar").returns.entity, Command.of(said, language, NOW)) == deleted


def test_a_tool_that_removes_a_label_deletes_no_ticket(desk):
    close, label = named(desk, "fechar"), named(desk, "etiquetar")
    tools = [close, replace(label, description="Remove uma etiqueta"), replace(close, description="Exclui um chamado")]
    assert [deletes(tool, close.returns.entity) for tool in tools] == [False, False, True]


@pytest.mark.parametrize(
    "said", ["apaga o chamado do elevador", "exclui o chamado 4", "delete ticket 4", "apaga a pessoa Tiago"]
)
def test_a_record_to_delete_is_not_closed_instead(chat, misread, said):
    reply = chat.say(said)
    assert (reply.status, reply.calls, reply.suggestions, misread(said, Call("fechar"))) == ("no_tool", [], [], [])


def test_a_tool_that_deletes_still_does(desk, interpreter):
    erase = replace(named(desk, "fechar"), name="excluir", title="Excluir chamado", description="Exclui um chamado")
    reply = Chat(Agent(interpreter, [*desk.catalog, erase]), desk, Caller()).say("exclui o chamado 4")
    assert [(call.name, call.values["number"]) for call in reply.calls] == [("excluir", 4)]


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("atribui o chamado 2 pro Tiago e o 7 pro Otávio", [(2, [4]), (7, [3])]),
        ("atribui o do elevador pro Tiago, o do cupom pro Otávio", [(1, [4]), (7, [3])]),
        ("assign ticket 2 to Tiago and ticket 7 to Otávio", [(2, [4]), (7, [3])]),
        ("atribui o 2 e o 7 pro Tiago", [(2, [4]), (7, [4])]),
    ],
)
def test_a_request_with_no_verb_has_the_first_ones(chat, said, wanted):
    calls = chat.say(said, tool="atribuir").calls
    assert [(call.values["number"], call.values["assignees"]) for call in calls] == wanted
    assert all(one.text == said[one.start : one.end] for call in calls for one in call.evidence.values())


def test_an_order_to_list_is_no_correction_of_the_card(chat):
    chat.say("fecha o 7", tool="fechar")
    assert {call.name for call in chat.say("lista os chamados do Otávio").calls} == {"listar"}


def test_another_tools_order_is_no_answer_to_which_one(chat):
    assert len(chat.settle("lista os chamados da Helena", tool="listar").choices) == 2
    assert {call.name for call in chat.say("feche todos os chamados do Otávio").calls} == {"fechar"}
