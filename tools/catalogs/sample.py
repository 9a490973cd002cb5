"""A large catalog, cut down by keyword and count."""

import json
import os
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from despachante.tools.catalogs.importing import dump
from despachante.tools.formats.functions.openai import to_openai
from despachante.tools.formats.openapi.systems import literal
from despachante.tools.formats.source import Catalog
from despachante.tools.tool import Tool, words
from despachante.values import fold


def sample(tools: Sequence[Tool], keywords: Sequence[str], count: int | None) -> list[Tool]:
    """Tools that mention any keyword, in catalog order. Of more than `count`, the same draw each time."""

    def mentions(tool: Tool) -> bool:
        text = fold(" ".join([tool.name, words(tool.name), tool.description, *tool.keywords]))
        return any(fold(keyword) in text for keyword in keywords)

    matching = [tool for tool in tools if not keywords or mentions(tool)]
    if count is None or count >= len(matching):
        return matching
    return [matching[index] for index in sorted(random.Random(0).sample(range(len(matching)), count))]


def written(tools: Sequence[Tool], catalog: Catalog, destination: Path | None) -> str:
    """OpenAI's format or, for tools that it can't hold, a catalog that names them in their own files."""
    if all(map(_is_portable, tools)):
        return _json([to_openai(tool) for tool in tools])
    names: dict[str, list[str]] = {}
    for tool in tools:
        origin = catalog.origins[tool.name].resolve()
        file = os.path.relpath(origin, destination.resolve().parent) if destination else str(origin)
        names.setdefault(file, []).append(tool.name)
    document = literal({"format": 1, "include": [{"file": file, "only": only} for file, only in names.items()]})
    return _json(document) if destination and destination.suffix.lower() == ".json" else dump(document)


def _is_portable(tool: Tool) -> bool:
    return tool == Tool(tool.name, tool.description, tool.requirements, tool.schema)


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
