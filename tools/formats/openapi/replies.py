"""What an operation's reply holds, as far as the spec says: its rows, their columns and its paging."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.names import slug
from despachante.tools.formats.openapi.spec import Node, Operation, Spec, mapping, sequence
from despachante.tools.formats.wording import WORDING, worded
from despachante.tools.labels import label_from
from despachante.tools.tool import words
from despachante.tools.transports.request import PLACEHOLDER
from despachante.values import fold

_MOST_COLUMNS, _MOST_WORDS, _LARGEST_PAGE, _DEEPEST = 6, 80, 100, 8
_NAMES = [name for one in WORDING.values() for name in one.record_name]
_FROM_ZERO = re.compile(worded("from_zero"))
_PARTS = (
    "last_resort",
    "telling",
    "search",
    "searched",
    "own",
    "rows",
    "page",
    "page_size",
    "offset",
    "cursor",
    "next",
    "more",
    "total",
)
_CALLED = {part: re.compile(worded(part)) for part in _PARTS}


def is_called(part: str, name: str) -> bool:
    """Whether a field or parameter has one of the names that `Wording` lists under `part`."""
    return bool(_CALLED[part].fullmatch(slug(name)))


@dataclass(frozen=True)
class Reply:
    record: Node = field(default_factory=dict)  # the schemas of a row's fields, or of the one record's
    rows: str | None = None  # where the list is, as a catalog writes it
    envelope: Node = field(default_factory=dict)  # the fields beside the list, dotted
    headers: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return names_among(self.record)


def names_among(fields: Node) -> list[str]:
    texts = [name for name, schema in fields.items() if kind_of(schema) == "string"]
    named = sorted((name for name in texts if slug(name) in _NAMES), key=lambda name: _NAMES.index(slug(name)))
    return named or [name for name in texts if is_called("last_resort", name)][:1]


def kind_of(schema: Node) -> str:
    kinds = [one for one in sequence(schema.get("type")) or [schema.get("type")] if one and one != "null"]
    return (
        str(kinds[0]) if kinds else "object" if "properties" in schema else "array" if "items" in schema else "string"
    )


def reply_of(spec: Spec, operation: Operation) -> Reply:
    for reply in spec.replies(operation):
        bodies = [mapping(one) for media, one in mapping(reply.get("content")).items() if re.search(r"json|\*", media)]
        schema, headers = _outline(spec, next(iter(bodies), reply).get("schema")), tuple(mapping(reply.get("headers")))
        if kind_of(schema) == "array":
            return Reply(_fields(spec, schema.get("items")), ".", headers=headers)
        if fields := _fields(spec, schema):
            return _within_object(spec, operation, fields, headers)
    return Reply(headers=tuple(name for reply in spec.replies(operation) for name in mapping(reply.get("headers"))))


def _within_object(spec: Spec, operation: Operation, fields: Node, headers: tuple[str, ...]) -> Reply:
    """An order with its items is a record. Only an object that is nothing in itself is an envelope."""
    lists = {
        name: row
        for name, one in fields.items()
        if kind_of(one) == "array" and (row := _fields(spec, one.get("items")))
    }
    usual = [name for name in lists if is_called("rows", name)]
    one_record = operation.path.rstrip("/").endswith("}") or names_among(fields) or "id" in map(slug, fields)
    rest = dict(_dotted(spec, {name: one for name, one in fields.items() if name not in lists}))
    beside = [name for name, one in fields.items() if name not in lists and kind_of(one) != "object"]
    paged = any(
        is_called(part, name.rpartition(".")[2]) for name in rest for part in ("page", "offset", "next", "more")
    )
    if len(usual or lists) == 1 and (paged or (not one_record and len(beside) <= 3)):
        rows = next(iter(usual or lists))
        return Reply(lists[rows], rows, rest, headers)
    return Reply(fields, headers=headers)


def _outline(spec: Spec, node: object, depth: int = 0) -> Node:
    """One level of a schema. `normalize` would expand it all, which a large reply is too much for."""
    with suppress(CatalogError):
        schema = spec.follow(node)
        either = [
            one for key in ("oneOf", "anyOf") for one in sequence(schema.get(key)) if mapping(one).get("type") != "null"
        ]
        parts = [
            _outline(spec, one, depth + 1) for one in (*sequence(schema.get("allOf")), *either[:1]) if depth < _DEEPEST
        ]
        whole: Node = {}
        for part in (*parts, schema):
            fields = mapping(whole.get("properties")) | mapping(part.get("properties"))
            whole |= part | ({"properties": fields} if fields else {})
        return {key: value for key, value in whole.items() if key not in ("allOf", "oneOf", "anyOf")}
    return {}


def _fields(spec: Spec, node: object) -> Node:
    fields = {name: _outline(spec, one) for name, one in mapping(_outline(spec, node).get("properties")).items()}
    return {name: one for name, one in fields.items() if name.strip() and not one.get("writeOnly")}


def _dotted(spec: Spec, fields: Node, parent: str = "", depth: int = 0) -> Iterator[tuple[str, Node]]:
    for name, one in fields.items():
        if kind_of(one) != "object":
            yield f"{parent}{name}", one
        elif depth < 2:
            yield from _dotted(spec, _fields(spec, one), f"{parent}{name}.", depth + 1)


def columns(spec: Spec, reply: Reply, value: str) -> Node:
    """What identifies a row, what names it, and a few fields that usually matter. Nothing, unless some do."""
    known = [name for name in reply.record if name == value] or [name for name in reply.record if slug(name) == "id"]
    shown = {name: name for name in (*known, *reply.names[:2])}
    for name, schema in reply.record.items():
        if is_called("telling", name) and kind_of(schema) not in ("object", "array"):
            shown[name] = name
        elif is_called("telling", name) and (inner := names_among(_fields(spec, schema))):
            shown[f"{name}.{inner[0]}"] = name
    if not reply.names or len(shown) < 3 or len(reply.record) <= _MOST_COLUMNS:
        return {}
    titles = {name: str(reply.record[own].get("title", "")) if name == own else "" for name, own in shown.items()}
    return {name: label_from(titles[name], words(own)) for name, own in list(shown.items())[:_MOST_COLUMNS]}


def listing(spec: Spec, operation: Operation, reply: Reply) -> Node:
    """The `rows` and `paging` of a list. A reply that the spec doesn't describe may still be paged."""
    paging = _paging(spec, operation, reply) if operation.method == "GET" and (reply.rows or not reply.record) else {}
    return ({"rows": reply.rows} if reply.rows else {}) | ({"paging": paging} if paging else {})


