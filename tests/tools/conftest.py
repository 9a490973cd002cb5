import json
from copy import deepcopy
from textwrap import dedent

import pytest
from hypothesis import strategies as st

from despachante.tools.catalogs.catalog import read_catalog


@pytest.fixture
def save(tmp_path):
    """Writes text as it is, and anything else as JSON."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(content) if isinstance(content, str) else json.dumps(content), "utf-8")
        return path

    return write


@pytest.fixture
def load(save):
    return lambda name, content, **environment: read_catalog([save(name, content)], environment)


@pytest.fixture(scope="session")
def damaged():
    """A strategy: the document with one of its values replaced by something that doesn't belong there."""
    junk = st.sampled_from(
        [None, True, 0, -1, 1.5, "", " ", "x", "${X}", "#/", "{", [], [None], ["x"], [[]], [{}], {}, {"x": None}]
    )

    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
            yield node, key
            yield from places(node[key])

    def strategy(document):
        def damage(at, value):
            copy = json.loads(json.dumps(document))
            node, key = list(places(copy))[at]
            node[key] = deepcopy(value)
            return copy

        return st.builds(damage, st.sampled_from(range(len(list(places(document))))), junk)

    return strategy


@pytest.fixture
def spec_with():
    """An OpenAPI file with one operation, whose body has these fields."""

    def spec(fields, **rules):
        body = {"content": {"application/json": {"schema": {"type": "object", "properties": fields} | rules}}}
        operation = {"operationId": "enviar", "requestBody": body}
        return {"openapi": "3.1.0", "servers": [{"url": "http://erp.invalid"}], "paths": {"/x": {"post": operation}}}

    return spec


@pytest.fixture(params=["openai", "openapi"])
def tool_with(request, load, spec_with):
    """The tool with these fields, from each format that is written in JSON Schema."""

    def tool(fields, **rules):
        function = {"name": "enviar", "parameters": {"type": "object", "properties": fields} | rules}
        return load("erp.json", [function] if request.param == "openai" else spec_with(fields, **rules)).tools[0]

    return tool


@pytest.fixture
def only_requirement(tool_with):
    return lambda name, field: tool_with({name: field}).requirements[0]
