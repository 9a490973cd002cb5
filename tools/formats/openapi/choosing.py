"""Which operations the user asked for, by name, tag or path."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.spec import Operation
from despachante.tools.formats.source import Overrides
from despachante.tools.formats.yaml.scalars import suggest
from despachante.tools.transports.request import PLACEHOLDER
from despachante.values import fold

Named = tuple[Operation, str]


def chosen(operations: Sequence[Named], asked: Overrides, earlier: Overrides | None) -> list[bool]:
    """Each name, tag and path adds to the others. One from an `earlier` import may no longer match anything."""
    taken = [False] * len(operations)
    for key, wanted, matches, known in _criteria(operations, asked):
        hits = [matches(wanted, *one) for one in operations]
        if not any(hits) and not (earlier and wanted in getattr(earlier, key)):
            problem = f"no operation has the {key.removesuffix('s')} {wanted!r}"
            raise CatalogError(problem, suggest(wanted, list(dict.fromkeys(known))), field=key)
        taken = [before or hit for before, hit in zip(taken, hits, strict=True)]
    return taken if asked.tags or asked.names or asked.paths else [True] * len(operations)


def _criteria(
    operations: Sequence[Named], asked: Overrides
) -> Iterator[tuple[str, str, Callable[[str, Operation, str], bool], list[str]]]:
    yield from (("tags", one, _has_tag, [tag for each, _ in operations for tag in each.tags]) for one in asked.tags)
    yield from (("names", one, _has_name, [name for _, name in operations]) for one in asked.names)
    yield from (("paths", one, _has_path, [each.path for each, _ in operations]) for one in asked.paths)


def _has_tag(wanted: str, operation: Operation, name: str) -> bool:
    return fold(wanted) in map(fold, operation.tags)


def _has_name(wanted: str, operation: Operation, name: str) -> bool:
    return any(fnmatchcase(fold(str(one)), fold(wanted)) for one in (name, operation.node.get("operationId", name)))


def _has_path(wanted: str, operation: Operation, name: str) -> bool:
    """`/orders` takes what is under it too, and `GET /orders` only that operation. Placeholders' names don't count."""
    method, _, path = wanted.strip().rpartition(" ")
    pattern, own = (PLACEHOLDER.sub("{}", one).strip("/") for one in (path, operation.path))
    if method:
        return method.strip().upper() == operation.method and fnmatchcase(own, pattern)
    return not pattern or fnmatchcase(own, pattern) or fnmatchcase(own, f"{pattern}/*")
