"""Several files, folders and `include`; what a catalog is warned of; samples."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from despachante.tools.catalogs.catalog import load_catalog, read_catalog
from despachante.tools.catalogs.formats import format_of
from despachante.tools.catalogs.lint import flaws
from despachante.tools.catalogs.sample import sample, written
from despachante.tools.errors import CatalogError
from despachante.tools.formats.source import Source

FUNCTION = {"name": "a", "description": "Previsão", "parameters": {"properties": {"city": {"type": "string"}}}}
SPEC = {"openapi": "3.0.0", "paths": {"/x": {"get": {"tags": ["x"]}, "post": {}}}}


def own(name):
    return f"tools: [{{name: {name}, description: d}}]"


def names(catalog):
    return [tool.name for tool in catalog.tools]


@pytest.mark.parametrize(
    "document",
    [
        [FUNCTION],
        FUNCTION,
        {"functions": [FUNCTION]},
        {"model": "m", "tools": [{"type": "function", "function": FUNCTION}]},
        [{"type": "function", "strict": True} | FUNCTION],
        {"tools": [{"name": "a", "description": "d", "inputSchema": FUNCTION["parameters"]}]},
    ],
)
def test_openai_files(load, document):
    [tool] = load("t.json", document).tools
    assert (tool.name, [one.name for one in tool.requirements]) == ("a", ["city"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
def test_json_as_windows_saves_it(load, tmp_path, name, encoding):
    path = tmp_path / f"windows-{name}"
    path.write_bytes(f"{json.dumps(FUNCTION, ensure_ascii=False)}\r\n\r\n".encode(encoding))
    assert load_catalog([path], {}) == load(name, FUNCTION).tools


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("t.json", '[{"name": "a",}]', "line 1, column"),
        ("t.jsonl", '{"name": "a"}\n{', "line 2"),
        ("t.json", '[{"name": "a", "name": "b"}]', "appears twice"),
        ("t.json", "[]", "not a catalog"),
        ("t.yaml", "", "not a catalog"),
        ("t.yaml", "tools: [{name: a, description: d}, {name: a, description: e}]", "has this name"),
        ("t.yaml", "include: [t.yaml]", "includes itself"),
        ("t.yaml", "include: [absent.yaml]", "can't be read"),
        ("t.yaml", "include: [{file: api.json, only: [get_y]}]", "Did you mean 'get_x'"),
        ("t.yaml", "include: [{file: api.json, effect: read}]", "no confirmation"),
        ("t.yaml", "include: [{file: own.yaml, tags: [x]}]", "apply to OpenAPI"),
    ],
)
def test_a_bad_file_is_explained(load, save, name, content, complaint):
    save("api.json", SPEC), save("own.yaml", own("b"))
    with pytest.raises(CatalogError, match=complaint):
        load(name, content)


def test_folders_and_files_mix(save, tmp_path):
    for name in ("all/b.yaml", "all/deep/c.yml", "all/_draft.yaml", "all/.git/d.yaml", "all/e.txt", "f.yaml"):
        save(name, own(Path(name).stem))
    save("all/a.json", [FUNCTION])
    paths = [tmp_path / "all", tmp_path / "f.yaml", tmp_path / "all" / "b.yaml"]
    assert names(read_catalog(paths, {})) == ["a", "b", "c", "f"]


def test_a_name_in_two_files_names_both(save):
    with pytest.raises(CatalogError, match=r"second\.yaml.*first\.yaml"):
        read_catalog([save("first.yaml", own("a")), save("second.yaml", own("a"))], {})


def test_a_file_in_a_folder_counts_as_its_include_says(save, tmp_path):
    save("api.json", SPEC)
    systems = "systems: {erp: {base_url: 'http://erp.invalid', auth: {type: bearer, token: '${T}'}}}"
    save("z.yaml", systems + "\ninclude: [{file: api.json, system: erp, tags: [x], roles: [boss]}]")
    [tool] = load_catalog([tmp_path], {"T": "abc"})
    assert (tool.roles, tool.transport.base_url) == (("boss",), "http://erp.invalid")
    assert tool.transport.headers == {"Authorization": "Bearer abc"}


def test_a_catalog_that_is_all_off_says_why(save):
    text = "systems: {s: {base_url: '${U}', when_unset: off}}\ntools: [{name: a, description: d, request: GET /a}]"
    with pytest.raises(CatalogError, match="off until U is set"):
        load_catalog([save("t.yaml", text)], {})


@pytest.mark.parametrize(
    ("fields", "flaw"),
    [
        ({"city": {}, "dt": {"type": "string", "format": "date"}, "q": {"description": "What to find?"}}, None),
        ({"q": {}}, "no usable question"),
        ({"city": {"description": "string"}}, "no usable question"),
        ({"city": {"description": "word " * 50}}, "shorten it"),
        ({"a": {"description": "Name"}, "b": {"description": "name"}}, "shares its question"),
        ({"a": {"type": "object"}}, "is an object"),
    ],
)
def test_flaws(load, fields, flaw):
    [tool] = load("t.json", [FUNCTION | {"parameters": {"properties": fields, "required": list(fields)}}]).tools
    assert flaw in next(flaws(tool)) if flaw else not list(flaws(tool))


def test_a_sample_is_steady_and_loads_the_same(load):
    catalog = load("t.json", [FUNCTION | {"name": f"t{n}"} for n in range(9)] + [{"name": "other"}])
    assert len(sample(catalog.tools, ["PREVISAO", "absent"], None)) == 9
    few = sample(catalog.tools, ["previsao"], 3)
    assert (len(few), few) == (3, sample(catalog.tools, ["previsao"], 3))
    assert load("few.json", written(few, catalog, None)).tools == few


@pytest.mark.parametrize("name", ["out/few.yaml", "out/few.json"])
def test_a_sample_keeps_endpoints_and_copies_no_secret(load, tmp_path, name):
    environment = {"ERP_URL": "http://erp.invalid/?key=s3cret"}
    catalog = load("erp.json", SPEC, **environment)
    text = written(catalog.tools[:1], catalog, tmp_path / name)
    assert "s3cret" not in text
    assert load(name, text, **environment).tools == catalog.tools[:1]


REQUIREMENTS = {
    "id": {"type": "integer", "minimum": 1, "default": 2},
    "kind": {"options": {"a": ["b"]}, "list": True, "separator": "comma", "in": "query", "sent_name": "kinds"},
    "to": {"required": True, "fields": {"day": {"type": "date", "format": "DD/MM/AAAA"}, "cep": {"pattern": "1"}}},
}
AUTH = [
    {"type": "oauth2", "token_url": "/t", "client_id": "a", "client_secret": "b", "scopes": ["c"]},
    {"type": "api_key", "name": "k", "in": "query", "key": "v"},
]
WHOLE = {
    "format": 1,
    "systems": {"s": {"base_url": "http://s.invalid", "headers": {"A": "b"}, "auth": AUTH, "when_unset": "refuse"}},
    "include": [{"file": "a.json", "system": "s", "tags": ["x"]}],
    "tools": [
        {"name": "t", "description": "d", "request": "PUT /a/{id}", "requirements": REQUIREMENTS, "roles": ["r"]}
        | {"mock": {"a": 1}, "sentence": "{a}", "body": "form", "reply": "text"}
    ],
}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(data=st.data())
def test_a_damaged_catalog_is_refused_clearly_or_gives_valid_schemas(damaged, data):
    source = Source(
        Path("t.yaml"), json.dumps(data.draw(damaged(WHOLE) | damaged([{"function": FUNCTION}]))).encode(), {}
    )
    with suppress(CatalogError):
        for tool in format_of(source).load(source).tools:
            Draft202012Validator.check_schema(tool.schema)


def test_a_catalog_may_be_json(load):
    assert names(load("t.json", {key: WHOLE[key] for key in ("systems", "tools")})) == ["t"]
