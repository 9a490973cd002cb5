import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from despachante.service.catalog import DEMO_CATALOG
from despachante.tools.catalogs.catalog import read_catalog
from despachante.tools.catalogs.learning import Addition, Draft
from despachante.tools.catalogs.splicing import extended
from despachante.tools.errors import CatalogError
from despachante.tools.formats.parsing import parse
from despachante.tools.tool import Mark

ENVIRONMENT = {"DEMO_URL": "http://demo.invalid", "TOKEN": "s3gredo"}
EXAMPLE = Addition("fechar", "examples", "fecha o 81", (Mark(8, 10, "id"),))
TOOL = "tools:\n- name: fechar\n  description: Fecha  # nota\n  requirements: {id: {type: integer}}\n"
LETTERS = "aç주😀1 \"'\\#:,-&*[]{}"
FUNCTION = {"name": "fechar", "description": "Fecha", "parameters": {"properties": {"id": {"type": "integer"}}}}
PYTHON = 'def fechar(id: int):\n    """Fecha"""\n'
PARAMETER = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
OPERATION = {"operationId": "fechar", "summary": "Fecha", "parameters": [PARAMETER]}
SPEC = {"openapi": "3.0.0", "servers": [{"url": "http://desk.invalid"}], "paths": {"/t/{id}": {"delete": OPERATION}}}


def loaded(path):
    return {tool.name: tool for tool in read_catalog([path], ENVIRONMENT).tools}


def drafted(path, *additions):
    catalog = read_catalog([path], ENVIRONMENT)
    draft, tools = Draft(catalog.origins, ENVIRONMENT, DEMO_CATALOG.parent), {one.name: one for one in catalog.tools}
    for one in additions:
        draft.add(one, tools[one.tool])
        tools[one.tool] = one.to(tools[one.tool])
    return draft


def write(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  examples:\n  - a  # um\n\n  # fim\n", "  examples:\n  - a  # um\n  - NEW\n\n  # fim\n"),
        ("  examples:\n      - >\n        a\n\n", "  examples:\n      - >\n        a\n      - NEW\n\n"),
        ("  examples: [ a ]  # um\n", "  examples: [ a, NEW ]  # um\n"),
        ("  examples: [\n    a,\n  ]\n", "  examples: [\n    a,\n    NEW,\n  ]\n"),
        ("  examples: []", "  examples: [NEW]"),
        ("  examples:  # nada\n", "  examples:  # nada\n    - NEW\n"),
        ("  examples: a, b\n", '  examples: ["a, b", NEW]\n'),
        ("  keywords: &k [a]\n  examples: *k\n", '  keywords: &k [a]\n  examples: ["a", NEW]\n'),
    ],
)
@pytest.mark.parametrize(("newline", "mark"), [("\n", ""), ("\r\n", "\ufeff")])
def test_only_the_example_is_written(tmp_path, before, after, newline, mark):
    path = write(tmp_path, "c.yaml", mark + (TOOL + before).replace("\n", newline))
    drafted(path, EXAMPLE).save()
    wanted = (TOOL + after).replace("NEW", '"fecha o [81](id)"').replace("\n", newline)
    assert path.read_bytes().decode() == mark + wanted
    assert loaded(path)["fechar"].marks[-1] == EXAMPLE.marks


def test_a_linked_file_keeps_its_link_and_mode(tmp_path):
    real, link = write(tmp_path, "real.yaml", TOOL), tmp_path / "link.yaml"
    real.chmod(0o640)
    link.symlink_to(real)
    drafted(link, EXAMPLE).save()
    assert real.read_text() == TOOL.replace("# nota\n", '# nota\n  examples:\n    - "fecha o [81](id)"\n')
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert sorted(one.name for one in tmp_path.iterdir()) == ["link.yaml", "real.yaml"]


