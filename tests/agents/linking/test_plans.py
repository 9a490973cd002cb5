"""What was shown can be referred to, and one command may need several calls."""

import pytest

from despachante.agents.linking.finding import MOST_ROWS


def tickets(reply):
    return [(call.values.get("project"), call.values.get("number")) for call in reply.calls]


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("fecha o segundo", [2]),
        ("fecha o último", [4]),
        ("fecha o 1", [1]),  # the shop has a 1 too, which wasn't shown
        ("fecha o do wifi", [4]),
        ("fecha o do segundo andar", [4]),
        ("fecha os dois primeiros", [1, 2]),
        ("fecha o primeiro e o terceiro", [1, 4]),
        ("fecha os chamados 1, 2 e 4", [1, 2, 4]),
        ("fecha todos", [1, 2, 4]),
        ("fecha todos, menos o do projetor", [1, 4]),
        ("can you close the second one please", [2]),
        ("두 번째 티켓을 닫아 줘", [2]),
    ],
)
def test_the_rows_that_were_shown_can_be_referred_to(chat, command, meant):
    chat.settle("lista os chamados do suporte", tool="listar")
    assert tickets(chat.say(command, tool="fechar")) == [("suporte", number) for number in meant]


@pytest.mark.parametrize("command", ["fecha o quinto", "fecha esse", "fecha", "fecha todos menos o da geladeira"])
def test_a_reference_that_picks_no_one_row_is_asked_about(chat, command):
    chat.settle("lista os chamados do suporte", tool="listar")
    assert chat.say(command, tool="fechar").status == "needs_input"


def test_a_new_record_passes_to_the_next_commands(chat, desk):
    chat.say(confirm=chat.say("abre um chamado na loja: o frete está errado", tool="abrir").pending)
    chat.say(confirm=chat.say("atribui pro Tiago", tool="atribuir").pending)
    reply = chat.say(confirm=chat.say("fecha ele", tool="fechar").pending)
    assert desk.writes == [
        ("/projects/loja/tickets", {"title": "o frete está errado"}),
        ("/projects/loja/tickets/90", {"assignees": [4]}),
        ("/projects/loja/tickets/90", {"state": "closed"}),
    ]
    assert reply.results[0].title == "Fechar chamado: #90 o frete está errado"


def test_a_project_said_once_serves_every_number_and_a_correction(chat):
    assert tickets(chat.say("fecha o 1 e o 7 da loja", tool="fechar")) == [("loja", 1), ("loja", 7)]
    chat.say("fecha o 7 da loja", tool="fechar")
    assert tickets(chat.say("não, o 1")) == [("loja", 1)]


def test_asking_for_more_at_the_end_of_a_list_keeps_its_rows(chat):
    chat.settle("lista os chamados do suporte", tool="listar")
    chat.say("mais")
    assert tickets(chat.say("fecha o segundo", tool="fechar")) == [("suporte", 2)]


def test_a_title_that_sounds_like_an_order_is_still_the_title(chat):
    chat.say("abre um chamado na loja", tool="abrir")
    assert chat.say("Lista de produtos não fecha").calls[0].values["title"] == "Lista de produtos não fecha"


def test_a_follow_up_narrows_by_a_name(chat):
    chat.settle("lista os chamados do suporte", tool="listar")
    reply = chat.settle("só os do Tiago")
    assert (reply.calls[0].values, "Wi-Fi" in reply.message) == ({"project": "suporte", "responsavel": 4}, True)


@pytest.mark.parametrize(("fault", "outcomes"), [(None, ["done", "done"]), (403, ["failed", "not_sent"])])
def test_a_call_waits_for_the_record_that_an_earlier_one_makes(chat, desk, fault, outcomes):
    desk.faults = {"/projects/loja/tickets": fault} if fault else {}
    reply = chat.say('abre um chamado "Frete errado" na loja e atribui pro Tiago')
    assert [(call.name, call.from_call) for call in reply.calls] == [("abrir", {}), ("atribuir", {"number": 0})]
    assert (reply.status, "o do passo 1" in reply.card, desk.writes) == ("needs_confirmation", True, [])
    assert [one.outcome for one in chat.say("sim").results] == outcomes
    assert desk.writes[1:] == ([] if fault else [("/projects/loja/tickets/90", {"assignees": [4]})])


def test_a_bulk_write_runs_on_the_rows_that_were_confirmed(chat, desk):
    reply = chat.say("fecha todos os chamados do Otávio", tool="fechar")
    assert tickets(reply) == [("suporte", 1), ("suporte", 2), ("loja", 1)]
    assert all(title in reply.card for title in ("Elevador", "Projetor do auditório", "Carrinho"))
    desk.tickets[-1]["assignees"] = desk.tickets[0]["assignees"]
    assert chat.say("sim").status == "done"
    assert [path for path, _ in desk.writes] == [f"/projects/{project}/tickets/{n}" for project, n in tickets(reply)]


@pytest.mark.parametrize(("status", "last"), [(500, "not_sent"), (403, "done")])
def test_a_bulk_write_stops_at_an_unknown_outcome_and_reports_each_row(chat, desk, status, last):
    chat.say("fecha todos os chamados do Otávio", tool="fechar")
    desk.faults["/projects/suporte/tickets/2"] = status
    reply = chat.say("sim")
    assert [one.outcome for one in reply.results] == ["done", "unknown" if status == 500 else "failed", last]
    named = zip(("Elevador", "Projetor", "Carrinho"), reply.message.splitlines(), strict=True)
    assert all(title in line for title, line in named)


def test_one_answer_or_correction_serves_every_row(chat):
    chat.say("passa todos os chamados do Otávio pra Helena", tool="atribuir")
    assert [call.values["assignees"] for call in chat.say("a primeira").calls] == [[1]] * 3
    assert [call.values["assignees"] for call in chat.say("não, pro Tiago").calls] == [[4]] * 3


def test_a_word_that_describes_the_rows_is_never_dropped(chat):
    assert chat.say("fecha todos os chamados verdes do Otávio", tool="fechar").status == "needs_input"
    assert chat.say("fecha todos os chamados do Zeca", tool="fechar").status == "needs_input"


def test_all_of_them_after_a_count_are_the_rows_that_were_counted(chat):
    chat.settle("quantos chamados tem na loja?", tool="listar")
    assert tickets(chat.say("fecha todos", tool="fechar")) == [("loja", 1), ("loja", 7)]


def test_too_many_rows_are_refused(chat, desk):
    desk.tickets += [desk.tickets[0] | {"number": 100 + n} for n in range(MOST_ROWS)]
    reply = chat.say("fecha todos os chamados do Otávio", tool="fechar")
    assert (reply.status, reply.pending, f"mais de {MOST_ROWS}" in reply.message) == ("needs_input", None, True)


def test_of_several_numbers_one_that_is_not_found_is_asked_for_and_the_rest_stay(chat):
    assert tickets(chat.say("feche os chamados 91, 2 e 4", tool="fechar")) == [(None, None)]
    assert tickets(chat.say("o 7")) == [("loja", 7), ("suporte", 2), ("suporte", 4)]


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("fecha os do Otávio", [("loja", 1)]),
        ("fecha os chamados do Otávio", [("suporte", 1), ("suporte", 2), ("loja", 1)]),
    ],
)
def test_a_description_with_no_noun_picks_among_the_rows_of_the_last_list(chat, command, meant):
    chat.settle("lista os chamados da loja", tool="listar")
    assert tickets(chat.say(command, tool="fechar")) == meant
