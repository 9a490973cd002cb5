"""The sentences that each language has to supply."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Phrasebook:
    code: str  # of the language
    # Patterns over folded text. Only a message made of nothing else counts.
    yes: str
    no: str
    cancel: str
    skip: str
    dont_know: str
    courtesy: str
    greeting: str
    thanks: str
    help: str
    not_cancel: str = ""  # a word that its accent alone tells from one of `cancel`; not folded
    # Patterns for parts of a message.
    follows: str  # opens a variation on the last call
    follows_last: str  # closes one
    correction: str  # marks a message that is meant in place of the last call
    fillers: str  # words that add nothing to the values beside them
    relative: str  # counts from the last call's date, and not from today
    having: str
    lacking: str
    having_order: str = r"\b({word}) {subject}\b"  # where those two stand
    oneself: str
    about_the_chat: str  # a chat front end asks for a title or tags for the conversation itself
    copula: str = ""  # introduces an answer; not folded
    order: str = ""  # a whole message that is a command by its form, where the verb doesn't come first
    script: str = ""  # a letter that no other language writes
    date_units: dict[str, str] = field(default_factory=dict)  # follow the digits of a month or a year

    true: str
    false: str
    date: str  # for strftime
    decimal_comma: bool

    understood: str
    confirm: str
    check: str
    ask: str
    options: str
    may_skip: str
    which_one: str
    nearest: str
    plan: str  # heads the rows of a bulk call
    from_step: str  # a value that an earlier call will give
    not_looked_up: str
    look_up_failed: str
    not_understood: str
    nothing_pending: str
    stale: str
    repeated: str
    interrupted: str
    unseen_doubt: str
    cancelled: str
    rest_cancelled: str
    too_late: str
    dropped: str
    taken_as_text: str  # an answer that would also do as a command
    no_tool: str
    no_tools: str
    did_you_mean: str
    did_you_mean_one_of: str
    small_talk: dict[str, str]  # the answer to a greeting, to thanks and to a call for help
    try_saying: str
    abilities: str
    more_tools: str
    done: str
    accepted: str
    simulated: str
    no_endpoint: str
    no_identity: str
    respelled: str
    proposal: str
    writes_refused: str
    problems: dict[str, str]  # why a value is refused
    doubts: dict[str, str]
    failures: dict[str, str]  # why a call failed
    labels: dict[str, str]  # for the console
