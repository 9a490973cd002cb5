"""A text that the reader cut inside something that is one thing: a path, a pair of brackets, a compound."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES, Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.weighing import AN_IDENTIFIER, stems
from despachante.languages import HINTS
from despachante.models.inputs.reading import Span

# Of Latin letters, as a particle may be attached. "Recife/PE" and "sexta-feira" are no such token.
TOKEN = re.compile(r"[~.]{0,2}/?[0-9A-Za-zÀ-ÿ_]+(?:(?:[/\\.@:#=?&%+~-]+|(?<=\d),(?=\d{3}))[0-9A-Za-zÀ-ÿ_]+)*/?")
TECHNICAL = re.compile(r"^[~.]*/|[_\\@]|/.*/|[a-z\d]/[a-z\d]|[a-z]\.[a-z]|[A-Za-z][-:.]?\d|\d-[A-Za-z]")
CLOSERS = {"(": ")", "[": "]", "{": "}"}
PARTICLE = re.compile(f"{HINTS.attached}|$")
SYLLABLES = re.compile(f"{HINTS.syllable}+")


def mend_edges(slots: Sequence[Slot], command: Command) -> None:
    tokens = [Span(*one.span(), 0) for one in TOKEN.finditer(command.text) if TECHNICAL.search(one[0])]
    for slot in (slot for slot in slots if slot.requirement.type == "text" and not slot.requirement.secret):
        spanned = (other for other in slots if other is not slot and other.requirement.type not in CHOICES)
        used, mended = [one for other in spanned for one in other.taken], list[Candidate]()
        for one in slot.taken:
            start, end = _code_alone(one, slot, command) or _whole(one, tokens, command)
            # "acme/site" may be an owner and a repository, and "10-12" two values.
            shared = any(other.overlaps(Span(start, end, 0)) for other in used)
            if (start, end) != (one.start, one.end) and not (
                one.problem or shared or _has_two(slot, start, end, command)
            ):
                whole = replace(one, value=command.text[start:end], start=start, end=end)
                whole = checked(slot.requirement, whole, command.text)
                one = one if whole.problem else whole
            mended += [] if any(map(one.overlaps, mended)) else [one]
        slot.taken = mended
    _part_places(slots, command)


def _code_alone(one: Candidate, slot: Slot, command: Command) -> tuple[int, int] | None:
    """An identifier's span that begins with talk and the requirement's own name: "qual é o protocolo 2291-B"."""
    *talk, code = re.split(r"\s", command.text[one.start : one.end])
    is_labelled = len(talk) > 1 and stems(talk[-1]) & stems(slot.requirement.wording)
    numbered = [word for word in (*talk, code) if re.search(r"\d", word)]
    is_code = AN_IDENTIFIER.search(slot.requirement.wording) and numbered == [code]
    return (one.end - len(code), one.end) if is_labelled and is_code else None


def _has_two(slot: Slot, start: int, end: int, command: Command) -> bool:
    inside = [one for one in slot.taken if start <= one.start < end]
    return len(inside) == 2 and command.text[inside[0].end : inside[1].start] == "-"


def _whole(one: Candidate, tokens: Sequence[Span], command: Command) -> tuple[int, int]:
    text, start, end = command.text, one.start, one.end
    for token in (token for token in tokens if one.overlaps(token)):
        labelled = re.fullmatch(r"\w+[:=]", text[token.start : start])  # "versão:3.1"
        start, end = start if labelled else min(start, token.start), max(end, token.end)
    for opening, closing in CLOSERS.items():
        if text.count(opening, start, end) > text.count(closing, start, end) and text[end : end + 1] == closing:
            end += 1
    rest = SYLLABLES.match(text, end) if SYLLABLES.match(text, end - 1) else None
    # Within its word, only a particle may follow a value.
    particle = rest and PARTICLE.search(rest[0])
    return start, end + particle.start() if particle else end


def _part_places(slots: Sequence[Slot], command: Command) -> None:
    """ "Lisboa, Portugal" is two values where the field beside its own is required, and has none."""
    for pair in pairwise(slots):
        if any(slot.requirement.type != "text" or slot.requirement.many for slot in pair):
            continue
        holder, empty = sorted(pair, key=lambda slot: not slot.taken)
        halves = [
            re.fullmatch(r"([A-ZÀ-Ý][^,]*), ([A-ZÀ-Ý][^,]*)", command.text[c.start : c.end]) for c in holder.taken
        ]
        if empty.requirement.required and not empty.taken and halves and all(halves):
            wholes = list(zip(holder.taken, filter(None, halves), strict=True))
            for at, slot in enumerate(pair, 1):
                parts = ((one, half[at], one.start + half.start(at)) for one, half in wholes)
                own = (replace(one, value=v, start=s, end=s + len(v), doubtful=True) for one, v, s in parts)
                slot.taken = [checked(slot.requirement, one, command.text) for one in own]
