"""Numerals in languages that spell them as separate words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from despachante.languages.grammar.digits import literals
from despachante.languages.grammar.numeral import Form, Numeral, Piece, compose
from despachante.languages.grammar.text import NEVER, Text, pattern
from despachante.languages.grammar.units import CURRENCY_CODES, CURRENCY_SIGNS

_START = pattern(r"[a-z]+|\.?\d+|[½⅓⅔¼¾⅛]")
_GLYPHS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅛": "1/8"}
_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}


@dataclass(frozen=True)
class Spelling:
    decimal: str
    cardinals: Mapping[str, int]
    scales: Mapping[str, int]
    short_scales: Mapping[str, int]  # only after a number: "2 mi"
    groups: Mapping[str, int]  # multiply whatever precedes them: "dúzia"
    ordinals: Mapping[str, int]
    parts: Mapping[str, int]
    ordinal_mark: str  # after digits
    link: str  # the gap between two words of one number
    idioms: str  # start with a number word and are no number
    literal: frozenset[str]  # see Numeral.literal
    last_item: str = NEVER  # the "and" of a list, in a language whose comma is no decimal mark
    article: str = NEVER  # counts as one: the "a" of "a dozen"
    mixed_ordinals: bool = False  # "twenty-first", as against "vigésimo primeiro"

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset({*self.cardinals, *self.scales, *self.groups, *self.ordinals, *self.parts, *_GLYPHS})

    def numerals(self, text: Text) -> list[Numeral]:
        digits = {numeral.start: numeral for numeral in literals(text, self.decimal, self.last_item)}
        words = {word.start(): word[0] for word in _START.finditer(text.plain) if word[0][-1] > "9"}
        found: list[Numeral] = []
        for start in sorted({*digits, *words}):
            if found and start < found[-1].end:
                continue
            if start in digits:
                found.append(self._from_digits(text, digits[start], digits))
            elif words[start] in self._words:
                if not text.after(self.idioms, start):
                    found.append(self._from_word(text, start, words[start], digits))
            elif article := text.after(self.article, start):
                value, last = compose(self._pieces(text, Piece(Fraction(1), article.end()), digits))[-1]
                found.append(Numeral(start, last.end, value, "words", int(last.value) if last.is_scale else 1))
        return found

    def _from_digits(self, text: Text, numeral: Numeral, digits: Mapping[int, Numeral]) -> Numeral:
        if numeral.value.denominator == 1 and (mark := text.after(self.ordinal_mark, numeral.end)):
            return replace(numeral, end=mark.end(), form="ordinal")
        if text.before(r"[a-z]", numeral.start) and not text.before(rf"{CURRENCY_SIGNS}|\d[a-z]+|\bno?", numeral.start):
            return replace(numeral, doubtful=True)  # part of a code, like the 3 of "mp3"
        if letter := text.after(rf" ?(k|mm?|b|t)(?=(?P<code> ?{CURRENCY_CODES})?\b(?![/²³'-]))", numeral.end):
            # "5k" is always thousands; "5m" is metres, unless it is money or a capital
            capital = letter[0] in ("m", "b") and text.typed(*letter.span()).isupper()
            if letter[1] == "k" or capital or letter["code"] or text.before(rf"{CURRENCY_SIGNS} ?", numeral.start):
                scale = _LETTERS[letter[1]]
                return replace(numeral, end=letter.end(), value=numeral.value * scale, scale=scale)
        first = Piece(numeral.value, numeral.end)
        value, last = compose(self._pieces(text, first, digits))[-1]
        # "3 mil e 200 horas" may be a salary and a workload
        split = last is not first and not last.is_scale and text.after(r" (?!reais|dollars)[a-z]+s\b", last.end)
        scale, doubtful = int(last.value) if last.is_scale else 1, numeral.doubtful or bool(split)
        return replace(numeral, end=last.end, value=value, scale=scale, doubtful=doubtful)

    def _from_word(self, text: Text, start: int, word: str, digits: Mapping[int, Numeral]) -> Numeral:
        end = start + len(word)
        if word in _GLYPHS:
            return Numeral(start, end, Fraction(_GLYPHS[word]))
        if word in self.groups:
            return Numeral(start, end, Fraction(self.groups[word]), "scale", self.groups[word], literal=True)
        if word in self.parts:
            return Numeral(start, end, Fraction(1, self.parts[word]), "part", literal=True)
        form: Form = "ordinal" if word in self.ordinals else "words"
        if form == "ordinal":
            pieces = self._ordinal_pieces(text, _piece(self.ordinals[word], end, ordinal=True))
        else:
            size = self.scales.get(word)
            first = Piece(Fraction(size), end, True) if size else _piece(self.cardinals[word], end)
            pieces = self._pieces(text, first, digits)
        value, last = compose(pieces)[-1]
        if last.end == end and word in self.scales:
            form = "scale"
        elif (tail := text.before(r"\b[a-z]+", last.end)) and tail[0] in self.ordinals:
            form = "ordinal"
        scale = int(last.value) if last.is_scale else 1
        return Numeral(start, last.end, value, form, scale, literal=last.end == end and word in self.literal)

    def _pieces(self, text: Text, piece: Piece, digits: Mapping[int, Numeral]) -> Iterator[Piece]:
        while True:
            yield piece
            following = text.after(rf"(?P<link>{self.link})?(?P<word>[a-z]+|(?=\d))", piece.end)
            if not following:
                return
            word, end, tight = following["word"], following.end(), len(following["link"] or "") <= 1
            if size := self.scales.get(word) or self.short_scales.get(word):
                if not tight and not (piece.is_scale and piece.value > size):
                    return
                piece = Piece(Fraction(size), end, True)
            elif word in self.cardinals:
                if self._is_numerator(text, word, end) and not tight:
                    return
                piece = _piece(self.cardinals[word], end)
            elif self.mixed_ordinals and word in self.ordinals:
                size = self.ordinals[word]
                if size < 100 or piece.value != 1:  # "one hundredth" is a fraction
                    yield Piece(Fraction(size), end, size >= 100)
                return
            elif piece.is_scale and (more := digits.get(end)) and self._continues(text, more):
                piece = Piece(more.value, more.end)
            else:
                return

    def _is_numerator(self, text: Text, word: str, end: int) -> bool:
        """The "two" of "twenty and two thirds" starts a fraction. In "vinte e dois terços" it ends 22."""
        following = text.after(r"[ -]([a-z]+)", end)
        if not following:
            return False
        if self.cardinals[word] == 1:
            return following[1] in self.parts or self.ordinals.get(following[1], 0) > 2
        return self.mixed_ordinals and following[1] in self.parts

    def _continues(self, text: Text, more: Numeral) -> bool:
        """Digits go on a number in "2 mil e 500" and "1 milhão e 20 mil", but not in "5 mil e 3 parcelas"."""
        following = text.after(r" ?([a-z]+)", more.end)
        return 100 <= more.value < 1000 or not following or following[1] in self.scales

    def _ordinal_pieces(self, text: Text, piece: Piece) -> Iterator[Piece]:
        yield piece
        while not self.mixed_ordinals and (word := text.after(r"[ -]([a-z]+)", piece.end)) and word[1] in self.ordinals:
            piece = _piece(self.ordinals[word[1]], word.end(), ordinal=True)
            yield piece


def _piece(value: int, end: int, ordinal: bool = False) -> Piece:
    smallest_ten = 10 if ordinal else 20  # "décimo primeiro" is one number, "dez e um" two
    room = 1000 if value >= 1000 else 100 if value >= 100 else 10 if value >= smallest_ten else 0
    return Piece(Fraction(value), end, room=room)
