"""The words of each language."""

from despachante.languages.en.values import ENGLISH
from despachante.languages.grammar.language import Language
from despachante.languages.ko.values import KOREAN
from despachante.languages.pt.values import PORTUGUESE

LANGUAGES = {"pt": PORTUGUESE, "en": ENGLISH, "ko": KOREAN}


def language_of(code: str) -> Language:
    """Takes "pt" or "pt-BR". An unknown language is read as English, which still finds digits."""
    return LANGUAGES.get(code[:2].lower(), ENGLISH)
