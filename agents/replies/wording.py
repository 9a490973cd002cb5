"""Puts calls, questions and refusals into the user's language."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from itertools import groupby
from typing import Any

from despachante.agents.calls import Call, Doubt, Problem, Record
from despachante.agents.conversation import Choice
from despachante.agents.replies.meanings import ANSWERS, meaning_of, translated_state
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.tools.entities import field_of
from despachante.tools.redaction import MASK, conceal
from despachante.tools.tool import Requirement, Tool, words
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
    if requirement.type == "datetime":
        with suppress(ValueError):
            moment = datetime.fromisoformat(str(value))
            return moment.strftime(f"{phrases.date} %H:%M{':%S' if moment.second else ''}")
    if isinstance(value, float) or (isinstance(value, int) and requirement.type == "money"):
        text = f"{value:,.2f}" if requirement.type == "money" and round(value, 2) == value else str(value)
        return text.translate(str.maketrans(",.", ".,")) if phrases.decimal_comma else text
    return " ".join(str(value).split())


def summary(calls: Sequence[Call], tools: Mapping[str, Tool], phrases: Phrasebook) -> str:
    """Every value that would be sent, defaults included, and then the doubts."""
    lines = [phrases.understood]
    numbers = any(call.from_call for call in calls)
    for name, group in groupby(enumerate(calls, 1), key=lambda pair: pair[1].name):
        tool, steps = tools[name], [(n, _values(call, tools[name], phrases)) for n, call in group]
        common = [line for line in steps[0][1] if all(line in values for _, values in steps)]
        if len(steps) > 1 and calls[steps[0][0] - 1].records and not numbers:  # one call for each row
            lines.append(marked(phrases.plan.format(tool=tool.title, count=len(steps)), tool, phrases))
            lines += [f"  {label}: {text}" for label, text in common]
            lines += [f"  - {'; '.join(line[1] for line in values if line not in common)}" for _, values in steps]
            continue
        for n, values in steps:
            lines.append(marked(f"{n}. {tool.title}" if numbers else tool.title, tool, phrases))
            lines += [f"  {label}: {text}" for label, text in values]
    doubts = [one for call in calls for one in call.doubts if one.reason != "low"]  # what follows says that
    return "\n".join([*lines, *dict.fromkeys(doubt(one, tools, phrases) for one in doubts)])


def _values(call: Call, tool: Tool, phrases: Phrasebook) -> list[tuple[str, str]]:
    """Labels and texts. A record stands in the place of its id, and of whatever else came with it."""
    values, found = conceal(call.values, secrets_among(tool, call.values)), []
    for one in tool.requirements:
        value, records = values.get(one.name, one.schema.get("default")), call.records.get(one.name, [])
        if one.name in call.from_call:
            found.append((one.label, phrases.from_step.format(step=call.from_call[one.name] + 1)))
        elif value is None or (one.unspoken and one.from_record and one.from_record.requirement in call.records):
            continue
        elif one.name in call.unlinked:
            found.append((one.label, phrases.not_looked_up.format(text=show(one, value, phrases))))
        elif records and one.items:
            found.append((one.label, show(one, _with_labels(value, one, records), phrases)))
        elif records and not is_hidden(one):
            found.append((one.label, "; ".join(_named(own.label, own.detail) for own in records)))
        else:
            found.append((one.label, _in_words(one, value, phrases) or "—"))
    return found + list(fixed(tool, phrases).items())


def fixed(tool: Tool, phrases: Phrasebook) -> dict[str, str]:
    """Labels and texts of the fixed values that a write sets. Those in its path or headers only say where it goes."""
    found: dict[str, str] = {}
    for one in tool.preset if tool.effect == "write" else ():
        holder, key = field_of(tool.fixed, ".".join(one.path[:-1])), (one.path or (one.name,))[-1]
        if isinstance(holder, dict) and key in holder and tool.transport.real.location(one) not in ("path", "header"):
            meaning, text = meaning_of(words(one.name), phrases.code), _in_words(one, holder[key], phrases)
            usual = ANSWERS[phrases.code].labels.get(meaning) if one.question == one.name else None
            text = translated_state(text, phrases.code) if meaning == "status" else text
            found[usual if usual and usual not in found else one.label] = text or "—"
    return found


def _in_words(requirement: Requirement, value: Any, phrases: Phrasebook) -> str:
    """An option goes by its first synonym."""
    names = {str(one.value): one.synonyms[0] for one in requirement.options if one.synonyms}
    named = [names.get(str(one), one) for one in value] if isinstance(value, list) else names.get(str(value), value)
    return "" if value is None else show(requirement, named if requirement.type == "enum" else value, phrases)


def _named(label: str, detail: str) -> str:
    return f"{label} ({detail})" if detail else label


def _with_labels(items: list[dict[str, Any]], requirement: Requirement, records: Sequence[Record]) -> list[Any]:
    fields = [one for one in requirement.items if one.entity]
    labels = {
        (one.name, str(own.fields.get(one.entity_field))): own.label
        for one in fields
        for own in records
        if one.entity and own.entity == one.entity.name
    }
    return [{key: labels.get((key, str(value)), value) for key, value in item.items()} for item in items]


def numbered(choices: Sequence[Choice]) -> list[str]:
    return [f"{n}. {_named(one.label, one.detail)}" for n, one in enumerate(choices, 1)]


def question(call: Call, tool: Tool, phrases: Phrasebook) -> str:
    """Asks for the call's first missing value, in the tool's own words."""
    requirement = next(one for one in tool.requirements if one.name == call.missing[0])
    found, choices = call.problems.get(requirement.name), call.choices.get(requirement.name)
    if found and choices:
        return f"{problem(found, phrases)} {phrases.nearest if found.reason == 'not_found' else phrases.which_one}"
    if found:
        asked = f"{problem(found, phrases)} {requirement.question}"
    else:
        asked = phrases.ask.format(question=requirement.question)
    if requirement.type == "enum" and len(requirement.options) <= 2 * LISTED:
        options = (_in_words(requirement, one.value, phrases) for one in requirement.options)
        asked += " " + phrases.options.format(options=", ".join(options))
    may_skip = found and found.reason != "wanted" and not requirement.required
    return f"{asked} {phrases.may_skip}" if may_skip else asked


def abilities(tools: Sequence[Tool], nearest: Sequence[str], phrases: Phrasebook) -> str:
    if not tools:
        return phrases.no_tools
    listed = tools if len(tools) <= LISTED else sorted(tools, key=lambda tool: tool.name not in nearest)[:LISTED]
    lines = [phrases.no_tool, *(marked(f"- {tool.description or tool.title}", tool, phrases) for tool in listed)]
    return "\n".join(lines if len(tools) <= LISTED else [*lines, phrases.more_tools.format(count=len(tools) - LISTED)])
