"""Times Despachante, the article's method and a small generative model: `python -m benchmarks.latency SUITE_FOLDER`."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.article_method import BASE_SIZE, article_agent
from benchmarks.generative import Writer
from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_interpreter
from despachante.service.catalog import DEMO_CATALOG
from despachante.settings import load_settings
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.formats.functions.openai import load_openai
from despachante.training.evaluation.cases import Case, read_cases
from despachante.training.evaluation.scoring import attempt

HERE = Path(__file__).parent
ARTICLE = "Gere um relatório financeiro do mês de abril do ano de 2023 com previsão para os próximos seis meses"
FILLER = " A reunião de ontem atrasou bastante, e o pessoal do outro andar ainda não devolveu a sala grande para nós."
# The console, with the article's method in place of ours.
BASELINE_CONSOLE = """
import sys, agents.loading, console.cli
from benchmarks.article_method import BASE_SIZE, article_agent
agents.loading.load_interpreter = lambda settings: article_agent(BASE_SIZE).interpreter
console.cli.main(sys.argv[1:])
"""


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def median_time(side: Callable[[Case], object], cases: Sequence[Case]) -> float:
    side(cases[-1])  # indexes the tools
    return round(median(milliseconds(partial(side, case)) for case in cases), 1)


def start_to_answer(*program: str) -> int:
    run = partial(subprocess.run, [sys.executable, *program, ARTICLE], input=b"", capture_output=True, cwd=HERE.parent)
    if b"month=4" not in (ran := run()).stdout:
        raise SystemExit(ran.stdout.decode() + ran.stderr.decode())
    return round(median(milliseconds(run) for _ in range(3)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one command in so many")
    options = parser.parse_args()
    tools = load_openai(json.loads((options.suite / "tools.json").read_bytes()))
    suite = read_cases(options.suite / "cases.jsonl", tools)[:: options.every]
    demo = load_catalog([DEMO_CATALOG], {"DEMO_URL": "http://127.0.0.1:1"})
    [registration] = read_cases(HERE / "registration.jsonl", demo)
    sides = {
        name: partial(attempt, Agent(load_interpreter(load_settings(runtime=name)), [])) for name in ("onnx", "torch")
    }
    sides |= {"article": partial(attempt, article_agent(BASE_SIZE)), "generative": Writer().write}
    for name, side in sides.items():
        print(f"{name}: {median_time(side, suite)} ms a command, over {len(suite)}", flush=True)
        print(f"{name}: {median_time(side, [registration] * 3)} ms for the registration", flush=True)
    for text in (ARTICLE, f"{ARTICLE}.{FILLER * 9}"[: 10 * len(ARTICLE)]):
        spent = median_time(sides["onnx"], [replace(registration, command=text)] * 5)
        print(f"onnx: {spent} ms for {len(text)} characters")
    print(f"onnx: {start_to_answer('main_CONSOLE.py')} ms from process start to answer")
    print(f"article: {start_to_answer('-c', BASELINE_CONSOLE)} ms from process start to answer")


if __name__ == "__main__":
    main()
