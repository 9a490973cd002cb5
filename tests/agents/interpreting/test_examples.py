"""What a catalog adds to a tool counts at once, with no training."""

from dataclasses import replace

import pytest

from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.openai import load_openai
from tests.sketches import ask, calls, doubts, tool

BOAT = ask("Qual o nome do barco?")
FUEL = tool("abastecer", "Abastece um barco com diesel", barco=BOAT)
WASH = tool("lavar", "Lava o casco de um barco", barco=BOAT)
LIFT = tool("icar", "Tira um barco da água com o guindaste", barco=BOAT)
LIST = tool("listar_barcos", "Lista os barcos da marina")
JARGON = ("dá um mingau pro Gaivota", "o Netuno tá pedindo mingau", "mingau no Tainha, por favor")


def test_examples_teach_a_word_that_no_description_has(read):
    command, wanted = "manda um mingau pro Robalo", [("abastecer", {"barco": "Robalo"})]
    assert read(command, [FUEL, WASH, LIFT]).status != "ready"
    assert calls(read(command, [replace(FUEL, examples=JARGON), WASH, LIFT])) == wanted
    assert calls(read(command, [FUEL, replace(WASH, examples=JARGON), LIFT]))[0][0] == "lavar"


def test_a_tool_without_examples_still_gets_its_own_commands(read):
    reply = read("lava o casco do Robalo", [replace(FUEL, examples=JARGON), WASH, LIFT])
    assert calls(reply) == [("lavar", {"barco": "Robalo"})]


def test_an_example_goes_to_its_tool_whatever_the_descriptions_say(read):
    reply = read("lava o Robalo", [FUEL, WASH, replace(LIFT, examples=("Lava o Robalo",))])
    assert [call.name for call in reply.calls] == ["icar"]


@pytest.mark.parametrize("command", ["lava o convés do Robalo", "lava o convés do Gaivota"])
def test_a_counter_example_turns_its_like_away(read, command):
    assert [call.name for call in read(command, [FUEL, WASH]).calls] == ["lavar"]
    tools = [FUEL, replace(WASH, counter_examples=("lava o convés do Robalo",))]
    assert read(command, tools).status != "ready"
    assert calls(read("lava o casco do Robalo", tools)) == [("lavar", {"barco": "Robalo"})]


def test_the_counter_example_itself_is_refused_and_not_offered(read):
    reply = read("lava o convés do Robalo", [FUEL, replace(WASH, counter_examples=("lava o convés do Robalo",))])
    assert (reply.status, "lavar" in reply.suggestions) == ("no_tool", False)


@pytest.mark.parametrize(("meaning", "wanted"), [("guindaste", LIFT), ("lavagem", WASH)])
def test_the_glossary_explains_a_word_of_the_company(read, meaning, wanted):
    tools = [replace(one, glossary={"girafa": meaning}) for one in (FUEL, WASH, LIFT)]
    assert calls(read("girafa no barco Robalo", tools)) == [(wanted.name, {"barco": "Robalo"})]


def test_the_glossary_names_an_option(fill):
    paint = tool("pintar", "Pinta um casco", cor=ask("Qual a cor?", enum=["azul", "branco", "preto"]))
    assert fill("pinta de padrão", replace(paint, glossary={"padrão": "branco"})).calls[0].arguments == {
        "cor": "branco"
    }


@pytest.mark.parametrize(
    ("command", "word"), [("lista os barcos do Henrique", "Henrique"), ("liste os barcos de Paraty", "Paraty")]
)
def test_a_word_that_nothing_took_is_quoted(read, command, word):
    reply = read(command, [FUEL, WASH, LIST])
    assert (reply.status, ("unused", word) in doubts(reply)) == ("unsure", True)


def test_a_plausible_tool_is_offered_in_place_of_a_refusal(read):
    replies = [read(text, [FUEL, WASH, LIFT]) for text in ("tá cheio de craca", "acabou o óleo", "sujeira", "tanque")]
    assert any(reply.status == "no_tool" and reply.suggestions for reply in replies)
    assert read("quem ganhou o jogo de ontem?", [FUEL, WASH, LIFT]).suggestions == []


def test_functions_take_examples_with_marked_values():
    parameters = {"properties": {"barco": {"type": "string"}}}
    given = {"examples": ["lava o [Robalo](barco)"], "counter_examples": ["lava a louça"], "keywords": ["banho"]}
    [wash] = load_openai([{"name": "lavar", "parameters": parameters, **given}])
    assert (wash.examples, wash.counter_examples, wash.keywords) == (("lava o Robalo",), ("lava a louça",), ("banho",))
    assert [(mark.start, mark.end, mark.requirement) for mark in wash.marks[0]] == [(7, 13, "barco")]
    with pytest.raises(CatalogError, match="examples is not a list of texts"):
        load_openai([{"name": "lavar", "examples": "lava o Robalo"}])
