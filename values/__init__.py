"""Finds typed values in a command, and spells them for a system: numbers, money, dates, times and identifiers."""

from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import fold, folded
from despachante.languages.grammar.units import UNITS, convert
from despachante.values.cues import detect_language, tense, unit_asked, written_in
from despachante.values.kinds import (
    CALENDAR,
    CLOCKED,
    CODES,
    DISTINCT,
    KINDS,
    MISTAKABLE,
    MOMENTS,
    NUMBERS,
    TYPES,
    ValueType,
    find,
    register,
)
from despachante.values.names import unit_named

__all__ = [
    "CALENDAR", "CLOCKED", "CODES", "DISTINCT", "KINDS", "MISTAKABLE", "MOMENTS", "NUMBERS", "TYPES", "UNITS",
    "Context", "Match", "ValueType", "convert", "detect_language", "find", "fold", "folded", "register", "tense",
    "unit_asked", "unit_named", "written_in",
]  # fmt: skip
