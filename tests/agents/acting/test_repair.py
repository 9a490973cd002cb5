"""What follows a call: repair, unknown outcomes, several calls, and simulated tools."""

import json

import pytest
from pydantic_core import to_json

from despachante.agents.acting.execute import MOST_SPELLINGS
from despachante.agents.acting.repair import MOST_ROUNDS

OK = (200, {"ok": True})
CUSTOMER = "Consulte o cliente de CPF 529.982.247-25"


def tool(name, description, request, **requirements):
    return {"name": name, "description": description, "request": request, "requirements": requirements}


def required(question, kind):
    return {"question": question, "type": kind, "required": True}


LOOK_UP = tool("consultar", "Consulta um cliente pelo CPF", "GET /c", cpf=required("Qual o CPF?", "cpf"))
BLOCK = tool("bloquear", "Bloqueia um cliente pelo CPF", "POST /c", cpf=required("Qual o CPF?", "cpf"))
ORDER = tool("pedido", "Mostra um pedido", "GET /o", id=required("Qual o número do pedido?", "integer"))
DIARY = tool("agenda", "Mostra a agenda de um dia", "GET /a", day=required("Qual o dia?", "date"))


def refusal(field, reason):
    return 422, {"detail": [{"loc": ["query", field], "msg": reason}]}


def blocking(chat):
    return chat.say("Bloqueie o cliente de CPF 529.982.247-25", tool="bloquear")


@pytest.mark.parametrize(
    "rejection",
    [
        refusal("cpf", "String should match pattern"),
        (400, {"title": "Bad request", "errors": [{"pointer": "#/cpf", "detail": "formato inválido"}]}),
        (400, b"CPF em formato invalido"),
    ],
)
def test_a_read_is_respelled_and_says_so(talk, stand_in, rejection):
    chat = talk(stand_in(rejection, OK), [LOOK_UP])
    reply = chat.settle(CUSTOMER, tool="consultar")
    assert (reply.status, chat.sent) == ("done", ["/c?cpf=52998224725", "/c?cpf=529.982.247-25"])
    assert "escrevi “529.982.247-25”" in reply.message
    assert reply.results[0].arguments == {"cpf": "529.982.247-25"}
    assert [(one["blamed"], one["repair"]) for one in reply.trace["attempts"]] == [("cpf", "spelling"), (None, None)]


def test_a_layout_that_the_system_names_is_the_one_tried(talk, stand_in):
    chat = talk(stand_in(refusal("day", "Use MM/DD/YYYY"), OK), [DIARY])
    chat.settle("Mostre a agenda de 3 de abril de 2025", tool="agenda")
    assert chat.sent == ["/a?day=2025-04-03", "/a?day=04%2F03%2F2025"]


def test_a_refused_value_is_asked_for_with_the_systems_reason(talk, stand_in):
    chat = talk(stand_in(refusal("day", "A clínica não abre nesse dia"), OK), [DIARY])
    reply = chat.settle("Mostre a agenda de 25/12/2025", tool="agenda")
    assert (reply.status, reply.calls[0].missing, len(chat.sent)) == ("needs_input", ["day"], 1)
    assert reply.message == "O sistema recusou “25/12/2025”. A clínica não abre nesse dia. Qual o dia?"
    assert (chat.say("26/12/2025").status, chat.sent[1:]) == ("done", ["/a?day=2025-12-26"])


def test_a_value_that_only_the_system_requires_is_asked_for(talk, stand_in):
    entry = tool("vendas", "Lista as vendas", "GET /v", year={"question": "De qual ano?", "type": "year"})
    chat = talk(stand_in(refusal("year", "Field required"), OK), [entry])
    assert "pede mais um dado" in chat.settle("Liste as vendas", tool="vendas").message
    assert (chat.say("2024").status, chat.sent) == ("done", ["/v", "/v?year=2024"])


def test_the_next_candidate_is_offered_and_never_sent_unasked(talk, stand_in):
    chat = talk(stand_in(refusal("id", "Não é um pedido"), OK), [ORDER])
    offer = chat.settle("Mostre o pedido 4512, que o cliente da loja 77 reclamou", tool="pedido")
    assert (offer.status, chat.sent, offer.calls[0].arguments) == ("unsure", ["/o?id=4512"], {"id": 77})
    assert "recusou “4512”. Não é um pedido. Posso tentar com “77”" in offer.message
    assert (chat.say("sim").status, chat.sent[1:]) == ("done", ["/o?id=77"])


def test_a_changed_write_is_confirmed_again_and_has_a_new_key(talk, stand_in):
    chat = talk(stand_in(refusal("cpf", "formato inválido"), OK), [BLOCK])
    first = blocking(chat)
    second = chat.say(confirm=first.pending)
    assert (second.status, second.results[0].outcome) == ("needs_confirmation", "failed")
    again = chat.say(confirm=first.pending)
    assert (again.status, again.pending, again.results[0].outcome) == ("needs_confirmation", second.pending, "failed")
    assert len(chat.sent) == 1
    assert chat.say(confirm=second.pending).status == "done"
    assert [json.loads(one.body)["cpf"] for one in chat.system.seen] == ["52998224725", "529.982.247-25"]
    assert len({one.headers["Idempotency-Key"] for one in chat.system.seen}) == 2


def test_repair_gives_up(talk, stand_in):
    chat = talk(stand_in(refusal("day", "data inválida")), [DIARY])
    replies = [chat.settle("Mostre a agenda de 25/12/2025", tool="agenda")]
    replies += [chat.say(f"{day}/11/2025") for day in range(20, 20 + MOST_ROUNDS)]
    assert [reply.status for reply in replies] == ["needs_input"] * MOST_ROUNDS + ["failed"]
    assert [len(reply.trace["attempts"]) for reply in replies] == [1 + MOST_SPELLINGS] * len(replies)
    assert chat.state.calls == []


