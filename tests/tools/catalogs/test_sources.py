"""The sources of tools that a Python program can give."""

from datetime import date

import pytest

from despachante.tools.catalogs.catalog import load_sources
from despachante.tools.errors import CatalogError

OPENAI = {"type": "function", "function": {"name": "weather", "parameters": {"properties": {"city": {}}}}}


def weekday(day: date) -> int:
    """Tell the day of the week.

    Args:
        day: Of which date?
    """
    return day.isoweekday()


class Stock:
    def count(self, item: str) -> str:
        """Count an item."""
        return f"3 {item}"


def test_paths_functions_and_dicts_mix(save):
    file = save("a.yaml", "tools: [{name: a, description: '${WHAT}'}]")
    folder = save("more/b.yaml", "tools: [{name: b, description: d}]").parent
    variables = {"WHAT": "Saldo", "ERP_TOKEN": "s3cret-token"}
    a, b, function, method, weather = load_sources([str(file), folder, weekday, Stock().count, OPENAI], variables)
    assert (a.description, b.name) == ("Saldo", "b")
    assert (function.requirements[0].question, function.transport.call({"day": "2026-03-18"})) == ("Of which date?", 3)
    assert (function.effect, function.transport.secrets) == ("write", ("s3cret-token",))
    assert method.transport.call({"item": "pens"}) == "3 pens"
    assert weather.simulated and weather.requirements[0].name == "city"


def test_a_langchain_tool_runs():
    [tool] = load_sources([pytest.importorskip("langchain_core.tools").tool(weekday)], {})
    assert (tool.name, tool.transport.call({"day": "2026-03-18"})) == ("weekday", 3)


@pytest.mark.parametrize(
    ("sources", "complaint"),
    [
        ([weekday, {"name": "weekday"}], "source 2, tool 'weekday'.*another tool has this name"),
        ([OPENAI, 7], "source 2: an object of type int is no source.*Give a path"),
        ([Stock], "no source of tools"),
        ([lambda x: x], "no docstring"),
        ([{"description": "d"}], "source 1.*has no name"),
        (["absent.yaml"], "absent.yaml: can't be read"),
        ("erp.yaml", "not a list"),
    ],
)
def test_a_bad_source_is_explained(sources, complaint):
    with pytest.raises(CatalogError, match=complaint):
        load_sources(sources, {})


def test_a_function_may_not_take_a_name_from_a_file(save):
    with pytest.raises(CatalogError, match="has this name"):
        load_sources([weekday, save("a.yaml", "tools: [{name: weekday, description: d}]")], {})
