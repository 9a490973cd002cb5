"""Lowers a calibration's confidence as far as a few outcomes show it to be too high."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from despachante.agents.calibration import Calibration, Features, weigh
from despachante.training.evaluation.scoring import Outcome

SHIFTS = np.linspace(0, -6, 121)  # in log-odds
SPREAD = 1.0  # of the shift's prior, so that one miss moves it little


def with_caution(calibration: Calibration, outcomes: Sequence[Outcome]) -> Calibration:
    """Never raises it: one person's cases are more alike than real commands, so doing well on them proves little."""
    called = [one for one in outcomes if one.reply.calls]
    tools = [(one.reply.trace["features"], one.right_tools) for one in called if not one.case.tool]
    values = [(one.reply.trace["features"], one.exact) for one in called if one.right_tools]
    return replace(
        calibration, right_tools=lowered(calibration.right_tools, tools), right=lowered(calibration.right, values)
    )


def lowered(weights: Features, labelled: Sequence[tuple[Features, bool]]) -> Features:
    """With the likeliest bias that is no higher. So few cases can't fit the other weights."""
    logits = np.array([weigh(weights, features) for features, _ in labelled])
    signs = np.array([1 if right else -1 for _, right in labelled])
    losses = np.logaddexp(0, -signs * (logits + SHIFTS[:, None])).sum(1) + (SHIFTS / SPREAD) ** 2 / 2
    return weights | {"bias": round(weights.get("bias", 0.0) + float(SHIFTS[losses.argmin()]), 3)}
