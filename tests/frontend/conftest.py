import html
import json
import re
import secrets
import threading
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx
import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from despachante.agents.calls import Interpretation
from despachante.agents.interpreting.interpreter import Interpreter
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

    def ask(self, *commands):
        for command in commands:
            self.type(command)
            self.agree_if_unsure()

    def object_with(self, button, tool=None):
        """Under “Não era isso”. AppTest can't click an expander, nor does it remember one."""
        key = f"{self.chat.key}-{self.visit.epoch}-{len(self.chat.turns) - 1}"
        self.app.session_state[f"not-that-{key}"] = True
        self.run()
        if tool:
            self.app.session_state[f"not-that-{key}"] = True
            self.choose("selectbox", f"right-tool-{key}", tool)
        self.app.session_state[f"not-that-{key}"] = True
        self.press(button)

    def field(self, kind, name):
        [found] = (one for one in self.app.get(kind) if one.key.startswith("field-") and one.key.endswith(f"-{name}"))
        return found


@pytest.fixture
def visit(monkeypatch):
    usual = secrets.token_hex()
    monkeypatch.setattr("despachante.frontend.state.visit.FIRST_WAIT", 60)  # no browser comes back for a late answer
    monkeypatch.setattr("despachante.frontend.state.visit.LATER_WAIT", 60)
    monkeypatch.setattr("despachante.frontend.state.visit.FRESH_SECONDS", 3600)  # or a slow test would ask once more
    # AppTest would search every installed package for components, for each page. This one has none.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)

    def open_page(url, address=None, browser=usual, **query):
        """A second page of the same `browser` is a reload, or another tab."""
        monkeypatch.setattr("streamlit.runtime.context.ContextProxy.cookies", {NAME: browser})
        # Streamlit gives None for loopback; under AppTest it would give a mock.
        monkeypatch.setattr("streamlit.runtime.context.ContextProxy.ip_address", address)
        monkeypatch.setenv("DESPACHANTE_SERVICE_URL", str(url))
        return Page(query)

    with patch_config_options({"runner.postScriptGC": False}):  # as in the page's own configuration
        yield open_page


@pytest.fixture(scope="module")
def demo(serving, shared_models):
    with serving() as client:
        yield client.base_url


@contextmanager
def relaying(target=None):
    """Stands before `target`. `fault(body)` gives a status to answer with, "hang", "lose" (the answer), or None."""
    released = threading.Event()
    found = SimpleNamespace(target=target, fault=lambda body: None, release=released.set)

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            fault = found.fault(json.loads(sent or "{}"))
            if fault == "hang":
                released.wait()
            if isinstance(fault, int):
                reply = httpx.Response(fault, json={"detail": "Said in English."})
            else:
                url = httpx.URL(found.target).join(self.path)
                reply = http.request(self.command, url, content=sent, headers=dict(self.headers))
            if fault != "lose":
                with suppress(OSError):
                    self.send_response(reply.status_code)
                    self.end_headers()
                    self.wfile.write(reply.content)

        do_POST = do_PATCH = do_GET

        def log_message(self, *_):
            pass

    with (
        httpx.Client(timeout=120, trust_env=False, verify=False) as http,  # no TLS here, and certificates load slowly
        ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server,
    ):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        found.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield found
        finally:
            released.set()
            server.shutdown()


@pytest.fixture
def relay():
    with ExitStack() as cleanup:
        yield lambda url: cleanup.enter_context(relaying(url))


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


@pytest.fixture(scope="module")
def services(serving, shared_models, tmp_path_factory):
    """One service for each catalog and data folder. Its system is whatever `way_out` leads to."""
    with ExitStack() as cleanup:

        @cache
        def start(catalog, data_dir):
            way_out, file = cleanup.enter_context(relaying()), tmp_path_factory.mktemp("office") / "office.yaml"
            file.write_text(catalog % way_out.url, "utf-8")
            client = cleanup.enter_context(serving(catalog=[file], data_dir=data_dir or file.parent))
            return client.base_url, way_out, file

        yield start


@pytest.fixture
def open_office(services, stand_in, relay):
    """A system that gives these replies, its service, and a relay before that."""

    def start(*replies, catalog=OFFICE, data_dir=None):
        system = stand_in(*replies)
        url, way_out, system.catalog = services(catalog, data_dir)
        way_out.target = system.url
        system.sent = lambda: [json.loads(request.body) for request in system.seen if request.body]
        system.relay = relay(url)
        system.service = system.relay.url
        return system

    return start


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


@pytest.fixture
def softly_refused(monkeypatch):
    """Whatever the weights, a command is refused with these suggestions, until a tool is chosen."""
    interpret = Interpreter.interpret

    def suggest(*names):
        def refuse(self, command, tools, chosen=None):
            found = interpret(self, command, tools, chosen)
            return found if chosen else Interpretation([], found.trace, list(names))

        monkeypatch.setattr(Interpreter, "interpret", refuse)

    return suggest
