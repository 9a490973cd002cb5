"""A floor on accuracy, so that a change which breaks reading fails here. The cases are model-labelled."""

import json

from despachante.agents.dialogue.agent import Agent
from despachante.tools.formats.functions.openai import load_openai
from despachante.training.evaluation.cases import read_cases
from despachante.training.evaluation.scoring import attempt, by_kind
from despachante.training.examples.mix import CORPUS


def test_the_held_out_domains_stay_above_the_floor(interpreter):
    cases = [
        case
        for folder in sorted((CORPUS / "cases").iterdir())
        for case in read_cases(folder / "cases.jsonl", load_openai(json.loads((folder / "tools.json").read_bytes())))
    ]
    figures = by_kind([attempt(Agent(interpreter, []), case) for case in cases[::3]])["all"]
    # Some points short of the real figures, since int8 results vary with the processor.
    assert figures["exact"] >= 81, figures
    assert figures["hands_free"] >= 52, figures
    assert figures["wrong_ready"] <= 6, figures
