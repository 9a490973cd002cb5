"""Reads corpus files; their format is in corpus/README.md."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

TYPES = {"text", "integer", "number", "money", "boolean", "date", "time", "datetime", "month", "year", "enum"}
TYPES |= {"email", "phone", "cpf", "cnpj", "cep", "uf", "person", "city", "code"}
TOOL = re.compile(r"tool (\S+): (.+)")
SLOT = re.compile(r"\? ([\w.-]+)(\*?) (\w+)(?:\((.+?)\))?(\[\])?: (.+)")
MARK = re.compile(r"\[([^\[\]]+)\]\(([^()]+)\)")


@dataclass
class Slot:
    """A requirement, with every wording of its question."""

    name: str
    type: str
    questions: list[str]
    required: bool = False
    many: bool = False
    options: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Form:
    """A tool, with every wording of its description."""

    name: str
    descriptions: list[str]
    slots: dict[str, Slot] = field(default_factory=dict)


@dataclass(frozen=True)
class Piece:
    """A stretch of a command, and the requirements it answers, each with its option if it has options."""

    text: str
    answers: tuple[tuple[str, str | None], ...] = ()


@dataclass
class Part:
    """One request in a command."""

    form: Form
    pieces: list[Piece]
    unplaced: dict[str, str | None] = field(default_factory=dict)  # said, but not known where; with its option


@dataclass
class Example:
    parts: list[Part]
    served: bool | None = True  # None: a turn from mid-dialogue, which says nothing on whether the tool fits
    parts_known: bool = True  # False: one part may hold several requests
    all_marked: bool = False  # every value that it states has a mark

    @property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in part.pieces) for part in self.parts)


@dataclass
class Domain:
    name: str
    language: str
    forms: list[Form]
    examples: list[Example]


def read_domain(path: Path) -> Domain:
    forms: dict[str, Form] = {}
    commands, errors = [], []
    form = Form("", [])
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if match := TOOL.fullmatch(line):
            form = forms[match[1]] = Form(match[1], match[2].split(" | "))
        elif (match := SLOT.fullmatch(line)) and match[3] in TYPES:
            name, required, kind, listed, many, questions = match.groups()
            options = ["true", "false"] if kind == "boolean" else re.split(r",\s*", listed) if listed else []
            form.slots[name] = Slot(name, kind, questions.split(" | "), bool(required), bool(many), options)
        elif line[:2] in ("> ", "- ") and forms:
            commands.append((number, form, line))
        elif line.strip():
            errors.append(f"{path}:{number}: not a tool, a requirement of a known type or a command")
    examples = []
    for number, form, line in commands:
        try:
            examples.append(_example(line, form, forms))
        except ValueError as error:
            errors.append(f"{path}:{number}: {error}")
    if errors:
        raise ValueError("\n".join(errors))
    return Domain(path.stem, path.stem[:2], list(forms.values()), examples)


def _example(line: str, form: Form, forms: dict[str, Form]) -> Example:
    parts = []
    for text in map(str.strip, line[2:].split("||")):
        if text.startswith("@"):
            name, _, text = text[1:].partition(" ")
            if name not in forms:
                raise ValueError(f"no tool named {name}")
            form = forms[name]
        parts.append(Part(form, _pieces(text, form)))
    return Example(parts, served=line[0] == ">", all_marked=line[0] == ">")


def _pieces(text: str, form: Form) -> list[Piece]:
    pieces, at = [], 0
    for match in MARK.finditer(text):
        answers = []
        for label in match[2].split(","):
            name, _, option = label.strip().partition("=")
            if name not in form.slots:
                raise ValueError(f"{form.name} has no requirement {name}")
            if option not in (form.slots[name].options or [""]):
                raise ValueError(f"{name} takes {form.slots[name].options or 'no =option'}, not {option!r}")
            answers.append((name, option or None))
        pieces += [Piece(text[at : match.start()]), Piece(match[1], tuple(answers))]
        at = match.end()
    pieces.append(Piece(text[at:]))
    if any("](" in piece.text for piece in pieces):
        raise ValueError("a mark is nested or broken")
    return [piece for piece in pieces if piece.text]


if __name__ == "__main__":
    try:
        for domain in map(read_domain, map(Path, sys.argv[1:])):
            print(f"{domain.name}: {len(domain.forms)} tools, {len(domain.examples)} commands")
    except (OSError, ValueError) as problem:
        sys.exit(str(problem))
