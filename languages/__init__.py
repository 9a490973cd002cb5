"""All that is particular to a language. Each folder with a two-letter name is one, and nothing else lists them."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import fields
from importlib import import_module
from operator import attrgetter
from typing import Any, TypeVar

from despachante.languages.grammar.cues import Cues, Hints, Phrasing
from despachante.languages.grammar.language import Language
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.languages.grammar.text import NEVER

Part = TypeVar("Part")
FIRST = "pt"  # has the say where languages disagree
CODES = (FIRST, *sorted({one.name for one in pkgutil.iter_modules(__path__) if len(one.name) == 2} - {FIRST}))


def each(module: str, name: str) -> dict[str, Any]:
    """What every language defines under that name, by its code."""
    return {code: getattr(import_module(f"{__name__}.{code}.{module}"), name) for code in CODES}


def in_any(parts: Mapping[str, Part], pattern: Callable[[Part], str]) -> str:
    """One pattern for all the languages, for text that may be in any: a tool's words, or a mixed command."""
    return f"(?:{'|'.join(filter(None, map(pattern, parts.values()))) or NEVER})"


LANGUAGES: dict[str, Language] = each("values", "LANGUAGE")
PHRASEBOOKS: dict[str, Phrasebook] = each("messages", "PHRASES")
CUES: dict[str, Cues] = each("cues", "CUES")
PHRASINGS: dict[str, Phrasing] = each("cues", "PHRASING")
HINTS = Hints(**{one.name: in_any(each("cues", "HINTS"), attrgetter(one.name)) for one in fields(Hints)})


def language_of(code: str) -> Language:
    """Takes "pt" or "pt-BR". An unknown language is read as English, which still finds digits."""
    return LANGUAGES.get(code[:2].lower(), LANGUAGES["en"])
