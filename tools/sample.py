"""A large catalog, cut down by keyword and count."""

import json
import random
from collections.abc import Sequence

from tools.importing import dump
from tools.openai_format import to_openai
from tools.source import Catalog
from tools.tool import Tool, words
from values import fold


def sample(tools: Sequence[Tool], keywords: Sequence[str], count: int | None, seed: int = 0) -> list[Tool]:
    """Tools that mention any keyword, in catalog order. Of more than `count`, a seeded draw."""

    def mentions(tool: Tool) -> bool:
        text = fold(" ".join([tool.name, words(tool.name), tool.description, *tool.keywords]))
        return any(fold(keyword) in text for keyword in keywords)

    matching = [tool for tool in tools if not keywords or mentions(tool)]
    if count is None or count >= len(matching):
        return matching
    return [matching[index] for index in sorted(random.Random(seed).sample(range(len(matching)), count))]


def is_portable(tool: Tool) -> bool:
    """Whether OpenAI's format holds all of it."""
    return tool == Tool(tool.name, tool.description, tool.requirements, tool.schema)


def as_json(tools: Sequence[Tool]) -> str:
    return json.dumps([to_openai(tool) for tool in tools], ensure_ascii=False, indent=2) + "\n"


def as_includes(tools: Sequence[Tool], catalog: Catalog) -> str:
    """A YAML catalog that names the tools in their own files, where their endpoints and credentials stay."""
    names: dict[str, list[str]] = {}
    for tool in tools:
        names.setdefault(str(catalog.origins[tool.name].resolve()), []).append(tool.name)
    return dump({"format": 1, "include": [{"file": file, "only": only} for file, only in names.items()]})
