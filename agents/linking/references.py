"""What kind of thing a mention says: a name, a number, a place in a list, the caller, or a whole group."""

import re
from dataclasses import dataclass

import regex

from despachante.agents.linking.words import POINTING, Word, compiled, content, without_particle
from despachante.agents.replies.meanings import QUESTIONS
from despachante.languages import CUES
from despachante.languages.grammar.text import fold
from despachante.tools.entities import Entity


@dataclass(frozen=True)
class Reference:
    """With none of these, it is "that one", or nothing at all."""

    words: tuple[Word, ...] = ()  # that name or describe records
    numbers: tuple[str, ...] = ()  # those of the words that may be values, with the rest to tell namesakes apart
    positions: tuple[int, ...] = ()  # in the list shown last
    count: int | None = None  # as in "both" or "the three"
    several: bool = False
    own: bool = False
    but: str = ""  # a mention of what is left out


def parse(text: str, entity: Entity, language: str) -> Reference:
    pointing, folded = POINTING[language], fold(text)
    several = bool(compiled(pointing.several, language, entity).search(folded))
    if several and (cue := compiled(pointing.but, language).search(folded)) and text[cue.end() :].strip():
        whole = parse(text[: cue.start()], entity, language)
        return Reference(whole.words, (), whole.positions, whole.count, True, whole.own, text[cue.end() :].strip())
    selves = [one.span() for one in compiled(f"{pointing.mine}|{pointing.me}", language).finditer(folded)]
    words = [one for one in content(text, language, entity) if not any(a <= one.start < b for a, b in selves)]
    counts = [n for one in words if one.position is None and (n := _count(one, language))]
    places = [one.position for one in words if one.position]
    if len(places) == len(counts) == 1 and len(words) == 2 and places[0] in (1, -1):  # "the first two"
        return Reference(positions=tuple(range(1, counts[0] + 1) if places[0] == 1 else range(-counts[0], 0)))
    if words and len(places) == len(words):
        return Reference(tuple(words), positions=tuple(places))
    if several and len(words) == 1 and words[0].text in pointing.counts:
        return Reference(count=counts[0], several=True)
    return Reference(tuple(words), _numbers(text, words, language), several=several, own=bool(selves))


def name_in(text: str, entity: Entity, language: str) -> str:
    """The mention less the words around the name: "o chamado da impressora" gives "impressora"."""
    words = content(text, language, entity)
    if not words or parse(text, entity, language).several:
        return text
    name = text[words[0].start : words[-1].end]
    return number if (number := without_particle(name, language)).isdecimal() else name


def is_ranked(text: str, language: str) -> bool:
    """ "The oldest of Ana's" takes a list to tell."""
    return any(regex.search(rf"\b(?:{one.pattern})\b", fold(text)) for one in QUESTIONS[language].extremes)


def _count(word: Word, language: str) -> int:
    return POINTING[language].counts.get(word.text) or (int(word.text) if re.fullmatch(r"\d\d?", word.text) else 0)


def _numbers(text: str, words: list[Word], language: str) -> tuple[str, ...]:
    """In "12 do suporte" and "3 e 4" they come first, and in "erro 500" it is part of a name."""
    numeric = [one for one in words if one.position is None and without_particle(one.text, language).isdecimal()]
    marked = [one for one in numeric if text[: one.start].endswith("#")]
    leading = [one for one, word in zip(numeric, words, strict=False) if one is word]
    numbers = [without_particle(one.text, language) for one in marked or leading]
    if len(leading) == 2 and re.fullmatch(
        CUES[language].through, fold(text[leading[0].end : leading[1].start]).strip()
    ):
        first, last = (int(one[:18]) for one in numbers[:1] + numbers[-1:])
        return tuple(map(str, range(first, last + 1)[:1000]))
    return tuple(numbers)
