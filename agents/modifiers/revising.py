"""Short replies about a list that a call already has: "são 5 coxinhas", "tira o suco", "inclui o Caio também".

They are read by their words alone, as the reader is trained on whole commands.
"""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Literal

from despachante.agents.calls import Call, Doubt
from despachante.agents.command import Command
from despachante.agents.filling.building import settle
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked, span_candidates
from despachante.agents.filling.sheets import mentions
from despachante.agents.modifiers.items import count_field, get, name_field, put, separators
from despachante.agents.modifiers.lists import change_asked, cues_in, same_word
from despachante.languages import CUES, PHRASEBOOKS
from despachante.models.inputs.reading import Span
from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import spell
from despachante.tools.tool import Requirement, Tool
from despachante.values import KINDS, fold

Verb = Literal["add", "remove", "only", "set", "swap"]  # "swap" brings in what replaces the item just removed
LONGEST_REPLY, LONGEST_NAME = 300, 5  # characters, and words


@dataclass
class Mention:
    """What one clause says of an entry of the list."""

    verb: Verb
    values: dict[str, Any] = field(default_factory=dict)  # by field; a plain list is its own only field
    words: list[str] = field(default_factory=list)  # folded, of its name
    name: str = ""  # as typed
    plain: bool = True  # its name is in one piece, and it counts something


@dataclass
class Revision:
    requirement: Requirement
    entries: list[Any]
    guessed: bool = False  # what the reply wants
    open_ended: bool = False  # it adds words that could as well start a new command


def revise(call: Call, tool: Tool, reply: Command) -> Call | None:
    """The call with its list changed, or None unless the whole reply is about one list."""
    if not (revision := _revision(call, tool, reply)):
        return None
    call, name, said = deepcopy(call), revision.requirement.name, reply.evidence(0, len(reply.text))
    try:
        if revision.entries:
            call.values[name], call.evidence[name] = spell(revision.requirement, revision.entries), said
        else:
            del call.values[name]
            call.evidence.pop(name, None)
    except Invalid:
        call.doubts.append(Doubt("unused", said.text))
    call.doubts += [Doubt("value", said.text)] if revision.guessed else []
    return settle(call, tool)


def surely_revises(call: Call, tool: Tool, reply: Command) -> bool:
    """Whether the reply can't be a new command, as "adiciona um comentário" can."""
    revision = _revision(call, tool, reply)
    return revision is not None and not revision.open_ended


def _revision(call: Call, tool: Tool, reply: Command) -> Revision | None:
    answers_in_words = any(one.type == "text" and one.name in call.missing[:1] for one in tool.requirements)
    if answers_in_words or len(reply.text) > LONGEST_REPLY:
        return None
    lists = [one for one in tool.requirements if one.many and isinstance(call.values.get(one.name), list)]
    found = [one for whole in lists if (one := _revised(whole, deepcopy(call.values[whole.name]), tool, reply))]
    found = [one for one in found if not one.open_ended] or found
    return found[0] if len(found) == 1 else None


def _revised(whole: Requirement, entries: list[Any], tool: Tool, reply: Command) -> Revision | None:
    said = [_mention(verb, clause, whole) for verb, clause in _clauses(reply, whole, entries)]
    said = [one for one in said if one.values or one.words]
    if any(not one.plain for one in said):
        return None
    elsewhere = _words(" ".join(one.wording for one in tool.requirements if one is not whole))
    revision, count, earlier = Revision(whole, entries), count_field(whole), list(entries)
    kept: list[Any] = []
    gone = None
    for one in said:
        known = _named(one, whole, entries)
        if len(known) > 1 or (not known and any(word in elsewhere for word in one.words)):
            return None
        if known and one.verb == "set" and not (whole.items and one.values):
            return None  # a name alone is a new list
        if known:
            kept.append(gone := _change(one, known[0], revision))
            continue
        counts = count is not None and count.name in one.values
        entry = _new(one, whole, gone if one.verb == "swap" else None)
        if entry is None or one.verb == "remove" or (one.verb == "set" and not counts):
            return None
        entries.append(entry)
        kept.append(entry)
        revision.guessed |= one.verb == "set"  # "são 5 empadas" may be meant in place of another item
        revision.open_ended |= bool(one.words) and (one.verb == "set" or not (one.values or gone))
    if any(one.verb == "only" for one in said):  # "só 2 sucos" may lower a count, and "só o suco" drops the rest
        counted = bool(count) and all(count and count.name in one.values for one in said)
        revision.entries = entries if counted else [one for one in entries if one in kept]
        revision.guessed |= counted and len(earlier) > 1
    return revision if said else None


