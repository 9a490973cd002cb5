"""The words of each language."""

from ..language import Language
from .en import ENGLISH
from .ko import KOREAN
from .pt import PORTUGUESE

LANGUAGES = {"pt": PORTUGUESE, "en": ENGLISH, "ko": KOREAN}


def language_of(code: str) -> Language:
    """Takes "pt" or "pt-BR". An unknown language is read as English, which still finds digits."""
    return LANGUAGES.get(code[:2].lower(), ENGLISH)
