"""One request can't hold the models: its work is bounded, and others get their turns."""

import cProfile
import pstats
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from despachante.agents.command import CommandError
from despachante.models.readers.one_pass import QUESTIONS_A_PASS
from despachante.models.runtimes.onnx_runtime import Graph, OnnxEncoder
from despachante.models.search.embedder import A_FEW
from despachante.models.work import Line, OverBudget, _current, aside, charge, give_way, working
from tests.sketches import ask, calls, tool

CANCEL = tool("cancelar", "Cancela um pedido", pedido=ask("Qual o número do pedido?"))


def form(fields):
    return tool("cadastrar", "Cadastra uma ficha", **{f"campo{n}": ask(f"Qual o campo {n}?") for n in range(fields)})


def filled(characters):
    return ("Cadastre a ficha: " + ", ".join(f"campo {n} Maria{n} de Souza" for n in range(400)))[:characters]


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def passes(monkeypatch):
    """The tokens of each pass through the reader."""
    seen, run = [], Graph.run

    def counted(graph, ids, inputs):
        if inputs:  # the router takes the words alone
            seen.append(ids.size)
        return run(graph, ids, inputs)

    monkeypatch.setattr(Graph, "run", counted)
    return seen


def test_work_grows_about_linearly(fill, passes):
    def work(characters, fields):
        passes.clear()
        with cProfile.Profile() as profile:
            fill(filled(characters), form(fields))
        return sum(passes), pstats.Stats(profile).total_calls

    fill(filled(60), form(2))  # what is made on first use
    (tokens, steps), (more_tokens, more_steps) = work(120, 7), work(120, 28)
    assert 0 < tokens < more_tokens < 2 * 4 * tokens
    assert more_steps < 2 * 4 * steps
    more_tokens, more_steps = work(480, 7)
    assert tokens < more_tokens < 2 * 4 * tokens
    assert more_steps < 2 * 4 * steps


@pytest.mark.parametrize("chosen", [None, "cadastrar"])
def test_a_request_past_the_budget_is_refused_before_it_is_read(read, chosen, passes):
    with pytest.raises(CommandError, match="more reading than the limit"):
        read(filled(8000), [form(500)], tool=chosen)
    assert passes == []


def test_an_ordinary_command_does_not_wait_for_a_heavy_one(read, fill, interpreter, monkeypatch):
    read("Cancele o pedido 80", [CANCEL])
    line, order, begun, run = Line(1), [], threading.Event(), Graph.run

    def recorded(graph, ids, inputs):
        order.append(threading.current_thread())
        if not begun.is_set():
            begun.set()
            until(lambda: line._waiting)
            _current.get().since -= 601  # the heavy one has had its moment
        return run(graph, ids, inputs)

    monkeypatch.setattr(interpreter, "_line", line)
    monkeypatch.setattr(Graph, "run", recorded)
    monkeypatch.setattr("despachante.models.work.MOMENT", 600)
    with ThreadPoolExecutor() as pool:
        heavy = pool.submit(fill, filled(40), form(QUESTIONS_A_PASS + 1))
        assert begun.wait(60)
        assert calls(read("Cancele o pedido 81", [CANCEL])) == [("cancelar", {"pedido": "81"})]
    heavy.result()
    assert order[0] is order[-1] is not threading.current_thread()


def test_several_large_tools_count_together(read):
    with pytest.raises(CommandError, match="more reading than the limit"):
        read(filled(8000), [replace(form(50), name=f"cadastrar_{n}") for n in range(3)])


def test_long_work_that_steps_aside_lets_others_in():
    line = Line()

    def other():
        with working(line, 1):
            return "served"

    with working(line, 1), aside(), ThreadPoolExecutor() as pool:
        assert pool.submit(other).result(60) == "served"


def test_a_refused_request_leaves_the_line():
    line = Line()
    with pytest.raises(OverBudget), working(line, 10):
        charge(11)
    with working(line, 10):
        give_way()
        charge(10)


def test_a_line_admits_as_many_as_it_has_places():
    line, inside, may_leave = Line(2), [], threading.Event()

    def work():
        with working(line, 1):
            inside.append(1)
            assert may_leave.wait(60)

    with ThreadPoolExecutor(6) as pool:
        working_on = [pool.submit(work) for _ in range(6)]
        try:
            until(lambda: (len(inside), len(line._waiting)) == (2, 4))
        finally:
            may_leave.set()
    assert (len(inside), [one.exception() for one in working_on]) == (6, [None] * 6)


def test_indexing_a_requests_tools_holds_no_command_up(read, monkeypatch):
    read("Cancele o pedido 80", [CANCEL])
    begun, answered, encode = threading.Event(), threading.Event(), OnnxEncoder.encode

    def slowly(encoder, texts):
        if len(texts) > A_FEW:
            begun.set()
            assert answered.wait(60)
        return encode(encoder, texts)

    monkeypatch.setattr(OnnxEncoder, "encode", slowly)
    monkeypatch.setattr("despachante.models.work.MOMENT", 600)
    lists = [[tool(f"abrir_{n}", f"Abre a porta {n} do andar {floor}") for n in range(9)] for floor in range(4)]
    with ThreadPoolExecutor(4) as pool:
        indexing = [pool.submit(read, "Abra a porta 3", tools) for tools in lists]
        assert begun.wait(60)
        assert calls(read("Cancele o pedido 81", [CANCEL])) == [("cancelar", {"pedido": "81"})]
        answered.set()
    assert not any(one.exception() for one in indexing)


def test_commands_at_once_get_what_each_gets_alone(read, interpreter, monkeypatch):
    monkeypatch.setattr(interpreter, "_line", Line(4))

    def answer(number):
        reply = read(f"Cancele o pedido {number}", [CANCEL, form(number % 3 + 1)])
        return calls(reply), [call.confidence for call in reply.calls]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answer, range(80, 88))) == [answer(number) for number in range(80, 88)]


def test_talk_after_a_request_is_not_read_again_and_again(read, passes):
    talk = " O cliente ligou ontem, e o pessoal da expedição ainda não respondeu o e-mail que a gente mandou."
    reply = read(command := f"Cancele o pedido 81.{talk * 9}", [CANCEL, form(3)])
    assert calls(reply) == [("cancelar", {"pedido": "81"})]
    assert sum(passes) < len(command)  # once through it is about a third of that
