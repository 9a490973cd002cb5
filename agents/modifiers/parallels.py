"""Values that are said alike belong alike. The reader scores each on its own, and can't see that."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import prod

from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES, Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked
from despachante.agents.filling.corrections import is_taken_back
from despachante.agents.filling.further import AND
from despachante.agents.filling.grouping import group
from despachante.agents.filling.passages import GAP, quotes
from despachante.agents.filling.weighing import stems
from despachante.agents.modifiers.edges import TOKEN
from despachante.languages import CUES, HINTS
from despachante.models.work import give_way
from despachante.tools.tool import words
from despachante.values import CALENDAR, NUMBERS, fold

MOST = 31  # values of one requirement, or calls
ALL = "|".join(cues.every for cues in CUES.values())  # an option may be in any language
KEY = re.compile(r". ?[:=]")  # after a quote that names a value, and is none
LISTED = re.compile(rf"[\"'”’]?(?:,|;|,? {HINTS.last_item}|{HINTS.joining_particle}) (?:[^\W\d]{{1,3}} )?[\"'“‘]?")


def deal_numbers(slots: Sequence[Slot], command: Command) -> None:
    """ "The sides 3, 4 and 5" gives `side1` to `side3` in order, and not two calls that lack a side."""
    kin = [s for s in slots if s.requirement.type in NUMBERS and s.requirement.required and not s.requirement.many]
    taken = [one for slot in kin for one in slot.taken]
    if len(kin) < 2 or not taken:
        return
    others = [one for slot in slots if slot not in kin and slot.requirement.type not in CHOICES for one in slot.taken]
    run = sorted({one.start for one in kin[0].candidates if one.run is not None and one.run == taken[0].run})
    in_run = all(one.start in run for one in taken) and not any(one.start in run for one in others)
    numbered = len({re.sub(r"\d+|\b[a-z]$", "", words(slot.requirement.name)) for slot in kin}) == 1
    if run and in_run and (len(run) == len(kin) or (numbered and len(run) % len(kin) == 0)):
        listed = ([one for one in slot.candidates if one.match and not one.match.composite] for slot in kin)
        dealt = [[one for one in own if one.start in run[at :: len(kin)]] for at, own in enumerate(listed)]
        if (numbered or not all(slot.taken for slot in kin)) and all(len(own) * len(kin) == len(run) for own in dealt):
            for slot, own in zip(kin, dealt, strict=True):
                slot.taken = sorted((replace(one, doubtful=one.doubtful or not numbered) for one in own), key=_start)


def take_echoes(slots: Sequence[Slot], command: Command) -> None:
    """Takes a free value that is listed with one of a requirement's own, or has the same label, shape or unit."""
    for slot in sorted(slots, key=lambda slot: -len(slot.taken)):
        give_way()
        calls = max((len(other.taken) for other in slots if not other.requirement.many), default=1)
        for one in _free(slot, slots, command) if slot.taken and slot.requirement.type != "boolean" else ():
            lacks = not slot.requirement.many and len(slot.taken) < calls
            near = min(slot.taken, key=lambda own: abs(own.start - one.start))
            between = command.text[min(near.end, one.end) : max(near.start, one.start)]
            if any(map(one.overlaps, slot.taken)) or len(slot.taken) >= MOST or not _same_kind(one, near, command):
                continue
            echoes = _label(one, command) & _label(near, command) or _same_measure(one, near)
            listable = slot.requirement.many or slot.requirement.type != "enum"
            if LISTED.fullmatch(between) and (not one.match or one.run is not None) and listable:
                sure = not one.match or slot.requirement.many
            elif (AND.search(between) or "," in between) and (echoes or not one.match) and lacks:
                sure = True
            elif (
                AND.search(between) and _label(one, command) & _label(near, command) and slot.requirement.type != "enum"
            ):
                sure = False  # "cancela o pedido 81, e o pedido 80 fica"
            else:
                continue
            one = checked(slot.requirement, one, command.text) if slot.requirement.type == "text" else one
            if not one.problem:
                slot.taken = sorted([*slot.taken, replace(one, doubtful=one.doubtful or not sure)], key=_start)


def _start(one: Candidate) -> int:
    return one.start


def _free(slot: Slot, slots: Sequence[Slot], command: Command) -> Iterator[Candidate]:
    """The values that their form gives away: typed ones, options by name, and codes or quotes."""
    found = [one for one in slot.candidates if one.match or one.features.get("named")]
    if slot.requirement.type == "text" and not slot.requirement.secret:
        places = [(one.start, one.end) for one in quotes(command.text) if not KEY.match(command.text, one.end)]
        places += [one.span() for one in TOKEN.finditer(command.text) if re.search(r"[\d/]", one[0])]
        found = [Candidate(command.text[start:end], start, end, 0.0) for start, end in places[: 8 * MOST]]
        found = [one for one in found if one.value != GAP]
    options = slot.requirement.options
    rivals = (s for s in slots if s.requirement.type not in CHOICES or (options and s.requirement.options == options))
    taken = [*(one for other in rivals for one in other.taken), *filter(is_taken_back, slot.candidates)]
    used = {at for one in taken for at in range(one.start, one.end)}
    for one in sorted(found, key=_start):
        if used.isdisjoint(range(one.start, one.end)) and not (
            one.match and (one.match.composite or one.match.doubtful)
        ):
            yield one


