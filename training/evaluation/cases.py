"""Cases: commands with the calls that they should give, one JSON object a line."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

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


class _Line(BaseModel):
    command: str
    expect: list[Expected]
    kind: str = "plain"
    tools: list[dict[str, Any]] | None = None
    tool: str | None = None
    now: datetime | None = None


@dataclass
class Case:
    command: str
    expect: list[Expected]
    tools: list[Tool]
    kind: str = "plain"
    tool: str | None = None  # skips routing
    now: datetime | None = None
    line: int = 0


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
    for name in filter(None, [line.tool, *(call.name for call in line.expect)]):
        if name not in known:
            raise CaseError(f"the catalog has no tool {name!r}. Correct the name, or give its catalog with --catalog.")
    return Case(check_command(line.command), line.expect, tools, line.kind, line.tool, line.now, number)
