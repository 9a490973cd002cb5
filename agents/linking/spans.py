"""What the reader marked, before it is checked against the names that the systems have."""

import re
from collections.abc import Mapping, Sequence

from despachante.agents.calls import Call, Doubt
from despachante.agents.filling.passages import is_prose
from despachante.agents.linking.memory import subject
from despachante.agents.linking.request import Request, Span, overlap
from despachante.agents.linking.words import compiled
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
            span = (
                _less_names(call, one, span, wanted, read, request) if _is_a_text(call, tool, one, request) else (0, 0)
            )
        request.take([span])


def complete(call: Call, tool: Tool, request: Request) -> None:
    """Once the names are taken, what is left of a title that the reader cut short is plain: "lentidão no site"."""
    for one in (one for one in tool.requirements if one.required and is_prose(one) and one.name in call.evidence):
        start, end = request.span(call.evidence[one.name])
        rest = compiled(
            rf"(?:{request.pointing.into})(?: (?!(?:{request.pointing.glue})\b)\w{{2,}})+", request.language
        ).match(request.free, end + 1)
        words = request.telling((end, rest.end()), None) if rest and request.free[end] == " " else []
        if words and not request.is_quoted(start):
            request.take([(end, end := end + words[-1].end)])
            call.values[one.name], call.evidence[one.name] = request[start, end], request.evidence(start, end)
            call.doubts = [own for own in call.doubts if own.reason != "unused" or own.text not in request[start, end]]


def _is_a_text(call: Call, tool: Tool, requirement: Requirement, request: Request) -> bool:
    """A search term that holds the noun for what is listed is only the question again, and is taken back."""
    start, end = request.span(call.evidence[requirement.name])
    nouns = request.matches("{noun}", tool.returns.entity) if tool.returns and tool.effect == "read" else []
    if requirement.required or not overlap(nouns, (start, end)) or request.before(request.pointing.about, start):
        return True
    del call.values[requirement.name], call.evidence[requirement.name]
    return False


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
            alone = not request.telling((start, max(start, first)), other.entity)
            lead = request.before(request.pointing.into, first, other.entity)
            if (
                alone
                and last == end
                and (lead or not text.required)
                and not request.before(request.pointing.about, start)
            ):
                del call.values[text.name], call.evidence[text.name]
                return start, start
            if last == end and not text.required and lead and not request.before(request.pointing.about, start):
                end = max(lead.start() - 1, start + 1)  # a search term ends where a filter starts
            elif last == end and start < first and not other.from_record and request.plain[first - 2 : first] == ", ":
                end = first - 2
            elif last == end and needed and len(named) == 1 and lead and lead.start() > start:
                end = lead.start() - 1
    if (start, end) != span:
        call.values[text.name], call.evidence[text.name] = request[start, end], request.evidence(start, end)
    return start, end