def test_a_refusal_that_blames_no_value_is_passed_on_and_can_be_corrected(talk, stand_in):
    chat = talk(stand_in((404, {"detail": "Não existe."}), OK), [ORDER])
    reply = chat.settle("Mostre o pedido 81", tool="pedido")
    assert (reply.status, reply.message) == ("failed", "O sistema recusou “Mostra um pedido”. Não existe.")
    assert (chat.say("não, 18").status, chat.sent) == ("done", ["/o?id=81", "/o?id=18"])


@pytest.mark.parametrize("loss", ["silence", None, (500, b""), (503, {}), (504, b""), (200, b"<html>")])
def test_a_write_with_no_clear_answer_is_unknown_and_not_sent_again(talk, stand_in, loss):
    chat = talk(stand_in(loss, OK), [BLOCK], seconds=2 if loss == "silence" else 30)
    pending = blocking(chat).pending
    reply = chat.say(confirm=pending)
    assert (reply.status, reply.results[0].outcome) == ("failed", "unknown")
    assert "Resultado desconhecido" in reply.message
    for again in (chat.say(confirm=pending), chat.say("sim")):
        assert (again.status, again.results[0].outcome) == ("failed", "unknown")
        assert "Resultado desconhecido" in again.message
    assert len(chat.sent) == 1


@pytest.mark.parametrize(("status", "opening"), [(200, "Feito"), (202, "Aceito")])
def test_a_write_that_is_answered_in_plain_text_is_done_or_accepted(talk, stand_in, status, opening):
    chat = talk(stand_in((status, b"OK")), [BLOCK])
    reply = chat.say(confirm=blocking(chat).pending)
    assert (reply.status, reply.results[0].outcome, reply.results[0].data) == ("done", "done", "OK")
    assert reply.message.startswith(opening)
    assert chat.say("sim").results[0].message.startswith(opening)


def test_a_confirmation_sent_again_gets_its_outcome_and_nothing_of_the_systems(talk, stand_in):
    chat = talk(stand_in((201, {"state": "vip"}), OK), [BLOCK | {"sentence": "Era {state}."}, ORDER])
    pending = blocking(chat).pending
    assert (chat.say(confirm=pending).message, chat.reply.repeated) == ("Era vip.", False)
    chat.settle("Mostre o pedido 81", tool="pedido")
    assert "bloquear" not in chat.say("sim").message
    waiting = blocking(chat).pending
    again = chat.say(confirm=pending)
    [result] = again.results
    assert (again.status, again.repeated, again.pending, result.http_status) == ("done", True, None, 201)
    assert b"vip" not in to_json([again, chat.state])
    assert (len(chat.sent), chat.state.pending) == (2, waiting)


def test_after_a_turn_is_cut_short_the_next_says_so_and_sends_nothing_again(talk, stand_in):
    chat = talk(stand_in(OK), [BLOCK])
    pending = blocking(chat).pending
    chat.state.interrupted = True
    anew = blocking(chat)
    assert (anew.status, "interrompida" in anew.remarks[0]) == ("needs_confirmation", True)
    assert (chat.say(confirm=pending).results[0].outcome, chat.sent) == ("unknown", [])
    assert "interrompida" not in chat.reply.message


def test_the_retries_of_a_read_are_in_the_trace(talk, stand_in):
    reply = talk(stand_in((503, b""), OK), [ORDER]).settle("Mostre o pedido 81", tool="pedido")
    assert [one["http_status"] for one in reply.trace["attempts"]] == [503, 200]
    assert reply.trace["steps"][-1]["step"] == "execute"


def test_each_call_reports_its_own_outcome_and_only_the_refused_one_is_sent_again(talk, stand_in):
    chat = talk(stand_in(refusal("id", "Pedido arquivado"), (500, b""), OK), [ORDER])
    reply = chat.settle("Mostre os pedidos 81, 82 e 83", tool="pedido")
    assert [(one.arguments["id"], one.http_status) for one in reply.results] == [(81, 422), (82, 500), (83, 200)]
    assert [line[:3] for line in reply.message.splitlines() if not line.startswith("Ok")] == [
        "1. ",
        "2. ",
        "3. ",
        "O s",
    ]
    assert (chat.say("91").status, chat.sent[3:]) == ("done", ["/o?id=91"])


def test_a_sentence_is_the_answer(talk, stand_in):
    chat = talk(stand_in((200, {"state": "enviado"})), [ORDER | {"sentence": "O pedido {id} foi {state}."}])
    reply = chat.settle("Mostre o pedido 81", tool="pedido")
    assert reply.message == reply.results[0].sentence == "O pedido 81 foi enviado."


def test_a_mock_is_marked_wherever_it_appears(talk, stand_in):
    chat = talk(stand_in(OK), [BLOCK | {"mock": {"state": "bloqueado"}, "sentence": "Cliente {state}."}])
    shown, done = blocking(chat), chat.say("sim")
    assert done.message == "[simulado] Cliente bloqueado."
    assert "[simulado]" in shown.message
    assert "[simulado]" in chat.say("Conte uma piada sobre papagaios").message
    assert (shown.calls[0].simulated, done.results[0].simulated, chat.sent) == (True, True, [])


def test_a_tool_with_no_system_shows_the_call_that_it_would_make(talk, stand_in):
    chat = talk(stand_in(OK), [{key: value for key, value in ORDER.items() if key != "request"}])
    reply = chat.settle("Mostre o pedido 81", tool="pedido")
    assert (reply.results[0].simulated, chat.sent) == (True, [])
    assert reply.message.startswith("[simulado]")
    assert reply.message.endswith("pedido(id=81)")
