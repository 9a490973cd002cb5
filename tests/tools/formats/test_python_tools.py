import sys

import pytest

from despachante.tools.errors import CatalogError
from despachante.tools.results import Limits
from despachante.tools.schemas.arguments import nest
from despachante.tools.transports.blame import blame
from despachante.tools.transports.run import run

FUNCTIONS = '''
    import threading
    from datetime import date
    from os.path import join
    from typing import Literal

    def book(day: date, guests: list[str], room: Literal["single", "double"] = "single"):
        """Book a room. It can be cancelled.

        Args:
            day: For which day?
            guests: Who stays?
        """
        return {"weekday": day.weekday(), "day": day, "room": room}

    async def wait(limit: int | None):
        """Wait for something."""
        return [limit]

    def fail(how: str, count: int = 1):
        """Go wrong."""
        if how == "hang":
            threading.Event().wait(30)
        raise {"value": ValueError("count is odd"), "exit": SystemExit(1)}.get(how, KeyError("with s3cret-key"))

    def undocumented(): ...

    def _private():
        """No tool."""
'''
LANGCHAIN = '''
    from langchain_core.tools import Tool, tool

    @tool
    def multiply(a: int, b: int = 2) -> int:
        """Multiply two numbers.

        Args:
            a: The first factor
        """
        return a * b

    @tool
    async def negate(a: int) -> int:
        """Negate a number."""
        return -a

    def shout(text):
        """Only wrapped."""
        return text.upper()

    tools = [multiply, Tool(name="Shout", func=shout, description="Says a text loudly. Input is the text.")]
'''


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])


def test_public_documented_functions_are_tools_that_write(load):
    catalog = load("hotel.py", FUNCTIONS)
    assert [(tool.name, tool.effect) for tool in catalog.tools] == [
        (name, "write") for name in ("book", "wait", "fail")
    ]
    assert [one.name for one in catalog.skipped] == ["undocumented"]
    book = catalog.tools[0]
    assert (book.description, book.simulated) == ("Book a room", False)
    assert [(one.question, one.type, one.many, one.required) for one in book.requirements] == [
        ("For which day?", "date", False, True),
        ("Who stays?", "text", True, True),
        ("Room", "enum", False, False),
    ]


def test_functions_get_their_own_types(load):
    book, wait, _ = load("hotel.py", FUNCTIONS).tools
    result = run(book, {"day": "2026-03-18", "guests": []}, Limits())
    assert result.data == {"weekday": 2, "day": "2026-03-18", "room": "single"}
    assert run(wait, nest(wait, {}), Limits()).data == [None]


@pytest.mark.parametrize(
    ("arguments", "problem", "outcome", "blamed"),
    [
        ({"how": "value"}, "rejected", "failed", "count"),
        ({"how": "", "count": "x"}, "rejected", "failed", "count"),
        ({"how": "exit"}, "crashed", "unknown", None),
        ({"how": "key"}, "crashed", "unknown", None),
        ({"how": "hang"}, "timeout", "unknown", None),
    ],
)
def test_a_function_that_goes_wrong(load, arguments, problem, outcome, blamed):
    tool = load("hotel.py", FUNCTIONS, HOTEL_API_KEY="s3cret-key").tools[2]
    result = run(tool, arguments, Limits(timeout_seconds=0.2 if problem == "timeout" else 10))
    found = blame(tool, result)
    assert (result.problem, result.outcome, found and found.requirement.name) == (problem, outcome, blamed)
    assert "s3cret" not in repr(result)


def test_only_the_entry_that_names_the_file_makes_them_reads(load, save):
    save("hotel.py", FUNCTIONS)
    tools = load("c.yaml", "include: [{file: hotel.py, only: [wait], effect: read, roles: [desk]}]").tools
    assert [(tool.name, tool.effect, tool.roles) for tool in tools] == [("wait", "read", ("desk",))]


def test_langchain_tools(load):
    pytest.importorskip("langchain_core")
    multiply, negate, shout = load("chain.py", LANGCHAIN).tools
    assert (multiply.description, multiply.requirements[0].question) == ("Multiply two numbers", "The first factor")
    assert (multiply.effect, shout.name, shout.requirements[0].required) == ("write", "Shout", True)
    calls = [(multiply, {"a": 4}), (negate, {"a": 4}), (shout, {"query": "oi"})]
    assert [run(tool, arguments, Limits()).data for tool, arguments in calls] == [8, -4, "OI"]


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("def broken(:", "not valid Python"),
        ("\nx = 1 / 0", "line 2 raised ZeroDivisionError"),
        ("import an_absent_package", "Install the package"),
        ("x = 1", "has no tools"),
        ("def f(*a):\n 'Doc.'", "tool 'f', field 'a'"),
        ("class C: ...\ndef f(a: C):\n 'Doc.'", "type can't be read"),
        ("def f(a: 'Absent'):\n 'Doc.'", "type can't be read"),
        ("from models import Order", "its own 'models'"),
    ],
)
def test_a_bad_file_is_explained(load, save, code, complaint):
    save("models.py", "class Order: ...")
    with pytest.raises(CatalogError, match=f"mine.py.*{complaint}"):
        load("mine.py", code)


def test_a_file_may_import_its_neighbour_and_have_a_name_of_ours(load, save):
    save("hotel_rates.py", "RATE = 7")
    [tool] = load("tools.py", "from hotel_rates import RATE\ndef rate():\n 'The rate.'\n return RATE").tools
    assert run(tool, {}, Limits()).data == 7
