"""A number is sent in its requirement's unit, or the call is not ready."""

import pytest

from tests.sketches import arguments, ask, doubts, tool


def number(question, kind="number", unit=None, **rest):
    return tool("ajustar", "Faz um ajuste", quanto=ask(question, kind, **rest, **({"x-unit": unit} if unit else {})))


@pytest.mark.parametrize(
    ("command", "setter", "value"),
    [
        ("Aplique um desconto de 15%", number("Desconto, um decimal de 0 a 100", maximum=100), 15),
        ("Aplique um desconto de 15%", number("Qual o desconto?", minimum=0, maximum=1), 0.15),
        ("Aplique um desconto de 15%", number("Qual o desconto?", unit="fraction"), 0.15),
        ("Aplique um desconto de 15%", number("Qual o desconto?", "integer"), 15),
        ("Cobre R$ 50,25", number("Valor da cobrança. Em centavos.", "integer"), 5025),
        ("Reserve por duas semanas", number("Quantos dias?", "integer"), 14),
        ("Reserve 1h30", number("Duração em minutos", "integer"), 90),
        ("Set it at 5% a year", number("Rate as a decimal"), 0.05),
        ("Registre 3 kg e 250 g", number("Peso em gramas", "integer"), 3250),
        ("Registre 71 anos", number("Qual a idade?", "integer"), 71),
        ("Cobre 50 reais", number("Qual o valor?"), 50),
        ("Cobre 50 dólares", number("Qual o valor?", unit="USD"), 50),
        ("Set the timeout to 5 minutes", number("Timeout. In seconds.", "integer"), 300),
        ("Set it to 250K", number("The temperature", unit="kelvin"), 250),
        ("Set the temp staff budget to 300K", number("The temp budget", unit="USD"), 300_000),
        ("무게를 500g으로 설정해줘", number("무게", unit="kg"), 0.5),
    ],
)
def test_a_number_is_converted_to_the_unit_that_is_known(fill, command, setter, value):
    reply = fill(command, setter)
    assert (arguments(reply), doubts(reply)) == ([{"quanto": value}], [])


@pytest.mark.parametrize(
    ("command", "setter", "value"),
    [
        ("Set the rate to 5%", number("The rate"), 5),
        ("Set the timeout to 5 minutes", number("Timeout", "integer"), 5),
        ("Set it to 250K", number("The temperature"), 250_000),
        ("Cobre 50 dólares", number("Qual o valor?"), 50),
        ("Please charge the customer $50", number("Qual o valor?"), 50),
        ("Cobre 50", number("Qual o valor?", "integer", unit="cents"), 50),
        ("Aplique um desconto de 15", number("Qual o desconto?", unit="fraction"), 15),
        ("Registre 4 fardos", number("Qual o peso?", unit="kg"), 4),
        ("Log a 10k race", number("The distance", unit="km"), 10_000),
        ("Registre 80 mil reais", number("Qual o teto, em milhares de reais?"), 80_000),
        ("Espere 5 kg", number("Quanto esperar?", unit="seconds"), 5),
    ],
)
def test_an_open_scale_is_a_doubt(fill, command, setter, value):
    reply = fill(command, setter)
    assert (arguments(reply), [reason for reason, _ in doubts(reply)]) == ([{"quanto": value}], ["scale"])


def test_another_currency_is_asked_for_again(fill):
    reply = fill("Cobre 50 dólares", number("Qual o valor, em reais?"))
    assert (reply.status, arguments(reply)) == ("needs_input", [{}])
    assert "BRL" in reply.message


def test_what_is_no_money_is_not_ready_as_money(fill):
    assert fill("Pague 2 salários mínimos", number("Qual o valor, em reais?")).status != "ready"


def test_a_unit_that_another_requirement_takes_is_no_doubt(fill):
    weigh = tool("weigh", "Logs a weight", weight=ask("The weight", "number"), unit=ask("Its unit", enum=["kg", "lb"]))
    reply = fill("Log a weight of 70 kg", weigh)
    assert (arguments(reply), doubts(reply)) == ([{"weight": 70, "unit": "kg"}], [])


@pytest.mark.parametrize(
    ("command", "value"),
    [
        ("Compre o quádruplo de 40", 160),
        ("compre 40 em dobro", 80),
        ("compre METADE dos 40", 20),
        ("Compre 10% de 200", 20),
        ("Buy twice 40", 80),
        ("40개의 두 배를 구매해줘", 80),
    ],
)
def test_a_multiple_is_computed(fill, command, value):
    buy = tool("comprar", "Compra boias", quantidade=ask("Qual a quantidade?", "integer"))
    assert arguments(fill(command, buy)) == [{"quantidade": value}]


def test_a_multiple_that_the_tool_computes_is_left_to_it(fill):
    double = tool("dobrar", "Calcula o dobro de um número", numero=ask("Qual o número?", "number"))
    assert arguments(fill("Calcule o dobro de 40", double)) == [{"numero": 40}]


def test_a_tool_that_takes_both_parts_gets_both(fill):
    share = tool(
        "parte", "Calcula uma parte", taxa=ask("Qual o percentual?", "number"), base=ask("De quanto?", "number")
    )
    assert arguments(fill("Calcule 10% de 200", share)) == [{"taxa": 10, "base": 200}]


@pytest.mark.parametrize(
    ("command", "description", "sure"),
    [
        ("aumente a diária em 15 reais", "Define a diária", False),
        ("a diária fica 15 reais a menos", "Define a diária", False),
        ("Lower the rate by 15 dollars", "Sets the rate", False),
        ("요금을 15원 올려줘", "요금을 설정합니다", False),
        ("aumente a diária para 15 reais", "Define a diária", True),
        ("요금을 15원으로 올려줘", "요금을 설정합니다", True),
        ("aumente a diária em 15 reais", "Aumenta a diária", True),
    ],
)
def test_a_change_by_an_amount_is_not_the_new_value(fill, command, description, sure):
    reply = fill(command, tool("rate", description, amount=ask("", "number")))
    assert (arguments(reply), not doubts(reply)) == ([{"amount": 15}], sure)
