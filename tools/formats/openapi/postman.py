"""A Postman collection (2.0 or 2.1), read as a spec. Its values are examples: they give types, and are never sent."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.examples import VARIABLE, parse_example, schema_of
from despachante.tools.formats.openapi.replies import is_called
from despachante.tools.formats.openapi.spec import Node, Operation, Spec, mapping, sequence
from despachante.tools.schemas.secrecy import is_secret

_URL = re.compile(r"(?P<origin>(?:[\w{}]+://)?[^/?#]*)(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?")
_PART_OF_ADDRESS = re.compile(r"v[0-9][\w.]*|api|.*/.*")  # a variable's value that is no record's id
_AN_ID = re.compile(r"[0-9]+|[0-9a-f-]{24,36}|[a-z]{2,6}_(?=\w*[0-9])[0-9a-z]{6,}", re.IGNORECASE)
_FORMS = {"urlencoded": "application/x-www-form-urlencoded", "formdata": "multipart/form-data"}
_OTHER_BODIES = {"file": "application/octet-stream", "graphql": "GraphQL"}
_SENT_ANYWAY = ("content-type", "accept", "accept-encoding", "user-agent", "cookie", "postman-token", "cache-control")
_DEEPEST = 40


def is_collection(data: Any) -> bool:
    collection = mapping(mapping(data).get("collection", data))
    return ("info" in collection and "item" in collection) or {"requests", "order"} <= collection.keys()


class Collection(Spec):
    def __init__(self, data: Node) -> None:
        collection = mapping(data.get("collection", data))  # Postman's API wraps it
        if "item" not in collection:
            raise CatalogError("the collection is in Postman's format 1", "Export it as Collection v2.1.")
        super().__init__({"openapi": "3.1.0", "components": {"securitySchemes": {}}})
        found = list(self._items(collection, (), None, {}))
        usual = Counter(one.host for one in found).most_common(1)
        self._operations = [replace(one, host="" if one.host == usual[0][0] else one.host) for one in found]

    def operations(self) -> Iterator[Operation]:
        return iter(self._operations)

    def _items(self, folder: Node, tags: tuple[str, ...], auth: Any, variables: dict[str, str]) -> Iterator[Operation]:
        if len(tags) > _DEEPEST:
            raise CatalogError("the folders nest too deep", f"Keep within {_DEEPEST} levels.")
        auth = folder.get("auth") or auth
        variables = variables | {
            name: str(one.get("value") or "") for name, one in _pairs(folder.get("variable")).items()
        }
        for item in map(mapping, sequence(folder.get("item"))):
            if "item" in item:
                yield from self._items(item, (*tags, str(item.get("name", ""))), auth, variables)
            elif item.get("request"):
                yield self._operation(item, tags, auth, variables)

    def _operation(self, item: Node, tags: tuple[str, ...], auth: Any, variables: dict[str, str]) -> Operation:
        request = {"url": item["request"]} if isinstance(item["request"], str) else mapping(item["request"])
        url = mapping(request.get("url")) or {"raw": str(request.get("url") or "")}
        origin, path, query = _address(url, variables)
        slots = _pairs(url.get("variable"))
        parameters = [_parameter(name, "path", slots.get(name, {})) for name in re.findall(r"\{([^{}/]+)\}", path)]
        way = self._scheme(mapping(request.get("auth") or auth))
        headers = {name: one for name, one in _pairs(request.get("header")).items() if not one.get("disabled")}
        for location, name, one in (
            *(("query", *pair) for pair in query.items()),
            *(("header", *pair) for pair in headers.items()),
        ):
            if name.lower() == "authorization":
                parameters.append(
                    {"name": name, "in": location, "required": True, "description": str(one.get("value")).split(" ")[0]}
                )
            elif _is_credential(name):
                way |= (
                    {}
                    if one.get("disabled")
                    else self._register(name, {"type": "apiKey", "in": location, "name": name})
                )
            elif location == "query":
                parameters.append(_parameter(name, location, one))
            elif name.lower() not in _SENT_ANYWAY and "{{$" not in (value := str(one.get("value") or "")):
                constant = {"const": value, "x-const": True} if value and not VARIABLE.search(value) else {}
                parameters.append(_parameter(name, location, one) | {"required": bool(value), "schema": constant})
        node: Node = {
            "summary": item.get("name"),
            "description": _prose(request.get("description") or item.get("description")),
            "tags": list(tags),
            "servers": [{"url": "" if VARIABLE.search(origin) else origin}],
            "security": [way],
            "parameters": parameters,
            "responses": _responses(item),
        }
        operation = Operation(
            str(request.get("method") or "GET").strip().upper(),
            path,
            node,
            {},
            host=origin.rpartition("://")[2] or "url",
        )
        try:
            declared = next(
                (str(one.get("value")) for name, one in headers.items() if name.lower() == "content-type"), ""
            )
            node["requestBody"] = (
                {"content": _body(mapping(request.get("body")), declared)} if operation.method != "GET" else {}
            )
        except CatalogError as error:
            return replace(operation, fault=error)
        return operation

    def _scheme(self, auth: Node) -> Node:
        """Postman's own credentials are not copied: each becomes a variable."""
        kind = str(auth.get("type", "noauth")).lower()
        written = auth.get(kind)
        keys = mapping(written) or {name: one.get("value") for name, one in _pairs(written).items()}
        if kind == "noauth":
            return {}
        if kind == "apikey":
            name = str(keys.get("key") or "X-Api-Key")
            return self._register(name, {"type": "apiKey", "in": keys.get("in") or "header", "name": name})
        if kind == "oauth2" and keys.get("grant_type") == "client_credentials":
            address = str(keys.get("accessTokenUrl") or "")
            flow = {"tokenUrl": re.sub(r"^\{\{[^{}]*\}\}", "", address) or "/oauth/token"}
            audience = "" if VARIABLE.search(str(keys.get("audience"))) else keys.get("audience") or ""
            scheme = {"type": "oauth2", "flows": {"clientCredentials": flow}, "x-audience": audience}
            scopes = VARIABLE.sub("", str(keys.get("scope") or "")).split()
            return dict.fromkeys(self._register(kind, scheme), scopes)
        return self._register(kind, {"type": "http", "scheme": "bearer" if kind in ("oauth2", "jwt") else kind})

    def _register(self, name: str, scheme: Node) -> Node:
        schemes = self.root["components"]["securitySchemes"]
        while schemes.setdefault(name, scheme) != scheme:
            name += "_"
        return {name: []}


