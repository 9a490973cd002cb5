"""One text in one language: the groundwork that every kind of value shares."""

from dataclasses import dataclass
from functools import cached_property

from despachante.languages.grammar.language import Language
from despachante.languages.grammar.numeral import Numeral
from despachante.languages.grammar.text import Text
from despachante.values.numbers.amounts import amounts
from despachante.values.numbers.arithmetic import numbers
from despachante.values.numbers.dictation import dictated_numbers, with_documents
from despachante.values.numbers.modifiers import composites, modified
from despachante.values.time.typos import misspelt_months


@dataclass(frozen=True)
class Reading:
    text: Text
    language: Language

    @cached_property
    def numerals(self) -> list[Numeral]:
        return self.language.numbers.numerals(self.text)

    @cached_property
    def amounts(self) -> list[Numeral]:
        """In order, and with no overlap."""
        words, spoken = self.language.numbers, [n for n in self._dictated if not n.composite]
        inside = {at for number in spoken for at in range(number.start, number.end)}
        numerals = sorted([*spoken, *(n for n in self.numerals if n.start not in inside)], key=lambda n: n.start)
        return modified(self.text, words, amounts(self.text, self.language, numbers(self.text, words, numerals)))

    @cached_property
    def composites(self) -> list[Numeral]:
        """Each spans several of `amounts`."""
        spaced = amounts(self.text, self.language, [number for number in self._dictated if number.composite])
        return [*composites(self.text, self.language.numbers, self.amounts), *(n for n in spaced if n.composite)]

    @cached_property
    def in_digits(self) -> Text:
        """The text with "vinte e três" as "23" and "first" as "1º", so that patterns need only know digits.

        The names of months are spelled right in it.
        """
        numerals = [
            (n.start, n.end, f"{n.value}º" if n.form == "ordinal" else str(n.value))
            for n in self.numerals
            if (n.form != "digits" or n.scale > 1) and not n.literal and n.value.denominator == 1
        ]
        return self.text.rewrite(sorted([*numerals, *self.misspelt]))

    @cached_property
    def misspelt(self) -> list[tuple[int, int, str]]:
        return list(misspelt_months(self.text, self.language.dates))

    @cached_property
    def documents(self) -> Text:
        return with_documents(self.text, self.language.numbers, self.numerals)

    @cached_property
    def _dictated(self) -> list[Numeral]:
        return list(dictated_numbers(self.text, self.language.numbers, self.numerals))
