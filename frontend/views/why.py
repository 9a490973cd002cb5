"""“Why this?”: how a reply came about, for integrators."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

from markupsafe import Markup, escape

from despachante.frontend.language import Language
from despachante.frontend.state.client import Json
from despachante.frontend.state.tables import is_number
from despachante.frontend.state.turns import Turn, was_routed
from despachante.frontend.views.verdict import chance, verdict
from despachante.frontend.widgets.markup import NOTHING, element, folded, table, tags
from despachante.frontend.widgets.masking import MASK, has_secret
from despachante.frontend.words import WORDS

Spans = dict[tuple[int, int], list[str]]  # the requirements that each one answers


def explain(thread: list[Turn], earlier: list[str], language: Language) -> list[Markup]:
    """For the last turn of `thread`. `earlier` is all that was typed up to it."""
    turn = thread[-1]
    traces = (one.reading["trace"] for one in reversed(thread) if one.reading)
    read: Json = next((trace for trace in traces if trace["parts"]), {"parts": []})
    sections = {
        "verdict": (element("p", line) for line in verdict(turn, read, language)),
        "spans": iter(()) if any(map(has_secret, thread)) else _read(thread, earlier),
        "candidates": _candidates(read["parts"], language),
        "plan": chain(_plan(turn, language), _features(read.get("features", {}) if turn.calls else {}, language)),
        "look_ups": _attempts(_sent(thread, "look_ups"), language, planned=False),
        "attempts": _attempts(_sent(thread, "attempts"), language, planned=True),
        "steps": _steps(turn.reply["trace"]["steps"], language),
    }
    filled = {word: pieces for word, section in sections.items() if (pieces := list(section))}
    return [piece for word, pieces in filled.items() for piece in (element("p", language(word), "heading"), *pieces)]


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
    headers = [language(word) for word in ("tool", "vector", "keyword", "reader", "probability")]
    for part in parts:
        if len(parts) > 1:
            yield element("p", f"“{part['text'].strip()}”")
        if not was_routed(part):
            yield element("p", language("not_routed"), "quiet")
            continue
        rows = []
        for one in part["candidates"]:
            vector, keyword, fit = (_score(one.get(name), language) for name in ("vector", "keyword", "fit"))
            rows.append((one["name"], vector, keyword, fit or language("not_read"), fit and chance(one, part)))
        yield table(headers, rows, numeric=range(1, 5))
        yield element("p", language("served", chance=f"{part['served']:.0%}"), "quiet")
        yield from _features(part["candidates"][0], language)


def _features(features: Json, language: Language) -> Iterator[Markup]:
    """All that the service weighed, by its own names, whichever they are."""
    if rows := [(name, _score(value, language)) for name, value in features.items() if is_number(value)]:
        yield folded(language("features"), table((), rows, numeric=[1]))


def _score(value: float | None, language: Language) -> str:
    return "" if value is None else language.number(round(value, 2), 2)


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


def _sent(thread: list[Turn], kind: str) -> list[Json]:
    return [sent for turn in thread for reply in turn.replies for sent in reply["trace"].get(kind, [])]


def _attempts(attempts: list[Json], language: Language, *, planned: bool) -> Iterator[Markup]:
    for number, one in enumerate(attempts, 1):
        facts = [one["http_status"] and f"HTTP {one['http_status']}", f"{language.number(one['ms'])} ms"]
        facts += [one["problem"], one["blamed"] and f"{one['blamed']}: {one['reason']}"]
        facts += [one["repair"] and f"{language('repair')}: {language('repair_' + one['repair'])}"]
        yield element("p", f"{number}. {one['tool']} · " + " · ".join(filter(None, facts)))
        if not planned or len(attempts) > 1 or one["problem"]:  # else the plan has just shown it
            yield element("p", f"{one['request']}\n{_json(one['arguments'])}", "code")


def _steps(steps: list[Json], language: Language) -> Iterator[Markup]:
    if steps:
        rows = [(_step(one["step"], language), f"{language.number(one['ms'], 1)} ms") for one in steps]
        yield table((), rows, numeric=[1])


def _step(name: str, language: Language) -> str:
    return language(f"step_{name}") if f"step_{name}" in WORDS else name


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
