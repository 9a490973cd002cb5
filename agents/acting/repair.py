"""What to try after a system has refused one value of a call."""

import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from despachante.agents.calls import Call, Doubt, Problem
from despachante.agents.filling.building import settle
from despachante.languages import in_any
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import other_spellings, spell
from despachante.tools.tool import Tool
from despachante.tools.transports.blame import Blame
from despachante.tools.transports.masking import is_hidden
from despachante.tools.transports.reply import REJECTIONS
from despachante.values import fold
from despachante.values.time.layouts import find_layout

MOST_ROUNDS = 3  # times that one call goes back to the user

# "No data for that day" is not cured by writing the day another way.
_ABOUT_FORM = re.compile("^$|##|" + in_any(REJECTIONS, lambda one: one.about_form))


def respellings(fault: Blame, call: Call) -> list[Any]:
    """Other ways to write the refused value, if its form is what the system minds."""
    requirement = fault.requirement
    if (value := call.values.get(requirement.name)) is None or is_hidden(requirement):
        return []
    layout = find_layout(fault.reason)
    if layout and layout.type == requirement.type:
        # The layout that the system names and no other, or the day might be taken for the month.
        others = []
        with suppress(Invalid):
            others = [spell(replace(requirement, schema={"type": "string", "format": str(layout)}), value)]
    else:
        others = other_spellings(requirement, value) if _ABOUT_FORM.search(fold(fault.reason)) else []
    return [other for other in others if other != value and other not in call.refused.get(requirement.name, ())]


def mend(call: Call, tool: Tool, fault: Blame, phrases: Phrasebook) -> Call | None:
    """The call with another value for the user to approve, or with that one value to ask for. None: give up."""
    if sum(map(len, call.refused.values())) >= MOST_ROUNDS:
        return None
    call, name = deepcopy(call), fault.requirement.name
    spellings = respellings(fault, call) if tool.effect == "write" else []  # a read has been through them
    value, evidence = call.values.get(name), call.evidence.get(name)
    refused = call.refused.setdefault(name, [])
    refused.append(value)
    runner_up = next((one for one in call.alternatives.get(name, ()) if one.value not in refused), None)
    call.doubts = []
    if spellings:
        call.values[name] = spellings[0]
    elif fault.requirement.from_caller:
        return None
    elif runner_up and not is_hidden(fault.requirement):  # nobody could check a proposal that is masked
        call.values[name], call.evidence[name] = runner_up.value, runner_up.evidence
    else:
        call.values.pop(name, None)
        call.evidence.pop(name, None)
        text = evidence.text if evidence else str(value)
        call.problems[name] = Problem("wanted" if value is None else "rejected", text, sentence(fault.reason))
        return settle(call, tool)
    proposal = phrases.proposal.format(old=value, new=call.values[name], reason=sentence(fault.reason))
    call.doubts.append(Doubt("changed", " ".join(proposal.split())))
    return settle(call, tool)


def sentence(text: str) -> str:
    return text if not text or text[-1] in ".!?…" else f"{text}."
