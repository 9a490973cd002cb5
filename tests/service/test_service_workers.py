"""`serve --workers`: several processes that act as one service."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx

from despachante.console.exits import Exit
from despachante.service.state.minutes import Minutes
from tests.ports import free_port


@contextmanager
def workers(**variables):
    port = free_port()
    command = [sys.executable, Path(__file__).parents[2] / "main.py", "--port", str(port), "--workers", "2"]
    with (
        subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.PIPE, text=True) as process,
        # A connection for each request, so that both workers get some.
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", headers={"Connection": "close"}, timeout=60, trust_env=False
        ) as client,
    ):
        try:
            yield process, client
        finally:
            process.terminate()


def test_workers_share_the_rate_and_the_metrics_and_stop_together(data_dir):
    with workers(DESPACHANTE_REQUESTS_PER_MINUTE="6") as (process, client):
        ready = (line for line in process.stderr if "Ready, with" in line)
        next(ready), next(ready)
        children = [int(one) for one in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]
        codes = []
        for paused in children:
            os.kill(paused, signal.SIGSTOP)
            try:
                body = {"command": "Gere o relatório do TCU de 2022"}
                codes += [client.post("/v1/interpret", json=body).status_code for _ in range(4)]
                metrics = client.get("/metrics").text
            finally:
                os.kill(paused, signal.SIGCONT)
        assert codes == [200] * 6 + [429] * 2
        assert 'despachante_requests_total{code="200",route="/v1/interpret"} 6.0' in metrics
        assert "despachante_ready 1.0" in metrics
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
        assert not [one for one in children if Path(f"/proc/{one}").exists()]


def test_a_catalog_that_cannot_load_stops_every_worker(data_dir):
    with workers(DESPACHANTE_CATALOG="absent.yaml") as (process, _):
        assert "absent.yaml" in process.communicate(timeout=120)[1]
    assert process.returncode == Exit.SETUP


def test_a_callers_minute_starts_again(monkeypatch):
    minutes, now = Minutes(), [100.0]
    monkeypatch.setattr("despachante.service.state.minutes.time", SimpleNamespace(monotonic=lambda: now[0]))
    counted = []
    for caller, now[0] in [("ana", 100), ("ana", 159), ("bia", 159), ("ana", 160)]:
        counted.append(minutes.count(caller))
    assert counted == [(1, 60), (2, 1), (1, 60), (1, 60)]
