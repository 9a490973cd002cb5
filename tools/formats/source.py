"""What a catalog format reads, and what it gives back."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.parsing import as_parsed, parse, typed
from despachante.tools.tool import Tool


@dataclass(frozen=True)
class Overrides:
    """What the user says about an OpenAPI file."""

    base_url: str = ""
    tags: tuple[str, ...] = ()
    system: dict[str, Any] | None = field(default=None, repr=False)  # as a catalog writes one
    folder: Path = Path()  # of that catalog
    names: tuple[str, ...] = ()  # with `tags` and `paths`, each adds to the operations that are taken
    paths: tuple[str, ...] = ()
    fixed: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str
    whole_system: bool = False  # `name` is that of a system, whose tools are not known

    def covers(self, tool: str) -> bool:
        return self.whole_system or self.name.split(" (")[0] == tool


@dataclass(frozen=True)
class Included:
    file: str
    overrides: Overrides
    take: Callable[["Catalog"], "Catalog"]  # the tools that are wanted of it, as they are wanted


@dataclass
class Catalog:
    tools: list[Tool] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    includes: list[Included] = field(default_factory=list)  # files still to be read
    origins: dict[str, Path] = field(default_factory=dict)  # by tool name, the file that was asked for
    spare: list[Tool] = field(default_factory=list)  # included but not taken; others may still be made from them
    parts: list[Path] = field(default_factory=list)  # further files that it was read from, which are no catalogs
    finish: Callable[["Catalog"], "Catalog"] | None = None  # what is left to do once the included tools are in

    def add(self, part: "Catalog") -> None:
        self.tools += part.tools
        self.skipped += part.skipped
        self.spare += part.spare


@dataclass(frozen=True)
class Source:
    path: Path
    content: bytes = field(repr=False)
    environment: Mapping[str, str] = field(repr=False)
    overrides: Overrides = Overrides()
    fetch: Callable[[str], "Source"] | None = None  # for a file that came from an address: gets a neighbour

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def data(self) -> Any:
        """The file as JSON values."""
        if self.suffix not in (".json", ".jsonl"):
            return typed(self.texts)
        try:
            text = self.content.decode(json.detect_encoding(self.content))
        except UnicodeDecodeError:
            raise CatalogError("not readable as UTF-8 JSON text", "Save the file as UTF-8.") from None
        if self.suffix == ".json":
            return _json(text, 0)
        return [_json(line, before) for before, line in enumerate(re.split(r"\r\n?|\n", text)) if line.strip()]

    @cached_property
    def texts(self) -> Any:
        """The file with each scalar as it was written."""
        return as_parsed(self.data) if self.suffix in (".json", ".jsonl") else parse(self.content)


@dataclass(frozen=True)
class Format:
    name: str
    recognizes: Callable[[Source], bool]
    load: Callable[[Source], Catalog]


def open_source(path: Path, environment: Mapping[str, str], overrides: Overrides) -> Source:
    try:
        return Source(path, path.read_bytes(), environment, overrides)
    except OSError as error:
        cure = "Give the path of a YAML, JSON or Python file."
        raise CatalogError(f"can't be read ({error.strerror})", cure, file=str(path)) from None


def _json(text: str, lines_before: int) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON at line {lines_before + error.lineno}, column {error.colno} ({error.msg})"
        cure = "Use straight double quotes, no comments and no trailing commas. Name a file of JSON lines .jsonl."
        raise CatalogError(problem, cure) from None
    except CatalogError:
        raise
    except (ValueError, RecursionError):
        raise CatalogError("the JSON nests too deep, or holds too long a number", "Simplify it.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    for key in (key for key, value in pairs if mapping[key] is not value and mapping[key] != value):
        raise CatalogError("the key appears twice in one object", "Keep one.", field=key)
    return mapping
