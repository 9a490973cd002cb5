import json
import re
import sqlite3
from contextlib import closing

import pytest

from despachante.console.exits import Exit

pytestmark = pytest.mark.usefixtures("shared_models")

ARTICLE = "Gere um relatório financeiro do mês de abril do ano de 2023 com previsão para os próximos seis meses"
TCU = "Gere o relatório do TCU de 2022"
HIRE = "Cadastre a funcionária Helena Prado, CPF 529.982.247-25, com salário de R$ 4.200,00"


def hired(data_dir):
    with closing(sqlite3.connect(data_dir / "demo.db")) as connection:
        return [name for (name,) in connection.execute("SELECT name FROM employees WHERE cpf = '52998224725'")]


def statuses(ran):
    return [json.loads(line)["status"] for line in ran.out.splitlines()]


def test_the_articles_command(console):
    ran = console(ARTICLE)
    assert ran.code == Exit.OK, ran.out
    assert "demonstração" in ran.err
    assert "Ferramenta: relatorio_financeiro" in ran.out
    assert re.search(r"Para qual mês\?\s+│ abril\s+│ 4 ", ran.out)
    assert "/report?month=4&year=2023&forecast=true&forecast_months=6\n" in ran.out
    assert re.search(r"Previsão para os próximos 6 meses\n╭.*│ maio de 2023", ran.out, re.DOTALL)


def test_json_is_all_that_stdout_holds(console):
    reply = json.loads(console("--json", *TCU.split()).out)
    assert (reply["status"], reply["calls"][0]["arguments"]) == ("done", {"year": 2022})
    assert reply["results"][0]["data"]


def test_a_missing_value_is_asked_for(console):
    unanswered = console("Gere o relatório do TCU")
    assert unanswered.code == Exit.NEEDS_INPUT
    assert "Falta um dado: De qual ano?" in unanswered.out
    answered = console("Gere o relatório do TCU", lines=["", "2022"])
    assert answered.code == Exit.OK
    assert "/tcu-report?year=2022" in answered.out


@pytest.mark.parametrize(
    ("lines", "code", "names"),
    [([], Exit.NEEDS_CONFIRMATION, []), (["não"], Exit.NO_TOOL, []), (["sim"], Exit.OK, ["Helena Prado"])],
)
def test_a_write_needs_a_yes(console, data_dir, lines, code, names):
    ran = console(HIRE, lines=lines)
    assert (ran.code, hired(data_dir)) == (code, names)
    assert "Confirma?" in ran.out
    assert ran.out.count("Qual o salário?") == 1


@pytest.mark.parametrize("command", [f"{HIRE}, sala 12 do 3º andar, ramal 4471", f"{TCU} até as 15h30"])
def test_a_piped_yes_settles_no_doubt(console, data_dir, command):
    for ran in (console("--json", command, lines=["sim", "sim"]), console("--json", lines=[command, "sim", "sim"])):
        replies = [json.loads(line) for line in ran.out.splitlines()]
        assert (ran.code, hired(data_dir), replies[1]["status"]) == (Exit.UNSURE, [], "unsure")
        assert not any(reply["results"] for reply in replies)


def test_a_typed_yes_settles_a_doubt(console, monkeypatch):
    monkeypatch.setattr("despachante.console.commands.session.at_terminal", lambda: True)
    assert statuses(console("--json", f"{TCU} até as 15h30", lines=["sim"])) == ["unsure", "done"]


def test_a_dry_run_sends_nothing(console, data_dir):
    ran = console("--dry-run", HIRE, lines=["sim"])
    assert (ran.code, hired(data_dir)) == (Exit.OK, [])
    assert re.search(r"POST http://\S+/employees", ran.out)
    assert "nada foi enviado" in ran.err


def test_no_tool_in_the_chosen_language(console):
    ran = console("--locale", "en", "Conte uma piada sobre papagaios")
    assert ran.code == Exit.NO_TOOL
    assert "What I can do" in ran.out


def test_a_conversation_outlives_a_bad_line_and_ends_on_a_farewell(console):
    ran = console("--json", lines=["a" * 8001, "Gere o relatório do TCU", "2022", "Sair", TCU])
    assert (ran.code, statuses(ran)) == (Exit.OK, ["needs_input", "done"])
    assert "8,000" in ran.err


def test_a_piped_conversation_owns_up_to_an_earlier_failure(console, faulty_catalog):
    ran = console("--json", "--catalog", faulty_catalog("down"), lines=[TCU, "sim"])
    assert (ran.code, statuses(ran)) == (Exit.FAILED, ["failed", "no_tool"])


def test_catalogs_add_up(console, faulty_catalog, tmp_path):
    (tmp_path / "more.yaml").write_text("tools: [{name: abrir_portao, description: Abre o portão da garagem}]", "utf-8")
    catalogs = ["--catalog", faulty_catalog("down"), "--catalog", "more.yaml"]
    ran = console("--json", "--dry-run", *catalogs, lines=[TCU, "Abra o portão da garagem"])
    assert [json.loads(line)["calls"][0]["name"] for line in ran.out.splitlines()] == ["relatorio_tcu", "abrir_portao"]


@pytest.mark.parametrize(("fault", "words"), [("down", "Não consegui"), ("slow", "a tempo"), ("html", "não é JSON")])
def test_a_faulty_system_gives_a_plain_message(console, faulty_catalog, monkeypatch, fault, words):
    monkeypatch.setenv("DESPACHANTE_TIMEOUT_SECONDS", "1")
    ran = console("--catalog", faulty_catalog(fault), TCU)
    assert (ran.code, ran.err) == (Exit.FAILED, "")
    assert words in ran.out
