"""What needs no models: a service in trouble, languages and the catalog."""

import socket
import string

import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.responses import Response
from starlette.routing import Route
from starlette.testclient import TestClient

from despachante.frontend.login_routes import mend_login
from despachante.frontend.settings import sign_in_secrets
from despachante.frontend.state.catalog import Catalog, distinct_titles
from despachante.frontend.words import WORDS
from despachante.settings_file import SettingsError

CALLER = {"caller": {"name": "local", "roles": []}}
NO_TOOLS = (200, {"tools": []} | CALLER)


def listed(name, description):
    rest = {"effect": "read", "simulated": False, "examples": [], "requirements": [], "keywords": []}
    return {"name": name, "title": description, "description": description} | rest


def test_a_service_that_is_down(visit):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "Não consigo falar com o serviço" in visit(f"http://127.0.0.1:{deaf.getsockname()[1]}").text


@pytest.mark.parametrize("reply", [(200, b"<html>"), (200, []), (404, {"detail": "Not Found"}), (502, b""), None])
def test_something_else_at_the_address(visit, stand_in, reply):
    assert "Não consigo falar com o serviço" in visit(stand_in(reply).url).text


def test_a_service_that_is_loading(visit, stand_in):
    loading = (503, {"status": "loading", "detail": "…"})
    page = visit(stand_in(loading, NO_TOOLS).url)
    assert ("O serviço está iniciando" in page.text, len(page.app.chat_input)) == (True, 0)
    page.run()
    assert len(page.app.chat_input) == 1


def test_a_lost_answer_is_not_offered_again(visit, stand_in):
    service = stand_in(NO_TOOLS, None)
    page = visit(service.url)
    page.chat.conversation = "known"
    page.type("sim")
    page.run()
    assert "confira se ela foi feita" in page.text
    assert (page.buttons("retry"), page.chat.conversation, len(service.seen)) == ([], None, 2)


@pytest.mark.parametrize(("key", "sent"), [("a1" * 16, f"Bearer {'a1' * 16}"), ("dsp_0a_1b", None)])
def test_an_address_carries_the_operators_key_and_no_other(visit, stand_in, key, sent):
    service = stand_in(NO_TOOLS)
    visit(service.url, operator=key)
    assert service.seen[0].headers["Authorization"] == sent


def test_the_language(visit, stand_in, monkeypatch):
    url = stand_in(NO_TOOLS).url
    page = visit(url)
    assert page.app.header[0].value == "O que você precisa?"
    page.app.selectbox(key="language").set_value("한국어")
    page.run()
    assert page.app.header[0].value == "무엇을 도와드릴까요?"
    monkeypatch.setenv("DESPACHANTE_LOCALE", "en-US")
    assert visit(url, browser="another").app.header[0].value == "What do you need?"


def test_a_provider_that_is_down_leads_back_to_the_page_which_says_so(visit, stand_in, monkeypatch):
    routes = [Route("/auth/login", lambda _: Response("Authentication error", 400))]  # as Streamlit answers then
    app = Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=mend_login)])
    back = TestClient(app, follow_redirects=False).get("/auth/login").next_request.url
    monkeypatch.setenv("DESPACHANTE_OIDC_CLIENT_ID", "page")
    assert back.path == "/"
    assert "Não foi possível entrar" in visit(stand_in((401, {})).url, **back.params).text


def test_translations_fill_the_same_blanks():
    for word, texts in WORDS.items():
        blanks = {frozenset(name for _, name, *_ in string.Formatter().parse(text) if name) for text in texts}
        assert len(blanks) == 1, word


def test_the_catalog_draws_a_page_of_its_tools(visit, stand_in):
    tools = [listed(f"tool_{n}", "Consulta") for n in range(4075)] + [listed("frete", "Cotação de <b>envio</b>")]
    service = stand_in((200, {"tools": tools} | CALLER))
    page = visit(service.url)
    page.app.radio(key="view").set_value("catalog")
    page.run()
    assert ("4.076 de 4.076" in page.text, page.html.count("<details")) == (True, 20)
    page.app.text_input(key="search").set_value("ENVIO cotacao")
    page.run()
    assert ("1 de 4.076" in page.text, "&lt;b&gt;envio" in page.html) == (True, True)


def test_tools_of_one_title_are_told_apart():
    tools = [listed("a", "Lista"), listed("b", "Lista"), listed("c", "Cria") | {"title": "Lista"}, listed("d", "Apaga")]
    assert distinct_titles(tools) == {"a": "Lista (a)", "b": "Lista (b)", "c": "Lista (Cria)", "d": "Apaga"}


def test_the_catalog_follows_the_service(visit, stand_in, monkeypatch):
    monkeypatch.setattr("despachante.frontend.state.visit.FRESH_SECONDS", 0)
    first, second = ({"tools": [listed("a", title)]} | CALLER for title in ("Antiga", "Nova"))
    service = stand_in((200, first, {"ETag": '"1"'}), (304, b""), (200, second))
    page = visit(service.url)
    page.choose("radio", "view", "catalog")
    assert ("Antiga" in page.text, service.seen[1].headers["If-None-Match"]) == (True, '"1"')
    page.run()
    assert ("Antiga" in page.text, "Nova" in page.text) == (False, True)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("DRE", ["financeiro"]),
        ("balanço", ["financeiro"]),
        ("relatórios", ["tcu", "financeiro"]),
        ("relatórios financeiros", ["financeiro", "tcu"]),
        ("requisição", ["compras"]),
        ("fornec", ["compras"]),
        ("material", ["compras"]),
        ("날씨", ["weather"]),
        ("cities", ["weather"]),
        ("xyz", []),
    ],
)
def test_search_ranks_by_relevance_and_knows_keywords_and_plurals(query, found):
    tools = [
        listed("compras", "Lista as requisições de materiais aos fornecedores"),
        listed("financeiro", "Gera o relatório financeiro de um mês") | {"keywords": ["balanço", "DRE"]},
        listed("tcu", "Gera o relatório ao TCU"),
        listed("weather", "The weather in a city, 날씨를 알려 줍니다"),
    ]
    assert [tool["name"] for tool in Catalog(tools, {}).search(query)] == found


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"OIDC_CLIENT_SECRET": ""}, "OIDC_CLIENT_SECRET"),
        ({"JWT_ISSUER": ""}, "JWT_ISSUER"),
        ({"OIDC_TOKEN": "both"}, "OIDC_TOKEN"),
        ({"PAGE_URL": "page.example"}, "PAGE_URL"),
    ],
)
def test_a_wrong_sign_in_setting_is_named(monkeypatch, given, named):
    right = {"JWT_ISSUER": "https://id.example", "OIDC_CLIENT_ID": "page", "OIDC_CLIENT_SECRET": "s"}
    for name, value in (right | given).items():
        monkeypatch.setenv(f"DESPACHANTE_{name}", value)
    with pytest.raises(SettingsError, match=named):
        sign_in_secrets()
