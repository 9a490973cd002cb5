"""One request can't hold the models: its work is bounded, and others get their turns."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from despachante.agents.command import CommandError
from despachante.models.runtimes.onnx_runtime import OnnxEncoder
from despachante.models.search.embedder import A_FEW
from despachante.models.work import Line, OverBudget, aside, charge, give_way, working
from tests.sketches import ask, calls, tool

CANCEL = tool("cancelar", "Cancela um pedido", pedido=ask("Qual o número do pedido?"))


def form(fields):
    return tool("cadastrar", "Cadastra uma ficha", **{f"campo{n}": ask(f"Qual o campo {n}?") for n in range(fields)})


def filled(characters):
    return ("Cadastre a ficha: " + ", ".join(f"campo {n} Maria{n} de Souza" for n in range(400)))[:characters]


def test_time_grows_about_linearly(fill):
    def seconds(characters, fields):
        began = time.process_time()
        fill(filled(characters), form(fields))
        return time.process_time() - began

    assert seconds(1000, 96) < 2 * 8 * seconds(500, 24)


@pytest.mark.parametrize("chosen", [None, "cadastrar"])
def test_a_request_past_the_budget_is_refused_quickly(read, chosen):
    began = time.monotonic()
    with pytest.raises(CommandError, match="more reading than the limit"):
        read(filled(8000), [form(500)], tool=chosen)
    assert time.monotonic() - began < 5


def test_an_ordinary_command_does_not_wait_for_a_heavy_one(read, fill):
    read("Cancele o pedido 80", [CANCEL])
    with ThreadPoolExecutor() as pool:
        heavy = pool.submit(fill, filled(4000), form(72))
        time.sleep(0.2)
        began = time.monotonic()
        reply = read("Cancele o pedido 81", [CANCEL])
        assert (time.monotonic() - began < 3, heavy.done()) == (True, False)
    assert calls(reply) == [("cancelar", {"pedido": "81"})]


def test_several_large_tools_count_together(read):
    with pytest.raises(CommandError, match="more reading than the limit"):
        read(filled(8000), [replace(form(50), name=f"cadastrar_{n}") for n in range(3)])


def test_long_work_that_steps_aside_lets_others_in():
    line = Line()

    def other():
        with working(line, 1):
            return "served"

    with working(line, 1), aside(), ThreadPoolExecutor() as pool:
        assert pool.submit(other).result(5) == "served"


def test_a_refused_request_leaves_the_line():
    line = Line()
    with pytest.raises(OverBudget), working(line, 10):
        charge(11)
    with working(line, 10):
        give_way()
        charge(10)


def test_a_line_admits_as_many_as_it_has_places():
    line, inside, most = Line(2), [], []

    def work(_):
        with working(line, 1):
            inside.append(1)
            time.sleep(0.05)
            most.append(len(inside))
            inside.pop()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert max(most) == 2


def test_indexing_a_requests_tools_holds_no_command_up(read, monkeypatch):
    read("Cancele o pedido 80", [CANCEL])
    begun, answered, encode = threading.Event(), threading.Event(), OnnxEncoder.encode

    def slowly(encoder, texts):
        if len(texts) > A_FEW:
            begun.set()
            assert answered.wait(30)
        return encode(encoder, texts)

    monkeypatch.setattr(OnnxEncoder, "encode", slowly)
    monkeypatch.setattr("despachante.models.work.MOMENT", 60)
    lists = [[tool(f"abrir_{n}", f"Abre a porta {n} do andar {floor}") for n in range(9)] for floor in range(4)]
    with ThreadPoolExecutor(4) as pool:
        indexing = [pool.submit(read, "Abra a porta 3", tools) for tools in lists]
        assert begun.wait(30)
        assert calls(read("Cancele o pedido 81", [CANCEL])) == [("cancelar", {"pedido": "81"})]
        answered.set()
    assert not any(one.exception() for one in indexing)


def test_commands_at_once_get_what_each_gets_alone(read):
    def answer(number):
        reply = read(f"Cancele o pedido {number}", [CANCEL, form(number % 3 + 1)])
        return calls(reply), [call.confidence for call in reply.calls]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answer, range(80, 88))) == [answer(number) for number in range(80, 88)]
