"""Free text: what is quoted, or follows a colon or "dizendo que". It is one value, whatever its words say.

The models read a frame: the command with one sign in the place of each passage.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.agents.filling.assignment import Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked, total
from despachante.agents.filling.weighing import stems
from despachante.languages import CUES, HINTS
from despachante.models.inputs.reading import Span
from despachante.tools.tool import Requirement, Tool, words
from despachante.values import fold

GAP = "…"
SURE = 6.0  # log-odds of a passage for the requirement that takes it
PLAUSIBLE = -3.5
MOST_QUOTES = 8  # more are pasted data
PROSE, HEADING = re.compile(HINTS.prose), re.compile(HINTS.heading)
LETTER = r"[0-9A-Za-zÀ-ÿ]"  # a particle may be attached to a closing quote
APOSTROPHE = rf"(?<={LETTER})['’](?={LETTER})"
QUOTED = re.compile(
    rf"(?<!{LETTER})(?:\"([^\"]+)\"|“([^“”]+)”|«([^«»]+)»|['‘]((?:[^'‘’]|{APOSTROPHE})++)['’])(?!{LETTER})"
)
COLON = re.compile(r"(?<=[^\s:]) ?:\s+(?=\S)|(?<=\d):(?=[^\W\d])")  # not that of "14:30" or "https://"


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    kind: Literal["quote", "colon", "saying"]  # only "saying" is free text for any tool


def quotes(text: str) -> list[Span]:
    """What stands between quotes. Those around the whole command only come of pasting it."""
    found = [Span(*one.span(one.lastindex or 0), 0) for one in QUOTED.finditer(text)]
    if len(found) == 1 and not re.search(r"\w", text[: found[0].start] + text[found[0].end :]):
        return quotes(" " * found[0].start + text[found[0].start : found[0].end])
    return found


def passages(command: Command) -> list[Passage]:
    """What may be free text, by the command's form alone."""
    text, cues, quoted = command.text, CUES[command.language], quotes(command.text)
    outside = _blanked(command.folded, quoted, "_")
    opened = [Passage(one.end(), len(text.rstrip()), "colon") for one in COLON.finditer(outside)]
    opened += [Passage(*one.span("text"), "saying") for one in re.finditer(cues.saying, outside, re.DOTALL)]
    opened += [Passage(*one.span("text"), "colon") for one in re.finditer(cues.telling, outside, re.DOTALL)]
    opened = [one for one in opened if re.search(r"\w", outside[one.start : one.end])]
    opened = [one for one in opened if not _is_a_quote(one, quoted, command)]
    first = sorted(opened, key=lambda one: (one.start, one.kind != "saying"))[:1]
    pairs = (
        pair for pair in pairwise(quoted) if re.fullmatch(cues.next_item, text[pair[0].end + 1 : pair[1].start - 1])
    )
    listed = {one for pair in pairs for one in pair}  # names, more likely
    sentences = [one for one in quoted if " " in text[one.start : one.end].strip() and one not in listed]
    apart = [one for one in sentences if not any(own.start < one.end and one.start < own.end for own in first)]
    apart = apart if len(apart) <= MOST_QUOTES else []
    return sorted([*first, *(Passage(one.start, one.end, "quote") for one in apart)], key=lambda one: one.start)


def _is_a_quote(passage: Passage, quoted: Sequence[Span], command: Command) -> bool:
    """Quotes right after the colon say where the text ends."""
    rests = (command.folded[one.end + 1 : passage.end] for one in quoted if one.start == passage.start + 1)
    return any(re.match(rf"\s*(?:$|[,.;!?]|(?:{CUES[command.language].also}) )", rest) for rest in rests)


def framed(command: Command, found: Sequence[Passage]) -> Command:
    text, origins = command.text, command.origins
    for one in reversed(found):
        text, origins = text[: one.start] + GAP + text[one.end :], origins[: one.start + 1] + origins[one.end :]
    return replace(command, text=text, origins=origins)


def gaps(frame: Command) -> list[Span]:
    """The signs that stand for a passage."""
    signs = (Span(*one.span(), 0) for one in re.finditer(GAP, frame.text))
    return [one for one in signs if frame.evidence(one.start, one.end).text != GAP]


def takes_text(requirement: Requirement) -> bool:
    shaped = requirement.options or requirement.secret or requirement.schema.keys() & {"pattern", "format"}
    return requirement.type == "text" and not (shaped or requirement.many or requirement.entity)


def is_prose(requirement: Requirement) -> bool:
    """Whether it takes a sentence, as a comment or a title does, and not a name or a code."""
    named = fold(words(requirement.name))
    return takes_text(requirement) and bool(_nouns(requirement)) and not re.search(HINTS.identifier, named)