def query_of(spec: Spec, operation: Operation) -> dict[str, Node]:
    """The schema of each parameter of the query, by its name as sent, with `description` and `required` in it."""
    found = {}
    for one in (one for one in spec.parameters(operation) if one.get("in") == "query"):
        schema, needed = _outline(spec, one.get("schema")), str(one.get("required")).lower() in ("true", "yes")
        own = {"description": one.get("description") or schema.get("description"), "required": needed}
        if one.get("style") == "deepObject" or not (fields := _fields(spec, schema)):
            found[str(one.get("name"))] = schema | own
        else:
            found |= {
                name: field | {"required": needed and name in sequence(schema.get("required"))}
                for name, field in fields.items()
            }
    return found


def _paging(spec: Spec, operation: Operation, reply: Reply) -> Node:
    query = query_of(spec, operation)

    def among(fields: Node, part: str, *kinds: str) -> str:
        fitting = (name for name, one in fields.items() if kind_of(one) in kinds)
        return next((name for name in fitting if is_called(part, name) or is_called(part, name.rpartition(".")[2])), "")

    scalars = ("integer", "number", "string")
    page, offset, cursor, size = (among(query, part, *scalars) for part in ("page", "offset", "cursor", "page_size"))
    following = among(reply.envelope, "next", "string")
    is_address = re.search("url|link", slug(following)) or reply.envelope.get(following, {}).get("format") in (
        "uri",
        "url",
    )
    paging: Node
    if "link" in map(str.lower, reply.headers) or is_address:
        paging = {"by": "link", "next": following if is_address else ""}
    elif cursor and following:
        paging = {"by": "cursor", "parameter": cursor, "next": following}
    elif page:
        paging = {"by": "page", "parameter": page} | ({"start": 0} if _counts_from_zero(query[page], reply) else {})
    elif offset:
        paging = {"by": "offset", "parameter": offset} | ({"start": 1} if query[offset].get("minimum") == 1 else {})
    else:
        return {}
    largest = mapping(query.get(size)).get("maximum")
    paging |= {
        "size_parameter": size,
        "size": min(largest, _LARGEST_PAGE) if type(largest) is int and largest > 0 else "",
        "more": among(reply.envelope, "more", "boolean"),
        "total": among(reply.envelope, "total", "integer") or among(reply.envelope, "total", "number"),
        "total_header": next((name for name in reply.headers if is_called("total", re.sub("(?i)^x-", "", name))), ""),
    }
    return {key: value for key, value in paging.items() if value != "" and (key, value) != ("parameter", paging["by"])}


def _counts_from_zero(page: Node, reply: Reply) -> bool:
    if (first := page.get("default", page.get("minimum"))) is not None:
        return first in (0, "0")
    is_spring = "total_elements" in map(slug, reply.envelope)
    return is_spring or bool(_FROM_ZERO.search(fold(str(page.get("description")))))


def search_text(operation: Operation, taken: list[str], reply: Reply) -> str:
    """Words of the operation that its one sentence leaves out."""
    sources = [PLACEHOLDER.sub("", operation.path), *operation.tags, *taken, *reply.record]
    found = (word for source in sources for word in re.findall(r"[^\W\d_]{3,}", words(source)))
    return " ".join(list(dict.fromkeys(word for word in found if word != "api"))[:_MOST_WORDS])
