from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.errors import CatalogError
from despachante.tools.schemas.arguments import spell
from despachante.tools.tool import Option, Tool
from tests.sketches import build_request

CATALOG = """\
systems:
  erp:
    base_url: ${URL}
    headers: {Authorization: "Bearer ${TOKEN}"}
tools:
  - name: pedido
    description: Consulta a situação de um pedido
    request: GET /orders/{id}
    requirements:
      id: {question: "Qual o número?", type: integer, minimum: 1}
      cep: {type: cep, default: 01001000}
      urgent: {type: boolean, default: no}
      country: {options: {no: [Noruega], br: Brasil}}
      tags: {type: [text]}
      days: {type: date, list: true, format: DD/MM/AAAA}
"""
ENVIRONMENT = {"URL": "http://erp.test/api/", "TOKEN": "s3cret-token", "BROKEN": "a\nb"}


def load(folder: Path, text: str = CATALOG, encoding: str = "utf-8") -> Tool:
    path = folder / "catalog.yaml"
    path.write_bytes(text.encode(encoding))
    return load_catalog([path], ENVIRONMENT)[0]


def test_values_keep_the_meaning_that_was_typed(tmp_path: Path) -> None:
    tool = load(tmp_path)
    number, cep, urgent, country, tags, days = tool.requirements
    assert (tool.effect, number.location, number.required) == ("read", "path", True)
    assert (cep.schema["default"], urgent.schema["default"]) == ("01001000", False)
    assert country.options == (Option("no", ("Noruega",)), Option("br", ("Brasil",)))
    assert (tags.type, tags.many) == ("text", True)
    assert spell(days, ["2026-04-03"]) == ["03/04/2026"]
    Draft202012Validator.check_schema(tool.schema)
    request = build_request(tool, {"id": 7})
    assert request.url == "http://erp.test/api/orders/7?cep=01001000&urgent=false"
    assert request.headers["authorization"] == "Bearer s3cret-token"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_load_the_same(tmp_path: Path, encoding: str) -> None:
    assert load(tmp_path, CATALOG.replace("\n", "\r\n"), encoding) == load(tmp_path)


def test_legacy_encoding_is_named(tmp_path: Path) -> None:
    with pytest.raises(CatalogError, match="Save the file as UTF-8"):
        load(tmp_path, encoding="cp1252")


def test_anchors_and_merges(tmp_path: Path) -> None:
    text = CATALOG.replace("cep: {", "cep: &cep {") + "      other: {<<: *cep, default: 20040-020}\n"
    other = load(tmp_path, text).requirements[-1]
    assert (other.type, other.schema["default"]) == ("cep", "20040020")


def test_other_methods_write(tmp_path: Path) -> None:
    assert load(tmp_path, CATALOG.replace("GET", "delete")).effect == "write"


