"""Greetings, thanks and calls for help, which are neither commands nor values."""

import re
from dataclasses import replace
from operator import attrgetter

from despachante.agents.calls import Interpretation
from despachante.agents.conversation import Reply
from despachante.agents.dialogue.fragments import COURTESY, WORDS
from despachante.agents.dialogue.replying import say, waiting
from despachante.agents.dialogue.turn import Turn
from despachante.agents.dialogue.turning import is_served
from despachante.agents.replies import wording
from despachante.languages import PHRASEBOOKS, in_any
from despachante.values import fold

KINDS = ("help", "greeting", "thanks")  # "hi, what can you do?" is the first of these that it holds
LONGEST = 10  # words
EXAMPLES = 4
_ANY = "|".join([*(in_any(PHRASEBOOKS, attrgetter(kind)) for kind in KINDS), COURTESY, WORDS["yes"]])


def small_talk(message: str) -> tuple[str, str] | None:
    """The kind and the language of a message that is nothing but small talk."""
    text = " ".join(re.findall(r"\w+", fold(message)))
    if len(text.split()) > LONGEST or not re.fullmatch(rf"(({_ANY}) )+", f"{text} "):
        return None
    held = ((kind, code) for kind in KINDS for code, book in PHRASEBOOKS.items() if _holds(text, getattr(book, kind)))
    return next(held, None)


def is_for_a_tool(found: Interpretation) -> bool:
    """A catalog may have a tool of its own for greetings or for help. "Hi" is never a value."""
    return is_served(found) and not any(call.missing or call.evidence or call.mentions for call in found.calls)


def chat(turn: Turn) -> Reply:
    """Whatever was waiting still is."""
    kind, language = small_talk(turn.text) or ("help", turn.language)
    if turn.state.calls:
        return waiting(turn, turn.state.calls).after(turn.phrases.small_talk[kind])
    turn.state.suggestions = []
    if not turn.message.locale and not _holds(fold(turn.text), getattr(turn.phrases, kind)):
        turn.language = turn.state.language = language
    phrases, examples = turn.phrases, [] if kind == "thanks" else _examples(turn)
    lines = [phrases.small_talk[kind]]
    if kind == "help" or (kind == "greeting" and not examples):
        lines.append(wording.abilities(turn.toolbox, (), replace(phrases, no_tool=phrases.abilities)))
    if examples:
        lines += [phrases.try_saying, *(f"- {one}" for one in examples)]
    return replace(say(turn, "no_tool", "\n".join(lines)), examples=examples)


def _examples(turn: Turn) -> list[str]:
    """Of as many different tools as there are."""
    ranked = sorted((n, at, one) for at, tool in enumerate(turn.toolbox) for n, one in enumerate(tool.examples))
    return [one for *_, one in ranked[:EXAMPLES]]


def _holds(text: str, pattern: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text))
