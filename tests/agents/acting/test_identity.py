"""Roles, values bound to the caller, the forwarded token, and the audit."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_core import to_json
from stdnum.br import cpf

from despachante.agents.command import CommandError
from despachante.agents.conversation import Caller
from despachante.settings import load_settings
from despachante.store.audit import Audit
from despachante.store.database import open_database
from despachante.store.opening import open_store
from despachante.tools.errors import CatalogError
from despachante.tools.redaction import mask_cpfs

OK = (200, {"ok": True})
ANA = Caller("jwt:ana", frozenset({"rh"}), {"hr": {"id": "1042"}}, "header.payload.signature")
BIA = Caller("key:bia", frozenset())
MINE = "Mostre o meu holerite de maio"
PAYSLIP = {
    "name": "holerite",
    "description": "Mostra o holerite de um mês",
    "request": "GET /payslips/{id}",
    "requirements": {
        "id": {"question": "Qual a matrícula?", "type": "integer", "from_caller": "hr.id"},
        "month": {"question": "De qual mês?", "type": "month", "required": True},
    },
}
RAISE = {
    "name": "reajustar_salario",
    "description": "Reajusta o salário de um funcionário",
    "request": "POST /raises/{cpf}",
    "roles": ["rh"],
    "requirements": {
        "cpf": {"question": "Qual o CPF?", "type": "cpf"},
        "salary": {"question": "Qual o novo salário?", "type": "money", "required": True, "sensitive": True},
        "pin": {"question": "Qual a senha de aprovação?", "required": True, "sensitive": True},
    },
}
RAISING = "Reajuste o salário do CPF 529.982.247-25 para R$ 7.350,00"


@pytest.fixture
def audit(tmp_path):
    with open_database(tmp_path) as engine:
        yield Audit(engine)


def raising(chat):
    chat.say(RAISING)
    return chat.say("girassol azul")


def test_a_tool_outside_the_roles_is_nowhere(talk, stand_in):
    chat = talk(stand_in(OK), [PAYSLIP, RAISE], BIA)
    assert b"eajusta" not in to_json(chat.say(RAISING))
    with pytest.raises(CommandError, match="no tool named"):
        chat.say(RAISING, tool="reajustar_salario")


def test_a_role_that_is_lost_takes_the_waiting_call_with_it(talk, stand_in):
    chat = talk(stand_in(OK), [PAYSLIP, RAISE], ANA)
    pending = raising(chat).pending
    chat.caller = Caller(ANA.name, frozenset())
    assert (chat.say(confirm=pending).status, chat.sent) == ("no_tool", [])


def test_a_bound_value_comes_from_the_caller_whatever_is_said(talk, stand_in):
    chat = talk(stand_in(OK), [PAYSLIP], ANA)
    assert chat.settle(MINE).status == "done"
    for attempt in ("Mostre o holerite de maio da matrícula 2077", "não, 2077", "e da matrícula 2077?"):
        assert chat.say(attempt).status == "unsure"
        assert "2077" in chat.reply.message
        chat.agree()
    with pytest.raises(CommandError, match="identity"):
        chat.say(arguments={"id": 2077})
    assert set(chat.sent) == {"/payslips/1042?month=5"}


def test_a_bound_value_that_the_system_refuses_is_not_asked_for(talk, stand_in):
    chat = talk(stand_in((422, {"detail": [{"loc": ["path", "id"], "msg": "Desligado"}]})), [PAYSLIP], ANA)
    assert chat.settle(MINE).status == "failed"


@pytest.mark.parametrize("caller", [BIA, Caller(), Caller("jwt:x", frozenset(), {"hr": {"id": "none"}})])
def test_a_caller_without_the_claim_sends_nothing(talk, stand_in, caller):
    chat = talk(stand_in(OK), [PAYSLIP], caller)
    reply = chat.say("Mostre o holerite de maio da matrícula 2077")
    assert (reply.status, chat.sent) == ("failed", [])
    assert "hr.id" in reply.message


def test_the_token_goes_only_to_a_system_that_takes_it_and_is_never_shown(talk, stand_in):
    plain = talk(stand_in(OK), [PAYSLIP], ANA)
    plain.settle(MINE)
    assert "Authorization" not in plain.system.seen[0].headers
    chat = talk(stand_in((200, {"echo": ANA.token})), [PAYSLIP], ANA, auth={"type": "caller"})
    reply = chat.settle(MINE)
    assert chat.system.seen[0].headers["Authorization"] == f"Bearer {ANA.token}"
    assert ANA.token.encode() not in to_json([reply, chat.state])
    chat.caller = Caller("key:ana", frozenset(), ANA.claims)
    assert ("JWT" in chat.say(MINE).message, len(chat.sent)) == (True, 1)


def test_a_system_has_one_authorization(talk, stand_in):
    with pytest.raises(CatalogError, match="Keep one"):
        talk(stand_in(OK), [PAYSLIP], auth={"type": "caller"}, headers={"authorization": "Bearer shared"})


def test_the_audit_has_the_call_without_its_sensitive_values(talk, stand_in, audit):
    chat = talk(stand_in((201, {"salary": 7350})), [RAISE], ANA, audit)
    raising(chat)
    chat.say("não, R$ 8.150,00")
    assert list(audit.export()) == []
    chat.say("sim")
    [record], [request] = audit.export(), chat.system.seen
    assert json.loads(request.body) == {"salary": 8150, "pin": "girassol azul"}
    assert record["id"] == request.headers["Idempotency-Key"]
    assert (record["caller"], record["outcome"], record["http_status"]) == ("jwt:ana", "done", 201)
    assert record["messages"] == ["***"] * 3  # the sensitive text might be anywhere in them
    assert record["arguments"] == {"cpf": "***", "salary": "***", "pin": "***"}
    assert record["request"].endswith("/raises/%2A%2A%2A")


def test_the_audit_keeps_the_words_around_a_sensitive_value_that_has_a_shape(talk, stand_in, audit):
    shaped = RAISE | {"requirements": {name: RAISE["requirements"][name] for name in ("cpf", "salary")}}
    chat = talk(stand_in(OK), [shaped], ANA, audit)
    for message in (RAISING, "não, R$ 8.150,00", "sim"):
        chat.say(message)
    assert [one["messages"] for one in audit.export()] == [["Reajuste o salário do CPF *** para ***", "não, ***"]]


def test_every_attempt_at_a_read_with_other_values_is_audited(talk, stand_in, audit):
    entry = {"name": "c", "description": "Consulta um cliente", "request": "GET /c"}
    entry["requirements"] = {"cpf": {"question": "Qual o CPF?", "type": "cpf", "required": True}}
    chat = talk(stand_in((400, b"cpf: formato errado"), OK), [entry], audit=audit)
    chat.settle("Consulte o cliente 52998224725", tool="c")
    assert [(one["outcome"], one["messages"]) for one in audit.export()] == [
        (outcome, ["Consulte o cliente ***"]) for outcome in ("failed", "done")
    ]


def test_nothing_is_sent_that_the_audit_cannot_store(talk, stand_in, audit):
    chat = talk(stand_in(OK), [RAISE], ANA, audit)
    raising(chat)
    with audit.engine.begin() as connection:
        connection.exec_driver_sql("DROP TABLE audit")
    reply = chat.say("sim")
    assert (reply.status, reply.results[0].outcome, chat.sent) == ("failed", "not_sent", [])
    assert "auditoria" in reply.message


def test_an_audit_that_fails_afterwards_does_not_hide_the_result(talk, stand_in, audit):
    chat = talk(stand_in(OK), [RAISE], ANA, audit)
    raising(chat)
    with audit.engine.begin() as connection:
        connection.exec_driver_sql("CREATE TRIGGER t BEFORE UPDATE ON audit BEGIN SELECT RAISE(FAIL, 'full'); END")
    assert chat.say("sim").status == "done"
    assert [(one["outcome"], one["finished"]) for one in audit.export()] == [("unknown", None)]


@settings(deadline=None, max_examples=100, derandomize=True, database=None)
@given(
    st.from_regex(r"[1-9][0-9]{8}", fullmatch=True),
    st.sampled_from(["{}{}{}{}", "{}.{}.{}-{}", "{} {} {} {}", "{}{}{}-{}"]),
    st.sampled_from(["", "CPF ", "cpf:", "pedido 12 ", "/c/", "번호는", "R$ 10 ao "]),
    st.sampled_from(["", ".", " e 3 outros", "&a=1", "입니다"]),
)
def test_a_cpf_is_masked_however_it_is_written(base, layout, before, after):
    ending = next(f"{n:02}" for n in range(100) if cpf.is_valid(f"{base}{n:02}"))
    assert mask_cpfs(before + layout.format(base[:3], base[3:6], base[6:], ending) + after) == f"{before}***{after}"


@pytest.mark.parametrize(
    ("text", "masked"),
    [("o CPF dele é 52998224726", "o CPF dele é ***"), ("529.982.247-26", "***"), ("pedido 52998224726", None)],
)
def test_a_mistyped_cpf_is_masked_and_another_number_is_not(text, masked):
    assert mask_cpfs(text) == (masked or text)


def test_the_read_of_a_new_record_is_audited_too(talk, stand_in, data_dir):
    system = stand_in((201, b"", {"Location": "/people/52998224725?key=k1"}), (200, {"id": 7}))
    with open_store(load_settings()) as store:
        chat = talk(system, [{"name": "criar", "description": "Cria", "request": "POST /people"}], audit=store.audit)
        assert chat.say(confirm=chat.say("crie", tool="criar").pending).results[0].data == {"id": 7}
        audited = [(one["effect"], one["request"], one["http_status"]) for one in store.audit.export()]
    assert audited == [("write", f"POST {system.url}/people", 201), ("read", f"GET {system.url}/people/***", 200)]
