"""Names become ids."""

from dataclasses import replace

import pytest

from despachante.agents.command import CommandError
from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.turn import Turn
from despachante.settings import load_settings
from despachante.store.opening import open_store
from tests.agents.conftest import Chat


def ticket(reply):
    [call] = reply.calls
    return call.values.get("project"), call.values.get("number")


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("fecha o chamado do elevador", ("suporte", 1)),
        ("fecha o do CARRINHO, por favor", ("loja", 1)),
        ("fecha o chamado do terreo", ("suporte", 1)),
        ("fecha o chamado do elevadro", ("suporte", 1)),
        ("fecha o chamado do projetor", ("suporte", 2)),  # the other one is closed already
        ("fecha o 7", ("loja", 7)),
        ("fecha o #1 da loja", ("loja", 1)),
        ("no suporte, fecha o chamado 1", ("suporte", 1)),
        ("please close the ticket about the elevador", ("suporte", 1)),
        ("7번 티켓을 닫아 주세요", ("loja", 7)),
    ],
)
def test_a_mention_finds_its_record_and_the_card_names_it(chat, desk, command, meant):
    reply = chat.say(command, tool="fechar")
    [title] = (one["title"] for one in desk.tickets if (one["project"], one["number"]) == meant)
    assert (reply.status, ticket(reply)) == ("needs_confirmation", meant)
    assert f"#{meant[1]} {title}" in reply.message
    assert reply.calls[0].records["number"][0].label == f"#{meant[1]} {title}"
    assert desk.writes == []


def test_a_slip_is_forgiven_as_a_doubt(chat):
    reply = chat.say("passa o 7 pro Otavoi", tool="atribuir")
    assert reply.calls[0].values["assignees"] == [3]
    assert ("value", "Otavoi") in [(one.reason, one.text) for one in reply.calls[0].doubts]


@pytest.mark.parametrize(
    "answer", [{"command": "a de vendas"}, {"command": "a segunda"}, {"command": "Vidal"}, {"choice": 1}]
)
def test_namesakes_are_asked_about(chat, desk, answer):
    reply = chat.say("passa o 7 pra helena", tool="atribuir")
    assert reply.status == "needs_input"
    assert [(one.label, one.detail) for one in reply.choices] == [
        ("Helena Prado", "financeiro"),
        ("Helena Vidal", "vendas"),
    ]
    assert "2. Helena Vidal (vendas)" in reply.message
    chat.say(confirm=chat.say(**answer).pending)
    assert desk.writes == [("/projects/loja/tickets/7", {"assignees": [2]})]


def test_a_choice_that_was_not_offered_is_an_error(chat):
    chat.say("passa o 7 pra Helena", tool="atribuir")
    with pytest.raises(CommandError, match="from 0 to 1"):
        chat.say(choice=2)


def test_a_number_in_two_projects_is_asked_about(chat):
    assert [one.detail for one in chat.say("fecha o 1", tool="fechar").choices] == ["suporte", "loja"]
    assert ticket(chat.say("o da loja")) == ("loja", 1)


def test_another_surname_is_another_person_and_the_nearest_is_offered(chat):
    reply = chat.say("passa o 7 pro Otávio Mendes", tool="atribuir")
    assert (reply.status, [one.label for one in reply.choices]) == ("needs_input", ["Otávio Reis"])
    assert "Não encontrei “Otávio Mendes”" in reply.message
    reply = chat.say("sim")
    assert (reply.status, reply.calls[0].values["assignees"]) == ("needs_confirmation", [3])


def test_a_record_that_does_not_exist_is_never_replaced_by_the_last_one(chat):
    chat.say(confirm=chat.say("passa o 7 pro Tiago", tool="atribuir").pending)
    for command in ("fecha o chamado da geladeira", "fecha o 55"):
        reply = chat.say(command, tool="fechar")
        assert (reply.status, reply.calls[0].missing) == ("needs_input", ["number"])
    assert ticket(chat.say("o do carrinho")) == ("loja", 1)


def test_evidence_says_where_each_value_came_from(chat):
    call = chat.say("passa o do cupom pra mim", tool="atribuir").calls[0]
    assert call.values["assignees"] == [4]
    said = {name: (one.text, one.source) for name, one in call.evidence.items()}
    assert said == {
        "number": ("o do cupom", "reply"),
        "project": ("o do cupom", "reply"),
        "assignees": ("mim", "caller"),
    }
    assert chat.say("fecha o 7", tool="fechar").calls[0].evidence["state"].source == "catalog"


def test_a_label_is_looked_up_in_its_tickets_project_and_again_when_that_changes(chat):
    assert chat.say("marca o chamado do cupom como urgente", tool="etiquetar").calls[0].values["label"] == 20
    assert chat.say(arguments={"number": "elevador"}).calls[0].values == {
        "project": "suporte",
        "number": 1,
        "label": 10,
    }
    with pytest.raises(CommandError, match="comes with the record"):
        chat.say(arguments={"project": "loja"})


