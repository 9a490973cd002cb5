"""What a spec says of media types, credentials, constants, nulls and other files, as a system receives it."""

import json
from urllib.parse import parse_qs

import pytest

from despachante.tools.catalogs.catalog import read_catalog
from despachante.tools.catalogs.importing import import_spec
from despachante.tools.formats.source import Overrides
from despachante.tools.results import Limits
from despachante.tools.schemas.arguments import missing, nest
from despachante.tools.transports.run import run

TEXT = {"type": "string"}
SCHEMES = {
    "login": {"type": "http", "scheme": "basic"},
    "key": {"type": "apiKey", "in": "header", "name": "X-Key"},
    "old": {"type": "apiKey", "in": "query", "name": "old", "description": "Deprecated."},
    "own": {"type": "apiKey", "in": "header", "name": "Authorization", "description": 'Prepended with "token".'},
    "oauth": {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token"}}},
    "tls": {"type": "mutualTLS"},
}


def body(fields, *required, media="application/json"):
    return {"requestBody": {"content": {media: {"schema": {"properties": fields, "required": list(required)}}}}}


@pytest.fixture
def call(load, stand_in):
    """Gives the result of one call to the operation, and the requests that the system saw."""

    def send(operation, values=None, *, method="post", replies=((200, {}),), schemas=None, **variables):
        system = stand_in(*replies)
        components = {"securitySchemes": SCHEMES, "schemas": schemas or {}}
        spec = {"openapi": "3.1.0", "paths": {"/x": {method: operation}}, "components": components}
        (tool,) = load("a.json", spec, A_URL=system.url, **variables).tools
        assert not missing(tool, values or {})
        return run(tool, nest(tool, values or {}), Limits()), system.seen

    return send


@pytest.mark.parametrize("media", ["application/merge-patch+json", "application/vnd.loja+json; version=2"])
def test_the_declared_media_type_is_sent_and_asked_for(call, media):
    _, (seen,) = call(body({"a": TEXT}, media=media) | {"responses": {"200": {"content": {media: {}}}}}, {"a": "b"})
    assert (seen.headers["Content-Type"], seen.headers["Accept"], seen.body) == (media, media, '{"a":"b"}')


def test_plain_json_is_sent_where_it_is_one_of_several(call):
    content = {
        media: {"schema": {"properties": {"a": TEXT}}} for media in ("application/json-patch+json", "application/json")
    }
    assert call({"requestBody": {"content": content}})[1][0].headers["Content-Type"] == "application/json"


@pytest.mark.parametrize(
    ("security", "variables", "header", "sent"),
    [
        ([{}, {"key": []}], {}, "X-Key", None),
        ([{}, {"key": []}], {"A_KEY": "k1"}, "X-Key", "k1"),
        ([{"login": []}, {"key": []}], {"A_KEY": "k1", "A_USERNAME": "a"}, "X-Key", "k1"),
        ([{"login": []}, {"key": []}], {"A_USERNAME": "a", "A_PASSWORD": "b"}, "Authorization", "Basic YTpi"),
        ([{"old": []}, {"own": []}], {"A_TOKEN": "t1", "A_OLD": "t0"}, "Authorization", "token t1"),
        ([{"login": []}, {"own": []}], {"A_OWN": "token t1"}, "Authorization", "token t1"),
    ],
)
def test_the_scheme_whose_variables_are_set_is_used(call, security, variables, header, sent):
    _, (seen,) = call({"security": security}, **variables)
    assert (seen.path, seen.headers[header]) == ("/x", sent)


@pytest.mark.parametrize(
    ("security", "variables", "named"),
    [([{}, {"login": []}], {"A_USERNAME": "a"}, "A_PASSWORD"), ([{"tls": []}], {}, "A_CERTIFICATE")],
)
def test_missing_credentials_refuse_the_call(call, security, variables, named):
    result, seen = call({"security": security}, **variables)
    assert (seen, named in result.detail) == ([], True)


@pytest.mark.parametrize(
    ("variables", "sent"), [({"A_AUTHORIZATION": "Key k"}, "Key k"), ({"A_TOKEN": "t"}, "Bearer t")]
)
def test_an_authorization_parameter_is_a_credential(call, variables, sent):
    operation = {"parameters": [{"name": "authorization", "in": "header", "required": True}]}
    assert call(operation, **variables)[1][0].headers["Authorization"] == sent
    assert call(operation)[0].problem == "not_configured"


def test_oauth_sends_an_audience_and_further_parameters(call, load, stand_in):
    replies = ((200, {"access_token": "tok"}), (200, {}))
    _, seen = call(
        {"security": [{"oauth": []}]}, replies=replies, A_CLIENT_ID="i", A_CLIENT_SECRET="s", A_AUDIENCE="erp"
    )
    assert parse_qs(seen[0].body)["audience"] == ["erp"]
    system = stand_in(*replies)
    auth = {
        "type": "oauth2",
        "token_url": "/t",
        "client_id": "i",
        "client_secret": "s",
        "parameters": {"resource": "a b"},
    }
    catalog = {
        "systems": {"s": {"base_url": system.url, "auth": auth}},
        "tools": [{"name": "a", "description": "A", "request": "GET /x"}],
    }
    run(load("b.json", catalog).tools[0], {}, Limits())
    assert system.seen[0].body == "grant_type=client_credentials&resource=a+b"


def test_a_constant_is_sent_and_never_asked(call):
    card = {"properties": {"brand": {"const": "visa"}, "last": TEXT}, "required": ["brand"]}
    operation = body({"kind": {"const": "pix"}, "v": {"const": 2}, "force": {"const": True}, "card": card}, "v")
    operation["parameters"] = [{"name": "X-V", "in": "header", "required": True, "schema": {"const": "1.0"}}]
    (seen,) = call(operation)[1]
    assert (json.loads(seen.body), seen.headers["X-V"]) == ({"kind": "pix", "v": 2}, "1.0")
    assert json.loads(call(operation, {"card.last": "1"})[1][0].body)["card"] == {"brand": "visa", "last": "1"}


def test_an_optional_constant_doesnt_come_along_with_every_change(call):
    assert (
        call(body({"status": {"const": "CANCELLED"}, "a": TEXT}), {"a": "b"}, method="patch")[1][0].body == '{"a":"b"}'
    )


def test_a_required_value_that_may_be_null_is_not_asked_for(call):
    place = {"type": ["object", "null"], "properties": {"city": TEXT}, "required": ["city"]}
    fields = {
        "a": TEXT | {"nullable": True},
        "b": {"$ref": "#/components/schemas/B"},
        "place": place,
        "c": TEXT | {"nullable": True},
    }
    (seen,) = call(body(fields, "a", "b", "place"), schemas={"B": {"type": ["integer", "null"]}})[1]
    assert json.loads(seen.body) == {"a": None, "b": None, "place": None}


def test_a_list_of_objects_has_its_items(load, spec_with):
    item = {"properties": {"sku": TEXT, "qty": {"type": "integer"}}, "required": ["sku"]}
    (one,) = load("a.json", spec_with({"items": {"type": "array", "items": item, "minItems": 1}})).tools[0].requirements
    assert ([(each.name, each.required) for each in one.items], one.schema["minItems"]) == (
        [("sku", True), ("qty", False)],
        1,
    )


def test_a_201_with_only_a_location_gives_the_new_record(call):
    replies = ((201, b"", {"Location": "/x/7"}), (200, {"id": 7, "name": "Ana"}))
    result, seen = call({"security": [{"old": []}]}, replies=replies, A_OLD="k1")
    assert (result.status, result.data) == (201, {"id": 7, "name": "Ana"})
    assert [(one.method, one.path) for one in seen] == [("POST", "/x?old=k1"), ("GET", "/x/7?old=k1")]


def test_a_new_record_that_cant_be_read_is_still_done(call, stand_in):
    other = stand_in((200, {"id": 1}))
    for location, requests in (("/x/7", 2), (f"{other.url}/x/7", 1)):
        result, seen = call({}, replies=((201, b"", {"Location": location}), (403, {})))
        assert (result.outcome, result.data, len(seen)) == ("done", {"id": 7, "location": location}, requests)
    assert other.seen == []


SPREAD = {
    "openapi.yaml": """
        openapi: 3.0.3
        paths:
          /pets: {$ref: "a paths/pets.yaml"}
          /lost: {post: {parameters: [{$ref: "a paths/pets.yaml#/absent"}]}}
        components: {schemas: {Name: {type: string, description: Pet's name}}}
    """,
    "a paths/pets.yaml": """
        post:
          requestBody: {content: {application/json: {schema: {$ref: "../models.json#/Pet"}}}}
    """,
    "models.json": {
        "Pet": {
            "properties": {
                "name": {"$ref": "openapi.yaml#/components/schemas/Name"},
                "age": {"$ref": "#/Age"},
                "mother": {"$ref": "#/Pet"},
            }
        },
        "Age": {"type": "integer"},
    },
}


def test_references_reach_neighbouring_files_which_are_no_catalogs(save, tmp_path):
    for name, content in SPREAD.items():
        save(f"pets/{name}", content)
    catalog = read_catalog([tmp_path / "pets"], {})
    found = [(one.question, one.type) for one in catalog.tools[0].requirements]
    assert found == [("Pet's name", "text"), ("age", "integer"), ("mother", "object")]
    assert "'a paths/pets.yaml#/absent' points at nothing" in catalog.skipped[0].reason


def test_a_served_spec_has_its_neighbours_fetched(stand_in, save):
    system = stand_in(*((200, save(name, content).read_bytes()) for name, content in SPREAD.items()))
    (tool,) = import_spec(f"{system.url}/docs/openapi.yaml", Overrides()).tools
    assert [one.path for one in system.seen] == ["/docs/openapi.yaml", "/docs/a%20paths/pets.yaml", "/docs/models.json"]
    assert list(tool["requirements"]) == ["name", "age", "mother"]


def test_a_reference_to_an_address_is_not_fetched(load, stand_in):
    system = stand_in((200, {}))
    paths = {"/a": {"get": {}, "post": {"parameters": [{"$ref": f"{system.url}/p.json"}]}}}
    (skipped,) = load("a.json", {"openapi": "3.1.0", "paths": paths}).skipped
    assert ("only neighbouring files" in skipped.reason, system.seen) == (True, [])
