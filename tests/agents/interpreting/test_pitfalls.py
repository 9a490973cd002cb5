"""Kinds of fault that users of similar products report. The cases are model-labelled."""

import json
from pathlib import Path

import pytest

from despachante.agents.dialogue.agent import Agent
from despachante.tools.formats.functions.openai import load_openai
from despachante.training.evaluation.cases import read_cases
from despachante.training.evaluation.scoring import attempt

FOLDER = Path(__file__).parent / "pitfalls"
CASES = read_cases(FOLDER / "cases.jsonl", load_openai(json.loads((FOLDER / "tools.json").read_bytes())))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.line}-{case.kind}")
def test_pitfall(interpreter, case):
    outcome = attempt(Agent(interpreter, []), case)
    assert outcome.exact, outcome.reply.calls
