"""Measures the figures of docs/speed.md, on Linux: `python -m benchmarks.speed --help`."""

import argparse
import json
import math
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from random import Random
from statistics import harmonic_mean, median
from tempfile import TemporaryDirectory

from benchmarks import scale
from benchmarks.report import BEFORE, NOW, Figures, Report
from benchmarks.running import Body, Checkout
from despachante.agents.calibration import FILE as CALIBRATION
from despachante.models.files.checksums import EMBEDDER, ENCODER
from despachante.models.files.hub import READER_WEIGHTS, locate, source
from despachante.models.work import cores
from despachante.settings import READER
from despachante.tools.formats.functions.openai import load_openai
from despachante.training.evaluation.cases import read_cases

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
PARTS = ("commands", "console", "long", "indexing", "int8", "generative", "memory", "large")
TRIAL = 100  # times smaller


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


def side_by_side(checkouts: dict[str, Checkout], suite: Path) -> dict[str, list[float]]:
    """Each command goes to each service in turn, so that a slow spell of the machine spoils no ratio."""
    bodies = bodies_of(suite)[0]
    times: dict[str, list[float]] = {name: [] for name in checkouts}
    with ExitStack() as stack:
        services = {
            name: stack.enter_context(one.serving(catalog=suite / "tools.json")) for name, one in checkouts.items()
        }
        for name, service in services.items():
            service.times(bodies[-1:] if name == "article" else bodies[::10])  # what is made on first use
        for at, body in enumerate(bodies):
            for name in (name for name in services if name != "article" or at % 5 == 0):
                times[name] += services[name].times([body])
    return times


def commands(timed: Callable[[], dict[str, list[float]]], column: str, suite: Path) -> Iterator[Figures]:
    times, calls = timed()[column], bodies_of(suite)[1]
    yield {"median": median(times), "compared": median(times[::5])}
    for name, counts in {"refusal": [0], "several": range(2, 99)}.items():
        if own := [spent for spent, count in zip(times, calls, strict=True) if count in counts]:
            yield {name: median(own) / median(times)}
    if column == NOW:
        yield {"article": median(timed()["article"])}


def clients(checkout: Checkout, suite: Path) -> Iterator[Figures]:
    """One client and sixteen take turns, on a third of the commands at a time."""
    bodies = bodies_of(suite)[0]
    with checkout.serving(catalog=suite / "tools.json") as service:
        service.throughput(bodies[::5], 2)
        rates = [[service.throughput(bodies[at::3], count) for count in (1, 16)] for at in range(3)]
    one, sixteen = map(harmonic_mean, zip(*rates, strict=True))
    yield {"one": one, "sixteen": sixteen, "clients ratio": sixteen / one, "a core": sixteen / cores()}
    yield {f"{users:,} users": math.ceil(users * AN_HOUR / (3600 * BUSY * sixteen)) for users in (500, 50_000)}


def console(checkout: Checkout, runs: int) -> Iterator[Figures]:
    if "month=4" not in (output := checkout.console(COMMAND)):  # it also compiles the code, and fills the data folder
        raise RuntimeError(f"The console gave no report:\n{output}")
    yield {"console": median(seconds(partial(checkout.console, COMMAND)) for _ in range(runs))}


def long_commands(checkout: Checkout, runs: int) -> Iterator[Figures]:
    registration = json.loads((HERE / "registration.jsonl").read_bytes())["command"]
    with checkout.serving() as service:
        for name, text in {"registration": registration, "long": f"{COMMAND}.{FILLER * 9}"[:1000]}.items():
            yield {name: median(service.times([{"command": text}] * (1 + runs))[1:])}


def memory(checkout: Checkout, requests: dict[str, int]) -> Iterator[Figures]:
    """`requests` gives, for each figure, the requests with new tools that come before it."""
    with checkout.serving() as service:
        service.times([{"command": COMMAND}])
        yield {"memory": service.megabytes()}
        done = 0
        for name, count in requests.items():
            service.throughput([new_tool(number) for number in range(done, count)], 4)
            done = count
            yield {name: service.megabytes()}


def generative(suite: Path, count: int) -> Iterator[Figures]:
    from benchmarks.generative import Writer  # torch takes seconds to import

    cases = read_cases(suite / "cases.jsonl", load_openai(json.loads((suite / "tools.json").read_bytes())))
    write, some = Writer().write, cases[:: math.ceil(len(cases) / count)]
    yield {"generative": 1000 * median(seconds(partial(write, case)) for case in some)}


def int8(checkout: Checkout, suite: Path, router: Path, reader: Path) -> Iterator[Figures]:
    """Against the weights that were packed, in fp32 and with the whole vocabulary."""
    (own := checkout.scratch / "unpacked").mkdir()
    shutil.copyfile(reader / READER_WEIGHTS, own / READER_WEIGHTS)
    shutil.copyfile(READER / CALIBRATION, own / CALIBRATION)
    words = ["eval", str(suite / "cases.jsonl"), "--json", "--min-exact", "0"]
    run = partial(checkout.console, *words, catalog=suite / "tools.json")
    reports = run(runtime="torch", embedder=router, reader=own), run()
    full, packed = (json.loads(report)["figures"]["all"]["exact"] for report in reports)
    yield {"int8": full - packed, "exact in fp32": full, "exact in int8": packed}


