"""Scores the article's method on suites: `python -m benchmarks.article_method SUITE_FOLDER...`.

The tool is the nearest description, an off-the-shelf reader takes one pass for each question, and every call
is made. A required question always gets its best answer, as from the article's SQuAD 1.1 reader, which can't
abstain. The method has no typed values of its own, so it borrows ours.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from despachante.agents.calibration import Calibration
from despachante.agents.calls import Interpretation
from despachante.agents.command import Command
from despachante.agents.dialogue.agent import Agent
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.models.files.checksums import EMBEDDER
from despachante.models.files.hub import pull, source
from despachante.models.inputs.reading import Reader
from despachante.models.loading import load_embedder, load_reader
from despachante.models.search.embedder import Embedder
from despachante.settings import load_settings
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.tool import Tool
from despachante.training.evaluation.cases import read_cases
from despachante.training.evaluation.scoring import attempt, by_kind

BASE_SIZE = "deepset/roberta-base-squad2"
ALWAYS = 30.0  # log-odds towards an answer


class ArticleMethod(Interpreter):
    def __init__(self, embedder: Embedder, reader: Reader) -> None:
        super().__init__(embedder, reader, Calibration())
        self.embedder = embedder

    def interpret(self, command: Command, tools: Sequence[Tool], chosen: Tool | None = None) -> Interpretation:
        if not tools:
            return Interpretation([])
        descriptions = self.embedder.embed_catalog([tool.description for tool in tools])
        nearest = tools[int((descriptions @ self.embedder.embed_command(command.text)[0]).argmax())]
        tool = chosen or nearest
        call = self.resolve(command, tool, {one.name: ALWAYS for one in tool.requirements if one.required}).calls[0]
        call.doubts = []
        return Interpretation([call])


def article_agent(reader: str) -> Agent:
    for name in (reader, EMBEDDER):
        pull(source(name))
    settings = load_settings(reader=reader, embedder=EMBEDDER, runtime="torch")
    return Agent(ArticleMethod(load_embedder(settings), load_reader(settings)), [])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", type=Path)
    parser.add_argument("--reader", default="deepset/tinyroberta-squad2")
    options = parser.parse_args()
    agent = article_agent(options.reader)
    for suite in options.suites:
        catalog = (
            load_openai(json.loads((suite / "tools.json").read_bytes())) if (suite / "tools.json").exists() else []
        )
        outcomes = [attempt(agent, case) for case in read_cases(suite / "cases.jsonl", catalog)]
        for kind, row in by_kind(outcomes).items():
            print(suite.name, kind, json.dumps(row), flush=True)
