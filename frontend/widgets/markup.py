"""Puts other people's text on the page as text. Streamlit reads Markdown in labels, alerts, captions and tables."""

import re
from collections.abc import Collection, Iterable, Sequence

import streamlit as st
from markupsafe import Markup

from despachante.frontend.language import Language
from despachante.frontend.state.client import Json

NOTHING = Markup()
_JOINER = "\u2060"


def label(text: str) -> str:
    """For a widget's label. Streamlit finds links, emoji and arrows even in escaped text; a word joiner stops that."""
    joined = " ".join(text.split()).replace(".", f"{_JOINER}.")
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"\\{mark[0]}{_JOINER}", joined)


def element(tag: str, content: object, style: str = "") -> Markup:
    """Escapes `content`, unless it is already markup."""
    return Markup('<{0} class="{1}">{2}</{0}>').format(tag, style, content)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], numeric: Collection[int] = ()) -> Markup:
    def line(tag: str, cells: Sequence[object]) -> Markup:
        made = (element(tag, cell, "number" if at in numeric else "") for at, cell in enumerate(cells))
        return element("tr", NOTHING.join(made))

    head = element("thead", line("th", headers)) if headers else NOTHING
    body = element("tbody", NOTHING.join(line("td", row) for row in rows))
    return element("div", element("table", head + body, "" if headers else "fields"), "sheet")


def tags(tool: Json, language: Language) -> Markup:
    """Whether a tool, or a call to it, writes, and whether it is simulated."""
    effect = element("span", language(tool["effect"]), f"tag {tool['effect']}")
    return effect + (element("span", language("simulated_tool"), "tag simulated") if tool["simulated"] else NOTHING)


def draw(*pieces: Markup) -> None:
    # Streamlit dedents what it is given, which would alter text that has line breaks.
    st.html(str(element("div", NOTHING.join(pieces), "own")).replace("\n", "&#10;"))


def say(text: str, style: str = "") -> None:
    draw(element("p", text, style))


def folded(summary: str, content: Markup) -> Markup:
    return element("details", element("summary", summary, "quiet") + content, "plain")
