"""Turns scores into probabilities. `training.calibrate` fits the weights, which are stored beside a reader's."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from despachante.models import ModelError
from despachante.settings import READER

FILE = "calibration.json"
Features = dict[str, float]
VALUE: Features = {"score": 1, "required": 1.5, "required and distinct": 2, "optional": 0.3, "spread": 0.7}
EXAMPLES: Features = {"is an example": 8, "counter-example": -10, "is a counter-example": -20}
# These are fitted for the router as much as for the reader.
ROUTING = ("which", "whether", "right_tools", "right", "ready", "reach")


@dataclass(frozen=True)
class Calibration:
    """The defaults are cautious, and set by judgement: they serve readers that have no fitted weights."""

    which: Features = field(default_factory=lambda: EXAMPLES | {"vector": 12, "keyword": 3, "fit": 0.5, "missing": -1})
    whether: Features = field(
        default_factory=lambda: EXAMPLES | {"bias": -3, "vector": 8, "far": -8, "keyword": 2, "fit": 0.5}
    )
    right_tools: Features = field(default_factory=lambda: {"bias": -0.5, "which": 3, "whether": 0.7})
    right: Features = field(default_factory=lambda: {"bias": -0.5, "values": 0.6})  # the values, given the tools
    typed: Features = field(default_factory=lambda: VALUE | {"counts a value": 4, "an article": -2})
    text: Features = field(default_factory=lambda: VALUE | {"names the tool": -3})
    option: Features = field(
        default_factory=lambda: {"choice": 1, "named": 2.5, "names another": -2.5, "catch-all": -2}
    )
    yes_no: Features = field(default_factory=lambda: {"choice": 1, "with its name": 4})
    item: Features = field(default_factory=lambda: {"bias": 0.5, "own": 1, "run": 3})
    call: Features = field(default_factory=lambda: {"bias": -0.5, "own": 1, "run": 2})
    ready: float = 0.9  # the confidence that `ready` needs
    reach: float = 4.0  # log-odds that a tool's reading may add to its `which`; one that lags by more is not read


def weigh(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else features.get(name, 0.0)) for name, weight in weights.items())


def save_calibration(calibration: Calibration, reader: Path) -> None:
    (reader / FILE).write_text(json.dumps(asdict(calibration), indent=2) + "\n")


def load_calibration(reader: str) -> Calibration:
    path = Path(reader, FILE)
    if not path.is_file():
        return Calibration()
    try:
        stored = json.loads(path.read_bytes())
        calibration = Calibration(**stored)
    except (ValueError, TypeError) as error:
        raise ModelError(f"{path} is damaged ({error}). Copy it again.") from error
    if "reach" not in stored:  # saved by 0.1.0, for a router with other cosines
        included = load_calibration(str(READER))
        return replace(calibration, **{name: getattr(included, name) for name in ROUTING})
    return calibration
