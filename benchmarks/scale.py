"""Large catalogs: the time to index one, and what its size adds to a command."""

import json
import time
from itertools import count, islice
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.running import Checkout
from despachante.agents.filling.sheets import entry
from despachante.models.loading import load_embedder
from despachante.models.search.router import Router
from despachante.settings import Settings
from despachante.tools.formats.functions.openai import load_openai

SITES = ["Lisbon", "Osaka", "Quito", "Dakar", "Perth", "Tromso", "Recife", "Busan", "Leeds", "Tucson"]
SMALL, INDEXED, LARGE = 400, 40_000, 100_000


def grown(tools: list[Any], size: int) -> list[Any]:
    """The tools, then a copy of each for one site after another."""

    def copy(function: dict[str, Any], site: str) -> Any:
        own = {"name": f"{function['name']}{site}", "description": f"{function['description']}, at the {site} site"}
        return {"type": "function", "function": function | own}

    sites = (f"{site}{lap or ''}" for lap in count() for site in SITES)
    return [*tools, *islice((copy(tool["function"], site) for site in sites for tool in tools), size)][:size]


def measure(checkout: Checkout, tools: list[Any], sizes: tuple[int, int], searches: bool) -> dict[str, float]:
    """Serves catalogs of two sizes. Indexing and searching take time in proportion to the tools."""
    commands = [f"Could you {tool['function']['description'].lower()} for me today?" for tool in tools[:SMALL:8]]
    bodies = [{"command": command} for command in commands]
    start_ups, medians, searching = [], [], []
    for catalog in (grown(tools, size) for size in sizes):
        folder = checkout.scratch / f"{checkout.root.name}-{len(catalog)}"
        (file := folder.with_name(f"{folder.name}.json")).write_text(json.dumps(catalog))
        with checkout.serving(catalog=file, data_dir=folder) as service:
            start_ups.append(service.start_up)
            medians.append(median(service.times(bodies)) if searches else 0)
        searching.append(_search_time(catalog, folder, commands) if searches and sizes[1] < LARGE else 0)

    def at(size: int, figures: list[float]) -> float:
        return figures[1] + (figures[1] - figures[0]) * (size - sizes[1]) / (sizes[1] - sizes[0])

    found = {"indexing": at(INDEXED, start_ups) / 60}
    if searches:
        large = medians[1] + max(at(LARGE, searching) - searching[1], 0)
        found |= {"small": medians[0], "sample": medians[1], "large": large, "large ratio": large / medians[0]}
    return found


def _search_time(catalog: list[Any], data_dir: Path, commands: list[str]) -> float:
    """Of the router alone, in milliseconds, on the vectors that the service kept."""
    router = Router(load_embedder(Settings(data_dir=data_dir)), [entry(tool) for tool in load_openai(catalog)])

    def spent(command: str) -> float:
        began = time.perf_counter()
        router.search(command, 8)
        return 1000 * (time.perf_counter() - began)

    return median(min(spent(command) for _ in range(3)) for command in commands)
