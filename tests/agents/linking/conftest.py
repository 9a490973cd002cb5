"""A small help desk that keeps what is written to it."""

import json
import threading
from copy import deepcopy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from despachante.agents.conversation import Caller
from despachante.agents.dialogue.agent import Agent
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.results import Limits
from tests.agents.conftest import Chat

PEOPLE = [
    {"id": 1, "name": "Helena Prado", "team": "financeiro"},
    {"id": 2, "name": "Helena Vidal", "team": "vendas"},
    {"id": 3, "name": "Otávio Reis", "team": "suporte"},
    {"id": 4, "name": "Tiago Nunes", "team": "suporte"},
]
LABELS = {"suporte": [{"id": 10, "name": "urgente"}], "loja": [{"id": 20, "name": "urgente"}]}
TICKETS = [
    {"project": project, "number": number, "title": title, "state": state, "assignees": [PEOPLE[n - 1] for n in who]}
    for project, number, title, state, who in [
        ("suporte", 1, "Elevador parado no térreo", "open", [3]),
        ("suporte", 2, "Projetor do auditório sem imagem", "open", [3]),
        ("suporte", 3, "Projetor da diretoria", "closed", []),
        ("suporte", 4, "Wi-Fi cai no 2º andar", "open", [4]),
        ("loja", 1, "Carrinho esvazia sozinho", "open", [3]),
        ("loja", 7, "Cupom não aplica", "open", []),
    ]
]


class Desk:
    def __init__(self):
        self.url = ""
        self.reset()

    def reset(self):
        self.tickets, self.people = deepcopy(TICKETS), deepcopy(PEOPLE)
        self.reads, self.writes, self.faults = [], [], {}

    def answer(self, method, target, body):
        url = urlsplit(target)
        (self.reads if method == "GET" else self.writes).append((url.path, body) if method != "GET" else url.path)
        if url.path in self.faults:
            return self.faults[url.path], {"message": "Falhou"}
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        match url.path.strip("/").split("/"):
            case ["people" | "salaries"]:
                return 200, self.people
            case ["me"]:
                return 200, self.people[3]
            case ["projects"]:
                return 200, [{"slug": "suporte", "name": "Suporte"}, {"slug": "loja", "name": "Loja virtual"}]
            case ["projects", project, "labels"]:
                return 200, LABELS[project]
            case ["tickets"]:
                found = [one for one in self.tickets if query.get("q", "").lower() in one["title"].lower()]
                return 200, [one for one in found if query.get("state") == "all" or one["state"] == "open"]
            case ["projects", project, "tickets"]:
                self.tickets.append({"project": project, "number": 90, "state": "open", "assignees": []} | body)
                return 201, self.tickets[-1]
            case ["projects", project, "tickets", number]:
                for one in self.tickets:
                    if (one["project"], str(one["number"])) == (project, number):
                        one |= body or {}
                        one["assignees"] = [PEOPLE[n - 1] if type(n) is int else n for n in one["assignees"]]
                        return 200, one
                return 404, {"message": "Não existe"}
        return 200, {}


@pytest.fixture(scope="session")
def running_desk():
    desk = Desk()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            status, reply = desk.answer(self.command, self.path, body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        do_POST = do_PATCH = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        desk.url = f"http://127.0.0.1:{server.server_port}"
        desk.catalog = load_catalog([Path(__file__).with_name("desk.yaml")], {"DESK_URL": desk.url})
        yield desk
        server.shutdown()


@pytest.fixture
def desk(running_desk):
    running_desk.reset()
    return running_desk


@pytest.fixture
def chat(desk, interpreter):
    return Chat(Agent(interpreter, desk.catalog, Limits(timeout_seconds=10, backoff_seconds=0.01)), desk, Caller())
