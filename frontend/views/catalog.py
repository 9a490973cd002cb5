"""The catalog page. It draws one page of tools at a time, so that thousands stay quick."""

import math

import streamlit as st
from markupsafe import Markup

from despachante.frontend.language import Language
from despachante.frontend.state.catalog import Catalog
from despachante.frontend.state.client import Json
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import NOTHING, element

PAGE = 20


def draw_catalog(catalog: Catalog, language: Language) -> None:
    st.header(language("catalog"), anchor=False)
    query = st.text_input(language("search"), key="search", icon=":material/search:", live=True)
    found = catalog.search(query)
    counts = language("found", shown=language.number(len(found)), count=language.number(len(catalog.tools)))
    listing = st.container()
    page = st.pagination(math.ceil(len(found) / PAGE), key=f"page-{query}") if len(found) > PAGE else 1
    with listing:
        shown = found[(page - 1) * PAGE : page * PAGE]
        markup.draw(element("p", counts, "quiet"), *(_entry(tool, language) for tool in shown))


def _entry(tool: Json, language: Language) -> Markup:
    name = element("span", tool["title"], "title") + markup.tags(tool, language)
    about = element("p", tool["description"], "quiet") if tool["description"] != tool["title"] else NOTHING
    pieces = [element("summary", name + about), element("p", tool["name"], "code")]
    rows = [
        (one["name"], one["question"], _kind(one), language("yes") if one["required"] else "")
        for one in tool["requirements"]
    ]
    if rows:
        pieces.append(markup.table([language(word) for word in ("requirement", "question", "kind", "required")], rows))
    pieces += [element("p", f"“{example}”", "quiet") for example in tool["examples"]]
    pieces += [element("p", " · ".join(tool["keywords"]), "quiet")] if tool["keywords"] else []
    return element("details", NOTHING.join(pieces))


def _kind(requirement: Json) -> str:
    kind = f"[{requirement['type']}]" if requirement["many"] else requirement["type"]
    return f"{kind}: {', '.join(map(str, requirement['options']))}" if requirement["options"] else str(kind)