def is_labelled(requirement: Requirement, command: Command, at: int) -> bool:
    """Whether the words just before `at` call for it, as "com o título" does."""
    before = " ".join(re.findall(r"\w+", command.folded[max(at - 60, 0) : at].rpartition(GAP)[2])[-3:])
    return not _nouns(requirement).isdisjoint(PROSE.findall(before))


def _nouns(requirement: Requirement) -> set[str]:
    """Further into a long description, "note" or "text" is about something else."""
    opening = " ".join(requirement.question.split()[:5])
    return set(PROSE.findall(fold(f"{words(requirement.name)} {opening}")))


def clear_gaps(slots: Sequence[Slot], frame: Command) -> dict[Slot, list[Candidate]]:
    """Keeps the signs from being taken for values, and gives what the reader had made of them."""
    signs, cleared = gaps(frame), {}
    for slot in slots if signs else ():
        cleared[slot] = [one for one in slot.candidates if any(map(one.overlaps, signs))]
        slot.candidates = [one for one in slot.candidates if not any(map(one.overlaps, signs))]
    return cleared


def place_passages(cleared: Mapping[Slot, Sequence[Candidate]], tool: Tool, frame: Command) -> list[str]:
    """Gives each passage to the requirement that suits it best. Returns the words that are left with no place."""
    lost: list[str] = []
    free = [slot for slot in cleared if takes_text(slot.requirement)]
    used, own_words = [one for slot in cleared for one in slot.taken], stems(tool.own_words)
    for slot in (slot for slot in free if is_prose(slot.requirement)):
        # A required text is looked for harder, but "chamado" is no title of one.
        least = PLAUSIBLE if slot.requirement.required else 0
        offered = slot.taken or [one for one in slot.candidates[:1] if least and not any(map(one.overlaps, used))]
        slot.taken = [one for one in offered if slot.mass(one) > least and stems(str(one.value)) - own_words]
    for gap in gaps(frame):
        said = unicodedata.normalize("NFC", frame.evidence(gap.start, gap.end).text)
        marked = {slot: total(one.score for one in cleared[slot] if one.overlaps(gap)) for slot in free}
        ranks = {
            slot: (
                is_labelled(slot.requirement, frame, gap.start),
                not slot.taken,
                is_prose(slot.requirement),
                slot.requirement.required,
                not HEADING.search(slot.requirement.wording),
                marked[slot],
            )
            for slot in free
            if is_prose(slot.requirement) or (marked[slot] > 0 and not any(slot.mass(one) > 0 for one in slot.taken))
        }
        if not ranks:
            lost.append(said)
            continue
        owner = max(ranks, key=ranks.__getitem__)
        lost += [frame.text[one.start : one.end] for one in owner.taken if is_prose(owner.requirement)]
        whole = checked(owner.requirement, Candidate(said, gap.start, gap.end, SURE), frame.text)
        whole = replace(whole, problem=whole.problem and replace(whole.problem, text=said))
        owner.taken, owner.candidates, owner.certainty = [whole], [whole], 1.0
        free.remove(owner)
    return lost


def keep_quotes_whole(slots: Sequence[Slot], command: Command) -> None:
    """Where a text was taken from between quotes, it is all that stands there, and nothing else is taken from it."""
    for quote in quotes(command.text):
        inside = {slot: own for slot in slots if (own := [one for one in slot.taken if one.overlaps(quote)])}
        texts = [slot for slot in inside if slot.requirement.type == "text"]
        if len(texts) != 1 or not takes_text((owner := texts[0]).requirement):
            continue  # an address in quotes may well hold several fields
        prose, best = is_prose(owner.requirement), max(inside[owner], key=lambda one: one.score)
        said = command.text[quote.start : quote.end].rstrip(" ," if prose else " ,.")
        most = 2 * sum(one.end - one.start for one in inside[owner]) > len(said)
        if not (most or (prose and owner.mass(best) > 0)) or (len(inside) > 1 and not prose) or said == GAP:
            continue
        for slot in inside:
            slot.taken = [one for one in slot.taken if not one.overlaps(quote)]
        whole = replace(best, value=said, start=quote.start, end=quote.start + len(said), problem=None)
        owner.taken = sorted([*owner.taken, checked(owner.requirement, whole, command.text)], key=lambda c: c.start)


def without_prose(command: Command, calls: Sequence[Call], tools: Mapping[str, Tool]) -> Command:
    """The command with spaces where the calls took free text, to look for other things in."""
    prose = ((call, one) for call in calls for one in tools[call.name].requirements if is_prose(one))
    said = [call.evidence[one.name] for call, one in prose if one.name in call.evidence]
    placed = zip(command.text, command.origins, strict=False)
    return replace(command, text="".join(" " if any(e.start <= at < e.end for e in said) else c for c, at in placed))


def _blanked(text: str, spans: Sequence[Span], filler: str) -> str:
    for one in spans:
        text = text[: one.start] + filler * (one.end - one.start) + text[one.end :]
    return text
