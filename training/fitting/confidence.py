"""Fits the chance that calls are right to how they turned out."""

from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.calibration import Calibration, Features
from despachante.training.evaluation.scoring import Outcome
from despachante.training.fitting.logistic import fit

TOOLS = ("bias", "which", "whether", "lead", "several", "break", "doubted")
VALUES = ("bias", "values", "items", "length", "fit", "bare", "missing", "unused", "unaccounted", "in en")


def fit_confidence(outcomes: Sequence[Outcome], prior: Calibration, firmness: float) -> Calibration:
    def fitted(names: Sequence[str], labelled: list[tuple[Outcome, bool]], start: Features) -> Features:
        groups: list[list[Features]] = [[{}, one.reply.trace["features"]] for one, _ in labelled]
        return fit(names, groups, [int(right) for _, right in labelled], start, firmness)

    called = [one for one in outcomes if one.reply.calls]
    tools = fitted(TOOLS, [(one, one.right_tools) for one in called if not one.case.tool], prior.right_tools)
    values = fitted(VALUES, [(one, one.exact) for one in called if one.right_tools], prior.right)
    return replace(prior, right_tools=tools, right=values)
