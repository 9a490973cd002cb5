"""Fits a reader's calibration on the corpus's held-out domains: `python -m training.calibrate READER`."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import torch

from despachante.agents.calibration import FILE, Calibration, Features, weigh
from despachante.agents.command import Command
from despachante.agents.dialogue.agent import Agent
from despachante.agents.filling.assignment import Slot, sigmoid
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.models.inputs.reading import Reader, Reading, Sheet
from despachante.models.loading import load_embedder, load_reader
from despachante.models.search.embedder import Embedder
from despachante.settings import EMBEDDER, load_settings
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.tool import words
from despachante.training.evaluation.cases import Case, read_cases
from despachante.training.evaluation.held_out import NOW, domain_cases
from despachante.training.evaluation.scoring import Outcome, attempt, by_kind
from despachante.training.examples.mix import CORPUS, read_corpus
from despachante.training.examples.public_cases import people_cases
from despachante.values import KINDS, detect_language

WHICH = ("vector", "keyword", "glance", "fit", "missing", "answered", "unused")
WHETHER: tuple[str, ...] = ("bias", "vector", "keyword", "glance", "fit", "incomplete", "answered", "unused", "bare")
WHETHER += ("catalog", "lag", "nearest glance")
RIGHT: tuple[str, ...] = ("bias", "which", "whether", "values", "texts", "names", "unused", "several", "unbroken")
RIGHT += ("missing", "glance", "keyword", "bare", "guessed")
FIRM = 4.0  # how closely a fit on few cases keeps to the one on all
PRIOR = Calibration()
WRONG_READY = 0.015  # half of what is aimed at, since the threshold is picked on the same cases
NEAR_MISSES, ALONE = 0.15, 0.2  # shares of the cases


def fit(
    names: Sequence[str],
    groups: Sequence[Sequence[Features]],
    winners: Sequence[int],
    prior: Features,
    firmness: float = 1,
) -> Features:
    """Weights near the prior under which each group's winner is likeliest. An empty member scores 0."""
    width = max(map(len, groups))
    padded = [[*group, *[{}] * (width - len(group))] for group in groups]
    features = torch.tensor(
        [[[one.get(name, name == "bias" and bool(one)) for name in names] for one in g] for g in padded]
    ).float()
    absent = torch.tensor([[at >= len(group) for at in range(width)] for group in groups])
    spread = features[~absent].std(0).clamp(min=0.4)  # a rare feature must not get a wild weight
    start = torch.tensor([float(prior.get(name, 0)) for name in names])
    weights = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = (features @ weights).masked_fill(absent, -1e4)
        total = torch.nn.functional.cross_entropy(scores, torch.tensor(winners), reduction="sum")
        total = total + firmness * ((weights - start) * spread).square().sum()
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}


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


def fit_confidence(outcomes: Sequence[Outcome]) -> tuple[Features, float]:
    """The weights, and the lowest confidence that keeps wrong `ready` replies within their share.

    The written cases have the last word: they resemble real use, and accept every fair spelling of a value.
    """
    called = [outcome for outcome in outcomes if outcome.reply.calls]

    def fitted(outcomes: Sequence[Outcome], prior: Features, firmness: float) -> Features:
        groups: list[list[Features]] = [[{}, one.reply.trace["features"]] for one in outcomes]
        return fit(RIGHT, groups, [int(one.exact) for one in outcomes], prior, firmness)

    written = [outcome for outcome in called if outcome.case.line]
    right = fitted(written, fitted(called, {}, 1), FIRM)
    ready = [(sigmoid(weigh(right, o.reply.trace["features"])), o.exact) for o in written if o.reply.status == "ready"]
    wrong, lowest = 0, PRIOR.ready
    for count, (confidence, exact) in enumerate(sorted(ready, reverse=True), 1):
        wrong += not exact
        lowest = confidence if wrong <= WRONG_READY * count else lowest
    return right, round(lowest, 3)


def held_out_cases(public: Path | None = None) -> list[Case]:
    """The written cases, half of the commands of the held-out domains, and the held-out people's sets in `public`;
    some also without their tool, or against one tool alone.
    """
    random = Random(0)
    cases = [case for own in read_corpus("dev").values() for domain in own for case in domain_cases(domain, random)]
    cases = cases[::2]
    for folder in sorted((CORPUS / "cases").iterdir()):
        cases += read_cases(folder / "cases.jsonl", load_openai(json.loads((folder / "tools.json").read_bytes())))
    cases += people_cases(public) if public else []
    for case in [case for case in cases if len(case.expect) == 1]:
        [right] = (tool for tool in case.tools if tool.name == case.expect[0].name)
        others = [tool for tool in case.tools if tool is not right]
        twin = max(others, key=lambda tool: len({*words(tool.name).split()} & {*words(right.name).split()}))
        if random.random() < NEAR_MISSES:
            cases.append(replace(case, tools=others, expect=[], kind="near miss"))
        if random.random() < ALONE:
            tool = random.choice([right, right, twin, twin, random.choice(others)])
            cases.append(replace(case, tools=[tool], expect=case.expect if tool is right else [], kind="one tool"))
    return cases


def calibrate(embedder: Embedder, reader: Reader, cases: Sequence[Case]) -> Calibration:
    """Each fit builds on the one before."""

    def outcomes(calibration: Calibration) -> list[Outcome]:
        agent = Agent(Interpreter(embedder, reader, calibration), [])
        return [attempt(agent, case) for case in cases]

    values = fit_values(Interpreter(embedder, reader, Calibration()), cases)
    further = fit_further(Interpreter(embedder, reader, Calibration(**values, ready=0.0)), cases)
    calibration = Calibration(**values, **further, ready=0.0)
    which, whether = fit_routing(outcomes(calibration))
    calibration = replace(calibration, which=which, whether=whether)
    right, ready = fit_confidence(outcomes(calibration))
    return replace(calibration, right=right, ready=ready)


class Remembering:
    """The fits read the same commands again and again."""

    judges_fit = True

    def __init__(self, reader: Reader) -> None:
        self._read = cache(reader.read)

    def read(self, command: str, sheets: Sequence[Sheet]) -> list[Reading]:
        return self._read(command, tuple(sheets))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", type=Path)
    parser.add_argument("--embedder", default=EMBEDDER)
    parser.add_argument("--public", type=Path, help="folder of the public data sets, to add people's commands")
    options = parser.parse_args()
    settings = load_settings(embedder=options.embedder, reader=str(options.reader))
    embedder, reader = load_embedder(settings), Remembering(load_reader(settings))
    embedder.embed_command = cache(embedder.embed_command)  # type: ignore[method-assign]
    embedder.embed_phrases = embedder.embed_catalog  # type: ignore[method-assign, assignment]
    cases = held_out_cases(options.public)
    calibration = calibrate(embedder, reader, cases)
    (options.reader / FILE).write_text(json.dumps(asdict(calibration), indent=2) + "\n")
    agent = Agent(Interpreter(embedder, reader, calibration), [])
    for kind, row in by_kind([attempt(agent, case) for case in cases]).items():
        print(kind, row)


if __name__ == "__main__":
    main()
