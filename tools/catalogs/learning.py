"""Writes examples and counter-examples into the catalog files that define their tools."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import groupby
from operator import getitem
from pathlib import Path
from tempfile import mkstemp
from typing import Any, Literal

from despachante.tools.catalogs.catalog import read_source
from despachante.tools.catalogs.formats import format_of
from despachante.tools.catalogs.splicing import Keys, extended
from despachante.tools.errors import CatalogError
from despachante.tools.formats.source import Overrides, Source, open_source
from despachante.tools.formats.yaml.scalars import items, names, text
from despachante.tools.tool import Mark, Tool

MOST_EXAMPLES = 10  # of a tool, and as many counter-examples

Key = Literal["examples", "counter_examples"]


@dataclass(frozen=True)
class Addition:
    tool: str
    key: Key
    command: str
    marks: tuple[Mark, ...] = ()

    @property
    def written(self) -> str:
        return _marked(self.command, self.marks)

    def to(self, tool: Tool) -> Tool:
        """The tool as it will load."""
        if self.key == "counter_examples":
            return replace(tool, counter_examples=(*tool.counter_examples, self.command))
        marks = (*(tool.marks or [()] * len(tool.examples)), self.marks)
        return replace(tool, examples=(*tool.examples, self.command), marks=marks if any(marks) else ())


@dataclass
class Draft:
    """Edits to a catalog's files, kept in memory until `save`."""

    origins: Mapping[str, Path]  # by tool name, the file that was asked for
    environment: Mapping[str, str]
    demo: Path  # the folder of the packaged demo, which is never edited
    _read: dict[Path, Source] = field(default_factory=dict)
    _edited: dict[Path, Source] = field(default_factory=dict)

    def add(self, addition: Addition, tool: Tool) -> Path:
        """Gives the file that takes it, or raises `CatalogError` and changes nothing."""
        source, place = self._home(tool.name)
        try:
            self._edited[source.path.resolve()] = _with(source, place, addition, tool)
        except CatalogError as error:
            raise error.at(file=str(source.path), tool=tool.name) from None
        return source.path

    def check(self) -> None:
        for source in self._edited.values():
            try:
                read_source(source)
            except CatalogError as error:
                problem = f"it would not load with the examples ({error.problem}), so nothing was written"
                raise CatalogError(problem, error.cure, file=error.file, tool=error.tool, field=error.field) from None

    def save(self) -> None:
        """No file is replaced until all have loaded, and have been written out beside their originals."""
        self.check()
        with ExitStack() as cleanup:
            try:
                staged = {}
                for path, source in self._edited.items():
                    if path.read_bytes() != self._read[path].content:
                        raise CatalogError("it has changed meanwhile", "Run the command again.", file=str(path))
                    handle, name = mkstemp(".tmp", ".", path.parent)
                    staged[path] = Path(name)
                    cleanup.callback(staged[path].unlink, missing_ok=True)
                    with os.fdopen(handle, "wb") as file:
                        file.write(source.content)
                        file.flush()
                        os.fsync(handle)
                    shutil.copymode(path, name)
                for path, written in staged.items():
                    written.replace(path)
            except OSError as error:
                problem = f"can't be written ({error.strerror})"
                raise CatalogError(problem, "Check the folder.", file=str(path)) from None

    def _open(self, path: Path) -> Source:
        if (real := path.resolve()) not in self._read:
            self._read[real] = open_source(path, self.environment, Overrides())
        return self._edited.get(real, self._read[real])

    def _home(self, name: str) -> tuple[Source, Keys | None]:
        """The file and the place of the tool's entry. With no place, the file needs an overlay for it."""
        top = self._open(self.origins[name])
        cure = "Name it under `include` in a YAML catalog of your own, and give that with --catalog."
        if self._is_demo(top):
            raise CatalogError("the packaged demo is never edited", cure, file=str(top.path))
        if found := next(self._entries(top, name), None):
            return found
        if (kind := format_of(top).name) != "YAML":
            problem = f"examples can't be written into this format ({'JSON lines' if kind == 'OpenAI' else kind})"
            raise CatalogError(problem, cure, file=str(top.path))
        return top, None

    def _entries(self, source: Source, name: str) -> Iterator[tuple[Source, Keys]]:
        if self._is_demo(source) or source.suffix == ".jsonl":
            return
        kind = format_of(source).name
        if kind == "OpenAI":
            yield from ((source, place) for place, one in _functions(source.data) if one["name"] == name)
        elif kind == "YAML":
            for index, entry in enumerate(items(source.texts.get("tools"))):
                if text(entry.get("name") or entry["from"], self.environment) == name:
                    yield source, ("tools", index)
            for written in items(source.texts.get("include")):
                entry = {"file": written} if isinstance(written, str) else written
                if entry.get("file") and name in (names(entry.get("only"), self.environment) or [name]):
                    included = self._open(source.path.parent / text(entry["file"], self.environment))
                    yield from self._entries(included, name)

    def _is_demo(self, source: Source) -> bool:
        return source.path.resolve().is_relative_to(self.demo.resolve())


def _functions(data: Any) -> Iterator[tuple[Keys, dict[str, Any]]]:
    """Those of an OpenAI file: a list, one tool, or a request's `tools` or `functions`."""
    outer = [key for key in ("tools", "functions") if isinstance(data, dict) and key in data][:1]
    listed = data[outer[0]] if outer else data
    for index, item in enumerate(items(listed)):
        place: Keys = (*outer, index) if isinstance(listed, list) else ()
        yield ((*place, "function"), item["function"]) if "function" in item else (place, item)


def _with(source: Source, place: Keys | None, addition: Addition, tool: Tool) -> Source:
    if not os.access(source.path, os.W_OK):
        raise CatalogError("the file is read-only", "Make it writable, or run this on a copy.")
    # An overlay's list replaces that of its base, so it starts as a copy.
    examples = [_marked(one, tool.marks[at] if tool.marks else ()) for at, one in enumerate(tool.examples)]
    commands = [*(examples if addition.key == "examples" else tool.counter_examples), addition.written]
    if format_of(source).name == "YAML":  # a user's `${TOKEN}` must not be filled in, and shown to others
        commands = [one.replace("${", "$${") for one in commands]
    wanted = json.loads(json.dumps(source.data))  # a copy in which aliases share nothing
    owner, key = reduce(getitem, place or (), wanted), "tools" if place is None else addition.key
    old = items(owner.get(key))
    new = [{"from": tool.name, addition.key: commands}] if place is None else commands[-1:] if old else commands
    owner[key] = [*old, *new]
    encoding = json.detect_encoding(source.content)
    content = extended(source.content.decode(encoding), place or (), key, old, new).encode(encoding)
    if (edited := replace(source, content=content)).data != wanted:
        cure = "Add the example by hand, or give the tool a list that no anchor shares."
        raise CatalogError("the edit would change more than this list", cure, field=key)
    return edited


def _marked(command: str, marks: Sequence[Mark]) -> str:
    written, at = "", 0
    for (start, end), same in groupby(marks, lambda mark: (mark.start, mark.end)):
        labels = ", ".join(f"{one.requirement}={one.option}" if one.option else one.requirement for one in same)
        written, at = f"{written}{command[at:start]}[{command[start:end]}]({labels})", end
    return written + command[at:]
