"""The words that the agent looks for in commands and in tools, as patterns. Most read folded text."""

from dataclasses import dataclass

from despachante.languages.grammar.text import NEVER


@dataclass(frozen=True)
class Cues:
    """Words that change what the values beside them mean."""

    currency: str  # of an amount that raises no doubt
    through: str  # between the ends of a range
    between: str  # before a range whose ends are joined by `also`
    also: str  # between the items of a list
    becomes: str  # a `through` that may also mean a change: "from Monday to Friday"
    changes_to: str  # between an old value and the new one, and never a range
    lower: tuple[str, str]  # before and after a value that is a lower bound
    upper: tuple[str, str]
    strict: str  # a bound that leaves its own value out
    reversing: str  # before a bound, makes it the other one: "not above"
    excluding: tuple[str, str]  # before and after what is left out
    denying: tuple[str, str]  # the same, but not a request for all the rest
    contrast: str  # from "all" to a "but", after which a value is likely an exception
    relative: str  # a change by an amount, in a command or in a tool's words
    absolute: tuple[str, str]  # before and after the value that such a change ends at
    asks_exclusions: str  # in a question
    clause: str  # where a further request could start
    then: str  # a word between that place and the request's verb
    saying: str  # marks its group `text` as someone's words, to be passed on whole
    telling: str  # the same, where the words may also be the request's own
    next_item: str  # between two objects of a list; it reads accents, as "é" is no "e"
    counts: tuple[str, str]  # between a number and the thing that it counts, where the number is first and last
    adding: str  # asks for more in a list
    removing: str
    only: str  # asks for a new list in place of the old one
    restating: str  # gives an item's values anew
    swapping: tuple[str, ...]  # each with the groups `old` and `new`
    list_talk: str  # a word that says nothing of which items are meant
    numbering: tuple[str, str]  # before and after a number that names a thing, and counts nothing: "na mesa 14"
    respectively: str  # pairs the items of two lists
    every: str  # before the name of a list of options, asks for them all
    changes_from: str = NEVER  # before an old value
    plurals: tuple[tuple[str, str], ...] = ()  # the endings of a singular and of its plural
    particle: str = NEVER  # attached to the end of a name
    verb_last: bool = False


@dataclass(frozen=True)
class Hints:
    """Words that are looked for whatever the command's language."""

    # In a requirement's name or question, or just before a value.
    start: str
    end: str
    least: str
    most: str
    due: str  # a deadline, which lasts through its day
    identifier: str  # its value has digits
    catch_all: str  # an option for whatever fits no other
    generic_name: str = ""  # says nothing of what it identifies
    two_parts: str = ""  # wants a place with its region
    code: str = ""  # wants a code and not a name
    age: str = ""  # is in years
    prose: str = ""  # takes free text; each match is a stem, which a command may repeat as a label
    heading: str = ""  # takes the shorter of two texts
    quantity: str = ""  # says how many of an item
    # In a tool's description, and in a command: the two ends of a ranking.
    highest: str = ""
    lowest: str = ""
    newest: str = ""
    oldest: str = ""
    # In a command.
    sorry: str = ""  # takes the last value back
    rather_than: str = ""  # rules the next value out
    deadline: str = ""  # before an end that says nothing of a start
    with_or_without: str = ""
    denial: str = ""
    last_item: str = ""  # the "and" of a list
    joining_particle: str = ""  # the same, attached to a word
    further: str = ""  # anywhere between the values of two calls
    name_particle: str = ""  # inside a proper name
    function_word: str = ""
    syllable: str = ""  # a letter of a script whose particles attach to the word
    attached: str = ""  # how such a particle, or a verb's ending, starts


@dataclass(frozen=True)
class Phrasing:
    """What training adds to commands. These are no patterns: `|` separates wordings, and a likelier one repeats."""

    connectives: str  # between two requests
    corrections: str
    last_item: str
    exclusions: str = ""
    with_without: str = ""
    pauses: str = ", |, | |... "  # before a correction
