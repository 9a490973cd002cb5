"""Finds countries, languages and currencies, by name or by code."""

from collections.abc import Iterator
from contextlib import suppress

from babel.core import get_global

from despachante.languages import LANGUAGES
from despachante.languages.grammar.language import Language, NameWords
from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import SYLLABLES, Text, longest, pattern
from despachante.languages.grammar.units import CURRENCY_CODES, CURRENCY_SIGNS, currency_of_sign
from despachante.values.names import Standard, codes, name_at, names
from despachante.values.reading import Reading

_WORD_START = pattern(rf"(?<![a-z@{SYLLABLES}])(?<![a-z]\.)[a-z{SYLLABLES}]")
_CODE = pattern(r"(?<![a-z@/_-])(?<![a-z]\.)[a-z]{2,3}(?![a-z@$'_-]|\.[a-z])")
_PAIR = pattern(rf"\b({CURRENCY_CODES})[/-]?({CURRENCY_CODES})\b")
_TAG = pattern(r"(?<![\w-])([a-z]{2})([-_])([a-z]{2}|han[st]|419)(?![\w-])")


def find_countries(reading: Reading, context: Context) -> list[Match]:
    return longest([*_by_name(reading, "country"), *_by_code(reading, "country")])


def find_languages(reading: Reading, context: Context) -> list[Match]:
    return longest([*_by_name(reading, "language"), *_by_code(reading, "language"), *_tags(reading.text)])


def find_currencies(reading: Reading, context: Context) -> list[Match]:
    text, words = reading.text, reading.language.names
    signs = [
        text.match(*sign.span(), currency_of_sign(sign[0], words.dollar), doubtful=sign[0] == "¥")
        for sign in pattern(CURRENCY_SIGNS).finditer(text.plain)
    ]
    pairs = [text.match(*pair.span(at), pair[at].upper()) for pair in _PAIR.finditer(text.plain) for at in (1, 2)]
    return longest([*_by_name(reading, "currency"), *signs, *pairs, *_by_code(reading, "currency")])


def _by_name(reading: Reading, standard: Standard) -> Iterator[Match]:
    text, own = reading.text, reading.language
    languages: list[Language] = [own, *(other for other in LANGUAGES.values() if other is not own)]
    for word in _WORD_START.finditer(text.plain):
        for words in (language.names for language in languages):
            if found := name_at(text, word.start(), standard, words):
                name, end = found
                homonym = name in own.names.homonyms or name in words.homonyms
                doubtful = name in words.ambiguous or (homonym and not _stands_out(text, word.start(), end, own.names))
                yield text.match(word.start(), end, names(standard, words)[name], doubtful=doubtful)


def _stands_out(text: Text, start: int, end: int, words: NameWords) -> bool:
    """Whether a word like "peru" or "real" shows that it is a name: by its capital, or by what it follows."""
    capital = start > 0 and text.typed(start, end).istitle()
    return bool(capital or text.is_all(start, end) or text.before(rf"\d ?|{words.code_before}", start))


def _by_code(reading: Reading, standard: Standard) -> Iterator[Match]:
    text, words = reading.text, reading.language.names
    shouted = text.source.isupper()
    for found in _CODE.finditer(text.plain):
        start, end = found.span()
        if not (code := _code(found[0], standard)):
            continue
        if text.is_all(start, end) or (text.before("[\"']", start) and text.after("[\"']", end)):
            yield text.match(start, end, code)
        elif (text.typed(start, end).isupper() and not shouted) or (
            text.before(words.code_before, start) and text.after(words.code_after, end)
        ):
            yield text.match(start, end, code, doubtful=standard == "country" and found[0] in words.homonyms)


def _code(typed: str, standard: Standard) -> str | None:
    code = typed if standard == "language" else typed.upper()
    if standard == "country" and len(code) == 3:
        with suppress(KeyError, ValueError):  # the Soviet Union's code has fifteen heirs
            [code] = get_global("territory_aliases")[code]
    return code if code in codes(standard) else None


def _tags(text: Text) -> Iterator[Match]:
    for tag in _TAG.finditer(text.plain):
        language, mark, region = tag.groups()
        if language in codes("language") and (len(region) > 2 or region.upper() in codes("country")):
            yield text.match(*tag.span(), language + mark + (region.title() if len(region) > 2 else region.upper()))
