"""The phases of a conversation, the kinds of message, and what each kind does in each phase."""

from collections.abc import Callable

from despachante.agents.command import check_command
from despachante.agents.conversation import Reply
from despachante.agents.dialogue.fragments import plain_word, says_only
from despachante.agents.dialogue.moves import answer, begin, cancel, decline, edit, follow, skip
from despachante.agents.dialogue.replying import repeat, retell
from despachante.agents.dialogue.running import confirm
from despachante.agents.dialogue.turn import Turn

Move = Callable[[Turn], Reply]


def nothing(turn: Turn) -> Reply:
    return repeat(turn, turn.phrases.nothing_pending)


def too_late(turn: Turn) -> Reply:
    return repeat(turn, turn.phrases.too_late) if turn.state.wrote else nothing(turn)


def stale(turn: Turn) -> Reply:
    return repeat(turn, turn.phrases.stale)


def ask_again(turn: Turn) -> Reply:
    return repeat(turn, turn.phrases.not_understood)


# fmt: off
PHASES =            ("idle",   "asking",  "confirming", "finished")
TABLE: dict[str, tuple[Move, Move, Move, Move]] = {
    "text":         (begin,    answer,    answer,       follow),
    "yes":          (retell,   answer,    confirm,      retell),
    "no":           (too_late, decline,   cancel,       too_late),
    "cancel":       (too_late, cancel,    cancel,       too_late),
    "skip":         (begin,    skip,      answer,       follow),
    "dont_know":    (begin,    ask_again, ask_again,    follow),
    "courtesy":     (nothing,  ask_again, ask_again,    nothing),
    "tool":         (begin,    begin,     begin,        begin),
    "arguments":    (nothing,  edit,      edit,         edit),
    "confirm":      (stale,    stale,     confirm,      stale),
    "confirm_used": (retell,   retell,    retell,       retell),
    "confirm_old":  (stale,    stale,     stale,        stale),
    "empty":        (nothing,  nothing,   nothing,      nothing),
}
# fmt: on


def move_for(turn: Turn) -> Move:
    return TABLE[kind_of(turn)][PHASES.index(turn.state.phase)]


def kind_of(turn: Turn) -> str:
    message, state = turn.message, turn.state
    if message.confirm in turn.receipts:
        return "confirm_used"
    if message.confirm is not None:
        return "confirm_old" if state.pending and message.confirm != state.pending else "confirm"
    if message.arguments is not None:
        return "arguments"
    if message.tool is not None and (message.command or state.command):
        return "tool"
    if message.command is None:
        return "empty"
    return plain_word(check_command(message.command)) or says_only(message.command) or "text"
