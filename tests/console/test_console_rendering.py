import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from despachante.agents.acting.execute import Executor
from despachante.agents.calls import Call
from despachante.agents.conversation import Caller, Reply, State
from despachante.console.output.display import Display
from despachante.console.output.terminal import print_json
from despachante.languages import PHRASEBOOKS
from despachante.tools.results import Limits
from despachante.tools.tool import Described, Tool
from despachante.tools.transports.mock import Mock

TRICKY = "[bold]x[/] :smile: \x1b[2J\x9b\u202e"
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


def drawn(data, width=100):
    console = Console(file=io.StringIO(), width=width, force_terminal=False)
    tool = Tool("read", "", effect="read", transport=Mock(data, Described()))
    executor = Executor(Limits(), None, Caller(), State(), PHRASEBOOKS["en"], language="en")
    result, _ = executor.execute(Call("read"), tool)
    Display(console, [tool]).show(Reply("done", result.message, "en", results=[result]))
    return console.file.getvalue()


@pytest.mark.parametrize(
    ("data", "pattern"),
    [
        ({"Sales": [{"item": "pen", "units": 3}]}, r"Sales\n╭.*Item │ Units.*pen +│ 3 +│\n╰─+┴─+╯\n$"),
        ([{"a": 1}, {"b": False}], r"2 records.*A │ B.*1 │ +│.*│ no"),
        ({"city": "Natal", "main": {"temp": 30.5}}, r"City +│ Natal.*Main temp │ 30.5"),
        ([{"tags": ["x", "y"], "team": {"id": 7, "name": "Ops"}}], r"x, y +│ Ops"),
        ([{f"c{n}": n for n in range(12)}], r"C0 │.*C5 │\n"),
        (["x", 0], r"│ x.*│ 0"),
        ("On branch main\nnothing to commit", r"\nOn branch main\nnothing to commit\n"),
        (42, r"\n42$"),
        (list(range(25)), r"25 records.*│ 19 .*Showing 1 to 20"),
    ],
)
def test_shapes(data, pattern):
    assert re.search(pattern, drawn(data), re.DOTALL)


def test_text_stays_text_in_titles_headers_and_cells():
    assert drawn({TRICKY: [{TRICKY: TRICKY}]}).count("[bold]x[/] :smile: [2J") == 3


def test_a_narrow_terminal_cuts_no_value():
    assert drawn([{"code": "7" * 90}], width=30).count("7") == 90


def test_json_output_is_exact_and_holds_no_control_characters(capsys):
    print_json({"text": TRICKY + "ação\n"})
    line = capsys.readouterr().out
    assert json.loads(line) == {"text": TRICKY + "ação\n"}
    assert line[:-1].isprintable()


@settings(deadline=None, max_examples=50, database=None)
@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=12))
def test_any_json_is_drawn_without_control_characters(data):
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", drawn(data))
