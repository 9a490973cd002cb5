"""An OpenAPI or Postman file or address, written out as a YAML catalog that people can edit."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit

import yaml

from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.format import Conversion, convert, read_spec
from despachante.tools.formats.openapi.names import slug
from despachante.tools.formats.openapi.postman import is_collection
from despachante.tools.formats.openapi.systems import literal
from despachante.tools.formats.parsing import scalar_text, typed
from despachante.tools.formats.source import Overrides, Source, open_source
from despachante.tools.formats.yaml.scalars import within
from despachante.tools.formats.yaml.systems import parse_base_url
from despachante.tools.results import Limits
from despachante.tools.transports.reply import one_line
from despachante.tools.transports.request import Request
from despachante.tools.transports.send import send

LINE = 4096  # no text is folded, so that an update rewrites only the lines that it changes
_FETCH_LIMITS = Limits(timeout_seconds=30, max_reply_bytes=50_000_000)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True  # editing one tool must not change another

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


_Dumper.add_representer(float, lambda dumper, x: dumper.represent_scalar("tag:yaml.org,2002:float", scalar_text(x)))


def _quoted_if_needed(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "'" if typed(text) != text else None)


_Dumper.add_representer(str, _quoted_if_needed)


def import_spec(location: str, overrides: Overrides, name: str = "", earlier: Overrides | None = None) -> Conversion:
    """`name`, in place of the file's own, names the system and its variables."""
    remote = location.startswith(("http://", "https://"))
    try:
        if overrides.base_url and "${" not in overrides.base_url:
            with within("base_url"):
                parse_base_url(overrides.base_url.strip())
        source = _served(location, overrides) if remote else open_source(Path(location), {}, overrides)
        name = name or (_host(location) if remote else "")
        return convert(source, name=name, proposing=True, earlier=earlier)
    except CatalogError as error:
        # An address may hold a key.
        raise error.at(file=location.split("?")[0].rpartition("@")[2] if remote else location) from None


def to_yaml(conversion: Conversion) -> str:
    notes = "".join(f"# Left out: {one_line(f'{one.name}: {one.reason}')}\n" for one in conversion.skipped)
    return notes + dump(conversion.document)


def dump(document: dict[str, Any]) -> str:
    return yaml.dump(document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=LINE)


def _host(url: str) -> str:
    host = parse_base_url(url.strip()).host
    return slug(host) if host[0].isalpha() else "local"


def _served(url: str, overrides: Overrides) -> Source:
    if parse_base_url(url.strip()).userinfo:
        raise CatalogError("the address holds a password", "Save the file, and import that.")
    neighbour = cache(lambda name: _fetch(urljoin(url, f"./{quote(name)}")))
    # Each reading gets a copy, as gathering the files rewrites their references.
    source = replace(_fetch(url), overrides=overrides, fetch=lambda name: replace(neighbour(name)))
    if is_collection(source.data) or overrides.base_url:
        return source
    spec = read_spec(replace(source))
    server = next((spec.server(operation) for operation in spec.operations()), "")
    if urlsplit(server).scheme:
        return source
    # A relative server is relative to where the file is served.
    return replace(source, overrides=replace(overrides, base_url=literal(urljoin(url, server or "/").rstrip("/"))))


def _fetch(url: str) -> Source:
    result = send(Request("GET", url, target=url, text_reply=True), _FETCH_LIMITS)
    if result.problem:
        raise CatalogError(f"can't be fetched ({result.status or result.problem})", "Save it, and import the file.")
    is_text = isinstance(result.data, str)
    name = PurePosixPath(unquote(urlsplit(url).path)).stem.strip(".") or "openapi"
    suffix = ".json" if not is_text else ".yml" if urlsplit(url).path.endswith(".yml") else ".yaml"
    return Source(Path(name + suffix), (result.data if is_text else json.dumps(result.data)).encode(), {})
