"""Two replicas on one real PostgreSQL. One is a process of its own, so that it can be killed."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from despachante.service.catalog import DEMO_CATALOG
from despachante.settings import load_settings
from despachante.store.opening import open_store
from tests.ports import free_port


def wait_for(condition):
    for _ in range(1800):
        with suppress(httpx.TransportError):
            if condition():
                return
        time.sleep(0.1)
    pytest.fail("Waited for three minutes.")


def say(replica, **body):
    reply = replica.post("/v1/commands", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


@pytest.fixture
def system(stand_in, postgres_url, data_dir, monkeypatch):
    system = stand_in((201, {"id": 1}), "silence")
    monkeypatch.setenv("DEMO_URL", system.url)
    monkeypatch.setenv("DESPACHANTE_CATALOG", str(DEMO_CATALOG))
    monkeypatch.setenv("DESPACHANTE_DATABASE_URL", postgres_url)
    return system


@pytest.fixture
def mortal(system):
    port = free_port()
    command = [sys.executable, Path(__file__).parents[2] / "main.py", "--port", str(port)]
    with (
        subprocess.Popen(command, env=os.environ) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        try:
            wait_for(lambda: process.poll() is not None or client.get("/ready").status_code == 200)
            yield client, process
        finally:
            process.kill()


def test_a_conversation_moves_between_replicas_and_a_killed_write_is_neither_repeated_nor_lost(
    system, mortal, serving, shared_models
):
    first, process = mortal
    with serving() as second, open_store(load_settings()) as store, ThreadPoolExecutor(8) as pool:
        _, secret = store.keys.create("ana", [], {})
        for replica in (first, second):
            replica.headers["Authorization"] = f"Bearer {secret}"

        def hire(name):
            key = say(first, command="Cadastre um funcionário", tool="cadastrar_funcionario")["conversation"]
            say(second, conversation=key, arguments={"name": name})
            say(first, conversation=key, command="529.982.247-25")
            return {"conversation": key, "confirm": say(second, conversation=key, command="R$ 3.000,00")["pending"]}

        yes = hire("Ivo Reis")
        replies = list(pool.map(lambda replica: replica.post("/v1/commands", json=yes), [first, second] * 4))
        assert {reply.status_code for reply in replies} <= {200, 409}
        ran = [reply.json() for reply in replies if reply.json().get("repeated") is False]
        assert [one["outcome"] for reply in ran for one in reply["results"]] == ["done"]

        yes = hire("Rui Melo")
        lost = pool.submit(first.post, "/v1/commands", json=yes)
        wait_for(lambda: len(system.seen) == 2)
        process.kill()
        assert isinstance(lost.exception(), httpx.TransportError)
        assert second.post("/v1/commands", json=yes).status_code == 409
        with store.conversations.engine.begin() as connection:  # a minute passes
            connection.exec_driver_sql("UPDATE conversations SET held_until = held_until - 60")
        for again in (yes, {"conversation": yes["conversation"], "command": "sim"}):
            assert [one["outcome"] for one in say(second, **again)["results"]] == ["unknown"]

        assert [json.loads(request.body)["name"] for request in system.seen] == ["Ivo Reis", "Rui Melo"]
        records = list(store.audit.export())
        assert [(one["arguments"]["name"], one["outcome"]) for one in records] == [
            ("Ivo Reis", "done"),
            ("Rui Melo", "unknown"),
        ]
        assert [one["id"] for one in records] == [request.headers["Idempotency-Key"] for request in system.seen]
