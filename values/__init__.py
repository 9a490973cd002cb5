"""Finds typed values in a command: numbers, money, dates, times and identifiers."""

from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import fold
from despachante.languages.grammar.units import UNITS, convert
from despachante.values.cues import detect_language, tense, unit_asked
from despachante.values.kinds import KINDS, find
from despachante.values.unit_names import unit_named

__all__ = [
    "KINDS",
    "UNITS",
    "Context",
    "Match",
    "convert",
    "detect_language",
    "find",
    "fold",
    "tense",
    "unit_asked",
    "unit_named",
]
