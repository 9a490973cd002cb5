"""Times commands against 400 tools and against 40,000: `python -m benchmarks.scale TOOLS.json`."""

import argparse
import json
import resource
import time
from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from statistics import median

from despachante.agents.conversation import Caller, Message
from despachante.agents.loading import load_agent
from despachante.settings import load_settings
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.tool import Tool

SITES = ["Lisbon", "Osaka", "Quito", "Dakar", "Perth", "Tromso", "Recife", "Busan", "Leeds", "Tucson"]


def grown(tools: list[Tool], count: int) -> list[Tool]:
    """The tools, then a copy of each for one site after another."""
    copies = (
        replace(tool, name=f"{tool.name}{site}", description=f"{tool.description}, at the {site} site")
        for site, tool in product(SITES, tools)
    )
    return [*tools, *islice(copies, max(count - len(tools), 0))][:count]


def measure(label: str, catalog: list[Tool], commands: list[str]) -> None:
    began, embedded = time.perf_counter(), [0]
    agent = load_agent(load_settings(), catalog, lambda done, total: embedded.append(done))
    print(f"{label}: {embedded[-1]} texts embedded, ready in {time.perf_counter() - began:.0f} s", flush=True)
    times = []
    for command in commands:
        began = time.perf_counter()
        agent.interpret(Message(command), agent.tools_for(Caller()))
        times.append(1000 * (time.perf_counter() - began))
    if times:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"{label}: {median(times):.1f} ms a command, over {len(times)}; {peak} MB at the peak", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="at least 3,700 tools, in OpenAI's format")
    parser.add_argument("--count", type=int, default=40_000)
    options = parser.parse_args()
    catalog = grown(load_openai(json.loads(options.tools.read_bytes())), options.count)
    commands = [f"Could you {tool.description.lower()} for me today?" for tool in catalog[:400:4]]
    measure("400 tools", catalog[:400], commands)
    measure(f"{len(catalog)} tools", catalog, commands)
    measure("restart", catalog, [])
    measure("one tool edited", [replace(catalog[0], description=f"Edited at {time.time()}"), *catalog[1:]], [])


if __name__ == "__main__":
    main()
