"""What the audit keeps of a call: everything but sensitive values."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote
from uuid import uuid4

from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.agents.conversation import Caller, State
from despachante.agents.replies.showing import request_line
from despachante.store.audit import Record
from despachante.tools.redaction import MASK, conceal, map_json, mask_cpfs
from despachante.tools.schemas.arguments import nest
from despachante.tools.tool import Tool
from despachante.tools.transports.masking import is_hidden, masked_with_defaults, secrets_among
from despachante.values import KINDS


def may_hide_anywhere(tool: Tool) -> bool:
    """Free text has no shape, so a password that the reader didn't take can't be told from the other words."""
    return any(is_hidden(one) or (one.sensitive and one.type == "text") for one in tool.requirements)


def private_words(call: Call, tool: Tool, message: Command | None) -> list[str]:
    """The words that gave, or could have given, the call's sensitive values."""
    sensitive = {one.name: one for one in tool.requirements if one.sensitive}
    public = {evidence.text for name, evidence in call.evidence.items() if name not in sensitive}
    words = []
    for name, requirement in sensitive.items():
        readings = [call.evidence.get(name), call.problems.get(name)]
        words += [one.text for one in readings if one] + [one.evidence.text for one in call.alternatives.get(name, ())]
        if isinstance(value := call.values.get(name), str | int | float):
            words.append(str(value))
        if message and requirement.type in KINDS:  # the reader may have missed it
            found = (message.evidence(match.start, match.end).text for match in message.find(requirement.type))
            words += [text for text in found if not any(text in other for other in public)]
    return words


def record(call: Call, tool: Tool, caller: Caller, state: State) -> Record:
    hidden = {one.name: one for one in tool.requirements if one.sensitive}
    shown = {one.name for one in tool.requirements if one.type == "cpf" and not one.sensitive}
    values = {
        name: MASK if name in hidden else value if name in shown else map_json(_without_cpfs, value)
        for name, value in conceal(call.values, secrets_among(tool, call.values)).items()
    }
    said = [text for text in (state.command, *state.replies) if text]
    messages = [MASK if state.secret else _without(state.private, text) for text in said]
    arguments = masked_with_defaults(tool, nest(tool, values))
    request = request_line(Call(call.name, values), tool)
    return Record(str(uuid4()), caller.name, messages, tool.name, tool.effect, tool.simulated, arguments, request)


def further(entry: Record, request: str, state: State) -> Record:
    """Of a read that the entry's call led to. The system chose its address, which may hold a sensitive value."""
    line = _without(state.private, unquote(request))
    return replace(entry, id=str(uuid4()), effect="read", arguments={}, request=line)


def _without(words: Sequence[str], text: str) -> str:
    # CPFs go first, as masking a number inside one would leave the rest unrecognisable.
    forms = sorted({mask_cpfs(word) for word in words if word.strip()}, key=len, reverse=True)
    pattern = rf"(?<![0-9])(?:{'|'.join(map(re.escape, forms))})(?![0-9])"
    return re.sub(pattern, MASK, mask_cpfs(text), flags=re.IGNORECASE) if forms else mask_cpfs(text)


def _without_cpfs(value: Any) -> Any:
    return value if (masked := mask_cpfs(str(value))) == str(value) else masked
