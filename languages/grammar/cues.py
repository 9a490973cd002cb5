"""The words that the agent looks for in commands and in tools, as patterns. Most read folded text."""

from dataclasses import dataclass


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


@dataclass(frozen=True)
class Hints:
    """Words that are looked for whatever the command's language."""

    # In a requirement's name or question, or just before a value.
    start: str
    end: str
    least: str
    most: str
    identifier: str  # its value has digits
    catch_all: str  # an option for whatever fits no other
    generic_name: str = ""  # says nothing of what it identifies
    two_parts: str = ""  # wants a place with its region
    code: str = ""  # wants a code and not a name
    age: str = ""  # is in years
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


@dataclass(frozen=True)
class Phrasing:
    """What training adds to commands. These are no patterns: `|` separates wordings, and a likelier one repeats."""

    connectives: str  # between two requests
    corrections: str
    last_item: str
    exclusions: str = ""
    with_without: str = ""
    pauses: str = ", |, | |... "  # before a correction
