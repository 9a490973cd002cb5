"""Reads a message that is no sentence: "e de maio?", "não, 2024". The reader, trained on commands, helps little."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from datetime import date
from operator import attrgetter

from despachante.agents.calls import Call
from despachante.agents.command import Command
from despachante.agents.filling.assignment import SHARING
from despachante.agents.filling.building import build_call
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked, span_candidates
from despachante.agents.filling.sheets import mentions
from despachante.agents.interpreting.leftovers import other_words
from despachante.languages import PHRASEBOOKS, in_any
from despachante.models.inputs.spans import trim
from despachante.tools.tool import Requirement, Tool
from despachante.values import KINDS, NUMBERS, fold

COURTESY = in_any(PHRASEBOOKS, lambda book: book.courtesy)
NOT_CANCEL = in_any(PHRASEBOOKS, lambda book: book.not_cancel)
WORDS = {
    "yes": in_any(PHRASEBOOKS, lambda book: book.yes),
    "no": in_any(PHRASEBOOKS, lambda book: book.no),
    "cancel": in_any(PHRASEBOOKS, lambda book: f"{book.no}|{book.cancel}"),
}


def plain_word(message: str) -> str | None:
    """What a message says when it says only yes, no or cancel, in any language. "Yes?" is a question."""
    text = " ".join(re.findall(r"\w+|\?", fold(message)))
    if len(text) > 60 or re.fullmatch(rf"({COURTESY} )*", f"{text} "):
        return None
    if re.search(NOT_CANCEL, unicodedata.normalize("NFC", message), re.IGNORECASE):
        return None
    return next((word for word, own in WORDS.items() if re.fullmatch(rf"(({own}|{COURTESY}) )+", f"{text} ")), None)


def says_only(message: str) -> str | None:
    """The kind of stock phrase that the whole message is, in any language."""
    text, kinds = " ".join(re.findall(r"\w+", fold(message))), ("skip", "dont_know", "courtesy")
    return next((kind for kind in kinds if re.fullmatch(in_any(PHRASEBOOKS, attrgetter(kind)), text)), None)


def without_cue(message: Command) -> tuple[Command, bool]:
    """The message less the words that tie it to the last call, and whether it had any."""
    phrases, text = PHRASEBOOKS[message.language], fold(message.text)
    opening = re.match(rf"\W*((?:{phrases.follows})[\s,.:;!…]+)+", text)
    start = opening.end() if opening else 0
    closing = re.search(rf"(?:{phrases.follows_last})\W*$", text[start:])
    end = start + closing.start() if closing else len(text)
    if not re.search(r"\w", text[start:end]):
        return message, False
    return message.part(start, end), bool(opening or closing)


def corrects(message: Command) -> bool:
    return bool(re.match(rf"\W*(?:{PHRASEBOOKS[message.language].no})\s*,", fold(message.text)))


def anchored(message: Command, call: Call, tool: Tool) -> Command | None:
    """After a report on 2023, "the year before" is 2022: the message with its clock set to the call's date."""
    if not re.search(PHRASEBOOKS[message.language].relative, fold(message.text)):
        return None
    said = {one.type: call.values[one.name] for one in tool.requirements if one.name in call.values}
    now = message.now
    with suppress(ValueError, TypeError, OverflowError):  # spelled in the system's own way
        if "date" in said:
            day = date.fromisoformat(said["date"])
        else:
            day = date(int(said.get("year", now.year)), int(said.get("month", now.month)), min(now.day, 28))
        if abs(day.year - now.year) < 200:
            now = now.replace(day.year, day.month, day.day)
    return replace(message, now=now, zones=())


def plain_values(call: Call, tool: Tool, message: Command) -> Call | None:
    """The message's values, if it holds nothing else and each has one place in the call."""
    fits = [(one, found) for one in tool.requirements if (found := _sole_candidate(one, message))]

    def rank(requirement: Requirement, found: Candidate) -> tuple[bool, int, bool, bool, bool]:
        text = message.text[found.start : found.end]
        telling = requirement.type not in NUMBERS and not (text.isdigit() and len(text) < 3)
        asked = requirement.name in call.missing[:1]
        return asked, len(text), telling, not found.problem, requirement.name in (*call.values, *call.missing)

    taken: list[tuple[Requirement, Candidate]] = []
    for one, found in sorted(fits, key=lambda fit: rank(*fit), reverse=True):
        rivals = [(other, own) for other, own in taken if own.overlaps(found) and {one.type, other.type} not in SHARING]
        if any(rank(*rival) == rank(one, found) for rival in rivals):
            return None
        if not rivals and not (found.problem and any(own.overlaps(found) for _, own in taken)):
            taken.append((one, found))
    named = " ".join(one.question for one, _ in taken)
    if not taken or other_words(message, [found for _, found in taken], named):
        return None
    given, bare = (*call.values, *call.missing), not other_words(message, [found for _, found in taken], "")
    # A bare number is a guess for a requirement that has not come up before.
    guesses = {one.name for one, _ in taken if bare and one.type in NUMBERS and one.name not in given}
    chosen = {one.name: [replace(found, doubtful=found.doubtful or one.name in guesses)] for one, found in taken}
    return build_call(tool, chosen, message)


def bare_name(call: Call, tool: Tool, message: Command) -> Call | None:
    """ "And Maria Silva?": the message as the new value of the call's one text. Capitals vouch for a name."""
    stated = [one for one in tool.requirements if one.type == "text" and one.name in call.values]
    stated = [one for one in stated if not one.many and not one.from_caller]
    words = other_words(message, [], " ".join(one.question for one in stated))
    if len(stated) != 1 or not words or message.find("date"):
        return None
    start, end = trim(message.text, words[0].start(), words[-1].end())
    doubtful = not all(message.text[word.start()].isupper() or word[0].isdigit() for word in words)
    found = checked(stated[0], Candidate(message.text[start:end], start, end, 0), message.text)
    return build_call(tool, {stated[0].name: [replace(found, doubtful=doubtful)]}, message)


def _sole_candidate(requirement: Requirement, message: Command) -> Candidate | None:
    found = []
    if requirement.type in KINDS:
        found = span_candidates(requirement, [], message)
        for unit in filter(None, (book.date_units.get(requirement.type) for book in PHRASEBOOKS.values())):
            found = [replace(one, end=one.end + 1) if message.text.startswith(unit, one.end) else one for one in found]
    elif requirement.type == "enum":
        named = [(option, place) for option in requirement.options for place in mentions(option, message)]
        longest = sorted(named, key=lambda pair: pair[1][0] - pair[1][1])[:1]
        found = [checked(requirement, Candidate(option.value, *place, 0), message.text) for option, place in longest]
    elif requirement.type == "boolean":
        found = [checked(requirement, one, message.text) for one in _with_or_without(requirement, message)]
    return found[0] if len(found) == 1 else None


def _with_or_without(requirement: Requirement, message: Command) -> list[Candidate]:
    phrases, subject = PHRASEBOOKS[message.language], re.findall(r"\w+", fold(requirement.question))
    subject = [word for word in subject if not re.fullmatch(f"{phrases.having}|{phrases.fillers}", word)]
    if len(subject) != 1:  # "Com previsão?" is plain; a longer question is for the reader
        return []
    found = []
    for value, word in ((True, phrases.having), (False, phrases.lacking)):
        pattern = phrases.having_order.format(word=word, subject=subject[0])
        found += [Candidate(value, *match.span(), 0) for match in re.finditer(pattern, fold(message.text))]
    return found
