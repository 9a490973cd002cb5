"""What keeps a command out of a catalog, whose examples are shown to every user of a tool."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from despachante.agents.acting.auditing import may_hide_anywhere, private_words
from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.agents.filling.passages import is_prose, passages, takes_text
from despachante.agents.filling.weighing import stems
from despachante.tools.redaction import MASK, conceal, mask_cpfs
from despachante.tools.tool import Requirement, Tool
from despachante.values.cues import ANY

LONGEST_NAME = 6  # words; a longer text is free text, whatever its requirement is called


def private_in_text(command: Command, tools: Sequence[Tool], numbers: Collection[str]) -> str | None:
    """Why the command can't be shown, whichever tool it is for. `numbers` are known to be no phone numbers."""
    text = command.text
    if MASK in text:
        return "part of it is masked"
    if mask_cpfs(text) != text:
        return "it holds a CPF"
    # "I forgot my password" gives none away, but any word after it may be one.
    named = re.search(ANY.secret, command.folded)
    secrets = {secret for tool in tools for secret in tool.transport.real.secrets}
    if (named and stems(text[named.end() :])) or conceal(text, secrets) != text:
        return "it may hold a secret"
    if command.find("email") or any(text[one.start : one.end] not in numbers for one in command.find("phone")):
        return "it holds an e-mail address or a phone number"
    return "it holds free text" if passages(command) else None


def sensitive_in_call(command: Command, call: Call, tool: Tool) -> str | None:
    """Why it can't be shown, if it may stand for this call."""
    if may_hide_anywhere(tool):
        return f"{tool.name} takes a secret or a sensitive text, which any word may be"
    if private_words(call, tool, command) or any(one.sensitive for one, _ in _given(call, tool)):
        return "it holds a sensitive value"
    return None


def private_in_call(command: Command, call: Call, tool: Tool) -> str | None:
    """The same for the right tool. What a wrong one takes for free text is only a misreading."""
    texts = ((one, str(value)) for one, value in _given(call, tool) if takes_text(one))
    free = any(is_prose(one) or len(value.split()) > LONGEST_NAME for one, value in texts)
    return sensitive_in_call(command, call, tool) or ("it holds free text" if free else None)


def _given(call: Call, tool: Tool) -> Iterator[tuple[Requirement, Any]]:
    for one in tool.requirements:
        if (value := call.values.get(one.name)) not in (None, one.schema.get("default")):
            yield one, value
            for row in (row for row in value if isinstance(row, dict)) if isinstance(value, list) else ():
                yield from ((item, row[key]) for item in one.items if (key := (item.path or (item.name,))[0]) in row)
