"""One text in one language: the groundwork that every kind of value shares."""

from dataclasses import dataclass
from functools import cached_property

from .amounts import amounts
from .arithmetic import numbers
from .language import Language
from .numeral import Numeral
from .text import Text


@dataclass(frozen=True)
class Reading:
    text: Text
    language: Language

    @cached_property
    def numerals(self) -> list[Numeral]:
        return self.language.numbers.numerals(self.text)

    @cached_property
    def amounts(self) -> list[Numeral]:
        return amounts(self.text, self.language, numbers(self.text, self.language.numbers, self.numerals))

    @cached_property
    def in_digits(self) -> Text:
        """The text with "vinte e três" as "23" and "first" as "1º", so that patterns need only know digits."""
        return self.text.rewrite(
            (n.start, n.end, f"{n.value}º" if n.form == "ordinal" else str(n.value))
            for n in self.numerals
            if (n.form != "digits" or n.scale > 1) and not n.literal and n.value.denominator == 1
        )
