"""What a catalog adds to a tool counts at once, with no training."""

from dataclasses import replace

import pytest

from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.openai import load_openai
from tests.sketches import ask, calls, tool

BOAT = ask("Qual o nome do barco?")
FUEL = tool("abastecer", "Abastece um barco com diesel", barco=BOAT)
WASH = tool("lavar", "Lava o casco de um barco", barco=BOAT)
LIFT = tool("icar", "Tira um barco da água com o guindaste", barco=BOAT)


def test_a_counter_example_is_refused(read):
    command = "Lava o barco Robalo!"
    assert calls(read(command, [FUEL, WASH])) == [("lavar", {"barco": "Robalo"})]
    assert read(command, [FUEL, replace(WASH, counter_examples=("lava o barco robalo",))]).status == "no_tool"


def test_the_glossary_explains_a_word_of_the_company(read):
    for meaning, name in (("guindaste", "icar"), ("diesel", "abastecer")):
        tools = [replace(one, glossary={"girafa": meaning}) for one in (FUEL, WASH, LIFT)]
        assert [call.name for call in read("girafa no barco Robalo", tools).calls] == [name]


def test_the_glossary_names_an_option(fill):
    paint = tool("pintar", "Pinta um casco", cor=ask("Qual a cor?", enum=["azul", "branco", "preto"]))
    for colour in ("branco", "preto"):
        reply = fill("pinta de padrão", replace(paint, glossary={"padrão": colour}))
        assert reply.calls[0].arguments == {"cor": colour}


def test_functions_take_examples_with_marked_values():
    parameters = {"properties": {"barco": {"type": "string"}}}
    given = {"examples": ["lava o [Robalo](barco)"], "counter_examples": ["lava a louça"], "keywords": ["banho"]}
    [wash] = load_openai([{"name": "lavar", "parameters": parameters, **given}])
    assert (wash.examples, wash.counter_examples, wash.keywords) == (("lava o Robalo",), ("lava a louça",), ("banho",))
    assert [(mark.start, mark.end, mark.requirement) for mark in wash.marks[0]] == [(7, 13, "barco")]
    with pytest.raises(CatalogError, match="examples is not a list of texts"):
        load_openai([{"name": "lavar", "examples": "lava o Robalo"}])
