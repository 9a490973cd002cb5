"""Values that a command takes back: "abril, digo, maio" and "para Natal, não para Belém".

The reader learns these too, but a miss here would make a call that the user has just ruled out.
"""

import re
from dataclasses import replace

from despachante.agents.filling.candidate import Candidate
from despachante.languages import HINTS
from despachante.values import fold

FILLER = r"(?:[\s,.;…-]++|r\$|\$|\b\w{1,4}\b)"  # punctuation, and an article or a label said again
UNIT = r"(?:\s*[^\W\d]+|%)?"
SORRY = HINTS.sorry
REPLACED = re.compile(rf"{UNIT}[\s,.…-]*\b{SORRY}(?:[\s,]+{SORRY})?{FILLER}{{1,5}}")
RULED_OUT = re.compile(rf"{UNIT}{HINTS.rather_than} {FILLER}{{0,3}}")
AFTERTHOUGHT = re.compile(rf"[,.;…-] ?{SORRY}(?:[\s,]+\w+)?{FILLER}{{1,4}}$")
PLAUSIBLE, TAKEN_BACK, LONGEST_GAP = -3.0, -12.0, 40


def corrected(candidates: list[Candidate], text: str) -> list[Candidate]:
    """The candidates, with the score of each value taken back passed to the one in its place."""
    plausible = [one for one in candidates[:12] if one.match or one.score > PLAUSIBLE]
    changes = []
    for first in plausible:
        for second in (one for one in plausible if 0 < one.start - first.end < LONGEST_GAP):
            between = fold(text[first.end : second.start])
            if REPLACED.fullmatch(between):
                changes.append((first, second))
            elif RULED_OUT.fullmatch(between):
                changes.append((second, first))
    changes = changes or _afterthoughts(plausible, text)
    if not changes:
        return candidates
    dropped, kept = max(changes, key=lambda pair: pair[0].score + pair[1].score)
    scores = [
        TAKEN_BACK if one.overlaps(dropped) else max(one.score, dropped.score) if one is kept else one.score
        for one in candidates
    ]
    return sorted((replace(one, score=s) for one, s in zip(candidates, scores, strict=True)), key=lambda c: -c.score)


def is_taken_back(candidate: Candidate) -> bool:
    """Of one that has been weighed since."""
    return candidate.features.get("score") == TAKEN_BACK


def _afterthoughts(candidates: list[Candidate], text: str) -> list[tuple[Candidate, Candidate]]:
    """Corrections that come later: "3 noites em Natal, aliás, 5". Only the reader can tell what they replace."""
    typed = [one for one in candidates if one.match and one.score > PLAUSIBLE]
    late = [one for one in typed if AFTERTHOUGHT.search(fold(text[max(one.start - LONGEST_GAP, 0) : one.start]))]
    return [(first, second) for second in late for first in typed if first.end < second.start and first.score > 0]
