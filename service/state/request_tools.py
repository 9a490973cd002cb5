"""Tools sent with a request. A client sends the same ones every time, so they are loaded once."""

import json
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cachetools import LRUCache, cached

from despachante.service.state.tool_limits import check_size
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.tool import Described, Tool

MOST_CHARACTERS = 8_000_000  # of JSON, over all the remembered lists
MOST_LISTS = 200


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
    check_size(items)
    return len(content), tuple(replace(tool, transport=Described(simulated=False)) for tool in load_openai(items))
