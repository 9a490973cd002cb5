"""The catalog formats. Another one is a `Format` given to `register`, as these are."""

from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.openai import SCHEMA_KEYS, load_openai
from despachante.tools.formats.functions.python import is_python, load_python
from despachante.tools.formats.functions.xlam import is_xlam, load_xlam
from despachante.tools.formats.mcp.format import is_servers_file, load_servers_file
from despachante.tools.formats.openapi.format import is_openapi, load_openapi
from despachante.tools.formats.source import Catalog, Format, Source
from despachante.tools.formats.yaml.format import load_document

SUFFIXES = {".yaml", ".yml", ".json", ".jsonl", ".py"}  # what is read from a folder

_formats: list[Format] = []


def register(new: Format, *suffixes: str) -> None:
    """The last format registered is asked first."""
    _formats.insert(0, new)
    SUFFIXES.update(suffixes)


def format_of(source: Source) -> Format:
    for known in _formats:
        if known.recognizes(source):
            return known
    cure = "Start it with `tools:`, followed by a list of tools, or give an OpenAPI, OpenAI, xLAM or Python file."
    raise CatalogError("the file is not a catalog", cure)


def _openai_items(data: Any) -> list[Any]:
    """A list, one tool, or a request's `tools` or `functions`."""
    if isinstance(data, dict):
        data = data.get("tools", data.get("functions", [data]))
    return data if isinstance(data, list) else []


def _is_openai(source: Source) -> bool:
    items = [item for item in _openai_items(source.data) if isinstance(item, dict)]
    if not items:
        return False
    bare = source.suffix in (".json", ".jsonl") and (isinstance(source.data, list) or "functions" in source.data)
    own = isinstance(source.data, dict) and ("systems" in source.data or source.suffix in (".yaml", ".yml"))
    return any("function" in item or bare or (item.keys() & SCHEMA_KEYS and not own) for item in items)


register(
    Format(
        "YAML",
        lambda one: isinstance(one.data, dict),
        lambda one: load_document(one.texts, one.environment, one.path.parent),
    )
)
register(Format("OpenAI", _is_openai, lambda one: Catalog(load_openai(_openai_items(one.data)))))
register(Format("xLAM", is_xlam, load_xlam))
register(Format("OpenAPI", is_openapi, load_openapi))
register(Format("Python", is_python, load_python))
register(Format("MCP", is_servers_file, load_servers_file))
