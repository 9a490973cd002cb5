import html
import json
import re
import secrets
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx
import pytest
from streamlit.testing.v1 import AppTest

from despachante.frontend.cookie import NAME


class Page:
    """The page without a browser. Widgets are found by how their keys start and end."""

    def __init__(self, query):
        self.app = AppTest.from_string(
            "from despachante.frontend.page import draw_page; draw_page()", default_timeout=120
        )
        self.app.query_params.update(query)
        self.run()

    def run(self, wait=True):
        """In a browser, the page draws itself again when the answer comes."""
        assert not self.app.run().exception
        while wait and self.visit.desk and self.chat.sending:
            self.chat.sending.future.exception(120)
            assert not self.app.run().exception

    @property
    def visit(self):
        return self.app.session_state.visit

    @property
    def chat(self):
        return self.visit.desk.chat

    @property
    def html(self):
        return "\n".join(one.value for one in self.app.main.get("html") if 'class="own"' in one.value)

    @property
    def text(self):
        return html.unescape(re.sub(r"(<[^>]+>)+", " ", self.html))

    @property
    def status(self):
        return self.chat.turns[-1].reply["status"]

    def type(self, text, wait=True):
        self.app.chat_input[0].set_value(text)
        self.run(wait)

    def buttons(self, word):
        return [one for one in self.app.button if one.key.startswith(word)]

    def press(self, word, wait=True):
        self.buttons(word)[-1].click()
        self.run(wait)

    def choose(self, kind, key, value):
        getattr(self.app, kind)(key=key).set_value(value)
        self.run()

    def fill(self, **texts):
        for name, text in texts.items():
            self.field("text_input", name).set_value(text)
        self.run()

    def box(self, name):
        return self.field("text_input", name).value

    def sign_in(self, secret):
        self.app.text_input(key="credential").set_value(secret)
        self.press("enter")

    def agree_if_unsure(self):
        if self.status == "unsure":
            self.press("confirm")

    def field(self, kind, name):
        [found] = (one for one in self.app.get(kind) if one.key.startswith("field-") and one.key.endswith(f"-{name}"))
        return found


@pytest.fixture
def visit(monkeypatch):
    usual = secrets.token_hex()
    monkeypatch.setattr("despachante.frontend.state.visit.FIRST_WAIT", 60)  # no browser comes back for a late answer
    monkeypatch.setattr("despachante.frontend.state.visit.LATER_WAIT", 60)

    def open_page(url, address=None, browser=usual, **query):
        """A second page of the same `browser` is a reload, or another tab."""
        monkeypatch.setattr("streamlit.runtime.context.ContextProxy.cookies", {NAME: browser})
        # Streamlit gives None for loopback; under AppTest it would give a mock.
        monkeypatch.setattr("streamlit.runtime.context.ContextProxy.ip_address", address)
        monkeypatch.setenv("DESPACHANTE_SERVICE_URL", str(url))
        return Page(query)

    return open_page


@pytest.fixture(scope="module")
def demo(serving, shared_models):
    with serving() as client:
        yield client.base_url


@pytest.fixture
def relay():
    """Stands before a service. `fault(body)` gives a status to answer with, "hang", "lose" (the answer), or None."""
    released, servers = threading.Event(), []

    def start(url):
        found = SimpleNamespace(fault=lambda body: None, release=released.set)

        class Relay(BaseHTTPRequestHandler):
            def do_GET(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                fault = found.fault(json.loads(sent or "{}"))
                if fault == "hang":
                    released.wait(120)
                if isinstance(fault, int):
                    reply = httpx.Response(fault, json={"detail": "Said in English."})
                else:
                    reply = http.request(self.command, self.path, content=sent, headers=dict(self.headers))
                if fault != "lose":
                    self.send_response(reply.status_code)
                    self.end_headers()
                    self.wfile.write(reply.content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        http, server = (
            httpx.Client(base_url=url, timeout=120, trust_env=False),
            ThreadingHTTPServer(("127.0.0.1", 0), Relay),
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append((server, http))
        found.url = f"http://127.0.0.1:{server.server_port}"
        return found

    yield start
    released.set()
    for server, http in servers:
        server.shutdown()
        server.server_close()
        http.close()


BOOK = "Reserve uma sala de reunião"
OFFICE = """
systems: {office: {base_url: "%s"}}
tools:
  - name: reservar_sala
    title: Reservar sala
    description: Reserva uma sala de reunião
    system: office
    request: POST /rooms
    requirements:
      day: {question: "Para qual dia?", type: date, required: true}
      start: {question: "A que horas?", type: time}
      cpf: {question: "Qual o CPF?", type: cpf}
      budget: {question: "Qual o orçamento?", type: money, maximum: 9000}
      seats: {question: "Quantas cadeiras?", label: Cadeiras, type: integer, default: 4}
      floor: {question: "Qual o andar?", type: enum, options: [térreo, cobertura]}
      guests: {question: "Quais os convidados?", type: [text]}
  - name: trocar_senha
    description: Troca a senha do usuário
    system: office
    request: POST /password
    requirements:
      senha: {question: "Qual a nova senha?", type: text, required: true}
  - name: previsao_do_tempo
    description: Mostra a previsão do tempo
    effect: read
    mock: {céu: limpo}
"""


@pytest.fixture
def open_office(serving, shared_models, stand_in, relay, tmp_path):
    """A system that gives these replies, its service, and a relay before that."""
    with ExitStack() as cleanup:

        def start(*replies, catalog=OFFICE):
            system = stand_in(*replies)
            system.catalog = tmp_path / "office.yaml"
            system.catalog.write_text(catalog % system.url, "utf-8")
            system.sent = lambda: [json.loads(request.body) for request in system.seen if request.body]
            system.relay = relay(cleanup.enter_context(serving(catalog=[system.catalog], data_dir=tmp_path)).base_url)
            system.service = system.relay.url
            cleanup.callback(system.relay.release)
            return system

        yield start


@pytest.fixture
def office(open_office):
    return open_office((201, {"reserva": 7}))


@pytest.fixture
def book():
    def leave_a_card(page):
        page.type(BOOK)
        page.fill(day="04/03/2031")
        page.press("send")
        assert page.status == "needs_confirmation"
        return page

    return leave_a_card


@pytest.fixture
def card(visit, office, book):
    """A page on which a write waits for its confirmation."""
    return book(visit(office.service))
