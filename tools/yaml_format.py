"""The YAML catalog format. docs/catalog.md describes it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from tools.errors import CatalogError
from tools.tool import Endpoint, Tool
from tools.yaml_entry import Entry, parse
from tools.yaml_requirements import load_requirement
from tools.yaml_systems import load_endpoint, load_system, place

_TOOL_KEYS = ("name", "description", "keywords", "examples", "system", "request", "effect", "roles", "requirements")


def load_yaml(content: bytes, environment: Mapping[str, str]) -> list[Tool]:
    catalog = Entry(parse(content), environment)
    if not isinstance(catalog.value, dict):
        raise CatalogError("the file is not a catalog", "Start it with `tools:`, followed by a list of tools.")
    if catalog["format"] and catalog["format"].text() != "1":
        raise catalog["format"].error("this version reads format 1", "Write `format: 1`, or upgrade Despachante.")
    catalog.allow(("format", "systems", "tools"))
    if not catalog["tools"].value or not isinstance(catalog["tools"].value, list):
        raise catalog["tools"].error("expected a list of tools", "Start each tool with `- name: ...`.")
    systems = {name: load_system(entry) for name, entry in catalog["systems"].fields().items()}
    return [_tool(entry, position, systems) for position, entry in enumerate(catalog["tools"].each(), 1)]


def _tool(entry: Entry, position: int, systems: dict[str, Endpoint]) -> Tool:
    entry = replace(entry, tool=f"#{position}", field="")
    if entry["name"]:
        entry = replace(entry, tool=entry["name"].text())
    entry.allow(_TOOL_KEYS)
    name, description = entry["name"].text(), entry["description"].text()
    if "roles" in entry.value and not entry["roles"].each():
        raise entry["roles"].error("no roles would open the tool to everyone", "List the roles, or remove the key.")
    requirements = [load_requirement(key, value) for key, value in entry["requirements"].fields().items()]
    endpoint = load_endpoint(entry, systems)
    if endpoint:
        requirements = place(requirements, endpoint, entry)
    schema = {
        "type": "object",
        "properties": {requirement.name: requirement.schema for requirement in requirements},
        "required": [requirement.name for requirement in requirements if requirement.required],
        "additionalProperties": False,
    }
    return Tool(
        name,
        description,
        tuple(requirements),
        schema,
        keywords=entry["keywords"].texts(),
        examples=entry["examples"].texts(),
        effect=_effect(entry["effect"], endpoint),
        roles=entry["roles"].texts(),
        endpoint=endpoint,
    )


def _effect(entry: Entry, endpoint: Endpoint | None) -> Literal["read", "write"]:
    reads = entry.choice(("read", "write")) == "read" if entry else endpoint is not None and endpoint.method == "GET"
    return "read" if reads else "write"
