import json
from pathlib import Path

import pytest

from despachante.console.exits import Exit
from despachante.tools.catalogs.catalog import load_catalog

SCHEMA = Path(__file__).parents[2] / "docs" / "catalog.schema.json"
SPEC = {
    "openapi": "3.0.0",
    "security": [{"token": []}],
    "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    "paths": {
        "/orders/{id}": {
            "get": {"summary": "Consulta a situação de um pedido", "operationId": "pedido", "tags": ["a"]}
        },
        "/stock": {"post": {"summary": "Repõe o [bold]estoque", "operationId": "repor"}},
        "/photo": {"post": {"operationId": "foto", "requestBody": {"content": {"image/png": {}}}}},
    },
}


@pytest.fixture(autouse=True)
def spec(data_dir):
    Path("openapi.json").write_text(json.dumps(SPEC))


@pytest.fixture
def without_models(monkeypatch):
    monkeypatch.setenv("DESPACHANTE_EMBEDDER", "nobody/absent")


def test_import_says_what_is_left_out_and_what_to_set(console):
    ran = console("tools", "import", "openapi.json", "--out", "erp.yaml")
    assert (ran.code, ran.out) == (Exit.OK, "")
    assert "2 ferramentas\nLeft out: foto (POST /photo): it takes a file upload" in ran.err
    assert "set ERP_URL, ERP_TOKEN" in ran.err
    assert Path("erp.yaml").read_text("utf-8").startswith("# Left out: foto")
    assert console("tools", "list", "erp.yaml").out.splitlines() == [
        "pedido  [read]  Consulta a situação de um pedido",
        "repor  [write]  Repõe o [bold]estoque",
    ]


def test_import_by_name_with_a_fixed_value_and_again_by_path(console):
    console("tools", "import", "openapi.json", "--out", "erp.yaml", "--name", "pedido", "--set", "id=7")
    assert "repor" not in Path("erp.yaml").read_text("utf-8")
    ran = console("tools", "import", "openapi.json", "--out", "erp.yaml", "--update", "--path", "POST /stock")
    assert (ran.code, "repor: added" in ran.err) == (Exit.OK, True)
    assert [tool.fixed for tool in load_catalog([Path("erp.yaml")], {})] == [{"id": "7"}, {}]


def test_import_to_stdout_by_tag(console):
    Path("few.yaml").write_text(
        console("tools", "import", "openapi.json", "--tag", "a", "--base-url", "http://erp.invalid").out, "utf-8"
    )
    assert len(console("tools", "list", "few.yaml").out.splitlines()) == 1
    assert "GET http://erp.invalid/orders/{id}" in console("tools", "show", "pedido", "--catalog", "few.yaml").out


@pytest.mark.parametrize(
    ("argv", "code", "words"),
    [
        ([], Exit.USAGE, "import|check"),
        (["import", "openapi.json", "--out", "edited.yaml"], Exit.SETUP, "File exists"),
        (["import", "openapi.json", "--out", "erp.json"], Exit.SETUP, ".yaml"),
        (["import", "openapi.json", "--base-url", "erp"], Exit.SETUP, "not an HTTP address"),
        (["import", "openapi.json", "--set", "owner"], Exit.USAGE, "owner=acme"),
        (["import", "openapi.json", "--update"], Exit.SETUP, "--out"),
        (["import", "openapi.json", "--update", "--out", "edited.yaml"], Exit.SETUP, "not an imported catalog"),
        (["import", "edited.yaml"], Exit.SETUP, "not an OpenAPI"),
        (["check", "edited.yaml"], Exit.SETUP, "Did you mean 'tools'"),
        (["check", "absent.yaml"], Exit.SETUP, "absent.yaml"),
        (["show", "pedidos", "--catalog", "openapi.json"], Exit.NO_TOOL, "Did you mean 'pedido'"),
        (["show", "foto", "--catalog", "openapi.json"], Exit.NO_TOOL, "file upload"),
        (["sample", "openapi.json", "--keyword", "boleto"], Exit.NO_TOOL, "No tool matches"),
        (["sample", "--count", "0"], Exit.USAGE, ">=1"),
    ],
)
def test_refusals_lose_nothing(console, argv, code, words):
    Path("edited.yaml").write_text("tool: mine")
    ran = console("tools", *argv)
    assert (ran.code, ran.out, Path("edited.yaml").read_text()) == (code, "", "tool: mine")
    assert words in ran.err


@pytest.mark.usefixtures("without_models")
@pytest.mark.parametrize(
    ("argv", "line"),
    [
        (["tools", "check", "openapi.json"], "2 ferramentas"),
        (["tools", "check", "openapi.json", "--locale", "en"], "2 tools"),
        (["--locale", "ko", "--catalog", "openapi.json", "tools", "check"], "도구 2개"),
    ],
)
def test_check_counts_and_warns(console, argv, line):
    ran = console(*argv)
    assert (ran.code, ran.out) == (Exit.OK, f"{line}\n")
    for warning in ("Left out: foto", "pedido: requirement 'id' has no usable question", "twins were not looked for"):
        assert warning in ran.err


def test_check_names_twins_and_no_others(console):
    twin = {"name": "ver_pedido", "description": "Consulta a situação do pedido"}
    Path("more.json").write_text(json.dumps([twin, {"name": "ferias", "description": "Agenda as férias de alguém"}]))
    ran = console("--catalog", "openapi.json", "tools", "check", "--catalog", "more.json")
    assert ran.out == "4 ferramentas\n"
    assert [line.split(" are twins")[0] for line in ran.err.splitlines() if "twins" in line] == [
        "Warning: pedido and ver_pedido"
    ]


def test_show_has_the_requirements_and_no_secret(console):
    Path(".env").write_text("KEY=s3cret-key\n")
    Path("c.yaml").write_text(
        "systems: {s: {base_url: 'http://ana:pw123@s.invalid/bot${KEY}?k=${KEY}'}}\n"
        "tools: [{name: t, description: d, request: GET /a, requirements: {size: {options: [P, G], default: G}}}]"
    )
    out = console("tools", "show", "t", "--catalog", "c.yaml").out
    assert "request: GET http://s.invalid/bot***/a\n" in out
    assert all(cell in out for cell in ("enum: P, G", '"G"'))
    assert "s3cret" not in out


def test_with_no_catalog_it_is_the_demos(console):
    assert "Para qual mês?" in console("tools", "show", "relatorio_financeiro").out


def test_show_has_entities_items_and_fixed_values(console):
    assert all(text in console("tools", "show", "criar_pedido").out for text in ("lines.product", "returns: pedido"))
    assert 'fixed: {"status": "cancelado"}' in console("tools", "show", "cancelar_pedido").out


def test_a_sample_is_a_catalog(console):
    assert console("tools", "sample", "openapi.json", "--keyword", "ESTOQUE", "--out", "few.yaml").code == Exit.OK
    assert console("tools", "list", "few.yaml").out.startswith("repor  [write]")


def test_the_schema_is_the_published_one(console):
    ran = console("tools", "schema")
    assert (ran.code, json.loads(ran.out)) == (Exit.OK, json.loads(SCHEMA.read_text("utf-8")))
