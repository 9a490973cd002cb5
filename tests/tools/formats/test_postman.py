import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.tools.catalogs.importing import import_spec, to_yaml
from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.examples import parse_example
from despachante.tools.formats.openapi.format import load_openapi
from despachante.tools.formats.source import Overrides, Source
from despachante.tools.results import Limits
from despachante.tools.transports.run import run

RAW = """{
  // quem paga
  "customer": "{{cliente}}", "value": 100, "dueDate": "2026-01-10", "parcelas": {{n}},
  "split": [{"wallet": "a"}, {"wallet": "b", "share": 1.5}],
}"""
ROWS = {"hasMore": False, "data": [{"id": "cus_1", "name": "Ana"}]}
COLLECTION = {
    "info": {"name": "Loja"},
    "variable": [
        {"key": "base", "value": "https://loja.invalid"},
        {"key": "versao", "value": "v3"},
        {"key": "cliente", "value": "cus_1"},
    ],
    "auth": {
        "type": "apikey",
        "apikey": [{"key": "key", "value": "access_token"}, {"key": "value", "value": "s3cret"}],
    },
    "item": [
        {
            "name": "Clientes",
            "item": [
                {
                    "name": "Listar clientes",
                    "request": {
                        "method": "GET",
                        "url": {
                            "raw": "{{base}}/{{versao}}/customers?name=Ana",
                            "query": [{"key": "name", "value": "Ana"}, {"key": "offset", "disabled": True}],
                        },
                    },
                    "response": [{"code": 200, "body": json.dumps(ROWS)}],
                },
                {
                    "name": "Remover cliente",
                    "request": {"method": "DELETE", "url": "{{base}}/v3/customers/{{cliente}}"},
                },
                {"name": "Ver nota", "request": "{{base}}/v3/customers/:id/notes/81"},
            ],
        },
        {
            "name": "Criar cobrança",
            "request": {
                "method": "POST",
                "url": "{{base}}/v3/payments",
                "auth": {"type": "noauth"},
                "header": [
                    {"key": "X-Version", "value": "2"},
                    {"key": "X-Api-Key", "value": "s3cret"},
                    {"key": "X-Off", "value": "1", "disabled": True},
                ],
                "body": {"mode": "raw", "raw": RAW},
            },
        },
        {"name": "Ver saldo", "request": "https://live.invalid/v3/balance"},
        {"name": "Quebrado", "request": {"method": "POST", "url": "{{base}}/x", "body": {"mode": "raw", "raw": "{a"}}},
    ],
}


def test_requests_become_tools_and_examples_are_never_sent(load, stand_in):
    system = stand_in((200, {}))
    catalog = load("loja.json", COLLECTION, LOJA_URL=system.url, LOJA_ACCESS_TOKEN="k1", LOJA_X_API_KEY="k2")
    find, remove, note, charge, balance = catalog.tools
    assert [one.name for one in (find, charge)] == ["listar_clientes", "criar_cobranca"]
    assert [one.transport.path for one in (remove, note)] == [
        "/v3/customers/{cliente}",
        "/v3/customers/{id}/notes/{id_5}",
    ]
    kinds = {one.name: (one.type, [item.name for item in one.items]) for one in charge.requirements}
    assert (kinds["dueDate"], kinds["split"]) == (("date", []), ("object", ["wallet", "share"]))
    run(find, {}, Limits())
    run(charge, {"value": 9.5}, Limits())
    found, charged = system.seen
    assert (found.path, found.headers["access_token"], charged.body) == ("/v3/customers", "k1", '{"value":9.5}')
    assert [charged.headers[name] for name in ("X-Version", "X-Api-Key", "X-Off", "access_token")] == [
        "2",
        "k2",
        None,
        None,
    ]
    assert "LOJA_LIVE_INVALID_URL" in balance.transport.unset
    assert "not JSON" in catalog.skipped[0].reason


def test_an_import_copies_no_credential_and_learns_from_saved_replies(save):
    conversion = import_spec(str(save("loja.json", {"collection": COLLECTION})), Overrides(tags=("clientes",)))
    assert "s3cret" not in to_yaml(import_spec(str(save("loja.json", COLLECTION)), Overrides()))
    paging = {"by": "offset", "more": "hasMore"}
    assert conversion.tools[0]["returns"] == {"entity": "customer", "rows": "data", "paging": paging}
    assert conversion.tools[2]["requirements"]["id"]["entity"] == "customer"


def test_format_1_is_refused_with_the_cure(load):
    with pytest.raises(CatalogError, match=r"Export it as Collection v2\.1"):
        load("old.json", {"name": "x", "order": [], "requests": []})


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    st.recursive(
        st.text('a/*{}",\\]') | st.integers(),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a/{"), inner, max_size=3),
    )
)
def test_an_example_that_is_plain_json_is_read_as_it_is(value):
    assert parse_example(json.dumps(value)) == value


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(data=st.data())
def test_a_damaged_collection_loads_or_is_refused(damaged, data):
    try:
        assert load_openapi(Source(Path("a.json"), json.dumps(data.draw(damaged(COLLECTION))).encode(), {})).tools
    except CatalogError as error:
        assert error.cure
