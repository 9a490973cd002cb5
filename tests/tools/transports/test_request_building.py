from typing import Any
from urllib.parse import parse_qsl, unquote

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.tools.errors import Invalid
from despachante.tools.tool import Requirement, Tool
from despachante.tools.transports.http import Endpoint
from tests.sketches import build_request

REQUIREMENTS = (
    Requirement("id", ""),
    Requirement("q", "", location="query"),
    Requirement("X-Note", "", location="header"),
    Requirement("note", ""),
)
TOOL = Tool("t", "", REQUIREMENTS, transport=Endpoint("POST", "http://erp.test/api", "/orders/{id}/notes"))

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
texts = st.text() | st.lists(st.sampled_from([*"&/.?#=%+ \r\n\\;ç", "..", "%2e", "{id}"])).map("".join)


@quick
@given(texts)
def test_query_and_body_carry_any_text(text: str) -> None:
    request = build_request(TOOL, {"id": 1, "q": text, "note": text})
    url = httpx.URL(request.target)
    assert (url.path, url.fragment) == ("/api/orders/1/notes", "")
    assert parse_qsl(url.query.decode(), keep_blank_values=True) == [("q", text)]
    assert request.body == {"note": text}


@quick
@given(texts)
def test_path_value_is_one_segment_or_refused(text: str) -> None:
    try:
        url = httpx.URL(build_request(TOOL, {"id": text}).target)
    except Invalid:
        assert not text.strip(". ") or not text.isprintable() or "/" in text or "\\" in text
    else:
        assert unquote(url.raw_path.decode()).split("/") == ["", "api", "orders", text, "notes"]
        assert (url.host, url.query) == ("erp.test", b"")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("id", text) for text in ("", ".", "..", "a/b", "a\\b", "a\n", None)),
        *(("X-Note", text) for text in ("a\r\nX-Admin: 1", "a\n", " a", "한")),
        ("q", "\ud800"),
        ("q", "a" * 70_000),
        ("note", float("nan")),
        ("undeclared", "a"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_value_that_cannot_be_carried(name: str, value: Any) -> None:
    with pytest.raises(Invalid) as refusal:
        build_request(TOOL, {"id": 1} | {name: value})
    assert refusal.value.requirement == name


def test_lists_repeat_and_scalars_are_plain() -> None:
    assert build_request(TOOL, {"id": 1, "q": [False, 0, 1e-7]}).url.endswith("?q=false&q=0&q=0.0000001")
