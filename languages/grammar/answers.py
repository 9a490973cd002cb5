"""How people ask about a reply's rows, and how the answer is worded."""

from dataclasses import dataclass, field
from typing import Literal

from despachante.languages.grammar.text import NEVER


@dataclass(frozen=True)
class Extreme:
    pattern: str
    operation: Literal["most", "least"]
    meaning: str = ""  # of the field that it compares, where the command names none


@dataclass(frozen=True, kw_only=True)
class Questions:
    """Patterns over folded text."""

    count: str
    sum: str
    total: str  # a sum where the rows have an amount, and else a count
    average: str
    extremes: tuple[Extreme, ...]  # the first that fits counts
    several: str  # from the start of an extreme, shows that more than one row is wanted
    ascending: str
    descending: str
    by: str  # groups the rows by a field
    who: str
    asks: str  # any other question word
    overdue: str
    about: str  # beside words to look for in a text
    having: str
    negation: str
    prefix: str = NEVER  # a negation inside a word
    either: str
    of: str  # before a word that may be part of a title
    older: str = NEVER  # bounds on an age, where they are not the usual ones
    newer: str = NEVER
    temporal: str  # a bound that only dates take
    idle_phrases: str  # looked for before any of the above
    idle: str  # a word that says nothing of which rows
    things: str  # a noun for rows of any kind
    verb: str  # where an order has its verb, whichever that is
    head: str  # captures the noun that a tool's description is about
    plural: str  # the ending of one
    ending: str  # what inflection adds to a stem
    attached: str = NEVER  # to the end of a name, and no part of it
    noun_first: bool = False  # before its adjectives
    postposed: bool = False  # "not", "about" and "by" follow what they apply to
    plainly: str  # a template: the order to list something
    singly: str  # and to show one record

    # Whole messages after a read.
    more: str
    everything: str
    last: str  # alone, it points at a row that was shown
    # Parts of them.
    narrows: str
    replaces: str
    widens: str

    meanings: dict[str, str]  # the words for what a field holds, in commands and in systems' keys
    states: dict[str, str]  # the same for its values
    # Systems' keys, in words: a page's `size` and `place`, signs of one `onward`, the `total`, and the `rows`.
    paging: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Answers:
    labels: dict[str, str]  # by meaning, for a field whose catalog gives none
    states: dict[str, str]
    rows: tuple[str, str, str]  # none, one, several
    at_least: str
    found: str
    counted: str
    figures: dict[str, str]  # by operation
    ordered: dict[str, str]
    earliest: dict[str, str]  # the same, by a date
    sorted: dict[str, str]  # where all the rows are shown
    blank: str
    conditions: dict[str, tuple[str, str]]  # by test: as it is, and negated
    bounds: dict[str, str]
    either: str
    count_label: str
    shown: str
    say_more: str
    no_more: str
    may_be_more: str
    past_limit: str
    cut: str
    refusals: dict[str, str]
