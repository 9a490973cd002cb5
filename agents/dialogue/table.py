"""The phases of a conversation, the kinds of message, and what each kind does in each phase."""

from collections.abc import Callable

from despachante.agents.command import check_command
from despachante.agents.conversation import Reply
from despachante.agents.dialogue.chatting import chat, small_talk
from despachante.agents.dialogue.choosing import accept, choose, reject, take_up
from despachante.agents.dialogue.fragments import plain_word, says_only
from despachante.agents.dialogue.moves import answer, begin, cancel, decline, edit, follow, give_up, greet, more, skip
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
PHASES =            ("idle",   "asking",  "confirming", "offering", "finished")
TABLE: dict[str, tuple[Move, Move, Move, Move, Move]] = {
    "text":         (begin,    answer,    answer,       take_up,    follow),
    "yes":          (retell,   answer,    confirm,      accept,     retell),
    "no":           (too_late, decline,   cancel,       reject,     too_late),
    "cancel":       (too_late, give_up,   cancel,       cancel,     too_late),
    "skip":         (begin,    skip,      answer,       begin,      follow),
    "dont_know":    (begin,    ask_again, ask_again,    reject,     follow),
    "courtesy":     (nothing,  ask_again, ask_again,    nothing,    nothing),
    "small_talk":   (greet,    chat,      chat,         greet,      greet),
    "tool":         (begin,    begin,     begin,        begin,      begin),
    "choice":       (nothing,  choose,    ask_again,    accept,     nothing),
    "more":         (nothing,  ask_again, ask_again,    more,       more),
    "arguments":    (nothing,  edit,      edit,         nothing,    edit),
    "confirm":      (stale,    stale,     confirm,      stale,      stale),
    "confirm_used": (retell,   retell,    retell,       retell,     retell),
    "confirm_old":  (stale,    stale,     stale,        stale,      stale),
    "empty":        (nothing,  nothing,   nothing,      nothing,    nothing),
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
    given = {
        "cancel": message.cancel,
        "choice": message.choice is not None,
        "more": message.more,
        "arguments": message.arguments is not None,
        "tool": message.tool is not None and (message.command or state.command),
    }
    if kind := next((kind for kind, is_given in given.items() if is_given), None):
        return kind
    if message.command is None:
        return "empty"
    word, chats = plain_word(check_command(message.command)), small_talk(message.command)
    # "Ok, thanks" agrees to a question, and only thanks where none was asked.
    if chats and not (word and (state.calls or state.suggestions)):
        return "small_talk"
    return word or says_only(message.command) or "text"
