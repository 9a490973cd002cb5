"""Reads the public data sets that the model card credits, into the corpus's own shape."""

import gzip
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from despachante.training.markup import Domain, Example, Form, Part, Piece, Slot

SETS = ("massive-pt", "massive-en", "massive-ko", "sgd-en", "restaurant-en", "seal-en")
JSON_TYPES = {"integer": "integer", "number": "number", "boolean": "boolean"}
# MASSIVE sets Korean particles off with a space, which nobody types.
LOOSE_PARTICLE = re.compile(
    r"^ (?=(은|는|이|가|을|를|의|에|에서|에게|한테|로|으로|와|과|랑|이랑|까지|부터|에는|도)( |$))"
)


def read_public(folder: Path) -> dict[str, list[Domain]]:
    sets = {name: _reading_set(folder / "reading" / f"{name}.jsonl.gz", name) for name in SETS}
    return sets | {"clinc-en": [_clinc(folder / "clinc150-en.json.gz")]}


def _reading_set(path: Path, name: str) -> list[Domain]:
    groups: dict[str, list[Example]] = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            # Only SGD has true twins; elsewhere neighbouring tools often mean the same.
            service, _, tool = row["tool"]["name"].rpartition(".")
            example = _example(row, tool)
            if example and (row.get("opens", True) or any(piece.answers for piece in example.parts[0].pieces)):
                groups[service if name == "sgd-en" else name].append(example)
    domains = []
    for group, examples in groups.items():
        forms = {part.form.name: part.form for example in examples for part in example.parts}
        domains.append(Domain(group, name[-2:], list(forms.values()) if name == "sgd-en" else [], examples))
    return domains


def _example(row: dict[str, Any], tool: str) -> Example | None:
    form = Form(tool, [row["tool"].get("description", "")])
    command = row["command"]
    marks: list[tuple[int, int, str, str | None]] = []
    unplaced: dict[str, str | None] = {}
    for question in row["questions"]:
        name, value = question["name"], question["value"]
        options = [str(option) for option in question.get("enum", [])]
        kind = JSON_TYPES.get(question.get("type", ""), "enum" if options else "text")
        if kind == "boolean" or set(options) == {"True", "False"}:
            kind, options, value = "boolean", ["true", "false"], None if value is None else str(value).lower()
        elif options and all(map(str.isdigit, options)):
            kind, options = "integer", []
        form.slots[name] = Slot(name, kind, question["question"].split("|"), options=options)
        option = value if value in options else None
        if options and value is not None and option is None:
            unplaced[name] = None
        elif question["span"]:
            marks += [(span[0], span[1], name, option) for span in [question["span"], *question.get("more_spans", [])]]
        elif value is not None:
            unplaced[name] = option
    pieces, at = [], 0
    for start, end, name, option in sorted(marks, key=lambda mark: mark[:2]):
        if start < at:
            return None
        pieces += [Piece(command[at:start]), Piece(command[start:end], ((name, option),))]
        at = end
    pieces.append(Piece(command[at:]))
    pieces = [Piece(LOOSE_PARTICLE.sub("", piece.text), piece.answers) for piece in pieces if piece.text]
    opens = row.get("opens", "asked" not in row)
    one_request = row.get("calls_in_command", 1) == 1 and "asked" not in row
    return Example([Part(form, pieces, unplaced)], served=True if opens else None, parts_known=one_request)


def _clinc(path: Path) -> Domain:
    rows = json.loads(gzip.decompress(path.read_bytes()))["train"]
    forms = {intent: Form(intent, [""]) for _, intent in rows}
    return Domain("clinc", "en", list(forms.values()), [Example([Part(forms[i], [Piece(text)])]) for text, i in rows])
