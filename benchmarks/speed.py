"""Measures the figures of docs/speed.md, on Linux: `python -m benchmarks.speed --help`."""

import argparse
import json
import math
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import scale
from benchmarks.running import Body, Checkout
from despachante.agents.calibration import FILE as CALIBRATION
from despachante.models.files.checksums import EMBEDDER, ENCODER
from despachante.models.files.hub import READER_WEIGHTS, locate, source
from despachante.models.work import cores
from despachante.settings import READER
from despachante.tools.formats.functions.openai import load_openai
from despachante.training.evaluation.cases import read_cases

Figures = dict[str, float]
HERE = Path(__file__).resolve().parent
COMMAND = "Gere um relatório financeiro do mês de abril do ano de 2023 com previsão para os próximos seis meses"
FILLER = " A reunião de ontem atrasou bastante, e o pessoal do outro andar ainda não devolveu a sala grande para nós."
# The console, with the article's method in place of ours.
ARTICLE = """
import sys, despachante.agents.loading, despachante.console.cli
from benchmarks.article_method import BASE_SIZE, article_agent
despachante.agents.loading.load_interpreter = lambda *_: article_agent(BASE_SIZE).interpreter
despachante.console.cli.main(sys.argv[1:])
"""
AN_HOUR, BUSY = 20, 0.5  # a user's commands in the busiest hour, and the share of a replica that they may take
ROWS = {
    "median": "Median command, ms",
    "article": "The article's method, ms",
    "article ratio": "Times as fast as the article's method",
    "before ratio": "Times as fast as the earlier checkout",
    "generative": "A small generative model, ms",
    "refusal": "A refusal, against the median",
    "several": "Several calls, against the median",
    "registration": "The 17-field registration, ms",
    "long": "A command of 1,000 characters, ms",
    "one": "One client, commands a second",
    "sixteen": "16 clients, commands a second",
    "clients ratio": "16 clients against one",
    "memory": "Resident memory with the demo, MB",
    "memory sample": "After a fiftieth of the requests with new tools, MB",
    "memory after": "After all of them, MB",
    "console": "Console, from start to answer, s",
    "indexing": "Start-up with 40,000 tools, from nothing, min",
    "small": "A command with 400 tools, ms",
    "sample": "With the sample of tools, ms",
    "large": "With 100,000 tools, ms",
    "large ratio": "100,000 tools against 400",
    "int8": "`exact` lost to int8, points",
    "download": "Models to download, MB",
    "a core": "Commands a second for each core",
    "500 users": "Replicas for 500 users",
    "50,000 users": "Replicas for 50,000 users",
}


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def bodies_of(suite: Path) -> tuple[list[Body], list[int]]:
    """Each case as a request, and the number of calls that it should give."""
    cases = [json.loads(line) for line in (suite / "cases.jsonl").read_text().splitlines()]
    bodies = [{key: case[key] for key in ("command", "tool", "now") if key in case} for case in cases]
    return bodies, [len(case["expect"]) for case in cases]


def new_tool(number: int) -> Body:
    """A request with a tool never seen before, in letters drawn at random so as to reach many word vectors."""
    thing = "".join(Random(number).choices("aeiounrstlcdm", k=7))
    parameters = {"properties": {"numero": {"type": "string", "description": f"Qual {thing}?"}}}
    function = {"name": f"ver_{thing}", "description": f"Consulta {thing}", "parameters": parameters}
    return {"command": f"consulte {thing} {number}", "tools": [{"type": "function", "function": function}]}


def console(checkout: Checkout) -> Figures:
    if "month=4" not in (output := checkout.console(COMMAND)):  # it also compiles the code, and fills the data folder
        raise SystemExit(f"The console gave no report:\n{output}")
    return {"console": median(seconds(partial(checkout.console, COMMAND)) for _ in range(3))}


def commands(checkout: Checkout, suite: Path) -> Figures:
    bodies, calls = bodies_of(suite)
    with checkout.serving(catalog=suite / "tools.json") as service:
        service.throughput(bodies[::5], 2)  # what is made on first use
        times = service.times(bodies)
        found = {"median": median(times), "compared": median(times[::5]), "one": 1000 * len(times) / sum(times)}
        found["sixteen"] = service.throughput(bodies, 16)
    for name, counts in {"refusal": [0], "several": range(2, 99)}.items():
        if own := [spent for spent, count in zip(times, calls, strict=True) if count in counts]:
            found[name] = median(own) / found["median"]
    found |= {"clients ratio": found["sixteen"] / found["one"], "a core": found["sixteen"] / cores()}
    an_hour = 3600 * BUSY * found["sixteen"] / AN_HOUR
    return found | {f"{users:,} users": math.ceil(users / an_hour) for users in (500, 50_000)}


