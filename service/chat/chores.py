"""A chat front end's own requests: a title, tags, a summary. They quote the user's commands, and must run none."""

import re
from collections.abc import Sequence

from despachante.languages import PHRASEBOOKS, in_any
from despachante.service.chat.bodies import MODEL, ChatMessage
from despachante.service.chat.markdown import MARK
from despachante.values import fold

READ_CHARACTERS, TITLE_CHARACTERS = 20_000, 60
_ABOUT_THE_CHAT = re.compile(in_any(PHRASEBOOKS, lambda book: book.about_the_chat))
# A transcript names its speakers by the protocol's roles.
_USER, _ASSISTANT = re.compile(r"(?im)^[^\w\n]{0,8}user: *(.*)"), re.compile(r"(?im)^[^\w\n]{0,8}(assistant|ai):")


def chore_reply(messages: Sequence[ChatMessage]) -> str | None:
    """None for a person's message. Else the first command, which makes as good a title as can be had."""
    typed = [one.text[:READ_CHARACTERS] for one in messages if one.role == "user"] or [""]
    told = "\n".join(one.text for one in messages if one.role in ("system", "developer"))[:READ_CHARACTERS]
    last, quoted = typed[-1], _USER.search(typed[-1])
    if "<chat_history>" in last or MARK.search(last) or (quoted and _ASSISTANT.search(last)):
        commands = [quoted[1]] if quoted else []
    elif _ABOUT_THE_CHAT.search(fold(last)):
        commands = typed[:-1]
    elif _ABOUT_THE_CHAT.search(fold(told)):
        commands = typed
    else:
        return None
    return " ".join("".join(commands[:1]).split())[:TITLE_CHARACTERS] or MODEL.title()
