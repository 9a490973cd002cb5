"""Codes that a description explains: "1 - Aberto, 2 - Em andamento", "(como Itaú=341 ou Bradesco=237)"."""

import html
import re
from itertools import pairwise
from typing import Any

from despachante.languages.grammar.text import SYLLABLES
from despachante.tools.prose import COUNT, main_phrase
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.schemas.units import infer_unit
from despachante.values import folded
from despachante.values.cues import ANY

_LONGEST = 4000
_CODE = r"(?P<code>-?\d{1,9}|[A-Z][A-Z_]{0,19}\d?)"
_LABEL = rf"(?P<label>[^\W\d](?:[^=:()]{{1,60}}?|(?<=[{SYLLABLES}])))"
_SIGN = r"(?:(?<=\d) ?[-–—:] ?| ?(?:[=|→]|=>|->) ?|: | [-–—:] )"  # letters need a space: not HH:MM or URL-encoded
_START = r"(?:^|(?<=[:(.]))\s*"
_END = r"\s*(?=$|[()]|\.(?: |$)|…|\.\.\.)"
_LAYOUTS = [
    re.compile(rf"(?:^|(?<=[\s:(])){_CODE}{_SIGN}{_LABEL}{_END}"),
    re.compile(rf"{_START}(?:{ANY.such_as} )?{_LABEL} ?= ?{_CODE}(?: {ANY.etc})?{_END}"),
    re.compile(rf"{_START}(?:{ANY.use} )?{_CODE} {ANY.stands_for} {_LABEL}{_END}"),
    re.compile(rf"{_START}{_CODE} \({_LABEL}\){_END}"),
    re.compile(rf"{_START}`{_CODE}` {_LABEL}{_END}"),
]
_NUMBERED = re.compile(rf"^{_CODE}[.)]? {_LABEL}{_END}")  # with no `enum`, these may be steps or remarks
_SIGN_OF_A_CODE = re.compile(r"\d+|[A-Z_]\b")
_MOST_ENTRIES = 200
_LIKE_AN_ENTRY = re.compile(r"(?<![\w.-])(\d+)`? ?[-–—=:] ?[^\W\d]")
_NEXT_ENTRY = r"`?-?\d|`?[A-Z]+`? ?[-=:(]|[^\s=]+(?: [^\s=]+)? ?= ?\d"
_BETWEEN = re.compile(rf"[\n;,]| (?:{ANY.conjunction}|/|\|) (?={_NEXT_ENTRY})")
_NO_CODE = re.compile(ANY.not_label, re.IGNORECASE)
_SOME_OF = re.compile(rf"{ANY.some_of}|\.\.\.|…")


def with_legend(schema: Schema, description: str) -> Schema:
    """The schema of one value, with the legend's names as `x-synonyms` and, if it is complete, its codes as `enum`."""
    kind = json_type(schema)
    if kind not in ("string", "integer", "number") or ("pattern" in schema and "enum" not in schema):
        return schema
    if len(_SIGN_OF_A_CODE.findall(description[:_LONGEST])) < 2:
        return schema
    text = _plain(description)
    names = _legend(text, [*_LAYOUTS, _NUMBERED] if "enum" in schema else _LAYOUTS)
    stated = schema["x-synonyms"] if isinstance(schema.get("x-synonyms"), dict) else {}
    if "enum" in schema:
        names = {str(value): names[str(value)] for value in schema["enum"] if str(value) in names}
        return schema | {"x-synonyms": names | stated} if names else schema
    numbers = sorted(int(code) for code in names if code.lstrip("-").isdigit())
    if len(names) < 2 or len(numbers) not in (len(names), 0 if kind == "string" else -1):
        return schema
    if numbers and _marks_a_scale(numbers, text, schema):
        return schema
    said = folded(text)
    for [label] in names.values():  # "Como convidado" is a name, and no sign of examples
        said = said.replace(folded(label), "")
    unread = set(_LIKE_AN_ENTRY.findall(text)) - names.keys()
    if unread or _SOME_OF.search(said) or (len(numbers) == 2 and numbers[1] - numbers[0] > 1):
        return schema | {"x-synonyms": names | stated}
    codes: list[Any] = list(names) if kind == "string" else [int(code) for code in names]
    return schema | {
        "enum": codes,
        "x-synonyms": {str(code): names[key] for code, key in zip(codes, names, strict=True)} | stated,
    }


def _plain(description: str) -> str:
    """One entry a line, without the marks of HTML and Markdown."""
    text = re.sub(r"</?(?:br|li|p|tr|div)\b[^<>]*>", "\n", description[:_LONGEST])
    text = re.sub(r"</?code>|\*\*|['\"]", "`", re.sub(r"</t[dh]>\s*<t[dh][^<>]*>", " | ", text))
    text = html.unescape(re.sub(r"<[^<>]*>", "", text))
    return "\n".join(" ".join(line.split()).removeprefix("- ").strip("*•| ") for line in text.splitlines())


def _legend(text: str, layouts: list[re.Pattern[str]]) -> dict[str, list[str]]:
    parts = [part.strip() for part in _BETWEEN.split(text)[:_MOST_ENTRIES] if _SIGN_OF_A_CODE.search(part)]
    best: dict[str, list[str]] = {}
    for layout in layouts:
        found = (layout.search(part if "`" in layout.pattern else part.replace("`", "")) for part in parts)
        entries = [(one["code"], re.sub(f" {ANY.etc}$", "", one["label"].strip("` "))) for one in found if one]
        names = {code: [label] for code, label in entries if not _NO_CODE.fullmatch(label)}
        best = names if len(names) > max(len(best), 1) else best
    return best


def _marks_a_scale(numbers: list[int], text: str, schema: Schema) -> bool:
    """Whether the codes are points among many values: "1 - péssimo, 5 - ótimo", "0 = no limit, -1 = default"."""
    gaps = {high - low for low, high in pairwise(numbers)}
    spread = len(gaps) == 1 and gaps != {1} and numbers[-1] <= 100 and numbers[0] <= 1
    high = schema.get("maximum", numbers[-1])
    wider = numbers[-1] < high < 2**31 - 1
    special = numbers[0] < 0 and len(numbers) == 2
    return (
        spread
        or wider
        or special
        or bool(COUNT.search(main_phrase(text).text) or infer_unit("", text, schema, "number"))
    )
