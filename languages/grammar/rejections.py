"""The words in which a system refuses a call. They are folded, but for keys."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rejections:
    keys: dict[str, str]  # of an error's JSON, by the usual key that each stands for
    nouns: dict[str, str]  # by which a message names a value of each type
    about_form: str  # a pattern: the system minds how the value is written
