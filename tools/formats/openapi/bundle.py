"""A spec that is spread over neighbouring files, gathered into one in which every `$ref` is local."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from despachante.tools.errors import CatalogError

MOST_FILES = 2000
_GATHERED = "x-gathered-files"


@dataclass(frozen=True)
class Neighbours:
    own: str  # the spec's file name
    read: Callable[[str], Any]  # by a path from the spec's folder


def nodes(root: Any) -> Iterator[dict[str, Any]]:
    """Each object, once, however often YAML's aliases repeat it."""
    waiting, seen = [root], set()
    while waiting:
        if isinstance(node := waiting.pop(), dict | list) and id(node) not in seen:
            seen.add(id(node))
            waiting += reversed(node.values() if isinstance(node, dict) else node)
            if isinstance(node, dict):
                yield node


class Bundle:
    """A reference that can't be followed stays as it is, and fails only the operations that need it."""

    def __init__(self, root: dict[str, Any], neighbours: Neighbours | None) -> None:
        self.files: dict[str, Any] = {}
        self._failed: dict[str, CatalogError] = {}  # by file
        self._unfollowed: dict[str, CatalogError] = {}  # by reference, as written
        if neighbours is None:
            return
        self._neighbours, self._waiting = neighbours, [(neighbours.own, root)]
        while self._waiting:
            name, content = self._waiting.pop()
            for node in (node for node in nodes(content) if isinstance(node.get("$ref"), str)):
                try:
                    node["$ref"] = self._local(node["$ref"], name)
                except CatalogError as error:
                    self._unfollowed[node["$ref"]] = error
        if self.files:
            root[_GATHERED] = root.get(_GATHERED, {}) | self.files

    def explained(self, error: CatalogError) -> CatalogError:
        """In the spec's own terms, where the error is about a reference to another file."""
        for ref, cause in self._unfollowed.items():
            if f"$ref {ref!r}" in error.problem:
                return CatalogError(f"$ref {ref!r}: {cause.problem}", cause.cure, field=error.field)
        problem = error.problem
        for name in self.files if _GATHERED in problem else ():
            problem = problem.replace(f"{_pointer_to(name)}/", f"{name}#/")
        return CatalogError(problem, error.cure, field=error.field)

    def _local(self, ref: str, within: str) -> str:
        target, _, pointer = ref.partition("#")
        if ":" in target or target.startswith(("/", "\\")):
            raise CatalogError(
                "only neighbouring files are read", "Save it beside the spec, and write its relative path."
            )
        name = (
            posixpath.normpath(posixpath.join(posixpath.dirname(within), unquote(urlsplit(target).path)))
            if target
            else within
        )
        if name == self._neighbours.own:
            return f"#{pointer}"
        if name not in self.files and name not in self._failed:
            self._load(name)
        if name in self._failed:
            raise self._failed[name]
        return _pointer_to(name) + pointer

    def _load(self, name: str) -> None:
        try:
            if len(self.files) + len(self._failed) >= MOST_FILES:
                raise CatalogError(f"the spec has over {MOST_FILES} files", "Bundle it into fewer.")
            self.files[name] = self._neighbours.read(name)
            self._waiting.append((name, self.files[name]))
        except CatalogError as error:
            self._failed[name] = error


def _pointer_to(name: str) -> str:
    return f"#/{_GATHERED}/{quote(name.replace('~', '~0').replace('/', '~1'))}"
