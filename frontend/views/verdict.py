"""Why nothing ran, in words. The trace may lack any feature that is named here, and have others."""

import math
from collections.abc import Iterator

from despachante.frontend.language import Language
from despachante.frontend.state.client import Json
from despachante.frontend.state.turns import Turn

CLEAR = 0.9  # a chance below this is named as a cause of low confidence
_CLEAR_LOGIT = math.log(CLEAR / (1 - CLEAR))


def verdict(turn: Turn, read: Json, language: Language) -> Iterator[str]:
    """`read` is the trace of the command's reading."""
    if turn.reading and not turn.calls and not turn.reply["results"]:
        for part in turn.reading["trace"]["parts"]:
            yield from _refusal(part, turn.reply["suggestions"], language)
    yield from dict.fromkeys(line for call in turn.calls if turn.waiting for line in _waiting(call, read, language))
    if turn.status == "needs_confirmation":
        yield language("why_writes")
    elif turn.status == "unsure" and not any(call["doubts"] for call in turn.calls):
        yield language("why_edited")


def chance(candidate: Json, part: Json) -> str:
    """That it is the best of the tools, and that the best serves."""
    return f"{candidate['probability'] * part['served']:.0%}"


def _refusal(part: Json, suggestions: list[str], language: Language) -> Iterator[str]:
    for best in part["candidates"][:1]:
        yield language("why_refused", tool=best["name"], chance=chance(best, part))
        if suggestions:
            yield language("why_suggested", tools=", ".join(suggestions))
        causes = {
            "why_counter_example": best.get("is a counter-example"),
            "why_unfit": best.get("fit", 0) < 0,
            "why_no_words": best.get("keyword") == 0,
            "why_values": best.get("shaky", 0) > 0.5,
            "why_left_over": best.get("unused") or best.get("unaccounted", 0) > 0.5,
            "why_cure": not best.get("is a counter-example"),
        }
        yield from (language(word) for word, holds in causes.items() if holds)


def _waiting(call: Json, read: Json, language: Language) -> Iterator[str]:
    for name in call["missing"]:
        problem = call["problems"].get(name)
        yield f"{name}: {problem}" if problem else language("why_missing", name=name)
    for doubt in call["doubts"]:
        if doubt["reason"] != "low":
            yield doubt["message"]
            continue
        yield language("why_low", chance=f"{call['confidence']:.0%}")
        features = read.get("features", {})
        causes = {
            "why_which": features.get("which", 0) < math.log(CLEAR),
            "why_whether": features.get("whether", math.inf) < _CLEAR_LOGIT,
            "why_values": features.get("values", math.inf) < _CLEAR_LOGIT,
            "why_break": features.get("break", -math.inf) > -_CLEAR_LOGIT,
            "why_left_over": features.get("unused") or features.get("unaccounted", 0) > 0.5,
        }
        yield from (language(word) for word, holds in causes.items() if holds)
