"""The values that an enum or a boolean could take."""

import re
from collections.abc import Sequence
from dataclasses import replace

from despachante.agents.calibration import Calibration, Features, weigh
from despachante.agents.command import Command
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import checked, total
from despachante.agents.filling.sheets import Offer
from despachante.languages import HINTS
from despachante.models.inputs.reading import Answer, Span
from despachante.models.inputs.spans import trim
from despachante.tools.tool import Requirement, words
from despachante.values import fold

SURE = 2.5  # log-odds of a choice that the command spells out, for a reader that can't choose
NEAR_ENOUGH = 0.5
RULED_OUT = -6.0  # log-odds of a choice that no nearness could make up for
WITH = re.compile(rf"\b{HINTS.with_or_without} (\w{{1,3}} )?\w+$")
CATCH_ALL = re.compile(HINTS.catch_all)
DENIAL = rf"\b{HINTS.denial}\b(\W+\w+){{0,2}}\W+$"


def choice_candidates(
    requirement: Requirement,
    offers: Sequence[Offer],
    answer: Answer,
    nearness: Sequence[float],
    command: Command,
    calibration: Calibration,
) -> list[Candidate]:
    if answer.choices:
        is_enum = requirement.type == "enum"
        found = _options(offers, answer, nearness, command.text) if is_enum else _yes_no(requirement, answer, command)
        weights = calibration.option if is_enum else calibration.yes_no
        found = [replace(one, score=weigh(weights, one.features)) for one in found]
    elif requirement.type == "boolean":
        found = _echoed(requirement, command.text)
    else:
        found = [Candidate(o.option.value, *place, SURE) for o in offers for place in o.mentions[:1]]
        found = found or _nearest(offers, answer, nearness, command.text)
    return sorted((checked(requirement, one, command.text) for one in found), key=lambda candidate: -candidate.score)


def evidence_phrases(offers: Sequence[Offer], answer: Answer, text: str) -> tuple[list[str], list[Offer]]:
    """What to compare with the options' meanings: the words that the reader marked, or the options that those name.

    Each phrase costs a pass of the embedder, so there is one for each place that could still decide the choice.
    """
    if not answer.choices:
        return [text[span.start : span.end] for span in answer.spans[:1]], []
    likely = sorted((one for one in answer.choices if one.score > RULED_OUT), key=lambda one: -one.score)
    places: list[tuple[int, int]] = []
    for span in [*(one.evidence for one in likely), *(one for one in answer.spans[:1] if one.score > RULED_OUT)]:
        places += [] if _touches(places, place := _whole_words(text, span)) else [place]
    named = [offer for offer in offers if any(_touches(offer.mentions, place) for place in places)]
    mentions = [place for offer in named for place in offer.mentions]
    return [text[slice(*place)] for place in places if not _touches(mentions, place)], named


def _touches(places: Sequence[tuple[int, int]], place: tuple[int, int]) -> bool:
    return any(start < place[1] and place[0] < end for start, end in places)


def _reader_features(answer: Answer, at: int) -> Features:
    choice = answer.choices[at]
    rivals = [other.score for other in answer.choices if other is not choice]
    return {
        "bias": 1.0,
        "choice": choice.score,
        "behind": max([0.0, *(rival - choice.score for rival in rivals)]),
        "shown": max(choice.evidence.score, -10.0),
        "said": min(max(total(span.score for span in answer.spans[:5]), -8.0), 5.0),
    }


def _options(offers: Sequence[Offer], answer: Answer, nearness: Sequence[float], text: str) -> list[Candidate]:
    every = [place for offer in offers for place in offer.mentions]
    places = [_whole_words(text, choice.evidence) for choice in answer.choices]
    found = []
    for at, (offer, (start, end)) in enumerate(zip(offers, places, strict=True)):
        # "cash" is not named by "cash flow".
        own = [(a, b) for a, b in offer.mentions if not any(c <= a and b <= d and d - c > b - a for c, d in every)]
        if own:
            start, end = min(own, key=lambda place: abs(place[0] - answer.choices[at].evidence.start))
        features = _reader_features(answer, at) | {
            "named": float(bool(own)),
            "names another": float(not own and _touches(every, (start, end))),
            "near": nearness[at],
            "farther": max(nearness) - nearness[at],
            "catch-all": float(not own and bool(CATCH_ALL.fullmatch(fold(words(str(offer.option.value)))))),
            "shortens": float(not own and _shortens(str(offer.option.value), text[start:end])),
        }
        # "S" and "SP" could both be short for "São Paulo".
        vague = features["shortens"] and sum(_shortens(str(one.option.value), text[start:end]) for one in offers) > 1
        found.append(Candidate(offer.option.value, start, end, 0.0, doubtful=bool(vague), features=features))
    return found


def _yes_no(requirement: Requirement, answer: Answer, command: Command) -> list[Candidate]:
    echo = next(iter(_echoed(requirement, command.text)), None)
    found = []
    for at, value in enumerate((True, False)):
        features = _reader_features(answer, at) | {"yes": float(value)}
        if echo:
            features["echoed" if echo.value == value else "contradicted"] = 1.0
            # "With a forecast" and "without a forecast" leave no room for another reading.
            if WITH.search(fold(command.text[max(echo.start - 12 * echo.value, 0) : echo.end])):
                features["with its name"] = 1.0 if echo.value == value else -1.0
        found.append(Candidate(value, *_whole_words(command.text, answer.choices[at].evidence), 0.0, features=features))
    return found


def _whole_words(text: str, span: Span) -> tuple[int, int]:
    start, end = span.start, span.end
    while start > 0 and text[start - 1 : start + 1].isalnum():
        start -= 1
    while end < len(text) and text[end - 1 : end + 1].isalnum():
        end += 1
    return trim(text, start, end)


def _shortens(code: str, said: str) -> bool:
    """Whether the code could be short for the words: "NASC" for "nascimento", "PJ" for "pessoa jurídica"."""
    letters = re.findall(r"[^\W_]", fold(code))
    return 0 < len(letters) < 6 and bool(re.search(r"\b" + ".*?".join(letters), fold(said)[:40]))


def _echoed(requirement: Requirement, text: str) -> list[Candidate]:
    """The requirement's main word in the command means yes, unless it is denied."""
    for source in (words(requirement.name), requirement.question):
        main = max(re.findall(r"\w+", fold(source)), key=len, default="")
        if len(main) > 3 and (echo := re.search(rf"\b{re.escape(main[:6])}\w*", fold(text))):
            denial = re.search(DENIAL, fold(text)[: echo.start()])
            return [Candidate(not denial, (denial or echo).start(), echo.end(), SURE)]
    return []


def _nearest(offers: Sequence[Offer], answer: Answer, nearness: Sequence[float], text: str) -> list[Candidate]:
    """For a reader that can't choose: the option nearest in meaning to its span."""
    if not offers or not answer.spans or (span := answer.spans[0]).score < 0:
        return []
    best = offers[nearness.index(max(nearness))].option.value
    return [Candidate(best, span.start, span.end, span.score, doubtful=True)] if max(nearness) > NEAR_ENOUGH else []
