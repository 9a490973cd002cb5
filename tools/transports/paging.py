"""How to ask for a list's next page, and whether there is one. Nothing is sent here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs, urlsplit

import httpx

from despachante.languages import each, in_any
from despachante.languages.grammar.answers import Questions
from despachante.tools.entities import field_of
from despachante.tools.redaction import MASK
from despachante.tools.results import ToolResult
from despachante.tools.returns import Paging
from despachante.tools.tool import Requirement, Tool, words
from despachante.tools.transports.http import endpoint_of
from despachante.values import fold

Page = dict[str, Any]  # the parameters that ask for it

_QUESTIONS: dict[str, Questions] = each("answers", "QUESTIONS")


def _keys(kind: str) -> re.Pattern[str]:
    return re.compile(in_any(_QUESTIONS, lambda one: one.paging.get(kind, "")))


_SIZE, _PLACE, _ONWARD, _TOTAL, _ROWS = map(_keys, ("size", "place", "onward", "total", "rows"))
_NEXT_LINKS = ("next", "@odata.nextLink", "nextLink", "next_page_url", "links.next", "_links.next.href", "paging.next")


@dataclass(frozen=True)
class Onward:
    page: Page | None = None
    ended: bool = False  # with neither, there may be rows that can't be reached
    total: int | None = None


def is_size(requirement: Requirement) -> bool:
    return requirement.type == "integer" and bool(_SIZE.fullmatch(_plain(requirement.name)))


def is_about_pages(requirement: Requirement) -> bool:
    return is_size(requirement) or bool(_PLACE.fullmatch(_plain(requirement.name)))


def holds_rows(key: str) -> bool:
    return bool(_ROWS.fullmatch(_plain(key)))


def first_page(tool: Tool) -> Page:
    if not (paging := tool.returns and tool.returns.paging):
        return {}
    start = {paging.parameter: paging.start} if paging.by in ("page", "offset") else {}
    return start | ({paging.size_parameter: paging.size} if paging.size_parameter and paging.size else {})


def at_page(tool: Tool, page: Page) -> Tool:
    """The tool that asks for that page. A parameter that the catalog doesn't know came from a link's query."""
    if not page:
        return tool
    known = {one.name for one in (*tool.preset, *tool.requirements)} | first_page(tool).keys()
    known |= {tool.returns.paging.parameter} if tool.returns and tool.returns.paging else set()
    linked = tuple(Requirement(name, name, location="query") for name in page if name not in known)
    return replace(tool, fixed=tool.fixed | page, preset=(*tool.preset, *linked))


def onward(tool: Tool, arguments: Mapping[str, Any], page: Page, reply: ToolResult, sizes: list[int]) -> Onward:
    """What follows the reply to `page`. `sizes` has the number of rows in each page so far."""
    paging = tool.returns.paging if tool.returns else None
    total = _total(paging, reply)
    link = _next_link(paging, reply)
    more = field_of(reply.data, paging.more) if paging and paging.more else None
    if more is False or (not more and total is not None and sum(sizes) >= total and not link):
        return Onward(ended=True, total=total)
    following: Page | None = None
    if link and (not paging or paging.by == "link"):
        following = _linked(at_page(tool, page), arguments, link)
        if not following:
            return Onward(total=total)
    elif not paging:
        return Onward(ended=total is None and not _may_go_on(tool, arguments, reply, sum(sizes)), total=total)
    elif paging.by == "cursor":
        cursor = field_of(reply.data, paging.next)
        cursor = (cursor or [None])[-1] if isinstance(cursor, list) else cursor  # `data.id`: the last row's
        following = None if cursor in (None, "") else {paging.parameter: cursor}
    # A page shorter than was asked for is no end, as a system may have a lower limit of its own.
    elif paging.by != "link" and sizes[-1] and (more or total or sizes[-1] >= max(sizes)):
        following = {paging.parameter: paging.start + (len(sizes) if paging.by == "page" else sum(sizes))}
    if following:
        return Onward(page | following, total=total)
    return Onward(ended=not more and total is None, total=total)


def _total(paging: Paging | None, reply: ToolResult) -> int | None:
    header = (paging and paging.total_header) or "x-total-count"
    stated = field_of(reply.data, paging.total) if paging and paging.total else reply.headers.get(header.lower())
    return int(str(stated)) if re.fullmatch(r"[0-9]{1,15}", str(stated)) else None


def _next_link(paging: Paging | None, reply: ToolResult) -> str | None:
    if paging and paging.by != "link":
        return None
    header = httpx.Response(200, headers=[(b"link", reply.headers.get("link", "").encode())]).links
    links = [one["url"] for one in header.values() if "next" in one.get("rel", "").lower().split()]
    if paging and paging.next:
        links = [field_of(reply.data, paging.next)]
    elif isinstance(reply.data, dict):
        links += [one for field in _NEXT_LINKS if "?" in str(one := field_of(reply.data, field))]
    return next((link for link in links if link and isinstance(link, str)), None)


def _linked(tool: Tool, arguments: Mapping[str, Any], link: str) -> Page:
    """Only a link's query is taken. Its host may be an inner one, or somebody else's, and gets no credential."""
    if not (endpoint := endpoint_of(tool)):
        return {}
    try:
        asked = parse_qs(urlsplit(link).query, max_num_fields=100)
    except ValueError:
        return {}
    sent = parse_qs(urlsplit(endpoint.request(tool, arguments).target).query)
    changed = {name: values for name, values in asked.items() if values != sent.get(name) and MASK not in values}
    # A link must not change which rows are asked for, nor where the request goes.
    own = {one.sent_name or one.name for one in tool.requirements if not is_about_pages(one)}
    own |= {name for name, _ in endpoint.query} | set(re.findall(r"\{([^{}]+)\}", endpoint.path))
    return {name: values[0] if len(values) == 1 else values for name, values in changed.items() if name not in own}


def _may_go_on(tool: Tool, arguments: Mapping[str, Any], reply: ToolResult, count: int) -> bool:
    """Whether a list whose catalog says nothing of pages shows signs of them."""
    outer = reply.data if isinstance(reply.data, dict) else {}
    inner = (pair for value in outer.values() if isinstance(value, dict) for pair in value.items())
    signs = {_plain(key): value for key, value in (*inner, *outer.items(), *reply.headers.items())}
    flags = [value for key, value in signs.items() if _ONWARD.fullmatch(key)]
    totals = [int(one) for key, one in signs.items() if _TOTAL.fullmatch(key) and re.fullmatch(r"\d{1,15}", str(one))]
    if flags or totals:
        return any(flags) or any(total > count for total in totals)
    if "link" in reply.headers and re.search(r'rel="?(?:prev|first|last)', reply.headers["link"]):
        return False
    sizes = [arguments.get(one.name, one.schema.get("default")) for one in tool.requirements if is_size(one)]
    if sizes and isinstance(sizes[0], int):
        return count >= sizes[0]
    return count > 0 and any(map(is_about_pages, tool.requirements))


def _plain(key: str) -> str:
    return fold(words(key.replace("-", " ").lstrip("$@")))
