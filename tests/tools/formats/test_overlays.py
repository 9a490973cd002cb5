"""Fixed values, and tools made from those of another file."""

import pytest

from despachante.tools.errors import CatalogError
from despachante.tools.results import Limits
from despachante.tools.schemas.arguments import missing, spell
from despachante.tools.tool import FromRecord
from despachante.tools.transports.masking import masked_with_defaults
from despachante.tools.transports.run import preview, run

BODY = {
    "state": {"type": "string", "enum": ["open", "closed"]},
    "title": {"type": "string", "maxLength": 9},
    "due": {"type": "string"},
    "place": {
        "type": "object",
        "required": ["city"],
        "properties": {"city": {"type": "string"}, "uf": {"type": "string"}},
    },
}
IN_PATH = [{"name": "index", "in": "path", "schema": {"type": "integer"}}]
SPEC = {
    "openapi": "3.1.0",
    "servers": [{"url": "http://desk.invalid"}],
    "paths": {
        "/{owner}/{repo}/{index}": {
            "parameters": IN_PATH,
            "patch": {
                "operationId": "edit",
                "requestBody": {"content": {"application/json": {"schema": {"properties": BODY}}}},
            },
        },
        "/search": {"get": {"operationId": "search", "parameters": [{"name": "q", "in": "query"}]}},
    },
}
OVER = """
include: {file: desk.json, only: edit, fixed: {owner: acme}, roles: ti}
entities:
  chamado: {search: search, value: number, names: title, fills: {repo: repo.name}}
tools:
  - from: edit
    name: fechar
    description: Fecha um chamado
    fixed: {state: closed}
    only: []
    requirements: {index: {entity: chamado, question: "Qual chamado?"}}
  - from: edit
    fixed: {place: {uf: SP}}
    requirements:
      state: {options: {open: [aberto], closed: [fechado]}}
      title: {question: "Qual o título?", required: true}
      due: {type: date, format: DD/MM/YYYY}
"""


@pytest.fixture
def over(load, save):
    save("desk.json", SPEC)
    return lambda text=OVER: {tool.name: tool for tool in load("over.yaml", text).tools}


def test_one_operation_becomes_several_tools(over):
    tools = over()
    close = tools["fechar"]
    assert list(tools) == ["fechar", "edit"]
    assert [(one.name, one.from_record) for one in close.requirements] == [
        ("index", None),
        ("repo", FromRecord("index", "repo.name")),
    ]
    assert list(close.schema["properties"]) == ["index", "repo"]
    request = close.transport.request(close, {"repo": "ti", "index": 3})
    assert (request.url, request.body) == ("http://desk.invalid/acme/ti/3", {"state": "closed"})
    assert (close.title, close.roles, close.entities["chamado"].search.roles) == ("Fecha um chamado", ("ti",), ("ti",))


def test_an_overlay_keeps_the_rules_that_it_doesnt_restate(over):
    edit = over()["edit"]
    named = {one.name: one for one in edit.requirements}
    assert (named["title"].schema["maxLength"], named["title"].label) == (9, "Título")
    assert (named["state"].options[0].synonyms, spell(named["due"], "2026-03-18")) == (("aberto",), "18/03/2026")
    # The fixed field makes its object present, so the object's required field is needed.
    assert [one.name for one in missing(edit, {"repo": "ti", "index": 3})] == ["title", "place.city"]
    assert masked_with_defaults(edit, {"place": {"city": "Itu"}})["place"] == {"city": "Itu", "uf": "SP"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("from: edit\n    name", "from: edite\n    name", "Did you mean 'edit'"),
        ("{state: closed}", "{state: done}", "fixed.state.*breaks the requirement's options"),
        ("{state: closed}", "{stat: closed}", "Did you mean 'state'"),
        ("{owner: acme}", "{owner: a/b}", "a path can't carry"),
        ("{owner: acme}", "{onwer: acme}", "Did you mean 'owner'"),
        (", fills: {repo: repo.name}", "", "'repo' is required"),
        ("closed: [fechado]", "done: [fechado]", "the system has no option 'done'"),
        ("due: {", "prazo: {", "edit has no requirement named 'prazo'"),
        ("required: true", "in: query", "says how the value is sent"),
    ],
)
def test_a_slip_is_named(over, old, new, message):
    assert old in OVER
    with pytest.raises(CatalogError, match=message):
        over(OVER.replace(old, new))


def test_a_python_function_gets_its_fixed_values(load, save):
    save("contas.py", 'def dividir(a: float, b: int) -> float:\n    """Divide."""\n    return a / b\n')
    (half,) = load("c.yaml", "include: contas.py\ntools: [{from: dividir, name: metade, fixed: {b: 2}}]").tools
    assert (preview(half, {"a": 5}), run(half, {"a": 5}, Limits()).data) == ("metade(a=5, b=2)", 2.5)


OWN = """
systems: {erp: {base_url: "http://erp.invalid", when_unset: refuse, fixed: {org: "${ORG}", unused: 1}}}
tools:
  - name: liberar
    description: Libera
    request: PUT /{org}/orders/{id}
    requirements: {id: {type: integer}}
    fixed: {cep: 01001000, n: 2, dono: null, X-Origem: {in: header, value: chat}, v: {in: query, value: 2}}
"""


def test_fixed_values_go_anywhere_in_a_request_and_cant_be_replaced(load):
    (tool,) = load("erp.yaml", OWN, ORG="acme").tools
    request = tool.transport.request(tool, {"id": 5, "org": "other", "n": 9})
    assert (request.url, request.headers) == ("http://erp.invalid/acme/orders/5?v=2", {"x-origem": "chat"})
    assert request.body == {"cep": "01001000", "n": 2, "dono": None}


def test_an_unset_fixed_value_refuses_the_call(load):
    (tool,) = load("erp.yaml", OWN).tools
    assert run(tool, {"id": 5}, Limits()).problem == "not_configured"


@pytest.mark.parametrize(
    ("new", "message"),
    [("senha: abc123", "looks like a secret"), ("Host: {in: header, value: x}", "header of this name")],
)
def test_a_value_that_cant_be_fixed(load, new, message):
    with pytest.raises(CatalogError, match=message):
        load("erp.yaml", OWN.replace("n: 2", new), ORG="acme")
