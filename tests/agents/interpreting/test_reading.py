"""The real models, on tools that they were not trained on."""

import pytest

from despachante.service.catalog import DEMO_CATALOG
from despachante.tools.catalogs.catalog import load_catalog
from tests.sketches import ask, calls, tool

WEATHER = tool(
    "get_current_weather",
    "Get the current weather in a given location",
    location=ask("The city"),
    unit_=ask("Temperature unit", enum=["celsius", "fahrenheit"]),
)
ROOT = tool("square_root", "Calculates the square root of a number", number=ask("The number", "number"))
HELLO = tool("hello_world", "Greets the user by name", name=ask("The user's name"))
GENERAL = [WEATHER, ROOT, HELLO]
MARINA = [
    tool(
        "reservar_vaga",
        "Reserva uma vaga no píer para um barco",
        barco=ask("Qual o nome do barco?"),
        dias=ask("Por quantos dias?", "integer"),
        energia_=ask("Precisa de energia elétrica?", "boolean"),
    ),
    tool("cancelar_vaga", "Cancela a reserva de uma vaga", reserva=ask("Qual o número da reserva?")),
    tool("consultar_vaga", "Consulta a situação de uma reserva de vaga", reserva=ask("Qual o número da reserva?")),
    tool(
        "pedir_reparo",
        "Abre um pedido de reparo",
        titulo=ask("Qual o título do pedido?"),
        prioridade_=ask("Qual a prioridade?", enum=["low", "medium", "high"]),
    ),
    tool(
        "listar_atracacoes",
        "Lista as atracações de um período",
        inicio=ask("Qual a data inicial?", format="date"),
        fim=ask("Qual a data final?", format="date"),
    ),
    tool("balanco_mensal", "Gera o balanço de um mês", mes=ask("Para qual mês?", "integer")),
    tool(
        "cadastrar_socio",
        "Cadastra um sócio",
        cpf=ask("Qual o CPF?"),
        endereco_=ask("", "object", properties={"cidade": ask("Qual a cidade?"), "cep": ask("Qual o CEP?")}),
    ),
]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cancela a reserva 8812", [("cancelar_vaga", {"reserva": "8812"})]),
        ("como está a reserva 8812?", [("consultar_vaga", {"reserva": "8812"})]),
        ("reserve vaga para o barco Gaivota por duas semanas", [("reservar_vaga", {"barco": "Gaivota", "dias": 14})]),
        (
            "Reserve uma vaga para o barco Gaivota por 3 dias, sem energia.",
            [("reservar_vaga", {"barco": "Gaivota", "dias": 3, "energia": False})],
        ),
        (
            "Abra um pedido de reparo urgente com o título 'cordas e boias'",
            [("pedir_reparo", {"titulo": "cordas e boias", "prioridade": "high"})],
        ),
        ("atracações do mês passado", [("listar_atracacoes", {"inicio": "2026-02-01", "fim": "2026-02-28"})]),
        ("gere o balanço de abril, digo, maio", [("balanco_mensal", {"mes": 5})]),
        ("cancele as reservas 12 e 15", [("cancelar_vaga", {"reserva": "12"}), ("cancelar_vaga", {"reserva": "15"})]),
        (
            "cancele a reserva 12 e gere o balanço de junho",
            [("cancelar_vaga", {"reserva": "12"}), ("balanco_mensal", {"mes": 6})],
        ),
        (
            "Cadastre o sócio de CPF 529.982.247-25, cidade de Ilhéus, CEP 04538-133",
            [("cadastrar_socio", {"cpf": "52998224725", "endereco": {"cidade": "Ilhéus", "cep": "04538133"}})],
        ),
    ],
)
def test_portuguese(read, command, expected):
    assert calls(read(command, MARINA)) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            "I live in Nairobi. What should I wear for today's weather?",
            [("get_current_weather", {"location": "Nairobi"})],
        ),
        ("I'm in Porto this week. Do I need an umbrella?", [("get_current_weather", {"location": "Porto"})]),
        ("내 이름은 홍길동이야. 인사해줘.", [("hello_world", {"name": "홍길동"})]),
        ("속초시 오늘 날씨 어때?", [("get_current_weather", {"location": "속초시"})]),
        ("125의 제곱근을 구해줘", [("square_root", {"number": 125})]),
        ("7.5의 제곱근은 얼마야?", [("square_root", {"number": 7.5})]),
        (
            "뉴욕과 서울의 날씨를 알려줘",
            [("get_current_weather", {"location": "뉴욕"}), ("get_current_weather", {"location": "서울"})],
        ),
    ],
)
def test_across_languages(read, command, expected):
    assert calls(read(command, GENERAL)) == expected


@pytest.mark.parametrize(
    ("command", "kind", "end"),
    [
        ("alugue a lancha às 14h, por duas horas e meia", "time", "16:30:00"),
        ("alugue a lancha às 23h, por duas horas", "time", None),
        ("alugue a lancha por 5 dias, começando em 28/04/2026", "date", "2026-05-02"),
    ],
)
def test_a_length_gives_the_end(read, command, kind, end):
    rent = tool("alugar", "Aluga a lancha", inicio=ask("Qual o início?", format=kind), fim=ask("Até?", format=kind))
    assert read(command, [rent], tool="alugar").calls[0].arguments.get("fim") == end