def test_a_variable_in_a_command_stays_text(tmp_path):
    path = write(tmp_path, "c.yaml", TOOL)
    drafted(path, Addition("fechar", "examples", "fecha ${TOKEN} $${TOKEN}")).save()
    assert loaded(path)["fechar"].examples == ("fecha ${TOKEN} $${TOKEN}",)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(LETTERS), min_size=1).map("".join),
    st.sampled_from(["a:\n- x\n", "a: [x]", "a: x", '{"a": ["x"]}']),
)
def test_any_text_is_read_back(command, document):
    assert parse(extended(document, (), "a", ["x"], [command]).encode()) == {"a": ["x", command]}


@pytest.mark.parametrize(("name", "text"), [("api.json", json.dumps(SPEC)), ("learnt_tools.py", PYTHON)])
def test_an_included_tool_gets_one_overlay(tmp_path, name, text):
    included, path = write(tmp_path, name, text), write(tmp_path, "c.yaml", f"include: [{name}]  # nota\n")
    before, counter = loaded(path)["fechar"], Addition("fechar", "counter_examples", "fecha a janela")
    drafted(path, EXAMPLE, counter).save()
    after = loaded(path)["fechar"]
    assert (after.examples, after.counter_examples) == (("fecha o 81",), ("fecha a janela",))
    assert (after.requirements, after.effect, after.title) == (before.requirements, before.effect, before.title)
    assert (path.read_text().count("from:"), included.read_text()) == (1, text)
    with pytest.raises(CatalogError, match=r"can't be written into this format.*`include`"):
        drafted(included, EXAMPLE)


def test_an_included_yaml_file_takes_its_own_examples(tmp_path):
    other, own = write(tmp_path, "a.yaml", TOOL + "- {name: abrir, description: Abre}"), write(tmp_path, "b.yaml", TOOL)
    path = write(tmp_path, "c.yaml", "include: [{file: a.yaml, only: abrir}, b.yaml]")
    drafted(path, EXAMPLE).save()
    assert ["81" in one.read_text() for one in (other, own, path)] == [False, True, False]


@pytest.mark.parametrize("shape", [lambda f: [{"type": "function", "function": f}], lambda f: {"functions": [f]}])
@pytest.mark.parametrize("indent", [None, "\t"])
def test_an_openai_function_takes_them_beside_its_name(tmp_path, shape, indent):
    path = write(tmp_path, "c.json", json.dumps(shape(FUNCTION), indent=indent))
    drafted(path, EXAMPLE).save()
    assert json.loads(path.read_text()) == shape(FUNCTION | {"examples": ["fecha o [81](id)"]})


def test_the_demo_is_only_laid_over(tmp_path):
    example = Addition("cancelar_pedido", "examples", "desiste do 81")
    with pytest.raises(CatalogError, match="demo is never edited"):
        drafted(DEMO_CATALOG, example)
    path = write(tmp_path, "c.yaml", f"include: {DEMO_CATALOG}\ntools: []\n")
    before = loaded(path)["cancelar_pedido"]
    drafted(path, example).save()
    assert loaded(path)["cancelar_pedido"] == example.to(before)
    assert "desiste do 81" in path.read_text()


def test_a_list_that_another_tool_shares_is_not_edited(tmp_path):
    path = write(tmp_path, "c.yaml", TOOL + "  examples: &e [a]\n- {name: abrir, description: Abre, examples: *e}\n")
    with pytest.raises(CatalogError, match="more than this list"):
        drafted(path, EXAMPLE)


def test_nothing_is_written_over_an_edit_or_if_a_file_would_not_load(tmp_path):
    first, second = write(tmp_path, "a.yaml", TOOL), write(tmp_path, "b.yaml", TOOL.replace("fechar", "abrir"))
    with pytest.raises(CatalogError, match="would not load"):
        drafted(tmp_path, EXAMPLE, Addition("abrir", "examples", " ")).save()
    draft = drafted(tmp_path, EXAMPLE, Addition("abrir", "examples", "abre"))
    second.write_text("# edited")
    with pytest.raises(CatalogError, match="changed meanwhile"):
        draft.save()
    assert (first.read_text(), second.read_text(), len([*tmp_path.iterdir()])) == (TOOL, "# edited", 2)