def demo(checkout: Checkout, requests: int, in_full: bool) -> Figures:
    texts = {"registration": json.loads((HERE / "registration.jsonl").read_bytes())["command"]}
    texts["long"] = f"{COMMAND}.{FILLER * 9}"[:1000]
    with checkout.serving() as service:
        service.times([{"command": COMMAND}])
        found, bodies = {"memory": service.megabytes()}, [new_tool(number) for number in range(requests)]
        service.throughput(bodies[: requests // 50], 4)
        found["memory sample"] = service.megabytes()
        if in_full:
            service.throughput(bodies[requests // 50 :], 4)
            found["memory after"] = service.megabytes()
        return found | {name: median(service.times([{"command": text}] * 3)) for name, text in texts.items()}


def article(scratch: Path, suite: Path) -> Figures:
    bodies = bodies_of(suite)[0][::5]
    with Checkout(HERE.parent, scratch, program=("-c", ARTICLE)).serving(catalog=suite / "tools.json") as service:
        return {"article": median(service.times([bodies[-1], *bodies])[1:])}


def generative(suite: Path) -> Figures:
    from benchmarks.generative import Writer  # torch's threads would compete with the other measurements

    cases = read_cases(suite / "cases.jsonl", load_openai(json.loads((suite / "tools.json").read_bytes())))
    write = Writer().write
    return {"generative": 1000 * median(seconds(partial(write, case)) for case in cases[:: math.ceil(len(cases) / 3)])}


def int8(checkout: Checkout, suite: Path, router: Path, reader: Path) -> Figures:
    """Against the weights that were packed, at full precision and with the whole vocabulary."""
    (own := checkout.scratch / "unpacked").mkdir()
    shutil.copyfile(reader / READER_WEIGHTS, own / READER_WEIGHTS)
    shutil.copyfile(READER / CALIBRATION, own / CALIBRATION)
    words = ["eval", str(suite / "cases.jsonl"), "--json", "--min-exact", "0"]
    run = partial(checkout.console, *words, catalog=suite / "tools.json")
    reports = run(runtime="torch", embedder=router, reader=own), run()
    full, packed = (json.loads(report)["figures"]["all"]["exact"] for report in reports)
    return {"int8": full - packed}


def megabytes(*folders: Path) -> float:
    return sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file()) / 1e6


def measure(options: argparse.Namespace, scratch: Path) -> tuple[Figures, Figures]:
    suite, tools = options.suite, json.loads(options.tools.read_bytes())
    hub = scratch / "hub"  # it starts empty, so what this checkout needs from the hub would show in it
    ours = Checkout(HERE.parent, scratch, {"HF_HOME": str(hub), "HF_HUB_CACHE": str(hub), "HF_HUB_OFFLINE": "1"})
    (scratch / "before").mkdir()
    theirs = Checkout(options.before, scratch / "before") if options.before else None
    now: Figures = {}
    before: Figures = {}

    def take(figures: Figures, step: Callable[..., Figures], *arguments: object) -> None:
        began = time.perf_counter()
        figures |= (found := step(*arguments))
        rounded = {name: round(figure, 2) for name, figure in found.items()}
        side = "now" if figures is now else "before"
        print(f"{side}, {time.perf_counter() - began:.0f} s: {rounded}", file=sys.stderr)

    for figures, checkout in [(now, ours), *([(before, theirs)] if theirs else [])]:
        is_ours = checkout is ours
        take(figures, console, checkout)
        take(figures, commands, checkout, suite)
        take(figures, demo, checkout, options.requests, is_ours)
        take(figures, scale.measure, checkout, tools, (scale.SMALL, options.sample) if is_ours else (20, 320), is_ours)
    now["download"] = megabytes(hub)
    take(now, article, scratch, suite)
    for figures in filter(None, (now, before)):
        figures["article ratio"] = now["article"] / figures["compared"]
    if before:
        before["download"] = megabytes(*(locate(source(name)) for name in (EMBEDDER, ENCODER)))
        now["before ratio"] = before["median"] / now["median"]
    if options.unpacked:
        take(now, int8, ours, suite, *options.unpacked)
    if options.generative:
        take(now, generative, suite)
    return now, before


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=path, help="a folder with cases.jsonl and tools.json")
    parser.add_argument("tools", type=path, help="at least 400 tools in English, in OpenAI's format")
    parser.add_argument("--before", type=path, help="a checkout of release 0.1.0, with its models pulled")
    parser.add_argument("--unpacked", type=path, nargs=2, metavar=("ROUTER", "READER"), help="what was shipped")
    parser.add_argument("--generative", action="store_true", help="also time a small generative model")
    parser.add_argument("--requests", type=int, default=10_000, help="with new tools, for the memory")
    parser.add_argument("--sample", type=int, default=11_000, help="tools served, to extrapolate from")
    with TemporaryDirectory() as scratch:
        columns = measure(parser.parse_args(), Path(scratch))
    print("| | now | before |\n|---|---|---|")
    for name, label in ROWS.items():
        cells = (f"{own[name]:,.{0 if abs(own[name]) >= 100 else 1}f}" if name in own else "" for own in columns)
        print(f"| {label} | {' | '.join(cell.removesuffix('.0') for cell in cells)} |")


if __name__ == "__main__":
    main()
