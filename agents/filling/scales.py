"""A number in the unit that its requirement wants. Where nothing says which unit that is, it is a doubt."""

import re
from collections.abc import Iterable
from dataclasses import replace

from despachante.agents.calls import Problem
from despachante.agents.command import Command
from despachante.agents.filling.candidate import Candidate
from despachante.languages import CUES, HINTS
from despachante.tools.schemas.units import is_currency
from despachante.tools.tool import Requirement, Tool, words
from despachante.values import Match, convert, detect_language, fold, unit_named
from despachante.values.cues import ANY


def scaled(requirement: Requirement, candidate: Candidate, command: Command) -> Candidate:
    match, wanted = candidate.match, requirement.unit
    assert match
    foreign = bool(match.currency) and match.currency != _home_currency(requirement, command)
    if is_currency(wanted):
        if match.currency not in (None, wanted):
            return replace(candidate, problem=Problem("unit", match.text, wanted))
        return replace(candidate, open_scale=match.unit not in (None, "money"))
    if not wanted:
        return replace(candidate, open_scale=foreign or _depends_on_a_unit(requirement, match))
    for amount, unit in ((match.value, match.unit), match.other or (0, None)):
        if unit and (converted := convert(amount, unit, wanted)) is not None:
            converted = round(converted, 12)
            return replace(candidate, value=int(converted) if converted.is_integer() else converted, open_scale=foreign)
    # People say 15 for 15%, 0.15 for 15% and 50 for fifty reais, whatever the system counts in.
    odd = {"fraction": abs(match.value) > 1, "percent": 0 < abs(match.value) < 1, "cent": True}
    return replace(
        candidate,
        open_scale=bool(match.unit) or odd.get(wanted, False) or _counts_another_thing(requirement, match, command),
    )


def _counts_another_thing(requirement: Requirement, match: Match, command: Command) -> bool:
    """ "3 sacks" is no weight, and a "5k" run is not 5,000 km."""
    if re.search(r"\d ?k$", fold(match.text)):
        return True
    noun = re.match(r"\W*(\w{0,5})", command.folded[match.end :])
    counts = any(one.start == match.start and one.doubtful for one in command.find("money"))
    return bool(counts and noun and noun[1] not in requirement.wording)


def _home_currency(requirement: Requirement, command: Command) -> str:
    """That of the tool's language, unless it is English, in which anyone may write an API."""
    written = detect_language(requirement.question)
    return CUES[written if written and written != "en" else command.language].currency


def _depends_on_a_unit(requirement: Requirement, match: Match) -> bool:
    if re.search(ANY.scaled, requirement.wording):  # "in thousands"
        return True
    if match.unit == "year" and re.search(HINTS.age, requirement.wording):
        return False
    if match.unit == "percent":
        return requirement.type != "integer"  # a whole number can't hold a fraction
    return match.unit not in (None, "money") or (match.other is not None and requirement.type != "money")


def unit_is_sent(tool: Tool, number: Candidate, others: Iterable[Candidate]) -> bool:
    """Whether the number's unit reaches the system some other way: as a value of its own, or as the tool's."""
    match = number.match
    assert match
    said = match.currency or match.unit
    if said in (None, "percent"):
        return False
    for other in others:
        beside = other.match is None and other is not number and -2 <= other.start - number.end <= 2
        if beside or (isinstance(other.value, str) and unit_named(other.value) == said):
            return True
    described = re.findall(r"[^\W\d]{2,}", fold(f"{words(tool.name)} {tool.description}"))
    return said in map(unit_named, described)