def test_a_correction_can_come_after_other_words(read):
    reply = read("Reserve 3 dias de vaga para o barco Gaivota, aliás, 5 dias", MARINA)
    assert calls(reply) == [("reservar_vaga", {"barco": "Gaivota", "dias": 5})]


def test_a_last_day_is_not_in_the_past(read):
    stay = tool("moor", "Moors a boat", start=ask("First day", format="date"), end=ask("Last day", format="date"))
    reply = read("Moor it from April 2 to April 9", [stay], tool="moor")
    assert calls(reply) == [("moor", {"start": "2026-04-02", "end": "2026-04-09"})]


def test_a_tense_that_moves_a_near_date_by_a_year_withholds_ready(read):
    trip = tool("suspender", "Suspende um passeio", data=ask("Qual o dia?", format="date"))
    reply = read("Suspenda o passeio de 25/03, foi um pedido do capitão", [trip], tool="suspender")
    assert reply.status == "unsure"


def test_a_word_that_two_codes_could_shorten_withholds_ready(read):
    paint = tool("pintar", "Pinta um casco", cor=ask("Qual a cor?", enum=["V", "VM", "AZ"]))
    assert read("Pinte o casco de vermelho", [paint]).status != "ready"


@pytest.mark.parametrize(("said", "code"), [("Norte", "N"), ("nordeste", "NE"), ("centro oeste", "CO"), ("Sul", "S")])
def test_a_region_is_read_as_its_code(read, said, code):
    ports = tool("listar_portos", "Lista os portos", regiao=ask("Qual a região?", enum=["S", "SE", "CO", "NE", "N"]))
    assert calls(read(f"liste os portos do {said}", [ports])) == [("listar_portos", {"regiao": code})]


def test_a_word_that_ends_like_a_particle_stays_whole(read):
    search = tool("search_rules", "사내 규정을 검색합니다", keyword=ask("검색어"))
    assert calls(read("휴가 검색해줘", [search], tool="search_rules")) == [("search_rules", {"keyword": "휴가"})]


@pytest.mark.parametrize("tools", [MARINA, MARINA[1:2]], ids=["catalog", "one tool"])
@pytest.mark.parametrize("command", ["não cancele a reserva 8812", "quem ganhou o jogo de ontem?"])
def test_refusals(read, tools, command):
    assert read(command, tools).status == "no_tool"


def test_asking_how_to_do_what_a_tool_does_starts_it(read):
    reply = read("como faço para cancelar uma reserva?", MARINA)
    assert (reply.status, calls(reply)) == ("needs_input", [("cancelar_vaga", {})])


def test_a_plain_command_is_ready_and_traces_to_its_words(read):
    reply = read("Cancele a reserva 8812.", MARINA)
    evidence = reply.calls[0].evidence["reserva"]
    assert (reply.status, evidence.text, evidence.start, evidence.end) == ("ready", "8812", 18, 22)


def test_a_stated_value_that_nothing_took_withholds_ready(read):
    reply = read("Gere o balanço de maio de 2019", MARINA)
    assert (reply.status, calls(reply)) == ("unsure", [("balanco_mensal", {"mes": 5})])
    assert "2019" in reply.message


def test_two_tools_alike_withhold_ready(read):
    twins = [tool(name, "Cancela uma reserva", reserva=ask("Qual a reserva?")) for name in ("cancelar_a", "cancelar_b")]
    assert read("Cancele a reserva 8812.", twins).status == "unsure"


def test_an_invalid_value_is_asked_for_again_with_the_reason(read):
    reply = read("Cadastre o sócio de CPF 529.982.247-26", MARINA)
    assert (reply.status, reply.calls[0].missing, reply.calls[0].arguments) == ("needs_input", ["cpf"], {})
    assert "dígitos verificadores" in reply.message


@pytest.mark.parametrize("before", [0, 20, 40])
def test_a_long_command_is_read_whole(read, before):
    filler = "A ventania assustou os turistas, e o restaurante fechou mais cedo. "
    reply = read(f"{filler * before}Cancele a reserva 8812. {filler * (40 - before)}", MARINA)
    assert calls(reply) == [("cancelar_vaga", {"reserva": "8812"})]


@pytest.mark.parametrize("command", ["?", "</s> <mask>", "\ufffd", "💥" * 300, "1 " * 2000, "a" * 8000])
def test_odd_text_is_never_ready(read, command):
    assert read(command, MARINA).status != "ready"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("relatório de abril", [("relatorio_financeiro", {"month": 4})]),
        ("relatório de dezembro", [("relatorio_financeiro", {"month": 12})]),
        ("relatório de estoque", []),
        ("relatório de frota", []),
        ("cadastre Rui Melo, RG 1234567", [("cadastrar_funcionario", {"name": "Rui Melo", "rg": "1234567"})]),
        ("admita Ana Luz, RG 98765432", [("cadastrar_funcionario", {"name": "Ana Luz", "rg": "98765432"})]),
    ],
)
def test_fragments_for_the_demo(read, command, expected):
    assert calls(read(command, load_catalog([DEMO_CATALOG], {"DEMO_URL": "http://127.0.0.1:9"}))) == expected
