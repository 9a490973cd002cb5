import threading
import time

import pytest


def test_alive_at_once_and_ready_after_loading(serving, interpreter, monkeypatch):
    loaded = threading.Event()
    monkeypatch.setattr("despachante.agents.loading.load_interpreter", lambda *_: loaded.wait(60) and interpreter)
    with serving(wait=False) as client:
        alive = client.get("/").json()
        assert (alive["status"], alive["demo"]) == ("alive", True)
        assert "demo company" in alive["message"]
        for early in (client.get("/ready"), client.post("/v1/interpret", json={"command": "oi"})):
            assert (early.status_code, early.json()["status"], early.headers["retry-after"]) == (503, "loading", "2")
        assert client.post("/v1/interpret", json={"command": " "}).status_code == 422
        loaded.set()
        assert any(time.sleep(0.1) or client.get("/ready").status_code == 200 for _ in range(600))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"embedder": "nobody/absent"}, "scripts/run models pull"), ({"catalog": ["absent.yaml"]}, "absent.yaml")],
)
def test_a_failure_to_load_is_reported(serving, settings, cause):
    with serving(**settings) as client:
        ready = client.get("/ready")
        assert (ready.status_code, ready.json()["status"]) == (503, "failed")
        assert cause in ready.json()["detail"]
        assert client.get("/").status_code == 200


def test_an_unexpected_failure_does_not_load_for_ever(serving, monkeypatch):
    monkeypatch.setattr("despachante.agents.loading.load_interpreter", lambda *_: 1 / 0)
    with serving() as client:
        assert "ZeroDivisionError" in client.get("/ready").json()["detail"]


def test_the_hosts_variables_start_no_export_of_requests(serving, monkeypatch):
    started = []
    monkeypatch.setattr("fastapi.telemetry._runtime._export_endpoint", started.append)
    monkeypatch.setenv("FASTAPI_OTEL_AUTO_CONFIGURE", "true")
    with serving() as client:
        assert client.get("/ready").status_code == 200
    assert not started
