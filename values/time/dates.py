"""Dates, periods, months and years, with the two ends of a range completing each other."""

from dataclasses import replace
from itertools import pairwise

from despachante.languages import LANGUAGES, in_any
from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import pattern
from despachante.values.reading import Reading
from despachante.values.time.joining import phrases
from despachante.values.time.phrases import Phrase, full_year
from despachante.values.time.placing import Placed, Viewpoint, place

Dated = tuple[Phrase, Placed | None]
_STRAY = r"[ /]\d\d?(?:\.\d\d?)?[ .!?]*$"
_COUNTER = in_any(LANGUAGES, lambda one: one.dates.counter)
_MONTH_COUNTER = in_any(LANGUAGES, lambda one: one.dates.month_counter)
_REPLY = pattern(rf" ?(\d\d?)(?:º|{_COUNTER}|(?P<month>{_MONTH_COUNTER}))?[ .!\n]*")


def dated(reading: Reading, context: Context) -> list[Dated]:
    view = Viewpoint(context.now.date(), context.prefer, reading.language.dates.next_is_next_week)
    found = [p for p in phrases(reading, context) if p.facts.keys() - {"edge", "shift"}]
    chains: list[list[Phrase]] = []
    for phrase in found:
        if chains and _link(reading, chains[-1][-1], phrase):
            chains[-1].append(phrase)
        else:
            chains.append([phrase])
    placed = [item for chain in chains for item in _place_chain(reading, chain, view)]
    return _questioned(reading, placed)


def find_dates(reading: Reading, context: Context) -> list[Match]:
    text, found = reading.in_digits, dated(reading, context)
    if not found and (reply := _REPLY.fullmatch(text.plain)):
        phrase = Phrase(*reply.span(1), day=int(reply[1]))
        found = [(phrase, place(phrase, Viewpoint(context.now.date(), context.prefer)))]
    matches = []
    for phrase, placed in found:
        if not placed:
            matches.append(text.match(phrase.start, phrase.end, None, problem="no_such_date"))
        elif phrase.facts.keys() != {"year"} or 1900 <= placed.first.year < 2100:
            first, last = placed.first.isoformat(), placed.last and placed.last.isoformat()
            matches.append(text.match(phrase.start, phrase.end, first, last=last, doubtful=placed.doubtful))
    return matches


def find_months(reading: Reading, context: Context) -> list[Match]:
    text, matches = reading.in_digits, []
    name = reading.text.plain.strip(" .!\n")
    if month := reading.language.dates.months.get(name):  # "dez" is also ten
        return [text.match(0, len(text.plain.rstrip(" .!\n")), month, doubtful=name not in text.plain)]
    if reply := _REPLY.fullmatch(text.plain):
        return [_month(reading, reply.span(1), int(reply[1]), doubtful=False)]
    for phrase, placed in dated(reading, context):
        if "month" in phrase.said and phrase.month is not None:
            doubtful = phrase.vague or (phrase.doubtful and phrase.year is None)
            matches.append(_month(reading, phrase.said["month"], phrase.month, doubtful))
        elif placed and _counts_to(phrase, phrase.month, ("month",)):  # "há dois meses"
            matches.append(_month(reading, (phrase.start, phrase.end), placed.first.month, placed.doubtful))
    return matches


def find_years(reading: Reading, context: Context) -> list[Match]:
    text, matches = reading.in_digits, []
    if (reply := _REPLY.fullmatch(text.plain)) and len(reply[1]) == 2 and not reply["month"]:
        full, guessed = full_year(reply[1], context)
        return [text.match(*reply.span(1), full, doubtful=guessed)]
    for phrase, placed in dated(reading, context):
        if "year" in phrase.said and (year := phrase.year or (placed and placed.first.year)):
            short = not text.before(r"\d{4}", phrase.said["year"][1])
            doubtful = phrase.vague or (phrase.doubtful and (short or phrase.month is None))
            matches.append(text.match(*phrase.said["year"], year, doubtful=doubtful))
        elif placed and _counts_to(phrase, phrase.year, ("month", "year")):
            matches.append(text.match(phrase.start, phrase.end, placed.first.year, doubtful=placed.doubtful))
    return matches


