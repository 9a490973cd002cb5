"""Ranges, bounds and exclusions change what the values beside them mean."""

from dataclasses import replace

import pytest

from tests.sketches import arguments, ask, doubts, tool

SALES = tool(
    "vendas", "Mostra as vendas de um mês", mes=ask("Qual o mês?", "integer"), ano_=ask("Qual o ano?", "integer")
)
SALES_EN = tool("sales", "Shows a month's sales", month=ask("The month", "integer"))
SALES_KO = tool("sales", "월별 매출을 조회합니다", month=ask("조회할 월", "integer"))


def several(question, *options):
    return ask(question, "array", items={"type": "string", "enum": list(options)})


@pytest.mark.parametrize(
    ("command", "sales", "months"),
    [
        ("vendas de janeiro a abril", SALES, [1, 2, 3, 4]),
        ("vendas entre março e maio", SALES, [3, 4, 5]),
        ("vendas de janeiro e abril", SALES, [1, 4]),
        ("sales from January through March", SALES_EN, [1, 2, 3]),
        ("1월부터 3월까지 매출 보여줘", SALES_KO, [1, 2, 3]),
    ],
)
def test_a_range_runs_each_month(fill, command, sales, months):
    assert [next(iter(one.values())) for one in arguments(fill(command, sales))] == months


@pytest.mark.parametrize("said", ["novembro de 2022 a fevereiro de 2023", "novembro a fevereiro de 2023"])
def test_a_range_of_months_crosses_the_year(fill, said):
    months = [(one["mes"], one["ano"]) for one in arguments(fill(f"vendas de {said}", SALES))]
    assert months == [(11, 2022), (12, 2022), (1, 2023), (2, 2023)]


def test_a_range_past_the_limit_is_asked_for_again(fill):
    day = tool("caixa", "Mostra o caixa de um dia", dia=ask("Qual o dia?", format="date"))
    assert len(fill("caixa de 01/02/2026 a 03/02/2026", day).calls) == 3
    reply = fill("caixa de 01/01/2025 a 03/02/2026", day)
    assert (reply.status, arguments(reply)) == ("needs_input", [{}])
    assert "31" in reply.message


@pytest.mark.parametrize("said", ["os pedidos 10 a 13", "do pedido 10 até o pedido 13"])
def test_a_range_of_ids_is_shown_whole_before_it_runs(fill, said):
    cancel = tool("cancelar", "Cancela um pedido", pedido=ask("Qual o número do pedido?", "integer"))
    reply = fill(f"cancele {said}", cancel)
    assert (reply.status, [one["pedido"] for one in arguments(reply)]) == ("unsure", [10, 11, 12, 13])


def test_a_change_from_one_day_to_another_is_one_call(fill):
    move = tool("remarcar", "Remarca a vistoria", dia=ask("Qual o dia?", format="date"))
    assert arguments(fill("remarque a vistoria de 06/04/2026 para 09/04/2026", move)) == [{"dia": "2026-04-09"}]


def test_an_offset_is_applied_or_quoted(fill):
    reply = fill("Book the hall a week from Monday", tool("book", "Books the hall", day=ask("The day", format="date")))
    assert arguments(reply) == [{"day": "2026-03-30"}] or ("unused", "a week from") in doubts(reply)


def test_the_last_day_of_a_month_does_not_look_back(fill):
    reply = fill("The hall on the last day of June", tool("hall", "The hall", day=ask("The day", format="date")))
    assert arguments(reply) == [{"day": "2026-06-30"}]


def test_an_offset_year_is_one_call(fill):
    report = tool("relatorio", "Gera o relatório de um ano", ano=ask("Qual o ano?", "integer"))
    assert arguments(fill("Gere o relatório do ano anterior a 2023", report)) == [{"ano": 2022}]


TRAINS = tool(
    "trains", "Finds trains", earliest_=ask("Earliest time", format="time"), latest_=ask("Latest time", format="time")
)
PRICES = tool(
    "buscar", "Busca produtos", preco_min_=ask("Preço mínimo", "number"), preco_max_=ask("Preço máximo", "number")
)
ORDERS = tool(
    "pedidos", "Lista pedidos", inicio_=ask("Data inicial", format="date"), fim_=ask("Data final", format="date")
)


@pytest.mark.parametrize(
    ("command", "search", "expected"),
    [
        ("trains before 5 pm", TRAINS, {"latest": "17:00:00"}),
        ("trains after 5 pm", TRAINS, {"earliest": "17:00:00"}),
        ("trains no later than 9:30 am", TRAINS, {"latest": "09:30:00"}),
        ("trens antes das 17h e depois das 9h", TRAINS, {"earliest": "09:00:00", "latest": "17:00:00"}),
        ("오후 5시 이전 기차 찾아줘", TRAINS, {"latest": "17:00:00"}),
        ("produtos abaixo de 80 reais", PRICES, {"preco_max": 80}),
        ("produtos, nada acima de 80 reais", PRICES, {"preco_max": 80}),
        ("trens no mais tardar às 17h", TRAINS, {"latest": "17:00:00"}),
        ("produtos de 80 reais pra cima", PRICES, {"preco_min": 80}),
        ("pedidos depois de janeiro de 2026", ORDERS, {"inicio": "2026-02-01"}),
        ("pedidos antes de março de 2026", ORDERS, {"fim": "2026-02-28"}),
    ],
)
def test_a_bound_goes_to_its_own_side(fill, command, search, expected):
    assert arguments(fill(command, search)) == [expected]


