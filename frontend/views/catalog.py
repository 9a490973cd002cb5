"""The catalog page. It draws one page of tools at a time, so that thousands stay quick."""

import math
from dataclasses import dataclass
from functools import cached_property

import streamlit as st
from markupsafe import Markup

from despachante.frontend.language import Language, fold
from despachante.frontend.state.client import Json
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import NOTHING, element

PAGE, EXAMPLES = 20, 5


@dataclass
class Catalog:
    tools: list[Json]

    @cached_property
    def examples(self) -> list[str]:
        """One for each tool first."""
        ranked = sorted((n, at, one) for at, tool in enumerate(self.tools) for n, one in enumerate(tool["examples"]))
        return list(dict.fromkeys(example for *_, example in ranked))[:EXAMPLES]

    def search(self, query: str) -> list[Json]:
        """The tools that have every word. Those that have them all in their name come first."""
        words = fold(query).split()
        if not words:
            return self.tools
        found = [tool for tool, text in zip(self.tools, self._texts, strict=True) if all(w in text for w in words)]
        return sorted(found, key=lambda tool: not all(word in fold(tool["name"]) for word in words))

    @cached_property
    def _texts(self) -> list[str]:
        def text(tool: Json) -> str:
            asked = (f"{one['name']} {one['question']}" for one in tool["requirements"])
            return fold(" ".join([tool["name"], tool["description"], *tool["examples"], *asked]))

        return [text(tool) for tool in self.tools]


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
    name = element("span", tool["name"], "title") + markup.tags(tool, language)
    pieces = [element("summary", name + element("p", tool["description"], "quiet"))]
    rows = [
        (one["name"], one["question"], _kind(one), language("yes") if one["required"] else "")
        for one in tool["requirements"]
    ]
    if rows:
        pieces.append(markup.table([language(word) for word in ("requirement", "question", "kind", "required")], rows))
    pieces += [element("p", f"“{example}”", "quiet") for example in tool["examples"]]
    return element("details", NOTHING.join(pieces))


def _kind(requirement: Json) -> str:
    kind = f"[{requirement['type']}]" if requirement["many"] else requirement["type"]
    return f"{kind}: {', '.join(map(str, requirement['options']))}" if requirement["options"] else str(kind)
