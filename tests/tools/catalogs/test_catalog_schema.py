"""The published JSON Schema of a YAML catalog."""

import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from despachante.tools.catalogs.catalog import catalog_schema
from despachante.tools.errors import CatalogError
from despachante.tools.formats.parsing import parse, typed

ROOT = Path(__file__).parents[3]
SCHEMA = json.loads((ROOT / "docs/catalog.schema.json").read_text("utf-8"))
EXAMPLES = {str(file.relative_to(ROOT)): file.read_text("utf-8") for file in sorted(ROOT.glob("demo/**/*.yaml"))} | {
    f"{page} {number}": block
    for page in ("README.md", "LEIAME.md", "docs/catalog.md", "docs/importing.md", "docs/deployment.md")
    for number, block in enumerate(re.findall(r"```yaml\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))
}


def faults(text):
    document = typed(parse(text.encode()))
    if document.keys() <= {"sentence", "rules"}:  # an example of some keys of a tool
        document = {"tools": [{"name": "t", "description": "d"} | document]}
    return [error.message for error in Draft202012Validator(SCHEMA).iter_errors(document)]


def test_the_published_schema_is_current():
    Draft202012Validator.check_schema(SCHEMA)
    assert catalog_schema() == SCHEMA, "Run: python main_CONSOLE.py tools schema > docs/catalog.schema.json"


def test_every_key_is_described():
    for model in (SCHEMA, *SCHEMA["$defs"].values()):
        assert [key for key, rules in model["properties"].items() if not rules.get("description")] == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_are_valid(name):
    assert faults(EXAMPLES[name]) == []


def test_loose_spellings_that_load_are_valid(load):
    text = """
    systems: {s: {base_url: 'http://s.invalid', when_unset: '${MODE:-off}', auth: [{type: bearer, token: 7}]}}
    tools:
    - name: t
      description: d
      roles: vendas, rh
      requirements: {a: , b: {type: [text], required: sim, max_items: '${N:-3}'}, c: {options: {1: , 2: dois}}}
    """
    assert len(load("t.yaml", text).tools) == 1 and faults(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "tool: []",
        "{format: 2, tools: [{name: t, description: d}]}",
        "tools: [{name: t}]",
        "tools: [{name: t, description: d, effect: delete}]",
        "tools: [{name: t, description: d, requirements: {a: {type: interger}}}]",
        "tools: [{name: t, description: d, requirements: {a: {minimum: many}}}]",
        "tools: [{name: t, description: d, requirements: {a: {fields: {b: {minimun: 1}}}}}]",
        "{systems: {s: {base_url: 'http://s.invalid', auth: {type: bearer, key: k}}}, include: t.json}",
        "include: [{only: a}]",
    ],
)
def test_what_the_loader_refuses_is_invalid(load, text):
    assert faults(text)
    with pytest.raises(CatalogError, match="field"):
        load("t.yaml", text)
