"""A mention, or a record's name, as the words that count."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from despachante.languages import each
from despachante.languages.grammar.records import Pointing
from despachante.languages.grammar.text import either, fold
from despachante.tools.entities import Entity

POINTING: dict[str, Pointing] = each("records", "POINTING")
_WORD = re.compile(r"[^\W_]+(?:°|(?:[-.@_][^\W_]+)*)")


@dataclass(frozen=True)
class Word:
    text: str  # folded, with no particle; an ordinal is its digits
    start: int
    end: int
    capital: bool = False
    position: int | None = None  # that an ordinal stands for: from 1, or from -1 at the end


def split(text: str, language: str) -> list[Word]:
    pointing, folded, found = POINTING[language], fold(text), []
    ordinal = re.compile(
        rf"(?:({either(pointing.ordinals)})|(\d{{1,3}})(?:{pointing.ordinal_mark})){_particle(language)}(?!\w)"
    )
    at = 0
    while word := _WORD.search(folded, at):
        start, capital = word.start(), text[word.start()].isupper()
        if nth := ordinal.match(folded, start):
            position = pointing.ordinals[nth[1]] if nth[1] else int(nth[2])
            found.append(Word(str(position) if position > 0 else nth[1], start, nth.end(), capital, position))
        else:
            found.append(Word(word[0], start, word.end(), capital))
        at = found[-1].end
    return found


def content(text: str, language: str, entity: Entity | None = None) -> list[Word]:
    """The words that may tell one record from another."""
    idle = re.compile(f"{POINTING[language].idle}|{noun(entity, language)}{_particle(language)}")
    return [word for word in split(text, language) if not idle.fullmatch(word.text)]


def without_particle(word: str, language: str) -> str:
    return re.sub(rf"(?<=.){_particle(language)}$", "", word, count=1)


def noun(entity: Entity | None, language: str) -> str:
    """A pattern for what people call the kind of record."""
    return f"(?:{_singular(entity)}(?:{POINTING[language].plural})?)"


def _singular(entity: Entity | None) -> str:
    return either(map(fold, entity.words if entity else ()))


def compiled(pattern: str, language: str, entity: Entity | None = None) -> re.Pattern[str]:
    """One of the language's patterns, for whole words."""
    return _compiled(pattern, language, _singular(entity))


@lru_cache(512)
def _compiled(pattern: str, language: str, singular: str) -> re.Pattern[str]:
    pointing = POINTING[language]
    ordinal = rf"(?:{either(pointing.ordinals)}|\d{{1,3}}(?:{pointing.ordinal_mark}))"
    count = rf"(?:{either(pointing.counts)}|\d{{1,2}})"
    plural = f"{singular}(?:{pointing.plural})"
    filled = pattern.replace("{nouns}", f"(?:{plural})").replace("{noun}", f"(?:{plural}?)")
    filled = filled.replace("{ordinal}", ordinal).replace("{count}", count)
    return re.compile(rf"(?<![\w#])(?:{filled})(?!\w)")


@lru_cache(8192)
def name_words(name: str, language: str) -> tuple[Word, ...]:
    """A name with nothing but idle words in it is all of them."""
    composed = unicodedata.normalize("NFC", name[:300])
    return tuple(content(composed, language) or split(composed, language))


def _particle(language: str) -> str:
    return f"(?:{POINTING[language].particle})?"
