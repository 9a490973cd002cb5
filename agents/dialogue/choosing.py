"""Choosing from what the last reply offered: a tool that may have been meant, or one of several records."""

from collections.abc import Sequence

from despachante.agents.calls import Interpretation, Record
from despachante.agents.command import CommandError
from despachante.agents.conversation import Reply
from despachante.agents.dialogue.moves import asked_now, follow, in_hand, read_again, settle_choice
from despachante.agents.dialogue.replying import describe, repeat
from despachante.agents.dialogue.turn import Turn
from despachante.agents.linking.matching import picked
from despachante.agents.linking.words import content
from despachante.agents.replies.wording import LISTED


def accept(turn: Turn) -> Reply:
    """A yes takes the first suggestion, unless a script wrote it for some other question."""
    if turn.message.scripted and turn.text:
        return reject(turn)
    return read_again(turn, turn.state.suggestions[_chosen(turn, turn.state.suggestions)])


def take_up(turn: Turn) -> Reply:
    """A message after suggestions: one of them by its place or its title, or else something new."""
    tools = [turn.tools[name] for name in turn.state.suggestions]
    offered = [Record("", tool.name, tool.title, names=(tool.title,)) for tool in tools]
    meant = picked(turn.text, offered, turn.language)
    # A word or two of a title choose; a sentence is a new command, whatever words it shares.
    if len(meant) == 1 and len(content(turn.text, turn.language)) <= len(meant[0].label.split()):
        return read_again(turn, meant[0].value)
    turn.state.suggestions = []
    return follow(turn)


def reject(turn: Turn) -> Reply:
    turn.state.suggestions = []
    return describe(turn, Interpretation([]))


def choose(turn: Turn) -> Reply:
    call, asked = turn.state.calls[in_hand(turn.state.calls)], asked_now(turn)
    if not (choices := call.choices.get(asked.name, [])[:LISTED] if asked else []):
        return repeat(turn, turn.phrases.not_understood)
    return settle_choice(turn, [choices[_chosen(turn, choices)]])


def _chosen(turn: Turn, choices: Sequence[object]) -> int:
    if (choice := turn.message.choice or 0) not in range(len(choices)):
        raise CommandError(f"`choice` is {choice}, and must be from 0 to {len(choices) - 1}.")
    return choice