def _pairs(listed: Any) -> dict[str, Node]:
    return {str(one["key"]).strip(): one for one in map(mapping, sequence(listed)) if str(one.get("key") or "").strip()}


def _prose(description: Any) -> Any:
    return description.get("content") if isinstance(description, dict) else description


def _is_credential(name: str) -> bool:
    return is_secret([name], "", {}) or bool(
        re.search(r"(?i)(?:^|[-_])(?:key|auth)$", name) and "idempot" not in name.lower()
    )


def _address(url: Node, variables: dict[str, str]) -> tuple[str, str, dict[str, Node]]:
    """The origin, the path with its placeholders, and the query's parameters."""
    host, path = (
        separator.join(map(str, part)) if isinstance(part := url.get(key), list) else str(part or "")
        for key, separator in (("host", "."), ("path", "/"))
    )
    built = f"{url['protocol']}://" if url.get("protocol") else ""
    raw = str(
        url.get("raw") or f"{built}{host}{':' + str(url['port']) if url.get('port') else ''}/{path.lstrip('/')}"
    ).strip()
    parts = _URL.match(raw)
    assert parts  # each of its parts may be empty
    origin = parts["origin"]
    for _ in range(3):  # a variable may hold others
        origin = VARIABLE.sub(lambda one: variables.get(one[1]) or one[0], origin)
    origin = re.sub(
        r"//[^/]*@", "//", origin if "://" in origin or not origin or VARIABLE.search(origin) else f"https://{origin}"
    )
    steps = VARIABLE.sub(
        lambda one: value if _PART_OF_ADDRESS.fullmatch(value := variables.get(one[1], "")) else one[0], parts["path"]
    ).split("/")
    written = _pairs(url.get("query")) or {
        name: {"key": name, "value": value} for name, value in parse_qsl(parts["query"] or "", keep_blank_values=True)
    }
    return origin.rstrip("/"), _with_slots(steps), written


def _with_slots(steps: list[str]) -> str:
    """An id that was typed into the address is an example too."""
    path: list[str] = []
    for step in steps:
        if step.startswith(":") and step[1:]:
            step = f"{{{step[1:]}}}"
        elif _AN_ID.fullmatch(step) and len(path) > 1 and path[-1].lower() not in ("api", "rest"):
            step = "{id}" if "{id}" not in path else f"{{id_{len(path)}}}"
        path.append(VARIABLE.sub(lambda one: f"{{{one[1]}}}", step))
    return "/" + re.sub("/+", "/", "/".join(path)).lstrip("/")


def _parameter(name: str, location: str, written: Node) -> Node:
    return {"name": name, "in": location, "description": _prose(written.get("description")), "schema": _field(written)}


def _field(written: Node) -> Node:
    """In a query or a form everything is text, so a number may as well be a code with a leading zero."""
    if written.get("type") == "file":
        return {"type": "string", "format": "binary"}
    if any(is_called(part, str(written.get("key"))) for part in ("page", "offset", "page_size")):
        return {"type": "integer"}
    value = str(written.get("value") or "")
    return {"type": "boolean"} if value in ("true", "false") else schema_of(value)


def _body(body: Node, declared: str) -> Node:
    mode = str(body.get("mode"))
    if body.get("disabled") or not body.get(mode):
        return {}
    if mode in _FORMS:
        written = _pairs(body[mode])
        fields = {name: _field(one) | {"description": _prose(one.get("description"))} for name, one in written.items()}
        files = [name for name, one in written.items() if one.get("type") == "file" and not one.get("disabled")]
        return {_FORMS[mode]: {"schema": {"properties": fields, "required": files}}}
    if mode != "raw":
        return {_OTHER_BODIES.get(mode, mode): {}}
    if not (text := str(body[mode]).strip()):
        return {}
    if not text.startswith(("{", "[", "//", "/*")):
        return {"application/xml" if text.startswith("<") else "text/plain": {}}
    media_type = declared if re.fullmatch(r"application/[\w.-]+\+json", declared) else "application/json"
    return {media_type: {"schema": schema_of(parse_example(text))}}


def _responses(item: Node) -> Node:
    for saved in map(mapping, sequence(item.get("response"))):
        if str(saved.get("code") or 200).startswith("2"):
            with suppress(CatalogError):
                content = {"application/json": {"schema": schema_of(parse_example(str(saved.get("body"))))}}
                return {"200": {"content": content, "headers": dict.fromkeys(_pairs(saved.get("header")), True)}}
    return {}
