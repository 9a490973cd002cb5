"""Month names with a slip of one letter: "dezembo", "Febuary"."""

from collections.abc import Iterator
from functools import cache

from despachante.languages.grammar.language import DateWords
from despachante.languages.grammar.text import Text, pattern

_WORD = pattern(r"\b[a-z]{4,10}\b")
_SHORTEST = 5  # letters; "maio" is a slip away from too many words
_UNMISTAKABLE = 7  # shorter names need a day or a year beside them: "abrir" is no April


def misspelt_months(text: Text, words: DateWords) -> Iterator[tuple[int, int, str]]:
    """Each span, with the name that it probably stands for."""
    near = _near(tuple(name for name in words.months if len(name) >= _SHORTEST))
    for word in _WORD.finditer(text.plain):
        name = next((near[key] for key in _keys(word[0]) if key in near), None)
        if not name or word[0] in words.months or word[0][0] != name[0]:
            continue
        dated = text.before(rf"\b\d\d?{words.in_month}", word.start()) or text.after(words.after_month, word.end())
        if len(name) >= _UNMISTAKABLE or dated or text.is_all(*word.span()):
            yield word.start(), word.end(), name


def _keys(word: str) -> list[str]:
    """Two words are one slip apart when dropping at most a letter from each makes them equal."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


@cache
def _near(names: tuple[str, ...]) -> dict[str, str]:
    return {key: name for name in names for key in _keys(name)}
