"""docs/tutorial.md, followed as it is written."""

import json
import re
import shlex
import socket
import threading
from pathlib import Path
from textwrap import dedent

import pytest
import uvicorn
import yaml

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")
SHOP = "http://127.0.0.1:9000"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.S)


@pytest.fixture
def shop():
    exec(blocks("python")[0], program := {})
    server = uvicorn.Server(uvicorn.Config(program["app"], log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join(30)


def test_each_step_gives_what_the_page_shows(shop, console, serving, shared_models, monkeypatch, capsys):
    def follow(block):
        for step in block.replace(SHOP, shop).split("$ despachante ")[1:]:
            command, *lines = step.splitlines()
            typed = [line[2:] for line in lines if line.startswith("> ")]
            ran = console(*shlex.split(command), lines=typed)
            greeting = lines[0] if typed else None  # only a terminal gets it
            shown = [line.rstrip("…") for line in lines if line != greeting and not line.startswith("> ")]
            assert [line for line in shown if line not in ran.out + ran.err] == [], ran

    monkeypatch.setenv("DESPACHANTE_LOCALE", "en")
    importing, trying, improved, talking, from_python, over_http = blocks("console")
    follow(importing)
    follow(trying)
    catalog = yaml.safe_load(Path("shop.yaml").read_text("utf-8"))
    catalog["tools"][1]["requirements"] |= yaml.safe_load(dedent(blocks("yaml")[0]))
    Path("shop.yaml").write_text(yaml.safe_dump(catalog, sort_keys=False), "utf-8")
    follow(improved)
    follow(talking)

    exec(blocks("python")[1], {})
    assert capsys.readouterr().out.splitlines() == from_python.splitlines()[1:]

    with serving(catalog=["shop.yaml"]) as client:
        asked = client.post("/v1/commands", json=json.loads(re.search(r"-d '(.*)'", over_http)[1])).json()
        yes = {"conversation": asked["conversation"], "confirm": asked["pending"]}
        done = client.post("/v1/commands", json=yes).json()
    printed = [json.loads(line) for line in over_http.splitlines() if not line.startswith("$")]
    assert printed == [asked["status"], asked["calls"][0]["arguments"], done["status"], done["results"][0]["data"]]
