"""The words in which systems describe their tools and refuse calls, as patterns over folded text."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Wording:
    flags: dict[str, bool] = field(default_factory=dict)
    secret: str = ""  # ends the name of a variable that holds one
    vague: str = ""  # a word that, as a question, says nothing of what to look for
    asks: tuple[str, ...] = ()  # over a question as written, less its mark; the group is the noun that it asks for
    # Whether a GET changes something.
    reads: str = ""  # starts the name or description of one that doesn't
    action: str = ""  # a verb of change that can be nothing else
    opens_name: str = ""  # a verb of change when it starts a name
    makes_noun: str = ""  # after such a verb, makes a noun of it: "transfer history"
    lead: str = ""  # what may come before the verb that starts a description
    opens_prose: str = ""
    ends_prose: str = ""
    # Names for operations that have none.
    verbs: dict[str, str] = field(default_factory=dict)  # by HTTP method
    by: str = ""
    small: str = ""  # left out of a name
    dangling: str = ""  # can't end one
    # What an API calls its fields and parameters, with `_` between words.
    plurals: tuple[tuple[str, str], ...] = ()  # an ending, and that of the singular
    record_name: tuple[str, ...] = ()  # the fields that name a record, the most telling first
    last_resort: str = ""  # names a record that has none of those
    also_called: dict[str, str] = field(default_factory=dict)  # a path's parameter, and the field that it may mean
    telling: str = ""  # a field worth a column
    search: str = ""  # the last step of a path that searches
    searched: str = ""  # the parameter with the words to find
    own: str = ""  # the last step of the path of the caller's own record
    rows: str = ""
    page: str = ""
    from_zero: str = ""  # in the description of a page's number
    page_size: str = ""
    offset: str = ""
    cursor: str = ""
    next: str = ""  # the field with the next page's cursor or address
    more: str = ""
    total: str = ""


@dataclass(frozen=True)
class Rejections:
    """The words in which a system refuses a call. They are folded, but for keys."""

    keys: dict[str, str]  # of an error's JSON, by the usual key that each stands for
    nouns: dict[str, str]  # by which a message names a value of each type
    about_form: str  # a pattern: the system minds how the value is written
