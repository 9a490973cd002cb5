"""Fits a reader's calibration on the corpus's held-out domains: `python -m training.calibrate READER`."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from despachante.agents.calibration import EXAMPLES, Calibration, Features, save_calibration
from despachante.agents.command import Command
from despachante.agents.dialogue.agent import Agent
from despachante.agents.filling.assignment import Slot
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.models.inputs.reading import Reader, Reading, Sheet
from despachante.models.loading import load_embedder, load_reader
from despachante.models.search.embedder import Embedder
from despachante.settings import load_settings
from despachante.training.evaluation.cases import Case
from despachante.training.evaluation.held_out import NOW
from despachante.training.evaluation.scoring import Outcome, attempt, by_kind
from despachante.training.examples.trials import MARKED, held_out_cases
from despachante.training.fitting.confidence import fit_confidence
from despachante.training.fitting.logistic import fit
from despachante.values import KINDS, detect_language

NEARNESS = ("vector", "keyword", "examples", *EXAMPLES)
READING = ("fit", "missing", "unaccounted")
WHICH = (*NEARNESS, *READING, "shaky", "unused")
WHETHER = ("bias", *NEARNESS, *READING, "fit with examples", "lead", "far", "bare", "nearest fit")
READY = 0.85  # above it, about one in forty of the held-out Portuguese calls is wrong
PRIOR = Calibration()
REACH = 2.5  # beyond it, a further reading changed one held-out reply in a thousand


def _slots(interpreter: Interpreter, cases: Sequence[Case]) -> Iterator[tuple[Slot, list[Any]]]:
    """Each requirement as read with the right tool, and its right values."""
    for case in (case for case in cases if len({call.name for call in case.expect}) == 1 and len(case.tools) > 1):
        command = Command.of(case.command, detect_language(case.command) or "pt", case.now or NOW)
        tool = next(tool for tool in case.tools if tool.name == case.expect[0].name)
        for slot in interpreter.resolve(command, tool, {}).slots:
            found = [candidate.value for candidate in slot.candidates]
            accepted = [call.arguments.get(slot.requirement.name, [None]) for call in case.expect]
            right = [next((value for value in found if value in own), own[0]) for own in accepted]
            yield slot, [item for value in right for item in (value if isinstance(value, list) else [value])]


def _fit_each(contests: Mapping[str, Sequence[tuple[list[Features], int]]]) -> dict[str, Features]:
    weights = {}
    for family, own in contests.items():
        groups = [[{}, *group] for group, _ in own]
        names = sorted({name for group in groups for one in group for name in one})
        weights[family] = fit(names, groups, [winner for _, winner in own], getattr(PRIOR, family))
    return weights


def fit_values(interpreter: Interpreter, cases: Sequence[Case]) -> dict[str, Features]:
    """For each family of requirements, the weights that pick its value, or none."""
    contests = defaultdict(list)
    for slot, right in _slots(interpreter, cases):
        kind, values = slot.requirement.type, [None, *(candidate.value for candidate in slot.candidates)]
        family = {"enum": "option", "boolean": "yes_no"}.get(kind, "typed" if kind in KINDS else "text")
        invalid = right == [None] and any(one.problem and one.match for one in slot.candidates[:1])
        if len(right) == 1 and right[0] in values and slot.candidates and not invalid:
            contests[family].append(([slot.features | one.features for one in slot.candidates], values.index(right[0])))
    return _fit_each(contests)


def fit_further(interpreter: Interpreter, cases: Sequence[Case]) -> dict[str, Features]:
    contests = defaultdict(list)
    for slot, right in _slots(interpreter, cases):
        for one in slot.further:
            contests["item" if slot.requirement.many else "call"].append(([one.features], int(one.value in right)))
    return _fit_each(contests)


def fit_routing(outcomes: Sequence[Outcome]) -> tuple[Features, Features]:
    groups, winners, served = [], [], []
    leaders: list[list[Features]] = []
    for outcome in outcomes:
        wanted = {call.name for call in outcome.case.expect}
        if len(outcome.reply.trace["parts"]) == 1 and len(wanted) < 2:
            read = [one for one in outcome.reply.trace["parts"][0]["candidates"] if "fit" in one]
            names = [one["name"] for one in read]
            if wanted & set(names):
                groups.append(read)
                winners.append(names.index(min(wanted)))
            if not wanted or names[0] in wanted:
                leaders.append([{}, read[0]])
                served.append(len(wanted))
    return fit(WHICH, groups, winners, PRIOR.which), fit(WHETHER, leaders, served, PRIOR.whether)


def calibrate(embedder: Embedder, reader: Reader, cases: Sequence[Case]) -> Calibration:
    """Each fit builds on the one before."""

    def outcomes(calibration: Calibration, some: Sequence[Case]) -> list[Outcome]:
        agent = Agent(Interpreter(embedder, reader, calibration), [])
        return [attempt(agent, case) for case in some]

    values = fit_values(Interpreter(embedder, reader, Calibration()), cases)
    further = fit_further(Interpreter(embedder, reader, Calibration(**values, ready=0.0, reach=PRIOR.reach)), cases)
    calibration = Calibration(**values, **further, ready=0.0, reach=PRIOR.reach)
    which, whether = fit_routing(outcomes(calibration, cases))
    calibration = replace(calibration, which=which, whether=whether, reach=REACH)
    # The marked cases accept one spelling of a value, so they would make every call look doubtful.
    real = outcomes(calibration, [case for case in cases if not case.kind.startswith(MARKED)])
    return replace(fit_confidence(real, calibration, 1), ready=READY)


class Remembering:
    """The fits read the same commands again and again."""

    def __init__(self, reader: Reader) -> None:
        self._read = cache(reader.read)

    def read(self, command: str, sheets: Sequence[Sheet]) -> list[Reading]:
        return self._read(command, tuple(sheets))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", type=Path)
    parser.add_argument("--embedder")
    parser.add_argument("--public", type=Path, help="folder of the public data sets, to add people's commands")
    options = parser.parse_args()
    settings = load_settings(embedder=options.embedder, reader=str(options.reader))
    embedder, reader = load_embedder(settings), Remembering(load_reader(settings))
    embedder.embed_command = cache(embedder.embed_command)  # type: ignore[method-assign]
    embedder.embed_phrases = embedder.embed_catalog  # type: ignore[method-assign, assignment]
    cases = held_out_cases(options.public)
    calibration = calibrate(embedder, reader, cases)
    save_calibration(calibration, options.reader)
    agent = Agent(Interpreter(embedder, reader, calibration), [])
    for kind, row in by_kind([attempt(agent, case) for case in cases]).items():
        print(kind, row)


if __name__ == "__main__":
    main()
