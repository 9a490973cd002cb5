import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from store.conversations import BusyConversation, Conversations, UnknownConversation
from store.database import FILE, StoreError, open_database
from store.schema import conversations, metadata


def test_migrations_build_the_schema(engine):
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_state_survives_a_restart_in_a_private_file(tmp_path):
    with open_database(tmp_path) as engine:
        key = Conversations(engine, 60).create("ana", "ação")
    with open_database(tmp_path) as engine:
        assert Conversations(engine, 60).claim(key, "ana") == "ação"
    assert (tmp_path / FILE).stat().st_mode & 0o077 == 0


def test_a_claim_holds_until_the_release(engine):
    store = Conversations(engine, 60)
    key = store.create("ana", "first")
    store.claim(key, "ana")
    with pytest.raises(BusyConversation):
        store.claim(key, "ana")
    store.release(key, "second")
    assert store.claim(key, "ana") == "second"


def test_one_of_many_simultaneous_claims_wins(engine):
    store, start = Conversations(engine, 60), threading.Barrier(8)

    def claim(key):
        start.wait()
        try:
            return store.claim(key, "ana")
        except BusyConversation:
            return "busy"

    with ThreadPoolExecutor(8) as pool:
        for _ in range(10):
            assert sorted(pool.map(claim, [store.create("ana", "won")] * 8)) == ["busy"] * 7 + ["won"]


def test_a_conversation_belongs_to_its_caller(engine):
    store = Conversations(engine, 60)
    with pytest.raises(UnknownConversation):
        store.claim(store.create("ana", "state"), "bia")
    with pytest.raises(UnknownConversation):
        store.claim("a\0b", "ana")


def test_conversations_expire_after_their_last_turn_and_are_deleted(engine):
    now = 0
    store = Conversations(engine, 60, lambda: now)
    used, idle = store.create("ana", "a"), store.create("ana", "b")
    now = 50
    store.release(used, store.claim(used, "ana"))
    now = 100
    with pytest.raises(UnknownConversation):
        store.claim(idle, "ana")
    new = store.create("ana", "c")
    store.sweep()
    with engine.connect() as connection:
        assert set(connection.scalars(select(conversations.c.id))) == {used, new}


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / FILE).write_text("not a database " * 100)
    with pytest.raises(StoreError, match=r"store\.db can't be used"), open_database(tmp_path):
        pass


def test_a_newer_database_is_refused(tmp_path):
    with open_database(tmp_path), closing(sqlite3.connect(tmp_path / FILE)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(StoreError, match="newer release"), open_database(tmp_path):
        pass


def test_replicas_that_start_together_migrate_once(tmp_path, database_url):
    context = get_context("fork")
    together = context.Barrier(3)

    def start():
        together.wait()
        with open_database(tmp_path, database_url):
            pass

    replicas = [context.Process(target=start) for _ in range(3)]
    for replica in replicas:
        replica.start()
    assert [replica.join(60) or replica.exitcode for replica in replicas] == [0, 0, 0]


@pytest.mark.parametrize(
    "url",
    [
        "mysql://u:hunter2@localhost/db",
        "hunter2",
        "postgresql://u:p@hunter2@localhost/db",
        "postgres://u:hunter2@/db?host=",
    ],
)
def test_a_bad_address_is_refused_without_its_password(tmp_path, url):
    with pytest.raises(StoreError, match="DESPACHANTE_DATABASE_URL") as refusal:
        open_database(tmp_path, url + str(tmp_path) * url.endswith("=")).__enter__()
    assert "hunter2" not in str(refusal.value)
