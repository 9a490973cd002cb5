"""Turns scores into probabilities. `training.calibrate` fits the weights, which are stored beside a reader's."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from despachante.models import ModelError

FILE = "calibration.json"
Features = dict[str, float]
VALUE: Features = {"score": 1, "required": 1.5, "required and distinct": 2, "optional": 0.3, "spread": 0.7}


@dataclass(frozen=True)
class Calibration:
    """The defaults are cautious, and set by judgement: they serve readers that have no fitted weights."""

    which: Features = field(
        default_factory=lambda: {"vector": 10, "keyword": 5, "glance": 0.4, "fit": 0.5, "missing": -1}
    )
    whether: Features = field(
        default_factory=lambda: {"bias": -3.5, "vector": 8, "keyword": 3, "glance": 0.4, "fit": 0.5}
    )
    right: Features = field(default_factory=lambda: {"bias": -3.5, "which": 0.4, "whether": 0.4, "values": 0.5})
    typed: Features = field(default_factory=lambda: VALUE | {"counts a value": 4, "an article": -2})
    text: Features = field(default_factory=VALUE.copy)
    option: Features = field(
        default_factory=lambda: {"choice": 1, "named": 2.5, "names another": -2.5, "catch-all": -2}
    )
    yes_no: Features = field(default_factory=lambda: {"choice": 1, "with its name": 4})
    item: Features = field(default_factory=lambda: {"bias": 0.5, "own": 1, "run": 3})
    call: Features = field(default_factory=lambda: {"bias": -0.5, "own": 1, "run": 2})
    ready: float = 0.9  # the confidence that `ready` needs


def weigh(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else features.get(name, 0.0)) for name, weight in weights.items())


def load_calibration(reader: str) -> Calibration:
    path = Path(reader, FILE)
    try:
        return Calibration(**json.loads(path.read_bytes())) if path.is_file() else Calibration()
    except (ValueError, TypeError) as error:
        raise ModelError(f"{path} is damaged ({error}). Copy it again.") from error
