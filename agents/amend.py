"""Changes a waiting call with a short reply, a correction or a page's edits."""

import re
from collections.abc import Mapping
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any

from agents.calls import Call, Problem
from agents.candidates import Candidate, checked, span_candidates
from agents.command import Command, CommandError
from agents.interpreter import Interpreter
from agents.resolve import build_call, settle
from agents.wording import plain_word
from models.reading import Span
from models.spans import trim
from tools.errors import Invalid
from tools.tool import Requirement, Tool
from tools.validation import validate
from values import KINDS, Context, find

# Log-odds towards an answer. The reader knows commands; a bare "2024" tells it little.
ASKED, CORRECTED, UNASKED = 18.0, 4.0, -1.0
SHORT = 4  # words


def amend(call: Call, tool: Tool, reply: Command, interpreter: Interpreter) -> Call | None:
    """The call with what the reply says, or None when it says nothing of it."""
    asked = next((one for one in tool.requirements if one.name in call.missing[:1]), None)
    short = len(reply.text.split()) <= SHORT
    leanings = {one.name: _leaning(one, call, asked, short) for one in tool.requirements}
    resolution = interpreter.resolve(reply, tool, leanings)
    said = resolution.calls[0]
    if asked and (outright := _outright(asked, reply, said)):
        said = build_call(tool, {asked.name: outright}, reply)
    stated = {name: said.values[name] for name in said.evidence}
    if not stated and not said.problems:
        return None
    kept = {name: value for name, value in call.values.items() if name not in said.problems}
    problems, doubts = call.problems | said.problems, call.doubts + said.doubts
    return settle(
        Call(call.name, kept | stated, call.evidence | said.evidence, problems, [], doubts, call.confidence), tool
    )


def edit(call: Call, tool: Tool, arguments: Mapping[str, Any]) -> Call:
    """The call with values given outright, by requirement name; null removes one."""
    call = deepcopy(call)
    requirements = {one.name: one for one in tool.requirements}
    for name, value in arguments.items():
        if name not in requirements:
            raise CommandError(f"{tool.name} has no argument {name!r}. It has: {', '.join(requirements) or 'none'}.")
        for known in (call.values, call.evidence, call.problems):
            known.pop(name, None)
        if value is not None and (problem := _refusal(requirements[name], value)):
            call.problems[name] = problem
        elif value is not None:
            call.values[name] = value
    return settle(call, tool)


def _refusal(requirement: Requirement, value: Any) -> Problem | None:
    try:
        validate(requirement.schema, value, requirement.name)
    except Invalid as refusal:
        return Problem(refusal.reason, str(value), refusal.limit)
    # A schema can't see a wrong check digit or 31 February.
    if requirement.type in ("cpf", "cnpj", "cep", "date"):
        for text in map(str, value if isinstance(value, list) else [value]):
            for match in find(requirement.type, text, Context("pt", datetime.now(UTC))):
                if match.problem and (requirement.type != "date" or requirement.schema.get("format") == "date"):
                    return Problem(match.problem, text)
    return None


def _leaning(requirement: Requirement, call: Call, asked: Requirement | None, short: bool) -> float:
    if requirement is asked:
        return ASKED if requirement.type in KINDS else CORRECTED
    if asked:
        return 0.0 if requirement.name in call.missing else UNASKED
    return CORRECTED if short and requirement.name in call.values and requirement.type in KINDS else 0.0


def _outright(asked: Requirement, reply: Command, said: Call) -> list[Candidate]:
    """The reply as a whole, where that is the answer."""
    start, end = trim(reply.text, 0, len(reply.text))
    word = plain_word(reply.text)
    if asked.type == "boolean":
        return [Candidate(word == "yes", start, end, 0)] if word else []
    if start == end or word:
        return []
    if asked.type == "enum":
        exact = [o.value for o in asked.options if str(o.value).casefold() == reply.text[start:end].casefold()]
        return [checked(asked, Candidate(value, start, end, 0), reply.text) for value in exact[:1]]
    if asked.type in KINDS:
        matches = reply.find(asked.type)
        if len(matches) == 1 and matches[0].end - matches[0].start > 0.6 * (end - start):
            return span_candidates(asked, [Span(start, end, 0)], reply)[:1]
        return []
    # "It's Ana" holds the answer; "Ana Lima" and "the screen is dead" are the answer, whatever else they resemble.
    found = said.evidence.get(asked.name)
    framed = (
        re.search(r"[:=]|(?<!\w)(é|eh|is|it's|its|chama)(?!\w)|[가-힣]", reply.sent[: found.start + 1], re.IGNORECASE)
        if found
        else None
    )
    if found and (framed or asked.many or (len(said.evidence) > 1 and "," in reply.text)):
        return []
    return [checked(asked, Candidate(reply.text[start:end], start, end, 0), reply.text)]
