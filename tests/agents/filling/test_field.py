"""Kinds of value that users of similar products report. The cases are model-labelled."""

from pathlib import Path

import pytest

from despachante.agents.dialogue.agent import Agent
from despachante.training.evaluation.cases import read_cases
from despachante.training.evaluation.scoring import attempt

CASES = read_cases(Path(__file__).parent / "field.jsonl", [])


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.line}-{case.kind}")
def test_kind_of_value(interpreter, case):
    outcome = attempt(Agent(interpreter, []), case)
    assert outcome.exact, outcome.reply.calls
