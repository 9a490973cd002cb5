"""The YAML catalog format. docs/catalog.md describes it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from despachante.tools.errors import CatalogError
from despachante.tools.formats.effects import change_named
from despachante.tools.formats.source import Catalog, Overrides, Skipped
from despachante.tools.formats.yaml.entry import Entry, parse, suggest, typed
from despachante.tools.formats.yaml.requirements import load_requirements
from despachante.tools.formats.yaml.systems import is_off, load_endpoint, load_system, place
from despachante.tools.schemas.normalize import Schema
from despachante.tools.schemas.rules import exact, fields_named
from despachante.tools.sentence import check_template
from despachante.tools.tool import Described, Tool
from despachante.tools.transports.http import Endpoint, endpoint_of
from despachante.tools.transports.mock import Mock

_TOOL_KEYS = (
    *("name", "description", "keywords", "examples", "system", "request", "effect", "roles", "requirements"),
    *("body", "reply", "scopes", "mock", "sentence", "rules", "body_rules"),
)
_INCLUDE_KEYS = ("file", "only", "effect", "roles", "base_url", "system", "tags", "units")


def load_yaml(content: bytes, environment: Mapping[str, str]) -> list[Tool]:
    """The tools that the text itself lists. `tools.catalog` also reads the files that it includes."""
    return load_document(parse(content), environment).tools


def load_document(parsed: Any, environment: Mapping[str, str]) -> Catalog:
    document = Entry(parsed, environment)
    if not isinstance(document.value, dict):
        raise CatalogError("the file is not a catalog", "Start it with `tools:`, followed by a list of tools.")
    if document["format"] and document["format"].text() != "1":
        raise document["format"].error("this version reads format 1", "Write `format: 1`, or upgrade Despachante.")
    document.allow(("format", "systems", "tools", "include"))
    listed = document["tools"]
    if not (listed.value or document["include"].value) or (listed and not isinstance(listed.value, list)):
        raise listed.error("expected a list of tools", "Start each tool with `- name: ...`.")
    written = document["systems"].fields()
    systems = {name: load_system(entry) for name, entry in written.items()}
    catalog = Catalog(includes=[_include(entry, written) for entry in document["include"].each()])
    for position, entry in enumerate(listed.each(), 1):
        tool = _tool(entry, position, systems)
        if endpoint_of(tool) and is_off(written[entry["system"].text() if entry["system"] else next(iter(written))]):
            catalog.skipped.append(Skipped(tool.name, f"off until {', '.join(tool.transport.real.unset)} is set"))
        else:
            catalog.tools.append(tool)
    return catalog


def load_roles(entry: Entry) -> tuple[str, ...]:
    if "roles" in entry.value and not entry["roles"].names():
        raise entry["roles"].error("no roles would open the tool to everyone", "List the roles, or remove the key.")
    return entry["roles"].names()


def _include(entry: Entry, systems: dict[str, Entry]) -> tuple[Entry, Overrides]:
    if isinstance(entry.value, str):
        entry = replace(entry, value={"file": entry.value})
    entry.allow(_INCLUDE_KEYS)
    name = entry["system"].text() if entry["system"] else None
    if name and name not in systems:
        raise entry["system"].error(f"no system is named {name!r}", suggest(name, systems))
    if entry["base_url"]:
        if name:
            raise entry["base_url"].error("the system has its own base_url", "Keep one of the two.")
        entry["base_url"].text()  # it is passed on as written, so that keys in it are known for secrets
    return entry, Overrides(entry["base_url"].value or "", entry["tags"].names(), systems[name].value if name else None)


def _tool(entry: Entry, position: int, systems: dict[str, Endpoint]) -> Tool:
    entry = replace(entry, tool=f"#{position}", field="")
    if entry["name"]:
        entry = replace(entry, tool=entry["name"].text())
    entry.allow(_TOOL_KEYS)
    name, description, roles = entry["name"].text(), entry["description"].text(), load_roles(entry)
    requirements, schema = load_requirements(entry["requirements"])
    endpoint = load_endpoint(entry, systems)
    if endpoint:
        requirements = place(requirements, endpoint, entry)
        in_path = [one.name for one in requirements if one.location == "path" and one.required]
        schema["required"] = [key for key in schema["properties"] if key in (*schema["required"], *in_path)]
    if rules := _rules(entry["rules"]):
        for field in (field for field in fields_named(rules) if field not in schema["properties"]):
            raise entry["rules"].error(f"no requirement is named {field!r}", suggest(field, schema["properties"]))
        schema["allOf"] = [rules]
    real = endpoint or Described()
    return Tool(
        name,
        description,
        tuple(requirements),
        schema,
        keywords=entry["keywords"].names(),
        examples=entry["examples"].texts(),
        effect=_effect(entry, endpoint),
        roles=roles,
        transport=Mock(typed(entry["mock"].value), real) if entry["mock"] else real,
        sentence=_sentence(entry["sentence"]) if entry["sentence"] else "",
        body_rules=_rules(entry["body_rules"]),
    )


def _rules(entry: Entry) -> Schema:
    try:
        return exact(typed(entry.value))
    except CatalogError as error:
        raise error.at(tool=entry.tool, field=entry.field) from None


def _sentence(entry: Entry) -> str:
    if not isinstance(entry.value, str):
        raise entry.error("expected text", "Put the sentence in quotes.")
    # As written, so that "US${price}" names no variable, and no variable reaches an answer.
    template = str(entry.value).strip()
    try:
        check_template(template)
    except CatalogError as error:
        raise error.at(tool=entry.tool, field=entry.field) from None
    return template


def _effect(entry: Entry, endpoint: Endpoint | None) -> Literal["read", "write"]:
    if entry["effect"]:
        return "read" if entry["effect"].choice(("read", "write")) == "read" else "write"
    if endpoint is None or endpoint.method != "GET":
        return "write"
    return "write" if change_named(entry["name"].text(), endpoint.path, [entry["description"].text()]) else "read"
