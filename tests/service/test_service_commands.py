import logging
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from despachante.agents.calls import Doubt
from despachante.agents.interpreting.interpreter import Interpreter

ARTICLE = "Gere um relatório financeiro do mês de abril do ano de 2023 com previsão para os próximos seis meses"
TCU = "Gere o relatório do TCU de 2022"
HIRE = "Cadastre a funcionária Helena Prado, CPF 529.982.247-25, com salário de R$ 4.200,00"


def say(client, **body):
    reply = client.post("/v1/commands", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def waiting_hire(client, name, cpf):
    key = say(client, command="Cadastre um funcionário", tool="cadastrar_funcionario")["conversation"]
    shown = say(client, conversation=key, arguments={"name": name, "cpf": cpf, "salary": 3000})
    assert (shown["status"], shown["results"]) == ("needs_confirmation", [])
    return key, shown["pending"]


def test_a_read_runs_at_once(client):
    reply = say(client, command=ARTICLE)
    assert reply["status"] == "done"
    assert len(reply["results"][0]["data"]["Previsão para os próximos 6 meses"]) == 6


def test_a_question_and_its_answer(client):
    asked = say(client, command="Gere o relatório do TCU")
    assert (asked["status"], asked["calls"][0]["missing"]) == ("needs_input", ["year"])
    done = say(client, command="2022", conversation=asked["conversation"])
    assert (done["status"], done["calls"][0]["arguments"]) == ("done", {"year": 2022})
    assert done["conversation"] == asked["conversation"]


def test_a_write_waits_for_a_yes_and_can_then_be_looked_up(client):
    key, _ = waiting_hire(client, "Zuleica Braga", "39053344705")
    assert say(client, conversation=key, command="sim")["results"][0]["http_status"] == 201
    found = say(client, command="Mostre a ficha funcional da funcionária Zuleica Braga")
    assert "Ficha funcional de Zuleica Braga" in found["results"][0]["data"]


def test_simultaneous_confirmations_send_once(client):
    key, pending = waiting_hire(client, "Otávio Nunes", "11144477735")
    with ThreadPoolExecutor(8) as pool:
        body = {"conversation": key, "confirm": pending}
        replies = list(pool.map(lambda _: client.post("/v1/commands", json=body), range(8)))
    assert {reply.status_code for reply in replies} <= {200, 409}
    answered = [reply.json() for reply in replies if reply.status_code == 200]
    assert {result["http_status"] for reply in answered for result in reply["results"]} == {201}
    assert [reply["repeated"] for reply in answered].count(False) == 1
    again = say(client, **body)
    assert (again["status"], again["repeated"], again["results"][0]["data"]) == ("done", True, None)


def test_an_edit_voids_the_confirmation_and_a_refused_one_does_not(client):
    key, old = waiting_hire(client, "Ivo Reis", "12345678909")
    new = say(client, conversation=key, arguments={"salary": 3500})["pending"]
    assert client.post("/v1/commands", json={"conversation": key, "arguments": {"shoe": 42}}).status_code == 422
    stale = say(client, conversation=key, confirm=old)
    assert (stale["results"], stale["pending"]) == ([], new)
    assert say(client, conversation=key, command="cancela")["status"] == "no_tool"
    assert say(client, conversation=key, confirm=new)["results"] == []


def test_a_fault_in_a_turn_leaves_nothing_to_confirm_again(client, monkeypatch):
    key, pending = waiting_hire(client, "Ivo Reis", "12345678909")
    with monkeypatch.context() as patch:
        patch.setattr("despachante.agents.acting.execute.Executor.execute", lambda *_: 1 / 0)
        body = {"conversation": key, "confirm": pending}
        assert client.post("/v1/commands", json=body, headers={"connection": "close"}).status_code == 500
    again = say(client, conversation=key, confirm=pending)
    assert (again["repeated"], again["results"][0]["outcome"]) == (True, "unknown")


def test_neither_the_store_nor_the_log_has_a_conversations_id_or_values(serving, shared_models, tmp_path, caplog):
    with caplog.at_level(logging.INFO), serving(data_dir=tmp_path) as client:
        key, pending = waiting_hire(client, "Ivo Reis", "12345678909")
        assert b"Ivo Reis" not in (tmp_path / "store.db").read_bytes()
        assert say(client, conversation=key, confirm=pending)["status"] == "done"
    stored, logged = (tmp_path / "store.db").read_bytes().decode("latin-1"), str(list(map(vars, caplog.records)))
    assert ("Ivo Reis" in stored, "/v1/commands" in logged) == (True, True)  # the audit, and the request's line
    assert [word for word in (key, pending, "12345678909") if word in stored + logged] == []


def test_unknown_and_expired_conversations(serving, shared_models):
    with serving(conversation_minutes=0.001) as client:
        expired = say(client, command="sim")["conversation"]
        time.sleep(0.1)
        for key in (expired, "unknown"):
            reply = client.post("/v1/commands", json={"command": "sim", "conversation": key})
            assert reply.status_code == 404
            assert "expired" in reply.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"confirm": "x"},
        {"conversation": "x", "confirm": "x", "arguments": {"salary": 1}},
        {"command": TCU, "tools": []},
    ],
)
def test_an_ambiguous_message_is_refused(client, body):
    assert client.post("/v1/commands", json=body).status_code == 422


