"""The figures of a speed run: each is printed and stored as it comes, so that an interrupted run loses none."""

import json
from collections.abc import Mapping
from pathlib import Path

Figures = dict[str, float]
NOW, BEFORE = "now", "before"
LABELS = {
    "median": "Median command, ms",
    "article": "The article's method, ms",
    "article ratio": "Times as fast as the article's method",
    "before ratio": "Times as fast as release 0.1.0",
    "generative": "A small generative model, ms",
    "refusal": "A refusal, against the median",
    "several": "Several calls, against the median",
    "registration": "The 17-field registration, ms",
    "long": "A command of 1,000 characters, ms",
    "console": "Console, from start to answer, s",
    "int8": "`exact` lost to int8, points",
    "one": "One client, commands a second",
    "sixteen": "16 clients, commands a second",
    "clients ratio": "16 clients against one",
    "memory": "Resident memory with the demo, MB",
    "memory early": "After 200 requests, each with a new tool, MB",
    "memory late": "After 10,000, MB",
    "download": "Models to download, MB",
    "a core": "Commands a second for each core",
    "500 users": "Replicas for 500 users",
    "50,000 users": "Replicas for 50,000 users",
    "small": "A command with 400 tools, ms",
    "indexing": "Start-up with 40,000 tools, from nothing, min",
    "medium": "A command with 40,000 tools, ms",
    "medium memory": "Resident memory with 40,000 tools, MB",
    "large indexing": "Start-up with 100,000 tools, from nothing, min",
    "large": "A command with 100,000 tools, ms",
    "large ratio": "100,000 tools against 400",
    "large memory": "Resident memory with 100,000 tools, MB",
}


class Report:
    def __init__(self, file: Path | None) -> None:
        """It goes on from the figures in `file`, so that parts can be run apart."""
        self._file = file
        self.columns: dict[str, Figures] = json.loads(file.read_bytes()) if file and file.exists() else {}

    def add(self, column: str, figures: Mapping[str, float]) -> None:
        self.columns.setdefault(column, {}).update(figures)
        for name in (name for name in figures if name in LABELS):
            print(f"{LABELS[name]} ({column}): {_written(figures[name])}", flush=True)
        if self._file:
            self._file.write_text(json.dumps(self.columns, indent=1))

    def table(self) -> str:
        rows = [f"| | {NOW} | {BEFORE} |", "|---|---|---|"]
        for name, label in LABELS.items():
            cells = [_written(self.columns.get(column, {}).get(name)) for column in (NOW, BEFORE)]
            if any(cells):
                rows.append(f"| {label} | {' | '.join(cells)} |")
        return "\n".join(rows)


def _written(figure: float | None) -> str:
    return "" if figure is None else f"{figure:,.{0 if abs(figure) >= 100 else 1}f}".removesuffix(".0")
