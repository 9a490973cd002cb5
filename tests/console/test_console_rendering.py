import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from despachante.console.output.tables import MOST_ROWS, tables
from despachante.console.output.terminal import print_json
from despachante.languages import PHRASEBOOKS

TRICKY = "[bold]x[/] :smile: \x1b[2J\x9b\u202e"
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


def drawn(data, width=100):
    console = Console(file=io.StringIO(), width=width, force_terminal=False)
    for piece in tables(data, PHRASEBOOKS["en"]):
        console.print(piece)
    return console.file.getvalue()


@pytest.mark.parametrize(
    ("data", "pattern"),
    [
        ({"Sales": [{"item": "pen", "units": 3}]}, r"Sales\n╭.*item │ units.*pen +│ 3"),
        ([{"a": 1}, {"b": False}], r"a │ b.*1 │ +│.*│ no"),
        ({"city": "Natal", "main": {"temp": 30.5}}, r"city │ Natal.*main\n.*temp │ 30.5"),
        ([{"tags": ["x", "y"], "owner": {"id": 7}}], r"x; y │ id: 7"),
        ([{f"c{n}": n for n in range(12)}], r"c0 +│ 0.*c11 │ 11"),
        (["x", 0], r"1 │ x.*2 │ 0"),
        ({"Orders": []}, r"Orders\n\(empty\)"),
        (42, r"^42$"),
        (list(range(MOST_ROWS + 5)), r"and 5 more.*--json"),
    ],
)
def test_shapes(data, pattern):
    assert re.search(pattern, drawn(data), re.DOTALL)


def test_text_stays_text_in_titles_headers_and_cells():
    assert drawn({TRICKY: [{TRICKY: TRICKY}]}).count(r"[bold]x[/] :smile: \u001b[2J\u009b\u202e") == 3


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
