"""The words with which people point at a system's records."""

from dataclasses import dataclass

from despachante.languages.grammar.text import NEVER


@dataclass(frozen=True, kw_only=True)
class Pointing:
    """Patterns over folded text."""

    # Each of these is a whole word.
    idle: str  # tells no record from another
    article: str = NEVER
    glue: str  # says nothing of which tool is meant, either
    ordinals: dict[str, int]  # from the end, if negative
    counts: dict[str, int]  # as in "the first two"
    ordinal_mark: str  # follows digits
    plural: str  # an ending
    inflection: str = NEVER  # any other ending that leaves the word's meaning as it is
    particle: str = NEVER  # attaches to the end of any word

    # A mention, by its form. `{noun}` is a word for the kind of record, and `{nouns}` its plural alone.
    # `{ordinal}` and `{count}` are those above.
    named: str  # has the noun
    unnamed: str  # "the one about the printer", "the second", "12"
    pronoun: str
    asks_of_a_row: str = NEVER  # a question that is answered by showing one row of the last list
    personal: str  # those of the pronouns that may be a person
    but: str  # one word, between a group and what is left out of it
    every: str
    several: str  # marks a mention as one of a whole group
    mine: str  # the caller
    me: str  # the caller, or only who is asking
    of: str  # just before a name that describes another record
    about: str  # just before a subject, which is text to search for
    besides: str  # a name is to be added to those that a record has
    deleting: str  # a verb that does away with a record, as closing or cancelling it doesn't
    joins: str  # between two mentions
    into: str  # brings in the name at the end of a sentence: "… in Support"
