"""Joins the neighbouring parts of a date: "dia 5" and "do mês que vem", "dois meses depois" and "de março"."""

from collections.abc import Callable
from dataclasses import replace

from despachante.languages.grammar.language import DateWords
from despachante.languages.grammar.match import Context
from despachante.languages.grammar.text import Text
from despachante.values.reading import Reading
from despachante.values.time.almanac import MONTHS_IN
from despachante.values.time.durations import Duration
from despachante.values.time.phrases import Phrase, parts

Rule = Callable[[Text, DateWords, Phrase, Phrase], Phrase | None]


def phrases(reading: Reading, context: Context) -> list[Phrase]:
    """The date phrases of a text, in order, each with its neighbouring parts joined."""
    text, words, found = reading.in_digits, reading.language.dates, parts(reading, context)
    joined = _joined(text, words, found)
    if counted := {p.start: p for p in joined if p.offset and p.offset.role == "starting"}:
        # The date that a stay starts from is a value of its own.
        joined = _joined(text, words, [p for p in found if p.start not in counted])
        joined = sorted([*joined, *counted.values()], key=lambda p: p.start)
    slips = {text.locate(reading.text, start, end)[0] for start, end, _ in reading.misspelt}
    return [p if slips.isdisjoint(range(p.start, p.end)) else replace(p, vague=True) for p in joined]


def _joined(text: Text, words: DateWords, found: list[Phrase]) -> list[Phrase]:
    # A date is whole before an offset counts from it, and the result may be narrowed: "dia 5 do mês seguinte a março".
    rules: tuple[Rule, ...] = (_without_offset, _count_from, _join)
    for rule in rules:
        joined: list[Phrase] = []
        for phrase in found:
            if joined and (both := rule(text, words, joined[-1], phrase)):
                joined[-1] = both
            else:
                joined.append(phrase)
        found = joined
    return found


def _without_offset(text: Text, words: DateWords, left: Phrase, right: Phrase) -> Phrase | None:
    return None if left.offset or right.offset else _join(text, words, left, right)


def _count_from(text: Text, words: DateWords, left: Phrase, right: Phrase) -> Phrase | None:
    counted, anchor = (left, right) if left.offset else (right, left)
    if not (offset := counted.offset) or anchor.offset or anchor.loose or anchor.facts.keys() == {"edge"}:
        return None
    if text.between(words.since, left.end, right.start):
        offset = offset if offset.anchored else replace(offset, role="from_date")
    elif not (counted is left and offset.anchored and text.between(words.glue, left.end, right.start)):
        return None
    both = replace(anchor, start=left.start, end=right.end, said={}, doubtful=left.doubtful or right.doubtful)
    return _moved(both, offset) or replace(both, offset=offset)


def _moved(phrase: Phrase, offset: Duration) -> Phrase | None:
    """A month or a year, moved by whole months or years, is another one."""
    months = offset.amount * MONTHS_IN.get(offset.unit, 0)
    if offset.role != "from_date" or not months or months.denominator > 1 or abs(months) > 12_000:
        return None
    known, span = phrase.facts.keys(), (phrase.start, phrase.end)
    said = dict.fromkeys(known, span)
    if known == {"year"} and phrase.year and offset.unit == "year" and not months % 12:
        return replace(phrase, year=phrase.year + int(months) // 12, said=said)
    if (
        known <= {"year", "month"}
        and phrase.month
        and phrase.month <= 12
        and (offset.unit == "month" or not offset.whole)
    ):
        years, month = divmod(phrase.month - 1 + int(months), 12)
        if phrase.year or abs(months) < 12:
            return replace(phrase, year=phrase.year and phrase.year + years, month=month + 1, said=said)
    return None


def _join(text: Text, words: DateWords, left: Phrase, right: Phrase) -> Phrase | None:
    if right.loose or not text.between(words.glue, left.end, right.start):
        return None
    ours, theirs = left.facts, right.facts
    repeated = ours.keys() & theirs.keys()
    if repeated:  # "amanhã, dia 19" says one day twice
        if "day" not in repeated or left.loose or any(ours[name] != theirs[name] for name in repeated):
            return None
    elif not (_narrows(left, right) or _narrows(right, left)) or (left.loose and theirs.keys() != {"year"}):
        return None
    doubtful = left.doubtful or right.doubtful
    if {"weekday", "day"} <= {*ours, *theirs} or {"month", "year"} <= {*ours, *theirs}:
        # "segunda" and "mar" are no longer guesses beside a day or a year
        doubtful = any(p.doubtful and p.facts.keys() - {"weekday", "month"} for p in (left, right))
    said = {} if any(p.offset and p.offset.anchored for p in (left, right)) else left.said | right.said
    return Phrase(left.start, right.end, **(ours | theirs), said=said, loose=left.loose, doubtful=doubtful)


def _narrows(part: Phrase, whole: Phrase) -> bool:
    """Whether `part` picks something out of `whole`."""
    known = whole.facts.keys()
    if part.offset:
        return (part.offset.anchored and known != {"edge"}) or known == {"weekday"}
    if known == {"year"}:
        return part.period is None and (part.weekday is None or len(part.facts) > 1)
    is_period = not known & {"day", "weekday", "easter", "edge", "offset"}
    if part.facts.keys() == {"edge"}:
        return is_period
    if part.weekday is not None and part.nth is None and part.day is None:
        is_week = whole.part == "week" or (whole.period is not None and (whole.period[1] - whole.period[0]).days < 7)
        return is_week or whole.day is not None
    if part.day is not None or part.nth is not None:
        holds_it = "month" in known or ("period" in known and part.part in ("day", "workday"))
        return is_period and holds_it and "nth" not in known
    return False
