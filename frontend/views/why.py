"""“Why this?”: how a reply came about, for integrators."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from markupsafe import Markup, escape

from despachante.frontend.language import Language
from despachante.frontend.state.client import Json
from despachante.frontend.state.turns import Turn
from despachante.frontend.widgets.markup import NOTHING, element, table, tags
from despachante.frontend.widgets.masking import MASK, has_secret
from despachante.frontend.words import WORDS

Spans = dict[tuple[int, int], list[str]]  # the requirements that each one answers


def explain(thread: list[Turn], earlier: list[str], language: Language) -> list[Markup]:
    """For the last turn of `thread`. `earlier` is all that was typed up to it."""
    turn = thread[-1]
    readings = (one.reading["trace"]["parts"] for one in reversed(thread) if one.reading)
    parts: list[Json] = next(filter(None, readings), [])
    sections = {
        "verdict": (element("p", line) for line in _verdict(turn, language)),
        "spans": iter(()) if any(map(has_secret, thread)) else _read(thread, earlier),
        "candidates": _candidates(parts, language),
        "plan": _plan(turn, language),
        "attempts": _attempts(
            [sent for one in thread if one.reply for sent in one.reply["trace"]["attempts"]], language
        ),
        "steps": _steps(turn.reply["trace"]["steps"], language),
    }
    filled = {word: pieces for word, section in sections.items() if (pieces := list(section))}
    return [piece for word, pieces in filled.items() for piece in (element("p", language(word), "heading"), *pieces)]


def _verdict(turn: Turn, language: Language) -> Iterator[str]:
    """Why nothing ran, in words."""
    refused = turn.reading["trace"]["parts"] if turn.reading and not turn.calls and not turn.reply["results"] else []
    for part in refused:
        for best in part["candidates"][:1]:
            yield language("why_refused", tool=best["name"], chance=f"{part['served']:.0%}")
            if best.get("fit", best.get("glance", 0)) < 0:
                yield language("why_unfit")
            if best.get("keyword") == 0:
                yield language("why_no_words")
            yield language("why_cure")
    for call in turn.calls if turn.waiting else []:
        for name in call["missing"]:
            problem = call["problems"].get(name)
            yield f"{name}: {problem}" if problem else language("why_missing", name=name)
        for doubt in call["doubts"]:
            low = doubt["reason"] == "low"
            yield language("why_low", chance=f"{call['confidence']:.0%}") if low else doubt["message"]
    if turn.status == "needs_confirmation":
        yield language("why_writes")
    elif turn.status == "unsure" and not any(call["doubts"] for call in turn.calls):
        yield language("why_edited")


def highlight(text: str, spans: Spans) -> Markup:
    """Spans may overlap. Each is labelled where it ends."""
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span)})):
        names = dict.fromkeys(name for span, own in spans.items() if span[1] == end for name in own)
        piece = escape(text[start:end]) + NOTHING.join(element("small", name) for name in names)
        pieces.append(element("mark", piece) if any(low <= start and end <= high for low, high in spans) else piece)
    return element("p", NOTHING.join(pieces), "spans")


def _read(thread: list[Turn], earlier: list[str]) -> Iterator[Markup]:
    """A span counts from the start of the message that said it, which may be an earlier one."""
    found: dict[str, Spans] = defaultdict(lambda: defaultdict(list))
    for call in thread[-1].calls:
        for name, said in call["evidence"].items():
            holders = [text for text in earlier if said["text"] and text[said["start"] : said["end"]] == said["text"]]
            for text in holders[-1:]:
                found[text][said["start"], said["end"]].append(name)
    for text in dict.fromkeys(earlier):
        if text in found or text == thread[0].command:
            yield highlight(text, found[text])


def _candidates(parts: list[Json], language: Language) -> Iterator[Markup]:
    def score(value: float | None) -> str:
        return "" if value is None else language.number(round(value, 2), 2)

    headers = [language(word) for word in ("tool", "vector", "keyword", "reader", "probability")]
    for part in parts:
        # The reader's score is `fit` for a tool whose questions it answered, and `glance` for the others.
        rows = [
            (
                one["name"],
                *map(score, (one.get("vector"), one.get("keyword"), one.get("fit", one.get("glance")))),
                f"{one['probability'] * part['served']:.0%}",  # that it is the best, and that the best serves
            )
            for one in part["candidates"]
        ]
        if len(parts) > 1:
            yield element("p", f"“{part['text'].strip()}”")
        yield table(headers, rows, numeric=range(1, 5))
        yield element("p", language("served", chance=f"{part['served']:.0%}"), "quiet")


def _plan(turn: Turn, language: Language) -> Iterator[Markup]:
    for call, planned in zip(turn.calls, turn.reply["trace"]["plan"], strict=True):
        confidence = element("span", language("confidence", chance=f"{call['confidence']:.0%}"), "tag")
        yield element("p", call["name"] + tags(call, language) + confidence)
        rows = []
        for one in turn.tool(call["name"])["requirements"]:
            name = one["name"]
            if name in call["missing"]:
                rows.append((name, language("missing"), ""))
            elif name in call["values"]:
                value = MASK if one.get("secret") else _json(call["values"][name])
                rows.append((name, call["evidence"].get(name, {}).get("text", ""), value))
            elif name in planned["arguments"]:
                rows.append((name, language("default"), _json(planned["arguments"][name])))
        if rows:
            yield table([language(word) for word in ("requirement", "span", "value")], rows)
        if call["request"]:
            yield element("p", call["request"], "code")


def _attempts(attempts: list[Json], language: Language) -> Iterator[Markup]:
    for number, one in enumerate(attempts, 1):
        facts = [one["http_status"] and f"HTTP {one['http_status']}", f"{language.number(one['ms'])} ms"]
        facts += [one["problem"], one["blamed"] and f"{one['blamed']}: {one['reason']}"]
        facts += [one["repair"] and f"{language('repair')}: {language('repair_' + one['repair'])}"]
        yield element("p", f"{number}. {one['tool']} · " + " · ".join(filter(None, facts)))
        if len(attempts) > 1 or one["problem"]:  # else the plan has just shown it
            yield element("p", f"{one['request']}\n{_json(one['arguments'])}", "code")


def _steps(steps: list[Json], language: Language) -> Iterator[Markup]:
    if steps:
        rows = [(_step(one["step"], language), f"{language.number(one['ms'], 1)} ms") for one in steps]
        yield table((), rows, numeric=[1])


def _step(name: str, language: Language) -> str:
    return language(f"step_{name}") if f"step_{name}" in WORDS else name


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
