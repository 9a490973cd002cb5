import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from despachante.console.exits import Exit
from despachante.settings import load_settings
from despachante.store.opening import open_store

CATALOG = """
tools:
  - name: holerite
    description: Mostra o holerite
    effect: read
    roles: [pessoal]
    mock: {net: 4200}
    sentence: "Matrícula {id}: {net} reais."
    requirements:
      id: {question: "Qual a matrícula?", type: integer, from_caller: matricula}
"""


def test_keys_are_created_listed_and_revoked(console):
    created = console("keys", "create", "João [b]", "--role", "rh", "--claim", "cpf=52998224725")
    secret = created.out.strip()
    listed = console("keys", "list").out
    assert "João [b]" in listed
    assert secret.split("_")[1] in listed
    assert secret.split("_")[2] not in listed + created.err
    assert "52998224725" not in listed
    assert [console("keys", "revoke", one).code for one in (secret.split("_")[1], "absent")] == [Exit.OK, Exit.USAGE]


def test_the_list_shows_expiry_and_last_use(console):
    before = datetime.now(UTC)
    secret = console("keys", "create", "ana", "--expires", "90d").out.strip()
    days = [moment + timedelta(90) for moment in (before, datetime.now(UTC))]  # midnight may pass
    unused = console("keys", "list").out
    assert (any(f"expires {day:%Y-%m-%d}" in unused for day in days), "UTC" in unused) == (True, False)
    with open_store(load_settings()) as store:
        store.keys.note_use(store.keys.find(secret))
        store.keys.create("bia", [], {}, expires=86_400)
    used = console("keys", "list").out
    assert ("expired 1970-01-02" in used, used.count("UTC")) == (True, 1)


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["keys", "create", " "], "empty"),
        (["keys", "create", "ana", "--role", "rh,ti"], "Repeat --role"),
        (["keys", "create", "ana", "--claim", "matricula"], "has no value"),
        (["keys", "create", "ana", "--expires", "90"], "like 90d"),
        (["keys", "create", "ana", "--expires", "2020-01-01"], "has passed"),
        (["audit", "--since", "18/03/2026"], "not a date"),
    ],
)
def test_bad_arguments(console, argv, cause):
    ran = console(*argv)
    assert (ran.code, cause in ran.err) == (Exit.USAGE, True)


def test_a_database_that_cannot_be_used_is_a_setup_error(console, monkeypatch):
    monkeypatch.setenv("DESPACHANTE_DATABASE_URL", "nonsense")
    assert console("audit").code == Exit.SETUP


def test_the_console_acts_as_a_credential_and_is_audited(console, shared_models, tmp_path, monkeypatch):
    (tmp_path / "c.yaml").write_text(CATALOG, "utf-8")

    def ask(*key):
        monkeypatch.setenv("DESPACHANTE_CREDENTIAL", console("keys", "create", *key).out.strip() if key else "dsp_0")
        return console("--catalog", "c.yaml", "Mostre o meu holerite", lines=["sim"])

    assert (ask().code, ask("bia").code) == (Exit.SETUP, Exit.NO_TOOL)
    shown = ask("ana", "--role", "pessoal", "--claim", "matricula=1042").out
    assert "%) [simulado]" in shown
    assert "[simulado] Matrícula 1042: 4200 reais." in shown
    [record] = map(json.loads, console("audit", "--since", "2020-01-01").out.splitlines())
    assert (record["caller"], record["arguments"], record["outcome"]) == ("key:ana", {"id": 1042}, "done")
    assert console("audit", "--since", "2200-01-01").out == ""
    monkeypatch.setenv("DESPACHANTE_AUDIT_DAYS", "1")
    with closing(sqlite3.connect(tmp_path / "data" / "store.db")) as store, store:
        store.execute("UPDATE audit SET started = started - 25 * 3600")
    ask("bia")
    assert console("audit").out == ""
