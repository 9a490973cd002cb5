"""The example catalogs and the demo's own OpenAPI file, through the real agent. Outside services have stand-ins."""

import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from despachante import demo
from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.agent import Agent
from despachante.tools.catalogs.catalog import load_catalog, read_catalog
from despachante.tools.catalogs.importing import import_spec, to_yaml
from despachante.tools.catalogs.lint import flaws
from despachante.tools.formats.source import Overrides

EXAMPLES = Path(demo.__file__).parent / "examples"
ARTICLE = "Gere um relatório financeiro do mês de abril do ano de 2023 com previsão para os próximos seis meses"
KEY = "a-s3cret-key"
FOUND = {"results": [{"title": f"Story {n}", "url": f"https://news.example/{n}", "content": "…"} for n in (1, 2)]}
LISTED = "- Story 1 (https://news.example/1)\n- Story 2 (https://news.example/2)"
SEARCHES = [
    ("최근 AI Agent 트렌드 뉴스 검색해줘", "AI Agent", "검색"),
    ("What's the latest news about SpaceX?", "SpaceX", "What"),
    ("Pesquise na internet sobre a reforma tributária", "reforma tributária", "Pesquise"),
]


@pytest.fixture
def ask(interpreter):
    """Gives a command, and says yes if the agent is unsure. A tool that writes would stop short of `done`."""

    def give(command, paths, **environment):
        agent = Agent(interpreter, load_catalog(paths, environment))
        state, reply = agent.turn(State(), Message(command), Caller())
        if reply.status == "unsure":
            state, reply = agent.turn(state, Message(confirm=reply.pending), Caller())
        assert reply.status == "done", reply.message
        assert KEY not in repr(reply)
        return reply

    return give


def query(request):
    return {name: value for name, [value] in parse_qs(urlsplit(request.path).query).items()}


def test_those_that_leave_the_premises_are_off_until_configured():
    catalog = read_catalog([EXAMPLES], {})
    assert {tool.name for tool in catalog.tools} == {"greet", "square_root", "clima_simulado", "simulated_search"}
    assert [one.name for one in catalog.skipped] == ["clima", "web_search", "tavily_search"]
    configured = {"OPENWEATHERMAP_API_KEY": KEY, "SEARXNG_URL": "http://searx.invalid", "TAVILY_API_KEY": KEY}
    tools = load_catalog([EXAMPLES], configured)
    assert [(tool.effect, list(flaws(tool))) for tool in tools] == [("read", [])] * 5
    assert not any(tool.simulated for tool in tools)


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("Say hello to Maria", "Hello, Maria!"),
        ("What is the square root of 144?", 12),
        ("Qual a raiz quadrada de 81?", 9),
    ],
)
def test_python_functions(ask, command, answer):
    assert ask(command, [EXAMPLES]).results[0].data == answer


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("Como está o tempo em Recife?", "Em Recife faz 23,5 °C, com céu limpo."),
        ("What's the weather in London?", "It is 23.5 °C in London, with a clear sky."),
        ("부산 날씨 어때?", "부산의 기온은 23.5 °C"),
        ("Search the web for SpaceX", "The latest on SpaceX"),
        ("Pesquise na internet sobre energia solar", "As últimas sobre energia solar"),
    ],
)
def test_simulated_tools_answer_in_the_language_of_the_command(ask, command, answer):
    reply = ask(command, [EXAMPLES])
    assert (answer in reply.message, reply.results[0].simulated) == (True, True), reply.message


def test_every_example_runs_its_own_tool(ask):
    tools = load_catalog([EXAMPLES], {})
    assert all(tool.examples for tool in tools)
    for name, example in ((tool.name, example) for tool in tools for example in tool.examples):
        assert [call.name for call in ask(example, [EXAMPLES]).calls] == [name]


def test_openweathermap(ask, stand_in):
    system = stand_in((200, {"name": "Recife", "main": {"temp": 29.04}, "weather": [{"description": "nublado"}]}))
    settings = {"OPENWEATHERMAP_URL": system.url, "OPENWEATHERMAP_API_KEY": KEY}
    reply = ask("Qual a temperatura em Recife?", [EXAMPLES / "openweathermap.yaml"], **settings)
    assert "Em Recife faz 29,04 °C, com nublado." in reply.message
    assert not reply.results[0].simulated
    assert system.seen[0].path.startswith("/data/2.5/weather?")
    assert query(system.seen[0]) == {"appid": KEY, "units": "metric", "lang": "pt_br", "q": "Recife"}


@pytest.mark.parametrize(("command", "topic", "request_word"), SEARCHES)
def test_searxng(ask, stand_in, command, topic, request_word):
    system = stand_in((200, FOUND))
    assert LISTED in ask(command, [EXAMPLES], SEARXNG_URL=system.url).message
    sent = query(system.seen[0])
    assert sent["format"] == "json"
    assert topic in sent["q"]
    assert request_word not in sent["q"]


@pytest.mark.parametrize(("command", "topic", "request_word"), SEARCHES[:2])
def test_tavily(ask, stand_in, command, topic, request_word):
    system = stand_in((200, FOUND))
    assert LISTED in ask(command, [EXAMPLES], TAVILY_URL=system.url, TAVILY_API_KEY=KEY).message
    [sent] = system.seen
    assert (sent.method, sent.path, sent.headers["Authorization"]) == ("POST", "/search", f"Bearer {KEY}")
    assert topic in json.loads(sent.body)["query"]
    assert request_word not in json.loads(sent.body)["query"]


@pytest.fixture
def imported(demo_url, tmp_path):
    conversion = import_spec(f"{demo_url}/openapi.json", Overrides())
    assert (len(conversion.tools), conversion.skipped) == (12, [])
    (tmp_path / "imported.yaml").write_text(to_yaml(conversion), "utf-8")
    return [tmp_path / "imported.yaml"]


def test_the_demos_openapi_file_serves_the_articles_command_with_no_edits(ask, imported):
    reply = ask(ARTICLE, imported)
    assert list(reply.results[0].data) == ["Relatório financeiro de abril de 2023", "Previsão para os próximos 6 meses"]


def test_every_value_of_the_articles_command_is_read(ask, imported):
    arguments = ask(ARTICLE, imported).calls[0].arguments
    assert arguments == {"month": 4, "year": 2023, "forecast": True, "forecast_months": 6}