def test_a_correction_names_another_record(chat):
    chat.say("passa o 7 pro Tiago", tool="atribuir")
    assert chat.say("não, pro Otávio").calls[0].values == {"project": "loja", "number": 7, "assignees": [3]}


@pytest.mark.parametrize(
    ("command", "assignees"), [("atribui o 4 também ao Otávio", [4, 3]), ("tira o Tiago do chamado 4", [])]
)
def test_a_records_list_is_added_to_or_taken_from(chat, desk, command, assignees):
    chat.say(confirm=chat.say(command, tool="atribuir").pending)
    assert desk.writes == [("/projects/suporte/tickets/4", {"assignees": assignees})]


def test_the_fields_of_line_items_are_linked(chat, desk):
    chat.say("monta a escala", tool="escalar")
    reply = chat.say(arguments={"turnos": [{"quem": "Tiago", "horas": 8}, {"quem": "Helena", "horas": 4}]})
    assert len(reply.choices) == 2
    assert "Helena Prado" in chat.say("a do financeiro").card
    chat.say("sim")
    assert desk.writes == [("/shifts", {"turnos": [{"quem": 4, "horas": 8}, {"quem": 1, "horas": 4}]})]


def test_reading_and_dry_runs_send_nothing_unless_look_ups_are_asked_for(chat, desk):
    message = Message("passa o chamado do cupom pro Tiago", "atribuir")
    for reply in (
        chat.agent.interpret(message, desk.catalog),
        chat.say(message.command, tool="atribuir", dry_run=True),
    ):
        [call] = reply.calls
        assert (call.values, call.missing) == ({"number": "cupom", "assignees": ["Tiago"]}, [])
        assert (call.not_looked_up, call.request, desk.reads) == (["number", "assignees"], None, [])
        assert "Tiago (não consultado)" in reply.message
    [call] = chat.agent.interpret(replace(message, look_up=True), desk.catalog).calls
    assert (call.values, call.not_looked_up) == ({"project": "loja", "number": 7, "assignees": [4]}, [])
    assert desk.writes == []


def test_look_ups_are_the_callers_own_and_are_audited(chat, desk, data_dir):
    with open_store(load_settings()) as store:
        agent = replace(chat.agent, audit=store.audit)
        ana, bia, caio = (
            Chat(agent, desk, Caller(name, frozenset(roles)))
            for name, roles in (("ana", ["rh"]), ("bia", ["rh"]), ("caio", []))
        )
        for who in (ana, ana, bia):
            assert who.say("reajusta o salário do Tiago", tool="reajustar").calls[0].values == {"id": 4}
        reply = caio.say("reajusta o salário do Tiago", tool="reajustar")
        audited = [(one["caller"], one["tool"]) for one in store.audit.export()]
    assert (reply.status, reply.choices, "Nunes" in repr(reply)) == ("needs_input", [], False)
    assert (desk.reads, audited) == (["/salaries"] * 2, [("ana", "salario.list"), ("bia", "salario.list")])


def test_a_record_newer_than_the_cached_list_is_found(chat, desk):
    chat.say("passa o 7 pro Tiago", tool="atribuir")
    desk.people.append({"id": 5, "name": "Zeca Lopes"})
    assert chat.say(arguments={"assignees": ["Zeca"]}).calls[0].values["assignees"] == [5]


def test_a_look_up_that_fails_says_so_and_writes_nothing(chat, desk):
    desk.faults["/people"] = 500
    reply = chat.say("passa o 7 pro Tiago", tool="atribuir")
    assert (reply.status, reply.pending, desk.writes, desk.reads.count("/people")) == ("failed", None, [], 1)
    assert "Não consegui consultar “Tiago”" in reply.message


def test_a_card_says_what_a_write_always_sets(chat):
    reply = chat.say("fecha o 7", tool="fechar")
    assert (reply.calls[0].fixed, reply.card.splitlines()[-1]) == ({"Situação": "fechado"}, "  Situação: fechado")


def test_details_are_written_as_answers_are(chat, desk):
    turn = Turn(chat.agent, desk.catalog, State(), Message("oi", locale="pt"), Caller())
    entity = replace(desk.catalog[0].returns.entity, details=("state", "total", "due"))
    row = desk.tickets[0] | {"total": 1200.5, "due": "2026-03-20"}
    assert turn.directory.record(entity, row).detail == "suporte · aberto · 1.200,50 · 20/03/2026"


def test_rows_that_lack_the_entitys_value_are_a_slip_in_the_catalog(chat, desk):
    desk.people = [{"ID": 4, "name": "Tiago Nunes"}]
    reply = chat.say("passa o 7 pro Tiago", tool="atribuir")
    assert (reply.status, "`value` and `rows` of entities.pessoa" in reply.message) == ("failed", True)


def test_the_caller_may_be_named_after_the_record(chat):
    assert chat.say("coloca o chamado 7 no meu nome", tool="atribuir").calls[0].values["assignees"] == [4]
