"""Quick signs in a text: its language, its tense, and the unit that a question asks for."""

import re
import unicodedata
from dataclasses import fields
from functools import cache
from operator import methodcaller
from typing import Any, Literal

from despachante.languages import LANGUAGES, each, in_any, language_of
from despachante.languages.grammar.fields import FieldWords
from despachante.languages.grammar.text import Text, either, pattern
from despachante.languages.grammar.units import MONEY

FIELDS: dict[str, FieldWords] = each("fields", "FIELDS")
DEFAULT = "en"  # of a tool's words, where they show no other language


def _joined(name: str) -> Any:
    parts = {code: getattr(words, name) for code, words in FIELDS.items()}
    if isinstance(parts[DEFAULT], str):
        return in_any(parts, str)
    return {key: in_any(parts, methodcaller("get", key)) for table in parts.values() for key in table}


# A tool's words mix languages, so most are read with the patterns of all at once.
ANY = FieldWords(**{one.name: _joined(one.name) for one in fields(FieldWords) if one.name != "noun_first"})


def detect_language(text: str) -> str | None:
    """The code of a command's language; None when the text gives no sign."""
    composed = unicodedata.normalize("NFC", text).lower()
    words = re.findall(r"(?<![\w@./-])[a-z]+(?![\w@]|\.\w)", Text.of(text).plain, re.ASCII)
    scores = {
        code: sum(2 if word in language.common else word.endswith(language.endings) for word in words)
        + sum(bool(pattern(language.letters).search(word)) for word in composed.split())
        + 3 * len(re.findall(f"(?:{language.script})+", composed))
        for code, language in LANGUAGES.items()
    }
    best, second = sorted(scores, key=lambda code: -scores[code])[:2]
    return best if scores[best] > scores[second] else None


def written_in(text: str) -> str:
    """The code of the language of a tool's own words."""
    return max((DEFAULT, *LANGUAGES), key=lambda code: len(re.findall(LANGUAGES[code].prose, text.lower())))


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
