"""Finds typed values in a command: numbers, money, dates, times and identifiers."""

from .cues import detect_language, tense, unit_asked
from .kinds import KINDS, find
from .match import Context, Match
from .text import fold
from .unit_names import unit_named
from .units import UNITS, convert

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
