"""Documentation, cut down to the one plain sentence that a router or a small reader can use."""

import html
import re
from typing import Any

import regex
from markdown_it import MarkdownIt

from despachante.values.cues import ANY

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_NOT_PROSE = re.compile(r"<(pre|table|script|style)\b.*?</\1>", re.DOTALL)
_HEADING = re.compile(r"<h[1-6]>.*?</h[1-6]>", re.DOTALL)
_BREAK = re.compile(r"</?(?:p|li|br|div|ul|ol|h[1-6])\b[^>]*>")
_SENTENCE_END = regex.compile(rf"\.(?<!\b{ANY.abbreviation}\.)\s+(?![^(]*\))|(?<=[?!])\s+")
_FILLER = re.compile(f"^{ANY.filler}+", re.IGNORECASE)


def paragraphs(text: Any) -> list[str]:
    """Markdown or HTML as plain paragraphs. Headings count only where there is nothing else."""
    if not isinstance(text, str):
        return []
    page = _NOT_PROSE.sub("", _MARKDOWN.render(text[:4000].strip()))
    for source in (_HEADING.sub("", page), page):
        blocks = (" ".join(html.unescape(re.sub(r"<[^>]*>", "", block)).split()) for block in _BREAK.split(source))
        if found := [block for block in blocks if block]:
            return found
    return []


def sentences(text: str) -> list[str]:
    return [
        one.strip(". ")
        for block in text.split("\n\n")
        for one in _SENTENCE_END.split(" ".join(block.split()))
        if one.strip(". ")
    ]


def first_sentence(text: Any) -> str:
    whole = _SENTENCE_END.split(next(iter(paragraphs(text)), ""))[0].rstrip(".:; ")
    sentence = _FILLER.sub("", whole)
    return whole if sentence == whole else sentence[:1].upper() + sentence[1:]


def shorten(sentence: str, most: int) -> str:
    """Cut at a clause where one ends late enough, else at a word."""
    if len(sentence) <= most:
        return sentence
    head = sentence[: most + 1]
    clause = max(head.rfind(mark) for mark in (", ", "; ", ": ", " (", " - "))
    return head[:clause] if clause > most // 3 else head.rsplit(" ", 1)[0]
