"""Whether a passage is free text after all. That depends on the tool: "novo pedido: 2 sucos" holds the order itself."""

import re
from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES, Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.passages import Passage, framed, gaps, is_labelled, is_prose, passages
from despachante.agents.filling.weighing import stems
from despachante.agents.interpreting.choose import Route
from despachante.agents.interpreting.fill import Resolution
from despachante.agents.interpreting.leftovers import other_words
from despachante.models.inputs.reading import Span
from despachante.tools.tool import Requirement, Tool, words

PLAUSIBLE = -3.0  # log-odds
MOST_FIELDS = 12  # that may follow a passage
FIELD = re.compile(r"(?:^|[,;.\n]| (?=[-•*]))\s*(?:[-•*] ?)?(?P<label>(?:\w+ ){0,2}\w+) ?:\s+")
CLAUSE = re.compile(r"[,;.]\s+|\n\s*")
Stated = list[tuple[Slot, Candidate]]


def holder(passage: Passage, command: Command, parts: Sequence[Route]) -> Resolution | None:
    """The request that a passage is in, if a tool serves it."""
    at = command.origins[passage.start]
    served = (part.resolution for part in parts if part.is_served)
    return next((one for one in served if one.command.origins[0] <= at < one.command.origins[-1]), None)


def reply_frame(reply: Command, tool: Tool) -> Command:
    """A correction with the text that it names set aside, as in "muda o título para: …"."""
    prose = [one for one in tool.requirements if is_prose(one)]
    named = (one for one in passages(reply) if any(is_labelled(own, reply, one.start) for own in prose))
    return framed(reply, [one for one in named if one.kind == "quote" or not _fields(one, reply, tool)])


def confirmed(passage: Passage, frame: Resolution, whole: Resolution) -> list[Passage]:
    """The free text that is really there. `frame` was read without the passage, and `whole` with it."""
    command, tool = whole.command, whole.tool
    [gap] = (one for one in gaps(frame.command) if frame.command.origins[one.start] == command.origins[passage.start])
    pairs = list(zip(frame.slots, whole.slots, strict=True))
    owner = next((slot for own, slot in pairs if any(one.overlaps(gap) for one in own.taken)), None)
    unsaid = [slot for own, slot in pairs if slot is not owner and not any(own.mass(one) > 0 for one in own.taken)]
    span = Span(passage.start, passage.end, 0)
    rivals = [(slot, one) for slot in unsaid for one in slot.taken if one.overlaps(span) and slot.mass(one) > 0]
    if passage.kind == "quote":
        return [passage] if owner and _is_quoted_prose(span, owner, rivals, command) else []
    rivals = [(slot, one) for slot, one in rivals if not is_prose(slot.requirement)]  # the same text, for another field
    fields = _fields(passage, command, tool)
    text = _before_values(replace(passage, end=fields[0][0]) if fields else passage, rivals, command)
    rivals = [(slot, one) for slot, one in rivals if one.start < text.end]
    is_text = passage.kind == "saying" or (owner is not None and _is_prose(text, owner, rivals, whole))
    ends = [start for start, *_ in fields[1:]] + [passage.end]
    later = [Passage(at, end, "colon") for (_, at, one), end in zip(fields, ends, strict=False) if is_prose(one)]
    return [one for one in ([text] if is_text else []) + later if one.start < one.end]


def _is_quoted_prose(quote: Span, owner: Slot, rivals: Stated, command: Command) -> bool:
    """Quotes also mark a name, and only the reader can tell whose."""
    if not is_prose(owner.requirement) or _fill_most(rivals, quote.end - quote.start):
        return False
    marked = any(one.overlaps(quote) and one.score > PLAUSIBLE for one in owner.candidates)
    return marked or owner.requirement.required or is_labelled(owner.requirement, command, quote.start)


def _is_prose(passage: Passage, owner: Slot, rivals: Stated, whole: Resolution) -> bool:
    command, tool, requirement = whole.command, whole.tool, owner.requirement
    if not is_prose(requirement) or _fill_most(rivals, passage.end - passage.start):
        return False
    for slot, one in rivals:
        if slot.requirement.type in CHOICES:  # a text may also show its category
            needed = slot.requirement.required and not requirement.required
        else:
            in_the_text = any(own.score > 0 and own.overlaps(one) for own in owner.candidates[:1])
            needed = (slot.requirement.required or one.start == passage.start) and not in_the_text
        if needed:
            return False
    opens = any(one.start <= passage.start < one.end and one.score > PLAUSIBLE for one in owner.candidates[:3])
    # In "urgente: abre um chamado de VPN", the request comes after the colon.
    own_words = stems(" ".join([words(tool.name), tool.description, *tool.keywords]))
    asked = not own_words.isdisjoint(stems(command.text[: passage.start] + command.text[passage.end :]))
    if is_labelled(requirement, command, passage.start):
        return True
    return (opens or asked) and (requirement.required or not rivals)


def _fill_most(values: Stated, length: int) -> bool:
    return 2 * len({at for _, one in values for at in range(one.start, one.end)}) > length


def _fields(passage: Passage, command: Command, tool: Tool) -> list[tuple[int, int, Requirement]]:
    """The "label: value" lines of a form that go on from the passage: where each starts, and where its value does."""
    found = []
    for field in FIELD.finditer(command.folded, passage.start, passage.end):
        label = stems(field["label"])
        named = (one for one in tool.requirements if label & stems(f"{words(one.name)} {one.label}"))
        if one := next(named, None) or next((r for r in tool.requirements if _calls_for(r, command, field)), None):
            found.append((field.start(), field.end(), one))
    return found


def _calls_for(requirement: Requirement, command: Command, field: re.Match[str]) -> bool:
    label = command.part(*field.span("label"))
    return is_prose(requirement) and is_labelled(requirement, label, len(label.text))


def _before_values(passage: Passage, rivals: Stated, command: Command) -> Passage:
    """Less the last clauses, if they give other values and say nothing else: ", prioridade alta"."""
    for cut in list(CLAUSE.finditer(command.text, passage.start, passage.end))[::-1][:MOST_FIELDS]:
        own = [(slot, one) for slot, one in rivals if cut.end() <= one.start < passage.end]
        values = [replace(one, start=one.start - cut.end(), end=one.end - cut.end()) for _, one in own]
        expected = " ".join(slot.requirement.wording for slot, _ in own)
        if not own or other_words(command.part(cut.end(), passage.end), values, expected):
            break
        passage = replace(passage, end=cut.start())
    return passage
