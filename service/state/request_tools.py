"""Tools sent with a request. A client sends the same ones every time, so they are loaded once."""

import json
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cachetools import LRUCache, cached

from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.schemas.normalize import MAX_DEPTH, resolve
from despachante.tools.tool import Described, Tool

MOST_CHARACTERS = 8_000_000  # of JSON, over all the remembered lists
MOST_LISTS = 200
MOST_TOOLS = 1000
IN_A_TOOL = {"fields": 500, "options": 2000, "characters": 250_000}
IN_A_REQUEST = {"fields": 25_000, "options": 100_000, "characters": 10_000_000}


class RequestTools:
    def __init__(self, most_characters: int = MOST_CHARACTERS) -> None:
        least = most_characters // MOST_LISTS
        known: LRUCache[Any, tuple[int, Sequence[Tool]]] = LRUCache(most_characters, lambda kept: max(kept[0], least))
        self._load = cached(known, lock=threading.Lock())(_load)

    def load(self, items: list[Any]) -> Sequence[Tool]:
        # Keys stay unsorted: the order of the properties is the order of the questions.
        return self._load(json.dumps(items))[1]


def _load(content: str) -> tuple[int, Sequence[Tool]]:
    items = json.loads(content)
    _check_size(items)
    return len(content), tuple(replace(tool, transport=Described(simulated=False)) for tool in load_openai(items))


def _check_size(items: list[Any]) -> None:
    """A few references can stand for gigabytes, so they count expanded."""
    if len(items) > MOST_TOOLS:
        raise CatalogError(f"The request has {len(items):,} tools, and the limit is {MOST_TOOLS:,}", "Send fewer.")
    total: Counter[str] = Counter()
    for position, item in enumerate(items, 1):
        own: Counter[str] = Counter()
        for unit, count in _sizes(item):
            own[unit] += count
            if own[unit] > IN_A_TOOL[unit]:
                problem = f"it is over the limit of {IN_A_TOOL[unit]:,} {unit}, with references expanded"
                raise CatalogError(problem, "Make it smaller.", tool=f"#{position}")
        total += own
        for unit in (unit for unit, most in IN_A_REQUEST.items() if total[unit] > most):
            raise CatalogError(f"The tools are over the limit of {IN_A_REQUEST[unit]:,} {unit} in all", "Send fewer.")


def _sizes(item: Any) -> Iterator[tuple[str, int]]:
    function = item.get("function", item) if isinstance(item, dict) else None
    for root in function.values() if isinstance(function, dict) else ():
        # Definitions count where they are used.
        top = root | {"$defs": None, "definitions": None} if isinstance(root, dict) else root
        waiting: list[tuple[Any, tuple[str, ...]]] = [(top, ())]
        while waiting:
            node, open_refs = waiting.pop()
            yield "characters", 4 + (len(node) if isinstance(node, str) else 0)
            if isinstance(node, list):
                waiting += [(child, open_refs) for child in node]
            elif isinstance(node, dict):
                waiting += [(child, open_refs) for pair in node.items() for child in pair]
                yield "fields", max(_length(node.get("properties")), _length(node.get("required")))
                yield "options", _length(node.get("enum"))
                if "$ref" in node and node["$ref"] not in open_refs and len(open_refs) <= MAX_DEPTH:
                    with suppress(CatalogError):  # loading reports it, and names the field
                        target = top if node["$ref"] == "#" else resolve(root, node["$ref"])
                        waiting.append((target, (*open_refs, node["$ref"])))


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list | dict) else 0
