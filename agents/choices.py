"""The values that an enum or a boolean could take."""

import re
from collections.abc import Sequence

from agents.candidates import Candidate, checked
from agents.command import Command
from agents.sheets import Offer, label
from models.embedder import Embedder
from models.reading import Answer
from models.spans import trim
from tools.tool import Requirement
from values import fold

MENTION_BONUS = 2.5
NEAR_ENOUGH = 0.5
DENIAL = r"\b(sem|nao|nem|without|no|not|don't)\b(\W+\w+){0,2}\W+$"


def choice_candidates(
    requirement: Requirement, offers: Sequence[Offer], answer: Answer, command: Command, embedder: Embedder
) -> list[Candidate]:
    if answer.choices:
        found = _chosen(offers, answer, command.text)
    elif requirement.type == "boolean":
        found = _echoed(requirement, command.text)
    else:
        found = [Candidate(o.option.value, *place, MENTION_BONUS) for o in offers for place in o.mentions[:1]]
        found = found or _nearest(offers, answer, command.text, embedder)
    return sorted((checked(requirement, one, command.text) for one in found), key=lambda candidate: -candidate.score)


def _chosen(offers: Sequence[Offer], answer: Answer, text: str) -> list[Candidate]:
    every = [place for offer in offers for place in offer.mentions]
    found = []
    for offer, choice in zip(offers, answer.choices, strict=True):
        # "cash" is not named by "cash flow".
        own = [(a, b) for a, b in offer.mentions if not any(c <= a and b <= d and d - c > b - a for c, d in every)]
        if own:
            start, end = min(own, key=lambda place: abs(place[0] - choice.evidence.start))
            found.append(Candidate(offer.option.value, start, end, choice.score + MENTION_BONUS))
        else:
            start, end = choice.evidence.start, choice.evidence.end
            while start > 0 and text[start - 1 : start + 1].isalnum():
                start -= 1
            while end < len(text) and text[end - 1 : end + 1].isalnum():
                end += 1
            start, end = trim(text, start, end)
            # Words that name one option are poor evidence for another.
            cost = MENTION_BONUS if any(a < end and start < b for a, b in every) else 0
            found.append(Candidate(offer.option.value, start, end, choice.score - cost))
    return found


def _echoed(requirement: Requirement, text: str) -> list[Candidate]:
    """For a reader that can't choose: the question's main word in the command means yes, unless it is denied."""
    main = max(re.findall(r"\w+", fold(requirement.question)), key=len, default="")
    if len(main) < 4 or not (echo := re.search(rf"\b{re.escape(main[:6])}\w*", fold(text))):
        return []
    denial = re.search(DENIAL, fold(text)[: echo.start()])
    return [Candidate(not denial, (denial or echo).start(), echo.end(), MENTION_BONUS)]


def _nearest(offers: Sequence[Offer], answer: Answer, text: str, embedder: Embedder) -> list[Candidate]:
    """For a reader that can't choose: the option nearest in meaning to its span."""
    if not offers or not answer.spans or (span := answer.spans[0]).score < 0:
        return []
    vectors = embedder.embed_catalog([label(offer.option) for offer in offers])
    nearness = vectors @ embedder.embed_command(text[span.start : span.end])[0]
    best = offers[int(nearness.argmax())].option.value
    return [Candidate(best, span.start, span.end, span.score, doubtful=True)] if nearness.max() > NEAR_ENOUGH else []
