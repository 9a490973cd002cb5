from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.models.inputs.layout import windows
from despachante.models.inputs.spans import trim


@settings(derandomize=True, max_examples=100)
@given(st.integers(0, 3000), st.integers(3, 200))
def test_windows_cover_everything_and_overlap(length, size):
    cuts = windows(length, size)
    assert {at for cut in cuts for at in range(length)[cut]} == set(range(length))
    assert all(first.stop - second.start >= size // 3 for first, second in pairwise(cuts))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (' "Plano B".', "Plano B"),
        ("f(x)", "f(x)"),
        ("Lima)", "Lima"),
        ("(a) e (b)", "(a) e (b)"),
        ("d'Ávila,", "d'Ávila"),
    ],
)
def test_a_value_loses_only_what_surrounds_it(text, value):
    assert text[slice(*trim(text, 0, len(text)))] == value
