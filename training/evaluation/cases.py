"""Cases: commands or conversations with the calls that they should give, one JSON object a line."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from despachante.agents.command import CommandError, check_command
from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.tool import Tool


class CaseError(CommandError):
    """The cases, or what was asked of them, can't be used."""


class Expected(BaseModel):
    name: str
    arguments: dict[str, list[Any]] = Field(default_factory=dict)  # the accepted values; null: may be left out
    missing: list[str] = Field(default_factory=list)


class _Turn(BaseModel):
    command: str
    expect: list[Expected]
    tool: str | None = None
    now: datetime | None = None


class _Line(BaseModel):
    """What a line says for all its turns. With no `turns`, the line is itself the only one."""

    model_config = ConfigDict(extra="allow")

    turns: list[_Turn] | None = Field(None, min_length=1)
    kind: str = "plain"
    tools: list[dict[str, Any]] | None = None
    now: datetime | None = None
    rejected: list[str] = Field(default_factory=list)


@dataclass
class Case:
    command: str
    expect: list[Expected]
    tools: list[Tool]
    kind: str = "plain"
    tool: str | None = None  # skips routing
    now: datetime | None = None
    line: int = 0
    then: tuple["Case", ...] = ()  # the later turns of a conversation
    rejected: tuple[str, ...] = ()  # tools that the user turned down for the command


def read_cases(path: Path, catalog: list[Tool]) -> list[Case]:
    """`catalog` serves the cases that bring no tools of their own."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except OSError as error:
        raise CaseError(f"{path} can't be read ({error.strerror}).") from None
    except UnicodeDecodeError:
        raise CaseError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    return parse_cases(lines, catalog, str(path))


def parse_cases(lines: list[str], catalog: list[Tool], path: str) -> list[Case]:
    cases = []
    for number, text in enumerate(lines, 1):
        try:
            cases += [_case(_Line.model_validate_json(text), catalog, number)] if text.strip() else []
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            cure = 'Write one case a line: {"command": "…", "expect": [{"name": "…", "arguments": {"month": [4]}}]}'
            raise CaseError(f"{path}, line {number}: {place + ': ' if place else ''}{first['msg']}. {cure}") from None
        except (CatalogError, CommandError) as error:
            raise CaseError(f"{path}, line {number}: {error}") from None
    if not cases:
        raise CaseError(f"{path} holds no case.")
    return cases


def _case(line: _Line, catalog: list[Tool], number: int) -> Case:
    tools = catalog if line.tools is None else load_openai(line.tools)
    known = {tool.name: tool for tool in tools}
    if line.turns and (beside := sorted({"command", "expect", "tool"}.intersection(line.model_extra or ()))):
        raise CaseError(f"{beside[0]!r} is beside 'turns'. Move it into a turn.")
    turns = line.turns or [_Turn.model_validate(line.model_extra)]
    for name in (name for turn in turns for name in [turn.tool, *(call.name for call in turn.expect)] if name):
        if name not in known:
            raise CaseError(f"the catalog has no tool {name!r}. Correct the name, or give its catalog with --catalog.")
    first, *then = (
        Case(check_command(turn.command), turn.expect, tools, line.kind, turn.tool, turn.now or line.now, number)
        for turn in turns
    )
    if both := [call.name for call in first.expect if call.name in line.rejected]:
        raise CaseError(f"{both[0]!r} is both expected and rejected. Remove one.")
    rejected = tuple(name for name in line.rejected if name in known)  # one that has left the catalog is no fault
    return replace(first, then=tuple(then), rejected=rejected)


def lend_examples(cases: Sequence[Case], catalog: list[Tool], count: int) -> tuple[list[Tool], list[Case]]:
    """The catalog with each tool's first `count` commands among its examples, and the cases that were not lent."""
    lent: dict[str, list[str]] = defaultdict(list)
    for case in (case for case in cases if case.tools is catalog and len(case.expect) == 1 and not case.then):
        if len(own := lent[case.expect[0].name]) < count and case.command not in own:
            own.append(case.command)
    used = {command for own in lent.values() for command in own}
    if not used:
        raise CaseError("No case can be an example. One needs a single call to a tool of the catalog.")
    if not (rest := [case for case in cases if case.then or case.command not in used]):
        raise CaseError(f"With {count} examples a tool, no case is left to score. Write more cases, or ask for fewer.")
    return [_with_examples(tool, lent[tool.name]) for tool in catalog], rest


def _with_examples(tool: Tool, commands: list[str]) -> Tool:
    marks = (*tool.marks, *[()] * len(commands)) if tool.marks else ()
    return replace(tool, examples=(*tool.examples, *commands), marks=marks)
