"""What the reader marked, before it is checked against the names that the systems have."""

import re
from collections.abc import Mapping, Sequence

from despachante.agents.calls import Call, Doubt
from despachante.agents.linking.memory import subject
from despachante.agents.linking.request import Request, Span
from despachante.agents.linking.words import content
from despachante.languages.grammar.text import Text, fold
from despachante.tools.tool import Requirement, Tool


def withdraw(call: Call, tool: Tool, requirement: Requirement, request: Request) -> list[Span]:
    """Takes its value out of the call, and gives where that stood, if it is in this request."""
    name = requirement.name
    value, said = call.values.pop(name, None), call.evidence.pop(name, None)
    call.problems.pop(name, None)
    call.alternatives.pop(name, None)
    if said is None:
        return []
    call.doubts = [one for one in call.doubts if one not in (Doubt("shared", said.text), Doubt("value", said.text))]
    start, end = request.span(said)
    if request.start <= start and end <= request.end:
        texts = (Text.of(str(one)).plain for one in (value if isinstance(value, list) else [value]))
        places = ((request.plain.find(text, start, end), len(text)) for text in texts)
        return [(at, at + length) if at >= 0 and length else (start, end) for at, length in places]
    if requirement is not subject(tool):  # it was said for an earlier request, and may serve this one too
        call.values[name], call.evidence[name] = value, said
        call.doubts += [Doubt("shared", said.text)] if tool.effect == "write" else []
    return []


def set_aside(
    call: Call, tool: Tool, wanted: Sequence[Requirement], read: Mapping[str, Sequence[Span]], request: Request
) -> None:
    """The words of the other values name no record."""
    for one in (one for one in tool.requirements if one.name in call.evidence and one.type != "boolean"):
        if one.options:  # the reader's evidence for a choice is loose
            chosen = (option for option in one.options if option.value == call.values.get(one.name))
            forms = "|".join(re.escape(fold(str(form))) for own in chosen for form in (own.value, *own.synonyms))
            request.take([found.span() for found in re.finditer(rf"\b(?:{forms})s?\b", request.free) if forms])
            continue
        span = request.span(call.evidence[one.name])
        if one.type == "text" and not (one.many or one.entity or request.is_quoted(span[0])):
            span = _less_names(call, one, span, wanted, read, request)
        request.take([span])


def _less_names(
    call: Call,
    text: Requirement,
    span: Span,
    wanted: Sequence[Requirement],
    read: Mapping[str, Sequence[Span]],
    request: Request,
) -> Span:
    """The reader may take a name for a text, or let a title run on into "… in Support" or "…, urgent"."""
    start, end = span
    for other in wanted:
        named, needed = request.named(other.entity), other.required and not read.get(other.name)
        for first, last in named:
            alone = start <= last and not content(request[start, first], request.language, other.entity)
            lead = request.before(request.pointing.into, first, other.entity)
            if (
                alone
                and last == end
                and (lead or not text.required)
                and not request.before(request.pointing.about, start)
            ):
                del call.values[text.name], call.evidence[text.name]
                return start, start
            if last == end and start < first and request.plain[first - 2 : first] == ", ":
                end = first - 2
            elif last == end and needed and len(named) == 1 and lead and lead.start() > start:
                end = lead.start() - 1
    if (start, end) != span:
        call.values[text.name], call.evidence[text.name] = request[start, end], request.evidence(start, end)
    return start, end