def test_keys_in_the_address_are_masked(tmp_path: Path) -> None:
    text = CATALOG.replace("${URL}", "http://ana:pw123@erp.test/bot${TOKEN}?key=k3y").replace("{id}", "{id}?t=${TOKEN}")
    request = build_request(load(tmp_path, text), {"id": 7})
    assert request.url.startswith("http://erp.test/bot***/orders/7?key=***&t=***&cep=")
    assert request.target.startswith("http://erp.test/bots3cret-token/orders/7?key=k3y&t=s3cret-token&cep=")
    assert not any(secret in repr(request) for secret in ("s3cret", "pw123", "k3y"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("minimum", "minimun", r"tool 'pedido', field 'requirements.id.minimun'.*Did you mean 'minimum'"),
        ("type: integer", "type: interger", "requirements.id.type.*Did you mean 'integer'"),
        ("minimum: 1", "minimum: 1.500", "can be read two ways"),
        ("minimum: 1", "minimum: 2, maximum: 1", "above the maximum"),
        ("minimum: 1", "minimum: 1, default: 0", "id.default.*minimum"),
        ("minimum: 1", "in: query", "disagree"),
        ("01001000", "1001000", "is not a cep"),
        ("default: no", "default: talvez", "neither true nor false"),
        ('"Qual o número?"', "Número, por favor", "Quote text that has a comma"),
        ('"Qual o número?"', '"Qual', "not valid YAML at line"),
        ("tags:", "cep:", "field 'cep'.*twice, on lines 11 and 14"),
        ("tags: {type: [text]}", "host: {in: header}", "can't set a header"),
        ("[text]", "enum", "needs options"),
        ("[text]", "text, pattern: '('", "tags.pattern.*not valid"),
        ("{id}", "{code}", "names no requirement"),
        ("GET /orders", "/orders", "a method and a path"),
        ("    request", "    system: erpp\n    request", "Did you mean 'erp'"),
        ("    request", "    roles:\n    request", "open the tool to everyone"),
        ("${URL}", "${NOPE}", "systems.erp.base_url.*NOPE is not set"),
        ("${URL}", "erp.test", "not an HTTP address"),
        ("${TOKEN}", "${BROKEN}", "line break"),
        ("systems:", "format: 2\nsystems:", "reads format 1"),
        ("tools:\n", "tools:\n  - {name: pedido, description: x}\n", "another tool.*has this name"),
        (CATALOG, "", "not a catalog"),
    ],
)
def test_error_names_place_and_cure(tmp_path: Path, old: str, new: str, message: str) -> None:
    with pytest.raises(CatalogError, match=rf"catalog\.yaml.*{message}"):
        load(tmp_path, CATALOG.replace(old, new))


def test_missing_file(tmp_path: Path) -> None:
    with pytest.raises(CatalogError, match=r"gone\.yaml: can't be read"):
        load_catalog([tmp_path / "gone.yaml"], {})


@pytest.mark.parametrize(
    "written", ["vendas, rh", "vendas,rh,", "vendas; rh", "[vendas, rh]", "'vendas, rh'", "${NAMES}"]
)
def test_names_on_one_line_are_several(load, written):
    text = f"tools:\n- name: t\n  description: d\n  roles: {written}\n  keywords: {written}\n"
    [tool] = load("c.yaml", text, NAMES="vendas, rh").tools
    assert tool.roles == tool.keywords == ("vendas", "rh")


def test_an_ldap_group_and_an_example_keep_their_commas(load):
    [tool] = load("c.yaml", "tools:\n- name: t\n  description: d\n  roles: cn=rh,dc=x\n  examples: oi, tudo bem").tools
    assert (tool.roles, tool.examples) == (("cn=rh,dc=x",), ("oi, tudo bem",))


def test_an_include_takes_names_on_one_line(save, load):
    save("t.json", [{"name": name} for name in "abc"])
    tools = load("c.yaml", "include:\n- file: t.json\n  only: a, c\n  roles: vendas, rh").tools
    assert [(tool.name, tool.roles) for tool in tools] == [("a", ("vendas", "rh")), ("c", ("vendas", "rh"))]


def test_an_empty_only_makes_no_write_a_read(save, load):
    save("api.json", {"openapi": "3.0.0", "paths": {"/x": {"delete": {}}}})
    with pytest.raises(CatalogError, match="no confirmation"):
        load("c.yaml", "include: [{file: api.json, effect: read, only: []}]")


@pytest.mark.parametrize(
    ("requirements", "message"),
    [
        ("{a: {fields: " * 41 + "{b: }" + "}}" * 41, "nest too deep"),
        ("{a: {from_caller: }}", "a.from_caller.*missing or empty"),
        ("{a: {fields: {b: {step: x}}}}", "requirements.a.fields.b.step.*not a number"),
        ("{a: {fields: {b: }, type: text}}", "a.type.*unknown key"),
        (r'{"a\ud800": {step: x}}', "not a number"),
    ],
)
def test_odd_requirements_are_explained(load, requirements, message):
    with pytest.raises(CatalogError, match=f"tool 't'.*{message}"):
        load("c.yaml", f"tools: [{{name: t, description: d, requirements: {requirements}}}]")
