"""What staff see for a tool or a requirement whose catalog gives it no title or label."""

import re

from despachante.languages import each
from despachante.languages.grammar.catalogs import Wording
from despachante.tools.prose import sentences, shorten

_LONGEST_TITLE, _LONGEST_LABEL = 60, 40
_WORDING: dict[str, Wording] = each("catalogs", "WORDING")
_ASKS = [re.compile(pattern, re.IGNORECASE) for one in _WORDING.values() for pattern in one.asks]


def title_from(description: str, name: str) -> str:
    return _capital(shorten(_opening(description), _LONGEST_TITLE) or name)


def label_from(question: str, name: str) -> str:
    """ "Qual o número do pedido?" gives "Número do pedido". A question with no such noun gives way to the name."""
    said = _opening(question)
    if said.endswith("?"):
        said = next((found[1] for asks in _ASKS if (found := asks.fullmatch(said.rstrip("? ")))), "")
    if len(said) > _LONGEST_LABEL:
        said = re.split(r"[,;:] | \(| - ", said)[0]
    return _capital(said if 0 < len(said) <= _LONGEST_LABEL else name)


def _opening(text: str) -> str:
    return next(iter(sentences(text[:300])), "").rstrip(":")


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
