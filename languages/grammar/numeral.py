"""A numeral, and the arithmetic that joins its pieces in any language."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Literal, NamedTuple

# "part" is a denominator ("thirds"), and "scale" a multiplier on its own ("million", "dozen").
Form = Literal["digits", "words", "ordinal", "part", "scale"]
LONGEST = 40  # pieces in one numeral


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    value: Fraction
    form: Form = "digits"
    scale: int = 1  # the multiplier it ends in, which "e meio" halves
    doubtful: bool = False
    unit: str | None = None
    outer: tuple[int, int] | None = None  # the span with its unit or currency
    literal: bool = False  # also an ordinary word, which date patterns must still see
    currency: str | None = None
    other: tuple[Fraction, str] | None = None  # see Match.other
    composite: bool = False


class Piece(NamedTuple):
    value: Fraction
    end: int
    is_scale: bool = False
    room: int = 0  # what follows must be smaller than this: 10 after "twenty"


class Sum(NamedTuple):
    value: Fraction
    last: Piece


def compose(pieces: Iterable[Piece]) -> list[Sum]:
    """The value of each run of leading pieces that makes one number, shortest first."""
    terms: list[tuple[Fraction, int, int]] = []  # value, room left under it, pieces read before it
    sums: list[Sum] = []
    for piece in islice(pieces, LONGEST):
        value, room, first = piece.value, piece.room, len(sums)
        if piece.is_scale:
            room, factor = int(piece.value), Fraction(0)
            while terms and terms[-1][1] < room:
                term, _, first = terms.pop()
                factor += term
            if first < len(sums):
                value *= factor
        if terms and not 0 < value < terms[-1][1]:  # "dois mil e três mil" is two numbers
            return sums[:first]
        terms.append((value, room, first))
        sums.append(Sum(sum((term for term, _, _ in terms[:-1]), value), piece))
    return sums
