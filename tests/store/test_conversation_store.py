import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from multiprocessing import get_context

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import select, update

from despachante.store.conversations import BusyConversation, Conversations, UnknownConversation
from despachante.store.database import FILE, StoreError, open_database, transaction
from despachante.store.schema import conversations, metadata
from despachante.store.sealing import digest


def rows(engine):
    with engine.connect() as connection:
        return connection.execute(select(conversations)).all()


def test_migrations_build_the_schema(engine):
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_state_survives_a_restart_in_a_private_file(tmp_path):
    with open_database(tmp_path) as engine:
        key = Conversations(engine, 60).create("ana", "ação")
    with open_database(tmp_path) as engine:
        assert Conversations(engine, 60).claim(key, "ana").state == "ação"
    assert (tmp_path / FILE).stat().st_mode & 0o077 == 0


def test_a_claim_holds_until_the_release(engine):
    store = Conversations(engine, 60)
    key = store.create("ana", "first")
    first = store.claim(key, "ana")
    with pytest.raises(BusyConversation):
        store.claim(key, "ana")
    store.release(first, "second")
    second = store.claim(key, "ana")
    assert (second.state, second.interrupted) == ("second", False)


def test_a_dead_turns_claim_lapses_and_its_late_release_changes_nothing(engine):
    now = 0
    store = Conversations(engine, 600, lambda: now)
    key = store.create("ana", "first")
    frozen = store.claim(key, "ana")
    now = 60
    heir = store.claim(key, "ana")
    assert (heir.state, heir.interrupted) == ("first", True)
    store.release(heir, "recovered")
    store.release(frozen, "late")
    assert store.claim(key, "ana").state == "recovered"


def test_a_slow_turn_keeps_its_claim(engine, monkeypatch):
    monkeypatch.setattr("despachante.store.conversations.LEASE_SECONDS", 0.2)
    now = 0
    store = Conversations(engine, 600, lambda: now)
    key = store.create("ana", "first")
    with store.renewing(store.claim(key, "ana")):
        now, deadline = 100, time.monotonic() + 30
        while rows(engine)[0].held_until < now and time.monotonic() < deadline:
            time.sleep(0.02)
        with pytest.raises(BusyConversation):
            store.claim(key, "ana")


@pytest.mark.parametrize("limit", ["IDLE_MS", "LOCK_MS"])
def test_a_frozen_replica_does_not_hold_the_others(tmp_path, postgres_url, monkeypatch, limit):
    with open_database(tmp_path, postgres_url) as engine:
        store = Conversations(engine, 60)
        key = store.create("ana", "first")
        monkeypatch.setattr(f"despachante.store.database.{limit}", 2000)
        with suppress(StoreError), transaction(engine) as frozen:
            frozen.execute(update(conversations).values(holder="frozen"))
            try:
                waited = store.claim(key, "ana").state
            except StoreError as error:
                waited = str(error)
    assert ("first" if limit == "IDLE_MS" else "lock timeout") in waited


def test_a_row_gives_away_neither_its_state_nor_its_id_and_cannot_change_hands(engine):
    store = Conversations(engine, 60)
    key = store.create("ana", "Senha123!")
    [row] = rows(engine)
    assert [word for word in (key, "Senha123!") if word in str(tuple(row))] == []
    with pytest.raises(InvalidTag):
        AESGCM(bytes.fromhex(row.digest)).decrypt(row.sealed[:12], row.sealed[12:], b"ana")
    with transaction(engine) as connection:
        connection.execute(update(conversations).values(caller="bia"))
    with pytest.raises(UnknownConversation):
        store.claim(key, "bia")


def test_one_of_many_simultaneous_claims_wins(engine):
    store, start = Conversations(engine, 60), threading.Barrier(8)

    def claim(key):
        start.wait()
        try:
            return store.claim(key, "ana").state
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
    store.release(store.claim(used, "ana"), "a")
    now = 100
    with pytest.raises(UnknownConversation):
        store.claim(idle, "ana")
    new = store.create("ana", "c")
    store.sweep()
    assert {row.digest for row in rows(engine)} == {digest(used), digest(new)}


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