def download(*folders: Callable[[], Path]) -> Iterator[Figures]:
    yield {"download": sum(path.stat().st_size for one in folders for path in one().rglob("*") if path.is_file()) / 1e6}


def sampled(suite: Path, folder: Path) -> Path:
    folder.mkdir()
    shutil.copyfile(suite / "tools.json", folder / "tools.json")
    (folder / "cases.jsonl").write_bytes(b"\n".join((suite / "cases.jsonl").read_bytes().splitlines()[::20]))
    return folder


def steps(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, str, Iterator[Figures]]]:
    """The part, the column and the measurement of each. None begins until its figures are asked for."""
    shrink, runs = (TRIAL, 1) if options.trial else (1, 5)
    suite = sampled(options.suite, scratch / "suite") if options.trial else options.suite
    tools = json.loads(options.tools.read_bytes())
    hub = scratch / "hub"  # it starts empty, so what this checkout needs from the hub would show in it
    ours = Checkout(HERE.parent, scratch, {"HF_HOME": str(hub), "HF_HUB_CACHE": str(hub)})
    (scratch / BEFORE).mkdir()
    checkouts = {NOW: ours} | ({BEFORE: Checkout(options.before, scratch / BEFORE)} if options.before else {})
    article = {"article": Checkout(HERE.parent, scratch, program=("-c", ARTICLE))}
    timed = cache(partial(side_by_side, checkouts | article, suite))
    yield from (("commands", column, commands(timed, column, suite)) for column in checkouts)
    yield from (("commands", column, clients(one, suite)) for column, one in checkouts.items())
    yield from (("console", column, console(one, runs)) for column, one in checkouts.items())
    yield "console", NOW, download(lambda: hub)
    yield from (("long", column, long_commands(one, runs)) for column, one in checkouts.items())
    yield "indexing", NOW, scale.medium(ours, tools, shrink)
    if theirs := checkouts.get(BEFORE):
        yield "console", BEFORE, download(*(partial(locate, source(name)) for name in (EMBEDDER, ENCODER)))
        yield "indexing", BEFORE, scale.extrapolated(theirs, tools, shrink)
        yield "memory", BEFORE, memory(theirs, {"memory early": 200 // shrink})
    if options.unpacked:
        yield "int8", NOW, int8(Checkout(HERE.parent, scratch), suite, *options.unpacked)
    yield "memory", NOW, memory(ours, {"memory early": 200 // shrink, "memory late": 10_000 // shrink})
    yield "large", NOW, scale.large(ours, tools, shrink)
    if options.generative:  # the last, as torch's threads stay in this process
        yield "generative", NOW, generative(suite, min(runs, 3))


def compare(report: Report) -> None:
    now, before = (report.columns.get(column, {}) for column in (NOW, BEFORE))
    for column, figures in {NOW: now, BEFORE: before}.items():
        if "article" in now and "compared" in figures:
            report.add(column, {"article ratio": now["article"] / figures["compared"]})
    if "median" in now and "median" in before:
        report.add(NOW, {"before ratio": before["median"] / now["median"]})


def measure(options: argparse.Namespace, report: Report) -> list[str]:
    """Gives the parts that failed. The others go on."""
    failed = []
    with TemporaryDirectory() as scratch:
        for part, column, measurement in (step for step in steps(options, Path(scratch)) if step[0] in options.parts):
            began = time.perf_counter()
            try:
                for figures in measurement:
                    report.add(column, figures)
            except Exception:  # noqa: BLE001, it is shown, and sets the exit code
                traceback.print_exc()
                failed.append(f"{part} ({column})")
            print(f"  {part} ({column}) took {time.perf_counter() - began:.0f} s", file=sys.stderr)
    return failed


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=path, help="a folder with cases.jsonl and tools.json")
    parser.add_argument("tools", type=path, help="at least 400 tools in English, in OpenAI's format")
    parser.add_argument("--before", type=path, help="a checkout of release 0.1.0, with its models pulled")
    parser.add_argument("--unpacked", type=path, nargs=2, metavar=("ROUTER", "READER"), help="what was shipped")
    parser.add_argument("--generative", action="store_true", help="also time a small generative model")
    parser.add_argument(
        "--parts", nargs="+", choices=PARTS, default=PARTS[:-2], help="default: all but memory and large"
    )
    parser.add_argument("--record", type=path, help="a JSON file that gathers the figures of several runs")
    parser.add_argument("--trial", action="store_true", help="tiny sizes, to see that it runs; no figure is valid")
    options = parser.parse_args()
    for given in (options.suite / "cases.jsonl", options.tools, options.before, *(options.unpacked or ())):
        if given and not given.exists():
            parser.error(f"There is nothing at {given}.")
    failed = measure(options, report := Report(options.record))
    compare(report)
    print(f"\n{report.table()}")
    if failed:
        sys.exit(f"These parts failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