def _counts_to(phrase: Phrase, anchor: int | None, units: tuple[str, ...]) -> bool:
    """Whether an offset ends in a month or year worth offering: it counts those, or starts from one."""
    if not (offset := phrase.offset) or offset.role == "window":
        return False
    return offset.unit in units or (offset.role == "from_date" and anchor is not None)


def _month(reading: Reading, span: tuple[int, int], month: int, doubtful: bool) -> Match:
    if not 1 <= month <= 12:
        return reading.in_digits.match(*span, None, problem="no_such_date")
    return reading.in_digits.match(*span, month, doubtful=doubtful)


def _link(reading: Reading, left: Phrase, right: Phrase) -> str | None:
    """Whether two phrases are the ends of a range, items of a list, or neither."""
    text, words = reading.in_digits, reading.language.dates
    if text.between(words.through, left.end, right.start):
        return "range"
    if text.between(words.also, left.end, right.start):
        return "range" if text.before(rf"{reading.language.numbers.between}(?:\w+ )?", left.start) else "list"
    return None


def _place_chain(reading: Reading, chain: list[Phrase], view: Viewpoint) -> list[Dated]:
    """Places the most complete phrase, then each of the others from its neighbour."""
    if not any(p.day is not None and not p.loose and (p.year is None or p.said) for p in chain):
        chain = [phrase for phrase in chain if not phrase.loose]
    if not chain:
        return []
    if year := next((p.year for p in chain if p.loose and p.year), None):  # "May 3 to 7, 2026"
        chain = [p if p.year or p.month is None else replace(p, year=year) for p in chain]
    order = range(len(chain) - 1, -1, -1) if view.prefer == "past" else range(len(chain))
    anchor = max(order, key=lambda i: _completeness(chain[i]))
    filled = list(chain)
    placed = {anchor: place(chain[anchor], view)}
    for at in (*range(anchor - 1, -1, -1), *range(anchor + 1, len(chain))):
        near = at + 1 if at < anchor else at - 1
        phrase, known = chain[at], placed[near]
        if known is None or phrase.offset or phrase.shift is not None or _completeness(phrase) == 3:
            placed[at] = place(phrase, view)
            continue
        if _link(reading, chain[min(at, near)], chain[max(at, near)]) == "range":
            seen = Viewpoint(known.first, "future") if at > near else Viewpoint(known.last or known.first, "past")
            result = place(replace(phrase, year=None) if phrase.loose else phrase, seen)
        else:
            filled[at] = _inherit(phrase, filled[near], known)
            result = place(filled[at], view)
        placed[at] = result and replace(result, doubtful=result.doubtful or known.doubtful)
    return [(phrase, placed[at]) for at, phrase in enumerate(chain)]


def _completeness(phrase: Phrase) -> int:
    if phrase.period or phrase.offset or (phrase.year is not None and not phrase.loose):
        return 3
    return 2 if phrase.month is not None or phrase.shift is not None else 0 if phrase.loose else 1


def _inherit(phrase: Phrase, other: Phrase, known: Placed) -> Phrase:
    """In "3 e 7 de maio de 2025", the first date takes the month and year of the second."""
    if phrase.weekday is not None and phrase.day is None:
        return replace(phrase, period=other.period) if other.weekday is not None else phrase
    if phrase.month is None and phrase.day is not None and other.day is not None:
        return replace(phrase, year=known.first.year, month=known.first.month)
    return replace(phrase, year=other.year) if other.said or (other.year and other.day is None) else phrase


def _questioned(reading: Reading, found: list[Dated]) -> list[Dated]:
    """Doubts a date beside something that didn't fit into it: "amanhã, dia 25" on the 18th, or a stray number."""
    text = reading.in_digits
    doubted = {at for at, (phrase, _) in enumerate(found) if text.after(_STRAY, phrase.end) and not phrase.offset}
    for at, ((left, _), (right, _)) in enumerate(pairwise(found)):
        named_once = bool(left.year and not left.said) != bool(right.year and not right.said)
        twice = left.day and right.day and named_once and text.between(r",? \(?", left.end, right.start)
        unjoined = left.facts.keys() != right.facts.keys() and text.between("[ /]", left.end, right.start)
        if twice or unjoined:
            doubted |= {at, at + 1}
    return [(p, replace(d, doubtful=True) if d and at in doubted else d) for at, (p, d) in enumerate(found)]
