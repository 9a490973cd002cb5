"""What a system's key or value means, in any language: `due_date` is a deadline, and "aberto" is `open`."""

import re
from functools import lru_cache

from despachante.languages import each, in_any
from despachante.languages.grammar.answers import Answers, Questions
from despachante.values import fold

QUESTIONS: dict[str, Questions] = each("answers", "QUESTIONS")
ANSWERS: dict[str, Answers] = each("answers", "ANSWERS")


def _gathered(table: str) -> dict[str, re.Pattern[str]]:
    """In any language, as a system's keys and values seldom are in the user's."""
    tables = {code: getattr(one, table) for code, one in QUESTIONS.items()}
    names = dict.fromkeys(name for one in tables.values() for name in one)
    return {name: re.compile(in_any({code: one.get(name, "") for code, one in tables.items()}, str)) for name in names}


_MEANINGS, _STATES = _gathered("meanings"), _gathered("states")


def split(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


@lru_cache(4096)
def forms(word: str, language: str) -> frozenset[str]:
    """A folded word, with and without its ending. Two words that share a form are one word, inflected."""
    ending = re.compile(QUESTIONS[language].ending)
    return frozenset([word, *(word[:at] for at in range(1, len(word)) if ending.fullmatch(word, at))])


def meaning_of(text: str, language: str) -> str:
    return _named(_MEANINGS, text, language)


def state_of(text: str, language: str) -> str:
    return _named(_STATES, text, language)


def _named(table: dict[str, re.Pattern[str]], text: str, language: str) -> str:
    plain = " ".join(split(text[:80]))
    ways = sorted(forms(plain, language), key=len, reverse=True) if QUESTIONS[language].postposed else [plain]
    return next((name for way in ways for name, pattern in table.items() if pattern.fullmatch(way)), "")


def translated_state(value: str, language: str) -> str:
    """A usual status in the user's language, unless it is in that already."""
    state = state_of(value, language)
    foreign = state and not re.fullmatch(QUESTIONS[language].states[state], " ".join(split(value)))
    return ANSWERS[language].states[state] if foreign else value
