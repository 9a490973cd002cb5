import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.tools.catalogs.catalog import read_catalog
from despachante.tools.catalogs.importing import import_spec, to_yaml
from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.format import convert, load_openapi
from despachante.tools.formats.parsing import parse
from despachante.tools.formats.source import Overrides, Source, open_source
from despachante.tools.formats.yaml.format import load_document
from despachante.tools.results import Limits
from despachante.tools.schemas.arguments import nest, spell
from despachante.tools.transports.run import run
from tests.sketches import build_request

PUBLIC = Path(__file__).resolve().parents[4] / "shared" / "data" / "catalogs"
TEXT, INTEGER = {"type": "string"}, {"type": "integer"}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema, media="application/json"):
    return {"requestBody": {"content": {media: {"schema": schema}}}}


def query(name, schema, **keys):
    return {"name": name, "in": "query", "schema": schema} | keys


SHOP = {
    "openapi": "3.1.0",
    "servers": [{"url": "https://{region}.shop.invalid/v1", "variables": {"region": {"default": "br"}}}],
    "security": [{"key": []}],
    "paths": {
        "/orders/{id}": {
            "parameters": [{"$ref": "#/components/parameters/id"}],
            "get": {
                "operationId": "getOrder",
                "summary": "Show an order",
                "tags": ["Orders"],
                "parameters": [
                    query("fields", {"type": "array", "items": {"enum": ["a", "b"]}}, explode=False),
                    query("page", INTEGER | {"default": 1, "minimum": 1}, required=True),
                    {"name": "X-Branch", "in": "header", "schema": TEXT},
                ],
                "responses": {"200": {"content": {"application/json": {}}}},
            },
            "put": {"summary": "Replace an order", "tags": ["Orders"]} | body(ref("Order")),
        },
        "/notes": {
            "post": {"tags": ["Notes"], "security": []} | body(ref("Note"), "application/x-www-form-urlencoded")
        },
        "/photos": {"post": {"operationId": "sendPhoto"} | body(TEXT | {"format": "binary"}, "image/png")},
    },
    "components": {
        "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},
        "parameters": {"id": {"name": "id", "in": "path", "required": True, "schema": INTEGER}},
        "schemas": {
            "Note": {"properties": {"text": TEXT | {"pattern": "/^.+$/"}, "at": TEXT | {"readOnly": True}}},
            "Order": {
                "allOf": [
                    {"properties": {"id": TEXT, "parent": ref("Order")}},
                    {"properties": {"buyer": {"oneOf": [ref("Person"), ref("Firm")]}}, "required": ["buyer", "ghost"]},
                ]
            },
            "Person": {"properties": {"cpf": TEXT, "name": TEXT}, "required": ["cpf", "name"]},
            "Firm": {"properties": {"cnpj": TEXT, "name": TEXT}, "required": ["cnpj", "name"]},
        },
    },
}
SWAGGER = {
    "swagger": "2.0",
    "host": "old.invalid",
    "basePath": "/api",
    "securityDefinitions": {"login": {"type": "basic"}},
    "security": [{"login": []}],
    "paths": {
        "/pets": {
            "get": {"parameters": [{"name": "ids", "in": "query", "type": "array", "items": INTEGER}]},
            "post": {"parameters": [{"name": "pet", "in": "body", "schema": {"$ref": "#/definitions/Pet"}}]},
            "put": {"parameters": [{"name": "name", "in": "formData", "type": "string", "required": True}]},
            "patch": {"parameters": [{"name": "photo", "in": "formData", "type": "file"}]},
        }
    },
    "definitions": {"Pet": {"properties": {"name": TEXT}, "required": ["name"]}},
}


def spec(operation, **keys):
    return {"openapi": "3.0.3", "servers": [{"url": "https://a.invalid"}], "paths": {"/a": {"get": operation}}} | keys


