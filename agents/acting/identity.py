"""What a call takes from the caller, and never from the command."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from despachante.agents.calls import Call, Doubt
from despachante.agents.conversation import Caller
from despachante.agents.filling.building import settle
from despachante.languages import PHRASEBOOKS
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import other_spellings, spell
from despachante.tools.tool import Requirement, Tool
from despachante.values import fold

_ONESELF = re.compile(rf"(?<!\w)({'|'.join(book.oneself for book in PHRASEBOOKS.values())})(?!\w)")


def claim(claims: Mapping[str, Any], name: str) -> Any:
    """By its whole name, which may be a URL, or else by a dotted path: `realm_access.roles`."""
    if name in claims:
        return claims[name]
    outer, _, inner = name.partition(".")
    return claim(claims[outer], inner) if isinstance(claims.get(outer), dict) else None


def lacking(tool: Tool, caller: Caller) -> list[str]:
    """What the tool needs of the caller's credential, and doesn't find there."""
    needs = [one.from_caller for one in tool.requirements if one.from_caller and _own(one, caller) is None]
    return [*needs, "JWT"] if tool.transport.forwards_token and not caller.token else needs


def bind(call: Call, tool: Tool, caller: Caller) -> None:
    """Puts in the caller's own values. A command that names somebody else's is put in doubt."""
    bound = [one for one in tool.requirements if one.from_caller]
    for requirement in bound:
        name, own = requirement.name, _own(requirement, caller)
        read, said = call.values.pop(name, None), call.problems.pop(name, None) or call.evidence.pop(name, None)
        call.alternatives.pop(name, None)
        same = own is not None and (read == own or read in other_spellings(requirement, own))
        if own is not None:
            call.values[name] = read if same else own
        if said and not same and not _ONESELF.search(fold(said.text)):
            call.doubts.append(Doubt("identity", said.text))
    if bound:
        settle(call, tool)


def on_behalf(tool: Tool, caller: Caller) -> Tool:
    """The tool with the caller's token, if its system takes that."""
    token = caller.token if tool.transport.forwards_token else None
    return replace(tool, transport=tool.transport.on_behalf(token)) if token else tool


def _own(requirement: Requirement, caller: Caller) -> Any:
    value = claim(caller.claims, requirement.from_caller)
    with suppress(Invalid):
        return None if value in (None, "", []) else spell(requirement, value)
    return None
