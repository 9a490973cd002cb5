"""A database at revision 2 opens whole. Its rows, in revision_2/database.json, were written by the code of 1ea61b8."""

import json
import os
import threading
from pathlib import Path

import psycopg
import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine

from despachante.agents.conversation import Caller, Message
from despachante.agents.dialogue.agent import Agent
from despachante.service.state.storage import take_turn
from despachante.store.audit import Audit
from despachante.store.conversations import Conversations
from despachante.store.database import FILE, open_database
from despachante.store.keys import Keys
from despachante.store.sealing import digest, unseal
from despachante.tools.catalogs.catalog import load_catalog

FOLDER = Path(__file__).parent / "revision_2"
OLD = json.loads((FOLDER / "database.json").read_text("utf-8"))
ROWS = OLD["rows"]
PRIVATE = ["Girassol", "52998224725", *(row["id"] for row in ROWS["conversations"])]


@pytest.fixture
def old(tmp_path, database_url):
    """The old database, with the pages that expired conversations left free."""
    engine = create_engine(
        database_url.replace(":", "+psycopg:", 1) if database_url else f"sqlite:///{tmp_path / FILE}"
    )
    config, tables = Config(), MetaData()
    config.set_main_option("script_location", "despachante.store:migrations")
    with engine.begin() as connection:
        if not database_url:
            connection.exec_driver_sql("PRAGMA secure_delete = OFF")  # SQLite's own default; some builds change it
        config.attributes["connection"] = connection
        command.upgrade(config, "2")
        tables.reflect(connection)
        for name, rows in ROWS.items():
            connection.execute(tables.tables[name].insert(), rows)
        expired = [ROWS["conversations"][0] | {"id": f"expired{n}", "expires": 0} for n in range(100)]
        connection.execute(tables.tables["conversations"].insert(), expired)
        connection.exec_driver_sql("DELETE FROM conversations WHERE expires = 0")
        if database_url:
            connection.exec_driver_sql("ANALYZE conversations")  # as autovacuum does; the planner keeps samples
    yield engine
    engine.dispose()


def pages(engine):
    if engine.dialect.name == "sqlite":
        return Path(engine.url.database).read_bytes()
    with engine.connect() as connection:
        connection.exec_driver_sql("CHECKPOINT")
        files = (
            "SELECT pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class "
            "WHERE relkind IN ('r', 'i', 't') AND pg_relation_filepath(oid) IS NOT NULL"
        )
        return b"".join(connection.exec_driver_sql(files).scalars())


def test_no_plain_text_is_left_in_any_page(old, tmp_path, database_url):
    assert [word for word in PRIVATE if word.encode() in pages(old)] == PRIVATE
    with open_database(tmp_path, database_url):
        assert [word for word in PRIVATE if word.encode() in pages(old)] == []


def test_a_transaction_in_another_database_does_not_keep_the_plain_text(old, tmp_path, database_url):
    if not database_url:
        pytest.skip("only PostgreSQL has other databases")
    with psycopg.connect(os.environ["TEST_POSTGRES_URL"]) as other:
        other.execute("SELECT txid_current()")
        (ending := threading.Timer(1, other.commit)).start()
        with open_database(tmp_path, database_url):
            assert [word for word in PRIVATE if word.encode() in pages(old)] == []
        ending.join()


def test_keys_audit_and_waiting_calls_survive(old, tmp_path, database_url, interpreter):
    with open_database(tmp_path, database_url) as engine:
        key = Keys(engine).find(OLD["key"])
        assert (key.claims, key.expires, key.last_used) == ({"matricula": "7"}, None, None)
        assert list(Audit(engine).export()) == ROWS["audit"]
        agent = Agent(interpreter, load_catalog([FOLDER / "catalog.yaml"], {}))
        store = Conversations(engine, 60, lambda: ROWS["audit"][0]["started"])

        def confirm(name):
            sent = OLD[name]
            return take_turn(agent, store, sent["conversation"], Message(confirm=sent["confirm"]), Caller("key:ana"))[1]

        done = confirm("waiting")
        assert (done.status, done.results[0].arguments) == ("done", {"cpf": "52998224725", "senha": "Girassol-22"})
        assert confirm("finished").results == []
        cut_short = confirm("cut_short")
        assert (cut_short.results, "não sei o resultado" in cut_short.message) == ([], True)


def test_what_was_sealed_by_revision_3_stays_readable():
    assert digest("an-id") == "32f46840630b4bfb614fa06b4c8af09353cd0dda1346a412fb5dacb2204c1f60"
    assert (
        unseal("an-id", "ana", bytes.fromhex("6002663ca2981d27b9dfa6272d3c68680d04a55d78ea120203ec7000b8a1d0d2117d"))
        == "ação"
    )