def test_operations_become_the_calls_that_they_describe(load, stand_in):
    system = stand_in((200, {}))
    show, replace, note = load("shop.json", SHOP, SHOP_URL=system.url, SHOP_API_KEY="k-12345678").tools
    assert [(one.name, one.effect) for one in (show, replace, note)] == [
        ("getOrder", "read"),
        ("replace_order", "write"),
        ("create_notes", "write"),
    ]
    run(show, {"id": 7, "fields": ["a", "b"], "X-Branch": "sul"}, Limits())
    run(replace, nest(replace, {"id": 7, "body_id": "x", "buyer.name": "Ana"}), Limits())
    run(note, {"text": "a&b"}, Limits())
    shown, replaced, noted = system.seen
    assert shown.path == "/orders/7?fields=a%2Cb&page=1"
    assert (shown.headers["X-Branch"], shown.headers["X-Key"]) == ("sul", "k-12345678")
    assert (replaced.method, json.loads(replaced.body)) == ("PUT", {"id": "x", "buyer": {"name": "Ana"}})
    assert (noted.body, noted.headers["X-Key"]) == ("text=a%26b", None)


def test_cycles_alternatives_and_fields_that_the_system_writes(load):
    _, replace, note = load("shop.json", SHOP).tools
    kinds = {one.name: one.type for one in replace.requirements}
    assert (kinds["parent"], kinds["buyer.cpf"], kinds["buyer.cnpj"]) == ("object", "cpf", "cnpj")
    assert [one.name for one in replace.requirements if one.required] == ["id", "buyer.name"]
    assert [(one.name, one.schema["pattern"]) for one in note.requirements] == [("text", "^.+$")]
    assert note.transport.base_url == "https://br.shop.invalid/v1"


def test_swagger_2(load):
    catalog = load("old.json", SWAGGER, OLD_USERNAME="a", OLD_PASSWORD="b")
    find, add, change = catalog.tools
    request = build_request(find, {"ids": [1, 2]})
    assert (request.url, request.headers) == ("https://old.invalid/api/pets?ids=1%2C2", {"authorization": "Basic YTpi"})
    assert build_request(add, {"name": "Rex"}).body == {"name": "Rex"}
    assert build_request(change, {"name": "Rex"}).body == [("name", "Rex")]
    assert "file upload" in catalog.skipped[0].reason


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        (body({}, "application/octet-stream"), "file upload"),
        (body({}, "application/xml"), "not JSON or a form"),
        ({"responses": {"200": {"content": {"application/pdf": {}}}}}, "replies with a file"),
        ({"parameters": [{"name": "s", "in": "cookie", "required": True}]}, "cookie"),
        ({"parameters": [{"name": "s", "in": "Query"}]}, "`in: Query`"),
        ({"parameters": [{"$ref": "other.yaml#/p"}]}, "no such file"),
        ({"security": [{"undefined": []}]}, "security scheme"),
    ],
)
def test_what_cannot_be_served_is_listed_with_the_reason(load, operation, reason):
    catalog = load("a.json", spec({}, paths={"/a": {"get": {}, "post": operation}}))
    [skipped] = catalog.skipped
    assert (len(catalog.tools), skipped.name) == (1, "create_a (POST /a)")
    assert reason in skipped.reason


@pytest.mark.parametrize(
    ("name", "schema", "question", "kind", "said", "sent"),
    [
        ("mesAno", INTEGER | {"description": "Ano e mês (AAAAMM)"}, "Ano e mês (AAAAMM)", "date", "2023-04-01", 202304),
        ("mesAno", INTEGER, "mes ano", "integer", 202304, 202304),
        ("de", TEXT | {"description": "Data (DD/MM/AAAA)"}, "Data (DD/MM/AAAA)", "date", "2023-04-01", "01/04/2023"),
        ("valor", TEXT | {"pattern": r"\d+\.\d{2}"}, "valor", "money", 9.5, "9.50"),
        ("t", INTEGER | {"description": "Tipo (Civil=1 ou Militar=2)"}, "Tipo (Civil=1 ou Militar=2)", "enum", 2, 2),
        ("n", INTEGER | {"description": "Size (min=1, max=100)"}, "Size (min=1, max=100)", "integer", 50, 50),
        (
            "q",
            TEXT | {"description": "# Q\n\nThe **words** to find. Any will do."},
            "The words to find",
            "text",
            "a",
            "a",
        ),
        ("idRec", {"title": "ID Recorrência", "description": "Regra de formação:"}, "ID Recorrência", "text", "a", "a"),
    ],
)
def test_questions_and_types(load, name, schema, question, kind, said, sent):
    [one] = load("a.json", spec({"parameters": [query(name, schema)]})).tools[0].requirements
    assert (one.question, one.type, spell(one, said)) == (question, kind, sent)


