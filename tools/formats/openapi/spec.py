"""OpenAPI 3 and Swagger 2, read as one kind of operation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.bundle import Bundle, Neighbours, nodes
from despachante.tools.patterns import compile_pattern
from despachante.tools.schemas.normalize import Schema, admits_null, normalize, resolve
from despachante.tools.schemas.rules import further_rules

Node = dict[str, Any]

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_STYLES = {"csv": "form", "ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
_FORM = "application/x-www-form-urlencoded"


def mapping(value: Any) -> Node:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    node: Node
    shared: Node  # what all operations on the path have
    fault: CatalogError | None = None  # why it can't be served, where that is known already
    host: str = ""  # tells its address's variable from that of the other operations

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def tags(self) -> list[str]:
        return [str(tag) for tag in sequence(self.node.get("tags"))]


class Spec:
    def __init__(self, root: Any, neighbours: Neighbours | None = None) -> None:
        version = str(mapping(root).get("openapi") or mapping(root).get("swagger"))
        if not re.match(r"[23](\.|$)", version):
            cure = "It must have `openapi: 3.x` or `swagger: '2.0'`, or be a Postman collection."
            raise CatalogError("not an OpenAPI 3 or Swagger 2 file", cure)
        self.root: Node = root
        self.swagger = version.startswith("2")
        self.bundle = Bundle(root, neighbours)
        for node in list(nodes(root)):
            _mend_pattern(node)
            self._mark(node)

    def _mark(self, node: Node) -> None:
        """Says on the schema itself what `normalize` would lose."""
        if isinstance(node.get("const"), str | int | float):
            node["x-const"] = True
        if isinstance(node.get("$ref"), str):
            with suppress(CatalogError):
                if admits_null(self.follow(node)):
                    node["nullable"] = True

    def follow(self, node: Any) -> Node:
        seen = []
        while "$ref" in (node := mapping(node)):
            if node["$ref"] in seen:
                raise CatalogError(f"$ref {node['$ref']!r} points at itself", "Point it at a definition.")
            seen.append(node["$ref"])
            node = mapping(resolve(self.root, node["$ref"])) | {key: node[key] for key in node if key != "$ref"}
        return node

    def schema(self, node: Any) -> Schema:
        return normalize(node, self.root)

    def rules(self, node: Any) -> Schema:
        # Specs write `oneOf` over alternatives that overlap, which to the letter would refuse every call.
        return further_rules(node, self.root, loosely=True)

    def operations(self) -> Iterator[Operation]:
        for path, item in self.follow(self.root.get("paths")).items():
            if not path.startswith("x-"):
                shared = self.follow(item)
                for method in (key for key in shared if key.lower() in _METHODS):
                    yield Operation(method.upper(), path, self.follow(shared[method]), shared)

    def parameters(self, operation: Operation) -> list[Node]:
        """Those outside the body, as OpenAPI 3 writes them."""
        listed = [one for one in self._declared(operation) if one.get("in") not in ("body", "formData")]
        return [_modern(one) for one in listed] if self.swagger else listed

    def bodies(self, operation: Operation) -> Node:
        """The request body's description, by media type."""
        if not self.swagger:
            return mapping(self.follow(operation.node.get("requestBody")).get("content"))
        declared = self._declared(operation)
        consumes = [str(one) for one in sequence(operation.node.get("consumes", self.root.get("consumes")))]
        for body in (one for one in declared if one.get("in") == "body"):
            return {media: {"schema": body.get("schema")} for media in consumes or ["application/json"]}
        fields = {str(one.get("name")): _modern(one) for one in declared if one.get("in") == "formData"}
        schema = {
            "properties": {name: one["schema"] for name, one in fields.items()},
            "required": [name for name, one in fields.items() if one.get("required")],
        }
        media = "multipart/form-data" if "multipart/form-data" in consumes and _FORM not in consumes else _FORM
        return {media: {"schema": schema, "encoding": fields}} if fields else {}

    def reply_types(self, operation: Operation) -> list[str]:
        if self.swagger:
            return [str(one) for one in sequence(operation.node.get("produces", self.root.get("produces")))]
        return [media for one in self.replies(operation) for media in mapping(one.get("content"))]

    def replies(self, operation: Operation) -> list[Node]:
        """Those of a success. One whose description is lost is no obstacle to the call."""
        found = []
        for status, reply in mapping(operation.node.get("responses")).items():
            with suppress(CatalogError):
                found += [self.follow(reply)] if status.startswith("2") else []
        return found

    def server(self, operation: Operation) -> str:
        """An address, a path relative to wherever the file is served, or nothing."""
        if self.swagger:
            schemes = sequence(self.root.get("schemes")) or ["https"]
            origin = f"{'https' if 'https' in schemes else 'http'}://{self.root['host']}" if "host" in self.root else ""
            return origin + str(self.root.get("basePath", ""))
        servers = operation.node.get("servers") or operation.shared.get("servers") or self.root.get("servers")
        server = mapping(next(iter(sequence(servers)), None))
        variables = mapping(server.get("variables"))
        url = str(server.get("url", ""))
        return re.sub(r"\{([^{}]*)\}", lambda slot: str(mapping(variables.get(slot[1])).get("default", "")), url)

    def schemes(self) -> Node:
        defined = self.root.get("securityDefinitions") or mapping(self.root.get("components")).get("securitySchemes")
        return {name: self.follow(scheme) for name, scheme in self.follow(defined).items()}

    def _declared(self, operation: Operation) -> list[Node]:
        listed = sequence(operation.shared.get("parameters")) + sequence(operation.node.get("parameters"))
        return list({(str(one.get("name")), str(one.get("in"))): one for one in map(self.follow, listed)}.values())


def _modern(parameter: Node) -> Node:
    """Swagger 2 writes a parameter's schema on the parameter itself."""
    schema = {key: value for key, value in parameter.items() if key not in ("name", "in", "required", "schema")}
    if schema.get("type") == "file":
        schema |= {"type": "string", "format": "binary"}
    style = _STYLES.get(str(parameter.get("collectionFormat", "csv")))
    return parameter | {"schema": schema, "style": style or "form", "explode": style is None}


def _mend_pattern(node: Node) -> None:
    """Specs write `/^\\d+$/` as JavaScript does. A pattern that Python can't read is left for the system to check."""
    if isinstance(node.get("pattern"), str):
        node["pattern"] = re.sub(r"^/(.+)/$", r"\1", node["pattern"].strip())
        try:
            compile_pattern(node["pattern"])
        except CatalogError:
            del node["pattern"]
