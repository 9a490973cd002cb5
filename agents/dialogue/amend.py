"""Changes a call with a short reply, a correction or a page's edits."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any, Final

from despachante.agents.calls import Call, Doubt, Evidence, Problem
from despachante.agents.command import Command, CommandError
from despachante.agents.dialogue.fragments import anchored, bare_name, corrects, plain_values, plain_word, without_cue
from despachante.agents.filling.assignment import CHOICES
from despachante.agents.filling.building import build_call, settle
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked, span_candidates
from despachante.agents.interpreting.fill import Resolution
from despachante.agents.interpreting.framing import reply_frame
from despachante.agents.interpreting.interpreter import Interpreter
from despachante.agents.interpreting.leftovers import leftovers, other_words
from despachante.agents.linking.reading import names_records
from despachante.agents.modifiers.lists import with_the_rest
from despachante.agents.modifiers.revising import revise
from despachante.languages import FIRST, PHRASEBOOKS, in_any
from despachante.models.inputs.reading import Span
from despachante.models.inputs.spans import trim
from despachante.tools.errors import Invalid
from despachante.tools.schemas.validation import validate
from despachante.tools.tool import Requirement, Tool
from despachante.values import KINDS, Context, find, fold

# Log-odds towards an answer. The reader knows commands; a bare "2024" tells it little.
ASKED, CORRECTED, UNASKED = 18.0, 4.0, -1.0
QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}
SHORT = 4  # words
SURE = 0.8
LONGEST_NAME = 500  # characters
ABOUT_A_VALUE: Final = ("value", "scale", "shared", "clock")
COPULA = in_any(PHRASEBOOKS, lambda book: book.copula)
Mark = Callable[[Call, Command, Sequence[str]], None]
OWN_SCRIPT = in_any(PHRASEBOOKS, lambda book: book.script)


def asked_for(call: Call, tool: Tool) -> Requirement | None:
    return next((one for one in tool.requirements if one.name in call.missing[:1]), None)


def amend(call: Call, tool: Tool, reply: Command, interpreter: Interpreter, mark: Mark) -> Call | None:
    """The call with what the reply says, or None when it says nothing of it. `mark` finds the reply's mentions."""
    if revised := revise(call, tool, reply):
        return revised
    asked = asked_for(call, tool)
    core, cued = (reply, False) if plain_word(reply.text) else without_cue(reply)
    moved = anchored(core, call, tool)
    core = moved or core
    in_words = asked is not None and asked.type not in (*KINDS, *CHOICES)  # any words can be that answer
    said = plain_values(call, tool, core) if not in_words or corrects(reply) else None
    if said is None:
        said = _read(call, tool, reply if in_words else core, interpreter)
        if not (said.evidence or said.problems or asked) and cued and len(core.text.split()) <= SHORT:
            said = bare_name(call, tool, core) or said
    mark(said, reply if in_words else core, call.missing)
    if not said.evidence and not said.problems:
        return None
    said.values = with_the_rest(said, call, tool, reply)
    # Without `forecast`, the `forecast_months` said earlier goes too.
    off = tuple(f"{name}_" for name in said.evidence if said.values[name] is False)
    details = [one.name for one in tool.requirements if one.name.startswith(off) and not one.required]
    call = _without(call, [*said.evidence, *said.problems, *details])
    call.values |= {name: said.values[name] for name in said.evidence}
    call.evidence |= said.evidence
    call.problems |= said.problems
    call.hints = said.hints or call.hints
    call.doubts += said.doubts + [Doubt("value", one.text) for one in said.evidence.values() if moved]
    return settle(call, tool)


def edited(call: Call, tool: Tool, arguments: Mapping[str, Any]) -> Call:
    """The call with values given outright, by requirement name; null removes one."""
    requirements = {one.name: one for one in tool.requirements}
    for name in arguments:
        if name not in requirements:
            raise CommandError(f"{tool.name} has no argument {name!r}. It has: {', '.join(requirements) or 'none'}.")
        if requirements[name].from_caller:
            raise CommandError(f"{name!r} comes from the caller's identity, and can't be set.")
        if requirements[name].from_record and name not in call.missing and arguments[name] != call.values.get(name):
            raise CommandError(f"{name!r} comes with the record that another argument names, and can't be set.")
    call = _without(call, list(arguments))
    for name, value in arguments.items():
        call.mentions.pop(name, None)
        if value is not None and names_records(requirements[name]) and not requirements[name].from_record:
            if problem := _refusal_of_names(requirements[name], value):
                call.problems[name] = problem
            else:
                call.values[name] = call.mentions[name] = value
        elif value is not None and (problem := _refusal(requirements[name], value)):
            call.problems[name] = problem
        elif value is not None:
            call.values[name] = value
    return settle(call, tool)


