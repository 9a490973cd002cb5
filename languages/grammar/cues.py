"""Words that change what the values beside them mean, as patterns over folded text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cues:
    through: str  # between the ends of a range
    between: str  # before a range whose ends are joined by `also`
    also: str  # between the items of a list
    becomes: str  # a `through` that may also mean a change: "from Monday to Friday"
    lower: tuple[str, str]  # before and after a value that is a lower bound
    upper: tuple[str, str]
    strict: str  # a bound that leaves its own value out
    excluding: tuple[str, str]  # before and after what is left out
    denying: tuple[str, str]  # the same, but not a request for all the rest
    asks_exclusions: str  # in a question
    clause: str  # where a further request could start
