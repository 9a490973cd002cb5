"""Reading a history and wording a result. No model takes part."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.service.chat.bodies import ChatMessage
from despachante.service.chat.history import MadeCall, exchanges
from despachante.service.chat.results import MOST_LINES, final_message

WORDS = st.text("abcçã한 0123", min_size=1, max_size=8).map(str.strip).filter(lambda word: word and "  " not in word)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=10,
)


def worded(result):
    return final_message([MadeCall("1", "", result=result)])


def leaves(value):
    if isinstance(value, dict | list):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in leaves(item)]
    return [] if value is None else [str(value).lower()]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ('{"total": 12.50, "paid": false, "note": null}', "- total: 12.50\n- paid: false\n- note: —"),
        ('{"items": [{"id": 1}, {"id": 2}]}', "- items:\n  - 1:\n    - id: 1\n  - 2:\n    - id: 2"),
        ("{'city': '서울', 'rain': True}", "- city: 서울\n- rain: true"),
        ('{"a": "one\\n- b: forged"}', "- a: one - b: forged"),
        ('"\\ud800 half"', "? half"),
        ("Error: not found\nTry again", "Error: not found\nTry again"),
        ("{not JSON", "{not JSON"),
        ("007", "007"),
        ("", "—"),
        ("[]", "—"),
    ],
)
def test_a_result_as_lines(result, expected):
    assert worded(result) == expected


@settings(derandomize=True, max_examples=100, deadline=None)
@given(JSON)
def test_no_value_is_lost_and_no_json_shows(data):
    text = worded(json.dumps(data))
    assert all(leaf in text for leaf in leaves(data))
    assert not set('{}[]"') & set(text)


@pytest.mark.parametrize("result", [json.dumps([{"a": 1}] * 5000), "[" * 500 + "]" * 500], ids=["long", "deep"])
def test_a_huge_result_is_cut_and_says_so(result):
    lines = worded(result).splitlines()
    assert len(lines) <= MOST_LINES + 1
    assert lines[-1].endswith("…")


def history(*messages):
    return exchanges([ChatMessage(**message) for message in messages])


def test_results_find_their_calls_in_any_order():
    calls = [{"id": key, "function": {"name": "f", "arguments": f'{{"n": {key}}}'}} for key in "12"]
    results = [{"role": "tool", "tool_call_id": key, "content": [{"type": "text", "text": key}]} for key in "21"]
    last = history({"role": "user", "content": "oi"}, {"role": "assistant", "tool_calls": calls}, *results)[-1]
    assert final_message(last.calls) == "f (n: 1)\n1\n\nf (n: 2)\n2"


@pytest.mark.parametrize(
    ("texts", "command"),
    [
        (["Feche o 12", "", "Feche o 12", "obrigado"], "Feche o 12"),
        (["Feche o 12", "cancela", "obrigado"], "cancela"),
        (["sim", "espera, o 13"], "sim\nespera, o 13"),
        (["a" * 8001, "Feche o 12"], "Feche o 12"),
        (["obrigado", "obrigado"], "obrigado"),
    ],
)
def test_user_messages_in_a_row_are_one_command(texts, command):
    said = [message for text in texts for message in ({"role": "assistant"}, {"role": "user", "content": text})]
    assert [one.command for one in history(*said)] == ["", command]


def test_a_result_without_its_call_is_still_worded():
    assert final_message(history({"role": "function", "name": "f", "content": "ok"})[-1].calls) == "f\nok"


@pytest.mark.parametrize("arguments", ["", "[1]", '{"a": NaN}', '{"a": "\\ud800"}', '{"a":' * 400 + "1" + "}" * 400])
def test_arguments_that_could_not_be_sent_back_are_forgotten(arguments):
    called = {"role": "assistant", "function_call": {"name": "f", "arguments": arguments}}
    assert history(called, {"role": "function", "name": "f"})[-1].calls[0].arguments == {}


SLOW = "^(a|a)+$"
DRAFT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