def _without(call: Call, names: list[str]) -> Call:
    call = deepcopy(call)
    replaced = {call.evidence[name].text for name in names if name in call.evidence}
    settled = [Doubt(reason, text) for reason in ABOUT_A_VALUE for text in replaced]
    call.doubts = [doubt for doubt in call.doubts if doubt not in settled and doubt.reason != "changed"]
    for name in names:
        for known in (call.values, call.evidence, call.problems, call.alternatives, call.changes):
            known.pop(name, None)
    return call


def _read(call: Call, tool: Tool, reply: Command, interpreter: Interpreter) -> Call:
    asked, short = asked_for(call, tool), len(reply.text.split()) <= SHORT
    leanings = {one.name: _leaning(one, call, asked, short) for one in tool.requirements}
    resolution = interpreter.resolve(reply_frame(reply, tool), tool, leanings)
    # In "not 2023, 2024" the news is the second reading.
    news = [one for one in resolution.calls if any(one.values[name] != call.values.get(name) for name in one.evidence)]
    said = (news or resolution.calls)[0]
    if asked and (outright := _outright(asked, reply, said)):
        return build_call(tool, {asked.name: outright}, reply)
    unused = [one.text for other in news[1:] for one in other.evidence.values() if one not in said.evidence.values()]
    old = {evidence.text for evidence in call.evidence.values()}
    said.doubts += [Doubt("unused", text) for text in (*unused, *leftovers(resolution)) if text not in old]
    if math.prod(slot.certainty for slot in resolution.slots) < SURE or (not asked and _says_more(resolution)):
        said.doubts.append(Doubt("low"))
    return said


def _says_more(resolution: Resolution) -> bool:
    """Whether the reply has words that the tool and its values don't account for."""
    tool, taken = resolution.tool, [one for slot in resolution.slots for one in slot.taken]
    return bool(other_words(resolution.command, taken, tool.own_words))


def _refusal(requirement: Requirement, value: Any) -> Problem | None:
    try:
        validate(requirement.schema, value, requirement.name)
    except Invalid as refusal:
        return Problem(refusal.reason, str(value), refusal.limit)
    # A schema can't see a wrong check digit or 31 February.
    if requirement.type in ("cpf", "cnpj", "cep", "date"):
        for text in map(str, value if isinstance(value, list) else [value]):
            for match in find(requirement.type, text, Context(FIRST, datetime.now(UTC))):
                if match.problem and (requirement.type != "date" or requirement.schema.get("format") == "date"):
                    return Problem(match.problem, text)
    return None


def _refusal_of_names(requirement: Requirement, value: Any) -> Problem | None:
    """A record is given by its name or its id."""
    listed = value if isinstance(value, list) and requirement.many else [value]
    if requirement.items:
        fits = isinstance(value, list) and all(isinstance(one, dict) for one in value)
    else:
        fits = all(type(one) in (str, int) and 0 < len(str(one).strip()) <= LONGEST_NAME for one in listed)
    return None if fits and listed else Problem("type", str(value))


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
    if word or (start == end and asked.type != "text"):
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
    if found and (_framed(asked, reply, found) or asked.many or (len(said.evidence) > 1 and ", " in reply.text)):
        # In "It's Friday :)", the frame may be part of the answer after all.
        odd = not asked.secret and len(said.evidence) == 1 and re.search(r"[^\w\s.\"'”’]", reply.sent[found.end :])
        said.doubts += [Doubt("value", found.text)] if odd else []
        return []
    start, end = len(reply.text) - len(reply.text.lstrip()), len(reply.text.rstrip())
    inside, closing = reply.text[start + 1 : end - 1], QUOTES.get(reply.text[start])
    if inside and reply.text[end - 1] == closing and closing not in inside and not asked.secret:
        start, end = start + 1, end - 1
    return [checked(asked, Candidate(reply.text[start:end], start, end, 0), reply.text)]


def _framed(asked: Requirement, reply: Command, found: Evidence) -> bool:
    """Whether words around the value only introduce it. In "Error: disk full", they are part of it."""
    before = reply.sent[: found.start]
    if label := re.fullmatch(r"\s*([\w ]+?) ?[:=] ?", before):
        return fold(label[1].split()[-1]) in re.findall(r"\w+", asked.wording)
    copula = re.search(rf"(?<!\S){COPULA} ", before, re.IGNORECASE)
    return bool(copula or re.search(OWN_SCRIPT, reply.sent[: found.start + 1]))