def _same_kind(one: Candidate, other: Candidate, command: Command) -> bool:
    if one.match and other.match:
        spelled = (not re.search(r"\d", own.text) for own in (one.match, other.match))
        return one.match.unit == other.match.unit and len(set(spelled)) == 1
    if one.features.get("named"):
        return bool(other.features.get("named"))
    if all(command.text[own.start - 1 : own.start] in ("'", '"', "“", "‘") for own in (one, other)):
        return bool(_label(one, command) & _label(other, command)) or abs(one.start - other.end) < 12
    shapes = {re.sub(r"(?<=://).+|(?<=\d)[^\W_]+", "", str(own.value)).translate(_DIGITS) for own in (one, other)}
    return len(shapes) == 1 and (shapes != {"0"} or len(str(one.value)) == len(str(other.value)) > 2)


_DIGITS = str.maketrans("123456789", "0" * 9)


def _same_measure(one: Candidate, other: Candidate) -> bool:
    return bool(one.match and other.match and one.match.unit and one.match.unit == other.match.unit)


def _label(one: Candidate, command: Command) -> set[str]:
    """The last word that says something, just before a value."""
    before = re.findall(r"[^\W\d]+", re.split(r"[\d,;.]", command.folded[max(one.start - 32, 0) : one.start])[-1])
    telling = [word for word in before[-2:] if stems(word) and not re.fullmatch(HINTS.last_item, word)]
    return stems(" ".join(telling[-1:]))


def drop_asides(slots: Sequence[Slot], command: Command) -> None:
    """ "Glucose (C6H12O6)" names one thing twice, and "3 notas: 7, 8 e 10" holds three."""
    for slot in slots:
        for first, second in list(pairwise(slot.taken)) if slot.requirement.type == "text" else ():
            if command.text[first.end : second.start] == " (" and command.text[second.end : second.end + 1] == ")":
                slot.taken = [one for one in slot.taken if one is not min(first, second, key=lambda c: c.score)]
        listed = [one for one in slot.taken if one.run is not None]
        if slot.requirement.many and len(listed) == len(slot.taken) - 1 > 1 and slot.taken[0].value == len(listed):
            slot.taken = listed if slot.taken[0].run is None else slot.taken


def take_all_options(slots: Sequence[Slot], command: Command) -> None:
    """ "Todos os módulos" names none of them, and means each."""
    for slot in (slot for slot in slots if slot.requirement.many and slot.requirement.type == "enum"):
        if any(one.features.get("named") for one in slot.candidates):
            continue
        if any(re.fullmatch(CUES[command.language].every, words(str(one.value))) for one in slot.requirement.options):
            continue
        for said in re.finditer(rf"\b(?:{CUES[command.language].every}) (\w+)", command.folded):
            if stems(said[1]) & stems(f"{words(slot.requirement.name)} {slot.requirement.label}"):
                each = (Candidate(one.value, *said.span(), 0.0) for one in slot.requirement.options)
                slot.taken = [checked(slot.requirement, one, command.text) for one in each]


def drop_needless_all(slots: Sequence[Slot], command: Command) -> None:
    """In "todos os abertos", the option that means all says how many, and the other says which."""
    for slot in (slot for slot in slots if slot.requirement.type == "enum" and len(slot.taken) > 1):
        which = [one for one in slot.taken if not re.fullmatch(ALL, fold(words(str(one.value))))]
        gaps = (command.text[a.end : b.start] for a, b in pairwise(slot.taken) if (a in which) != (b in which))
        if which and not any(AND.search(gap) or "," in gap for gap in gaps):
            slot.taken = which


def grouped(slots: Sequence[Slot], command: Command) -> list[dict[str, list[Candidate]]]:
    """As `group`, but two lists, each said in one piece, are crossed: "Sul e Norte, em 2022 e 2023" is four calls."""
    cues, calls = CUES[command.language], group(slots)
    several = [slot for slot in slots if len(slot.taken) > 1 and not slot.requirement.many]
    if re.search(cues.respectively, command.folded):
        for slot in (slot for slot in slots if slot.requirement.many and len(slot.taken) == len(calls) > 1):
            calls = [call | {slot.requirement.name: [one]} for call, one in zip(calls, slot.taken, strict=True)]
        return calls
    gaps = (command.text[one.end : other.start] for slot in several for one, other in pairwise(slot.taken))
    if len(several) < 2 or not all(map(LISTED.fullmatch, gaps)) or re.search(cues.between, command.folded):
        return calls
    even = len({len(slot.taken) for slot in several}) == 1
    kinds = {slot.requirement.type for slot in several}
    if even and (not kinds.isdisjoint(NUMBERS) or kinds.isdisjoint((*CALENDAR, "enum"))):
        return calls  # "100 e 200 pra Ana e pro Caio" gives each an amount, and each user has one password
    if prod(len(slot.taken) for slot in several) > MOST:
        return [{name: [replace(one, doubtful=True) for one in own] for name, own in call.items()} for call in calls]
    common = {slot.requirement.name: slot.taken for slot in slots if slot.taken}
    ways = (
        [(slot.requirement.name, [replace(one, doubtful=one.doubtful or even)]) for one in slot.taken]
        for slot in several
    )
    return [common | dict(picks) for picks in product(*ways)]
