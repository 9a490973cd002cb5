"""Puts calls, questions and refusals into the user's language."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from despachante.agents.calls import Call, Doubt, Problem
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.entities import field_of
from despachante.tools.redaction import MASK, conceal
from despachante.tools.tool import Requirement, Tool
from despachante.tools.transports.masking import is_hidden, secrets_among

LISTED = 8


def marked(text: str, tool: Tool, phrases: Phrasebook) -> str:
    return f"{text} {phrases.simulated}" if tool.simulated else text


def problem(found: Problem, phrases: Phrasebook) -> str:
    return phrases.problems[found.reason].format(text=found.text, limit=found.limit).strip()


def doubt(found: Doubt, tools: Mapping[str, Tool], phrases: Phrasebook) -> str:
    rival = tools.get(found.text) if found.reason == "tool" else None
    return phrases.doubts[found.reason].format(text=rival.title if rival else found.text)


def show(requirement: Requirement, value: Any, phrases: Phrasebook) -> str:
    if is_hidden(requirement):
        return MASK
    if isinstance(value, list):
        return "; ".join(show(requirement, item, phrases) for item in value)
    if isinstance(value, dict) and requirement.items:
        said = ((one, field_of(value, one.name)) for one in requirement.items)
        return ", ".join(f"{one.label} {show(one, own, phrases)}" for one, own in said if own is not None)
    if isinstance(value, bool):
        return phrases.true if value else phrases.false
    if requirement.type == "date":
        with suppress(ValueError):
            return date.fromisoformat(str(value)).strftime(phrases.date)
    if isinstance(value, float) or (isinstance(value, int) and requirement.type == "money"):
        text = f"{value:,.2f}" if requirement.type == "money" and round(value, 2) == value else str(value)
        return text.translate(str.maketrans(",.", ".,")) if phrases.decimal_comma else text
    return " ".join(str(value).split())


def summary(calls: Sequence[Call], tools: Mapping[str, Tool], phrases: Phrasebook) -> str:
    """Every value that would be sent, defaults included, and then the doubts."""
    lines = [phrases.understood]
    for call in calls:
        tool = tools[call.name]
        lines.append(marked(tool.title, tool, phrases))
        values = conceal(call.values, secrets_among(tool, call.values))
        for requirement in tool.requirements:
            if (value := values.get(requirement.name, requirement.schema.get("default"))) is not None:
                lines.append(f"  {requirement.label}: {show(requirement, value, phrases)}")
    doubts = [one for call in calls for one in call.doubts if one.reason != "low"]  # what follows says that
    return "\n".join([*lines, *dict.fromkeys(doubt(one, tools, phrases) for one in doubts)])


def question(call: Call, tool: Tool, phrases: Phrasebook) -> str:
    """Asks for the call's first missing value, in the tool's own words."""
    requirement = next(one for one in tool.requirements if one.name == call.missing[0])
    if found := call.problems.get(requirement.name):
        asked = f"{problem(found, phrases)} {requirement.question}"
    else:
        asked = phrases.ask.format(question=requirement.question)
    if requirement.type == "enum" and len(requirement.options) <= 2 * LISTED:
        asked += " " + phrases.options.format(options=", ".join(str(option.value) for option in requirement.options))
    may_skip = found and found.reason != "wanted" and not requirement.required
    return f"{asked} {phrases.may_skip}" if may_skip else asked


def abilities(tools: Sequence[Tool], nearest: Sequence[str], phrases: Phrasebook) -> str:
    if not tools:
        return phrases.no_tools
    listed = tools if len(tools) <= LISTED else sorted(tools, key=lambda tool: tool.name not in nearest)[:LISTED]
    lines = [phrases.no_tool, *(marked(f"- {tool.description or tool.title}", tool, phrases) for tool in listed)]
    return "\n".join(lines if len(tools) <= LISTED else [*lines, phrases.more_tools.format(count=len(tools) - LISTED)])
