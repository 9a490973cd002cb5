"""Documentation, cut down to the plain sentence that a router or a small reader can use, or to the noun it asks for."""

import html
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import regex

from despachante.languages import LANGUAGES, in_any
from despachante.values import fold
from despachante.values.cues import ANY

_NOT_PROSE = re.compile(r"<(pre|table|script|style)\b.*?</\1>", re.DOTALL)
_HEADING = re.compile(r"<h[1-6]>.*?</h[1-6]>", re.DOTALL)
_BREAK = re.compile(r"</?(?:p|li|br|div|ul|ol|h[1-6])\b[^>]*>")
_SENTENCE_END = regex.compile(rf"\.(?<!\b{ANY.abbreviation}\.)\s+(?![^(]*\))|(?<=[?!])\s+")
_FILLER = re.compile(f"^{ANY.filler}+", re.IGNORECASE)
COUNT = re.compile(ANY.count)
_SCRIPT = in_any(LANGUAGES, lambda language: language.script)


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt  # slow to import, and most catalogs have no use for it

    return MarkdownIt("commonmark").enable("table")


def paragraphs(text: Any) -> list[str]:
    """Markdown or HTML as plain paragraphs. Headings count only where there is nothing else."""
    if not isinstance(text, str):
        return []
    page = _NOT_PROSE.sub("", _markdown().render(text[:4000].strip()))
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


@dataclass(frozen=True)
class Phrase:
    text: str  # the first clause, folded
    words: tuple[str, ...]  # its main noun phrase: Portuguese puts the noun first, English and Korean last


@lru_cache(1024)  # several rules ask it of each field, and names recur
def main_phrase(text: str) -> Phrase:
    """ "assunto do e-mail" asks for a subject, not for an e-mail."""
    text = re.sub(rf"\([^()]*\)|{ANY.aside}", " ", text[:500].lower()).replace("e-mail", "email")
    clauses = map(str.strip, re.split(rf"[.,;:?!\n]| - |{ANY.clause_end}", text))
    clause = next((one for one in clauses if one and not re.fullmatch(ANY.remark, one)), "")
    clause = " ".join(re.findall(r"\w+", clause.replace("/", " or ")))
    if re.search(_SCRIPT, clause):
        return Phrase(clause, tuple(re.sub(f"{ANY.ending}$", "", clause).split()))
    clause = fold(clause)
    # "Emitidas em qual data?" asks for what follows the question word.
    if asked := re.search(f"{ANY.question_word} (.*)", clause):
        clause = asked[1]
    noun = re.sub(ANY.wrapper, "", re.sub(f"^(?:{ANY.lead_in} )+", "", clause))
    return Phrase(clause, tuple(re.split(f" {ANY.connective} ", noun + " ")[0].split()))