def _clauses(reply: Command, whole: Requirement, entries: Sequence[Any]) -> Iterator[tuple[Verb, Command]]:
    cues, text = CUES[reply.language], reply.folded
    if swap := next(filter(None, (re.search(one, text) for one in cues.swapping)), None):
        yield "remove", reply.part(*swap.span("old"))
        yield "swap", reply.part(*swap.span("new"))
        return
    names = (fold(str(_name_of(entry, whole))) for entry in entries)
    whole_spans = [one.span() for name in names for one in re.finditer(re.escape(name), text)]
    whole_spans += [(one.start, one.end) for one in reply.find("number")]
    whole_spans += [one.span() for one in cues_in(cues.removing, text)]
    cuts = [one for one in separators(reply, 0, len(text)) if not any(a < one.start() < b for a, b in whole_spans)]
    starts = [0, *(one.start() for one in cuts)]
    clauses = [reply.part(start, end) for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    verbs: list[Verb | None] = [_verb(clause) for clause in clauses]
    for at, clause in enumerate(clauses):
        # "Tira o suco e a empada" has one verb for both.
        nearest = [verb for verb in (verbs[at:] if cues.verb_last else verbs[at::-1]) if verb]
        yield nearest[0] if nearest else "set", clause


def _verb(clause: Command) -> Verb | None:
    cues = CUES[clause.language]
    stated: dict[Verb, str] = {"only": cues.only, "set": cues.restating}
    return change_asked(clause) or next((verb for verb, cue in stated.items() if cues_in(cue, clause.folded)), None)


def _mention(verb: Verb, clause: Command, whole: Requirement) -> Mention:
    cues, phrases, mention = CUES[clause.language], PHRASEBOOKS[clause.language], Mention(verb)
    used: list[Candidate] = []
    count = count_field(whole)
    for own in sorted(whole.items or [whole], key=lambda one: one is not count):
        free = [one for one in _values(own, clause) if not one.problem and not any(map(one.overlaps, used))]
        free = [one for one in free if own is not count or not (one.match and one.match.unit == "money")]
        if free:
            mention.values[own.name] = free[0].value
            used.append(free[0])
    text = clause.folded
    idle = "|".join([cues.removing, cues.adding, cues.only, cues.restating, cues.list_talk, phrases.courtesy])
    for start, end in [(one.start, one.end) for one in used]:
        text = text[:start] + " " * (end - start) + text[end:]
    text = re.sub(rf"(?<!\w)(?:{idle})(?!\w)", lambda found: " " * len(found[0]), text)
    found = [word for word in re.finditer(r"\w+", text) if not re.fullmatch(phrases.fillers, word[0])]
    labels = _words(whole.wording)
    while found and not whole.items and any(same_word(found[0][0], label) for label in labels):
        found = found[1:]  # "a etiqueta bug"
    if found:
        mention.words = [word[0] for word in found]
        mention.plain = not any(found[0].start() < one.start < found[-1].start() for one in used)
        mention.name = re.sub(f"(?<=..)(?:{cues.particle})$", "", clause.text[found[0].start() : found[-1].end()])
    if count and float(mention.values.get(count.name, 1)) <= 0:
        mention.plain &= verb == "set" and float(mention.values.pop(count.name)) == 0
        mention.verb = "remove"  # "zero coxinhas"
    return mention


def _values(own: Requirement, clause: Command) -> list[Candidate]:
    """Those that their form gives away, in order."""
    if own.type == "enum":
        named = [Candidate(one.value, *place, 0) for one in own.options for place in mentions(one, clause)]
        return sorted(named, key=lambda one: (one.start, -one.end))
    found = span_candidates(own, [Span(0, len(clause.text), 0)], clause) if own.type in KINDS else []
    return sorted((one for one in found if one.match), key=lambda one: one.start)


def _name_of(entry: Any, whole: Requirement) -> Any:
    name = name_field(whole)
    return get(entry, name) if name else entry


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def _named(mention: Mention, whole: Requirement, entries: Sequence[Any]) -> list[int]:
    """The places of the entries that it may mean."""
    name = name_field(whole) or whole
    if name.name in mention.values:
        fitting = [at for at, one in enumerate(entries) if _name_of(one, whole) == mention.values[name.name]]
        fitting = [] if mention.words else fitting
    elif mention.words:
        own = [_words(str(_name_of(one, whole))) for one in entries]
        fitting = [
            at for at, words in enumerate(own) if all(any(same_word(w, o) for o in words) for w in mention.words)
        ]
        fitting = [at for at in fitting if len(own[at]) == len(mention.words)] or fitting
    else:  # "mais uma", of the only item. A bare number may be for any requirement.
        fitting = list(range(len(entries))) if whole.items and mention.verb in ("add", "remove") else []
    choices = [one for one in whole.items if one.type == "enum" and one.name in mention.values]
    alike = [at for at in fitting if all(get(entries[at], one) == mention.values[one.name] for one in choices)]
    return alike or ([] if mention.verb in ("add", "swap") else fitting)  # a large juice is not one more small one


def _change(mention: Mention, at: int, revision: Revision) -> Any:
    """Applies the mention to an entry, and gives that entry."""
    whole, entry = revision.requirement, revision.entries[at]
    count = count_field(whole)
    said, had = (mention.values.get(count.name), get(entry, count) or 1) if count else (None, 1)
    if mention.verb == "remove" and (count is None or said is None or float(said) >= float(had)):
        del revision.entries[at]
    elif count and mention.verb in ("add", "remove", "swap"):
        total = float(had) + float(said or 1) * (-1 if mention.verb == "remove" else 1)
        put(entry, count, spell(count, int(total) if total.is_integer() else total))
    else:
        for own in (own for own in whole.items if own.name in mention.values):
            put(entry, own, mention.values[own.name])
    return entry


def _new(mention: Mention, whole: Requirement, replaced: Any) -> Any:
    """The entry that a mention describes, or None if it lacks something or says more."""
    name, count, values = name_field(whole) or whole, count_field(whole), dict(mention.values)
    if mention.words:
        one = checked(name, Candidate(mention.name, 0, 0, 0), "")
        if name.type != "text" or one.problem or len(mention.words) > LONGEST_NAME:
            return None
        values[name.name] = one.value
    if not whole.items:
        return values.get(whole.name)
    if count:
        values.setdefault(count.name, get(replaced, count) or spell(count, 1))
    entry: dict[str, Any] = {}
    for own in whole.items:
        if (value := values.get(own.name, own.schema.get("default") if own.required else None)) is not None:
            put(entry, own, [value] if own.many and not isinstance(value, list) else value)
        elif own.required:
            return None
    return entry