@pytest.mark.parametrize(
    ("command", "asked"),
    [
        ("marque a reunião antes das 17h", ask("Qual o horário?", format="time")),
        ("marque as ordens posteriores à 40", ask("Qual o número da ordem?", "integer")),
        ("marque o caixa desde junho", ask("Qual o mês?", "integer")),
    ],
)
def test_a_bound_is_not_the_value_itself(fill, command, asked):
    assert [reason for reason, _ in doubts(fill(command, tool("marcar", "Marca", qual=asked)))] == ["value"]


LIGHTS = tool("apagar", "Apaga as luzes", comodos=several("De quais cômodos?", "sala", "cozinha", "quarto", "copa"))
TICKETS = tool("tickets", "Lists tickets", states=several("Which states?", "open", "pending", "closed"))
LIGHTS_KO = tool("lights_off", "조명을 끕니다", rooms=several("어느 방?", "거실", "주방", "침실"))


@pytest.mark.parametrize(
    ("command", "chooser", "rest"),
    [
        ("apague todos os cômodos menos a cozinha", LIGHTS, ["sala", "quarto", "copa"]),
        ("apague tudo, exceto a sala, a copa e o quarto", LIGHTS, ["cozinha"]),
        ("com exceção da copa, apague as luzes", LIGHTS, ["sala", "cozinha", "quarto"]),
        ("apague a sala e o quarto, menos a copa", LIGHTS, ["sala", "quarto"]),
        ("apague as luzes, ignorando a copa", LIGHTS, ["sala", "cozinha", "quarto"]),
        ("apague tudo mas deixe a copa de fora", LIGHTS, ["sala", "cozinha", "quarto"]),
        ("list all tickets except the closed ones", TICKETS, ["open", "pending"]),
        ("show every ticket but the pending ones", TICKETS, ["open", "closed"]),
        ("주방 빼고 불 다 꺼줘", LIGHTS_KO, ["거실", "침실"]),
    ],
)
def test_an_exclusion_gives_the_other_options(fill, command, chooser, rest):
    reply = fill(command, chooser)
    assert ([list(one.values()) for one in arguments(reply)], doubts(reply)) == ([[rest]], [])


@pytest.mark.parametrize(
    ("command", "chooser"),
    [
        (
            "liste os pedidos, exceto os cancelados",
            {"situacao_": ask("Qual a situação?", enum=["pago", "novo", "cancelado"])},
        ),
        ("liste os pedidos não cancelados", {"situacao_": ask("Qual a situação?", enum=["pago", "novo", "cancelado"])}),
        ("liste os pedidos de todos os clientes, menos a Marina", {"cliente_": ask("De qual cliente?")}),
        ("liste todos os pedidos, mas poupe os da Marina", {"cliente_": ask("De qual cliente?")}),
        ("liste os pedidos, exceto os atrasados", {}),
    ],
)
def test_an_exclusion_that_the_tool_cannot_take_is_not_ready(fill, command, chooser):
    reply = fill(command, tool("listar", "Lista os pedidos", **chooser))
    assert reply.status == "needs_input" or doubts(reply)


def test_a_requirement_that_asks_for_exclusions_gets_them(fill):
    recipes = tool("recipes", "Finds recipes", exclude=several("Ingredients to exclude", "nuts", "milk", "eggs"))
    assert arguments(fill("find recipes with anything except nuts", recipes)) == [{"exclude": ["nuts"]}]


def test_at_least_is_no_exclusion(fill):
    assert doubts(fill("apague pelo menos a cozinha", LIGHTS)) == []


@pytest.mark.parametrize(
    ("question", "effect", "said", "value", "doubted"),
    [
        ("Qual o prazo?", "write", "o prazo é amanhã", "2026-03-19T23:59:59", False),
        ("Qual o prazo?", "write", "o prazo é amanhã às 10h", "2026-03-19T10:00:00", False),
        ("Qual o prazo?", "write", "o prazo é abril", "2026-04-30T23:59:59", True),
        ("Qual o prazo?", "write", "o prazo é antes de 25/03/2026", "2026-03-25T00:00:00", True),
        ("Quando é a reunião?", "write", "a reunião é amanhã", "2026-03-19T00:00:00", True),
        ("Qual o início da reunião?", "write", "a reunião começa amanhã", "2026-03-19T00:00:00", True),
        ("Desde quando?", "read", "desde ontem", "2026-03-17T00:00:00", False),
        ("Qual o fim do período?", "read", "até ontem", "2026-03-17T23:59:59", False),
    ],
)
def test_a_day_alone_is_a_doubt_only_where_the_hour_matters(fill, question, effect, said, value, doubted):
    reply = fill(said, replace(tool("agenda", "Agenda", quando=ask(question, format="date-time")), effect=effect))
    assert (arguments(reply), bool(doubts(reply))) == ([{"quando": f"{value}-03:00"}], doubted)
