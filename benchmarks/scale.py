"""Large catalogs: the time to index one, and what its size adds to a command."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import count, islice
from statistics import median
from typing import Any

from benchmarks.report import Figures
from benchmarks.running import Body, Checkout, Service

SITES = ["Lisbon", "Osaka", "Quito", "Dakar", "Perth", "Tromso", "Recife", "Busan", "Leeds", "Tucson"]
SMALL, MEDIUM, LARGE = 400, 40_000, 100_000


def grown(tools: list[Any], size: int) -> list[Any]:
    """The tools, then a copy of each for one site after another."""

    def copy(function: dict[str, Any], site: str) -> Any:
        own = {"name": f"{function['name']}{site}", "description": f"{function['description']}, at the {site} site"}
        return {"type": "function", "function": function | own}

    sites = (f"{site}{lap or ''}" for lap in count() for site in SITES)
    return [*tools, *islice((copy(tool["function"], site) for site in sites for tool in tools), size)][:size]


def serving(checkout: Checkout, tools: list[Any], size: int) -> AbstractContextManager[Service]:
    (file := checkout.scratch / f"{size}.json").write_text(json.dumps(grown(tools, size)))
    return checkout.serving(catalog=file)


def a_command(service: Service, tools: list[Any], shrink: int) -> float:
    """In milliseconds. Every catalog has the tools that these commands ask for."""
    asked = (tool["function"]["description"].lower() for tool in tools[: SMALL // shrink : 4])
    bodies: list[Body] = [{"command": f"Could you {description} for me today?"} for description in asked]
    return median(service.times(bodies))


def medium(checkout: Checkout, tools: list[Any], shrink: int) -> Iterator[Figures]:
    with serving(checkout, tools, SMALL // shrink) as service:
        yield {"small": a_command(service, tools, shrink)}
    with serving(checkout, tools, MEDIUM // shrink) as service:
        yield {"indexing": service.start_up / 60}
        yield {"medium": a_command(service, tools, shrink), "medium memory": service.megabytes()}


def large(checkout: Checkout, tools: list[Any], shrink: int) -> Iterator[Figures]:
    with serving(checkout, tools, LARGE // shrink) as service:
        yield {"large indexing": service.start_up / 60}
        yield {"large": (spent := a_command(service, tools, shrink)), "large memory": service.megabytes()}
    with serving(checkout, tools, SMALL // shrink) as service:
        yield {"small": (small := a_command(service, tools, shrink)), "large ratio": spent / small}


def extrapolated(checkout: Checkout, tools: list[Any], shrink: int) -> Iterator[Figures]:
    """For release 0.1.0, which would take half an hour. Indexing takes time in proportion to the tools."""
    few, many = 2, 1000 // shrink
    with serving(checkout, tools, few) as service:
        least = service.start_up
    with serving(checkout, tools, many) as service:
        yield {"indexing": (least + (service.start_up - least) * (MEDIUM - few) / (many - few)) / 60}