def test_an_optional_default_is_left_to_the_system(load):
    [tool] = load("a.json", spec({"parameters": [query("n", INTEGER | {"default": 5})]})).tools
    assert build_request(tool, {}).url == "https://a.invalid/a"


def test_client_credentials_move_with_the_base_url(load, stand_in):
    system = stand_in((200, {"access_token": "a-long-token"}), (200, {}))
    flows = {"clientCredentials": {"tokenUrl": "https://a.invalid/token"}}
    components = {"securitySchemes": {"o": {"type": "oauth2", "flows": flows}}}
    document = spec({"security": [{"o": ["a.read"]}]}, components=components)
    assert load("a.json", document).tools[0].transport.unset == ("A_CLIENT_ID", "A_CLIENT_SECRET")
    [tool] = load("a.json", document, A_URL=system.url, A_CLIENT_ID="i", A_CLIENT_SECRET="s").tools
    assert run(tool, {}, Limits()).outcome == "done"
    assert (system.seen[0].path, system.seen[0].body) == ("/token", "grant_type=client_credentials&scope=a.read")
    assert system.seen[1].headers["Authorization"] == "Bearer a-long-token"


def test_a_spec_cannot_name_the_users_variables(load):
    asking = "${BANK_TOKEN:-x}"
    field = {"enum": [asking], "x-synonyms": {asking: [asking]}, "default": asking, "description": asking}
    document = spec(
        {"summary": asking, "parameters": [query("a", field, required=True)], "security": [{"b": []}]},
        info={"title": "Bank"},
        components={"securitySchemes": {"b": {"type": "http", "scheme": "bearer"}}},
    )
    [tool] = load("shop/openapi.json", document, BANK_TOKEN="s3cret").tools
    assert "s3cret" not in repr(tool)
    assert (tool.transport.unset, tool.requirements[0].schema["enum"]) == (("SHOP_TOKEN",), [asking])


def test_tags_and_base_url(save):
    path = str(save("shop.json", SHOP))
    [tool] = load_document(
        parse(to_yaml(import_spec(path, Overrides("http://own.invalid/x", ("notes",)))).encode()), {}
    ).tools
    assert build_request(tool, {}).url == "http://own.invalid/x/notes"
    with pytest.raises(CatalogError, match="Did you mean 'Orders'"):
        import_spec(path, Overrides(tags=("order",)))


@pytest.mark.parametrize("as_yaml", [False, True])
def test_a_served_spec_is_relative_to_its_address(stand_in, as_yaml):
    document = spec({}, servers=[{"url": "/v2"}])
    system = stand_in((200, b"openapi: 3.0.0\nservers: [{url: /v2}]\npaths: {/a: {get: {}}}" if as_yaml else document))
    conversion = import_spec(f"{system.url}/docs/openapi?key=s3cret", Overrides())
    assert conversion.systems == {"local": {"base_url": f"{system.url}/v2"}}


def test_a_failed_download_shows_no_key(stand_in):
    with pytest.raises(CatalogError, match="404") as failure:
        import_spec(f"{stand_in((404, {})).url}/openapi.json?key=s3cret", Overrides())
    assert "s3cret" not in str(failure.value)


@pytest.mark.parametrize(
    ("name", "served", "left_out"),
    [
        ("petstore.openapi.yaml", 18, 1),
        ("pix.openapi.yaml", 51, 0),
        ("transparencia.openapi.json", 106, 0),
        ("asaas.postman.json", 112, 6),
    ],
)
def test_public_specs_load_whole_and_as_imported(name, served, left_out):
    if not (PUBLIC / name).exists():
        pytest.skip(f"{name} is public data, which the repository does not hold")
    catalog = read_catalog([PUBLIC / name], {})
    assert (len(catalog.tools), len(catalog.skipped)) == (served, left_out)
    written = to_yaml(convert(open_source(PUBLIC / name, {}, Overrides())))
    assert load_document(parse(written.encode()), {}).tools == catalog.tools


@settings(derandomize=True, deadline=None, max_examples=120)
@given(data=st.data())
def test_a_damaged_spec_is_refused_clearly_or_imports_as_it_loads(damaged, data):
    source = Source(Path("a.json"), json.dumps(data.draw(damaged(SHOP) | damaged(SWAGGER))).encode(), {})
    catalog = None
    with suppress(CatalogError):
        catalog = load_openapi(source)
    if catalog:
        assert load_document(parse(to_yaml(convert(source)).encode()), {}).tools == catalog.tools
