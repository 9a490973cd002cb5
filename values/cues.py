"""Quick signs in a text: its language, its tense, and the unit that a question asks for."""

import re
import unicodedata
from functools import cache
from typing import Literal

from despachante.languages import LANGUAGES, language_of
from despachante.languages.grammar.text import Text, either, pattern
from despachante.languages.grammar.units import MONEY

_PORTUGUESE = re.compile(r"[ãõçáíóúâêô]|\b(?:qual|quais|quando|de|do|da|dos|das|para|um|uma|em|os|que|com|por|ou|o)\b")
_ENGLISH = re.compile(r"\b(?:the|of|for|to|and|which|what|is|in|with|from|by|an|or|on)\b")
_PORTUGUESE_LETTERS = re.compile("[ãõçáéíóúâêôà]")
_ENDINGS = {"pt": ("cao", "coes", "agem", "mento", "dade", "ario", "orio"), "en": ("tion", "ing", "ment", "ly", "ght")}


def detect_language(text: str) -> str | None:
    """ "pt", "en" or "ko"; None when the text gives no sign."""
    composed = unicodedata.normalize("NFC", text).lower()
    words = re.findall(r"(?<![\w@./-])[a-z]+(?![\w@]|\.\w)", Text.of(text).plain, re.ASCII)
    scores = {
        code: sum(2 if word in LANGUAGES[code].common else word.endswith(endings) for word in words)
        for code, endings in _ENDINGS.items()
    }
    scores["pt"] += sum(bool(_PORTUGUESE_LETTERS.search(word)) for word in composed.split())
    scores["ko"] = 3 * len(re.findall("[가-힣]+", composed))
    best, second = sorted(scores, key=lambda code: -scores[code])[:2]
    return best if scores[best] > scores[second] else None


def written_in(text: str) -> str:
    """The language of a tool's own words. English, unless another shows more."""
    return "pt" if len(_PORTUGUESE.findall(text.lower())) > len(_ENGLISH.findall(text.lower())) else "en"


def tense(text: str, language: str) -> Literal["future", "past"] | None:
    """Whether a question or a command looks ahead or back; None when it does neither, or both."""
    plain, words = _words(text), language_of(language)
    balance = len(pattern(words.future).findall(plain)) - len(pattern(words.past).findall(plain))
    return "future" if balance > 0 else "past" if balance < 0 else None


def unit_asked(question: str) -> str | None:
    """The unit of "Quantos dias?", "duration in minutes" or "peso_kg"; None if there is none, or several."""
    plain = _words(question)
    asked = {
        LANGUAGES[code].numbers.units[next(name for name in match.groups() if name)]
        for code in LANGUAGES
        for match in _asking(code).finditer(plain)
    } - {MONEY}
    return asked.pop() if len(asked) == 1 else None


@cache
def _asking(code: str) -> re.Pattern[str]:
    language = LANGUAGES[code]
    return pattern(language.asks_unit.replace("{unit}", f"({either(language.numbers.units)})"))


def _words(text: str) -> str:
    """Folded, with names like `peso_kg` and `weightKg` split."""
    return Text.of(re.sub(r"_|(?<=[a-z]{2})(?=[A-Z])", " ", text)).plain
