"""The words in which tools describe their fields, as patterns over folded text. A language omits those it lacks."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from despachante.languages.grammar.text import NEVER


@dataclass(frozen=True)
class FieldWords:
    # The noun that a question asks for
    noun_first: bool = False  # else it ends its phrase
    aside: str = NEVER  # dropped, as brackets are
    clause_end: str = NEVER
    remark: str = NEVER  # a whole clause that isn't about the value
    question_word: str = NEVER  # the noun follows it
    lead_in: str = NEVER
    wrapper: str = NEVER  # "número do" in "número do CPF"
    connective: str = NEVER  # ends the noun's phrase
    ending: str = NEVER  # the same, in a language with a script of its own
    conjunction: str = NEVER
    count: str = NEVER  # asks how many
    # Types. Under `text` go the nouns that speak about a value without being one.
    nouns: Mapping[str, str] = field(default_factory=dict)
    unless: Mapping[str, str] = field(default_factory=dict)  # words that rule a type out
    borrowed: str = NEVER  # phrases whose noun counts only in this language's prose...
    false_friend: str = NEVER  # ...and those in which another language's noun doesn't count there
    day: str = NEVER  # a phrase that asks for a date...
    day_of: str = NEVER  # ...except beside these words
    plural: str = NEVER  # the ending of a noun of `nouns`
    date_and_time: str = NEVER
    month_and_year: str = NEVER
    format: str = NEVER
    in_money: str = NEVER
    month_by_name: str = NEVER
    year_letter: str = NEVER  # in a layout: DD/MM/AAAA
    lasting: str = NEVER  # around the parts of a length of time
    # Units
    declares: str = NEVER  # a part of a sentence that may name the unit
    unit_label: str = NEVER
    in_currency: str = NEVER  # its last group to match is the currency
    not_currency: str = NEVER
    cents: str = NEVER
    scaled: str = NEVER  # "in thousands"
    percent: str = NEVER
    or_percent: str = NEVER
    fraction: str = NEVER
    decimal: str = NEVER
    share: str = NEVER  # nouns that are one...
    not_share: str = NEVER  # ...and that aren't, though they go from 0 to 100
    to: str = NEVER  # between a range's ends
    thousand: str = NEVER
    # Secrets
    secret: str = NEVER
    about_secret: str = NEVER  # in a field that speaks of a secret, or only shares its word
    cursor: str = NEVER  # a token for paging
    also_number: str = NEVER  # secrets' names that, for a number, may mean something else...
    opens: str = NEVER  # ...except beside these words
    # Standard codes
    codes: Mapping[str, str] = field(default_factory=dict)  # the nouns of each type
    code: str = NEVER
    code_of: str = NEVER  # has a {noun} slot
    of: str = NEVER
    letters: str = NEVER
    other_code: str = NEVER  # a code of another sort, or a name that will do as well
    alpha_3: str = NEVER
    lowercase: str = NEVER
    uppercase: str = NEVER
    # Prose. These read text as it was written.
    example: str = NEVER  # before one
    default: str = NEVER
    such_as: str = NEVER  # before a legend's first name...
    use: str = NEVER  # ...or its first code
    stands_for: str = NEVER
    etc: str = NEVER
    some_of: str = NEVER  # the legend is incomplete
    only_these: str = NEVER  # before a list of every value
    not_label: str = NEVER  # "(min=1, max=100)"
    abbreviation: str = NEVER  # its full stop ends no sentence
    filler: str = NEVER  # opens a description and says nothing