def test_llm_api_returns_the_systems_json(client):
    assert client.get("/llm_api", params={"command": TCU}).json() == say(client, command=TCU)["results"][0]["data"]


def test_llm_api_never_writes(client):
    reply = client.get("/llm_api", params={"command": HIRE})
    assert reply.status_code == 200
    assert "/v1/commands" in reply.json()["text"]
    assert list(client.get("/llm_api", params={"command": "sim"}).json()) == ["text"]
    key, pending = waiting_hire(client, "Helena Prado", "52998224725")
    assert say(client, conversation=key, confirm=pending)["status"] == "done"  # the demo refuses a CPF that it has


def test_llm_api_never_runs_a_doubtful_call(client, monkeypatch):
    read = Interpreter.interpret

    def doubting(*arguments):
        found = read(*arguments)
        found.calls[0].doubts.append(Doubt("value", "2022"))
        return found

    monkeypatch.setattr(Interpreter, "interpret", doubting)
    assert "Não tenho certeza" in client.get("/llm_api", params={"command": TCU}).json()["text"]


@pytest.mark.parametrize(("fault", "words"), [("down", "Não consegui"), ("slow", "a tempo"), ("html", "não é JSON")])
def test_a_faulty_system_gives_a_plain_message(serving, shared_models, faulty_catalog, fault, words):
    with serving(catalog=[faulty_catalog(fault)], timeout_seconds=1 if fault == "slow" else 30) as client:
        assert client.get("/").json()["demo"] is False
        reply = say(client, command=TCU)
        assert reply["status"] == "failed"
        assert words in reply["message"]
        assert client.get("/llm_api", params={"command": TCU}).json() == {"text": reply["message"]}


def test_a_page_has_what_it_needs_to_draw_a_call(client):
    reply = say(client, command="Gere o relatório financeiro de abril de 2019", tool="relatorio_financeiro")
    assert "mínimo" in reply["calls"][0]["problems"]["year"]
    assert reply["tools"] == client.get("/v1/tools").json()["tools"][:1]
    kind, _, year, *_ = reply["tools"][0]["requirements"]
    assert (kind["type"], kind["options"][0], year["schema"]["minimum"]) == ("enum", "resumo", 2020)
    assert reply["trace"]["parts"][0]["candidates"][0]["name"] == "relatorio_financeiro"
    assert [one["step"] for one in reply["trace"]["steps"]] == ["read"]
    key = reply["conversation"]
    reply = say(client, conversation=key, arguments={"year": 2021}, call=0, dry_run=True)
    reply = say(client, conversation=key, confirm=reply["pending"]) if reply["pending"] else reply
    assert (reply["status"], reply["results"], reply["trace"]["attempts"]) == ("ready", [], [])
    assert "month=4&year=2021" in reply["trace"]["plan"][0]["request"]


def test_a_rival_tool_is_described_and_can_be_chosen(client, monkeypatch):
    read = Interpreter.interpret

    def doubting(self, command, tools, chosen):
        found = read(self, command, tools, chosen)
        found.calls[0].doubts += [] if chosen else [Doubt("tool", "produtos_mais_vendidos")]
        return found

    monkeypatch.setattr(Interpreter, "interpret", doubting)
    reply = say(client, command=TCU)
    assert (reply["status"], reply["calls"][0]["rivals"]) == ("unsure", ["produtos_mais_vendidos"])
    assert [tool["name"] for tool in reply["tools"]] == ["relatorio_tcu", "produtos_mais_vendidos"]
    chosen = say(client, conversation=reply["conversation"], command="produtos_mais_vendidos")
    assert chosen["calls"][0]["name"] == "produtos_mais_vendidos"


def test_a_page_can_tell_a_new_command_from_an_answer_and_gets_the_remarks_apart(client):
    asked = say(client, command="Gere o relatório do TCU", tool="relatorio_tcu")
    again = say(client, conversation=asked["conversation"], command="não sei")
    assert (asked["trace"]["command"], asked["remarks"]) == ("Gere o relatório do TCU", [])
    assert "command" not in again["trace"]
    assert again["remarks"] == ["Não entendi a resposta."]
