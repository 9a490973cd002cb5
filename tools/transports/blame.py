"""From a rejected call to the requirement that the system blames."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from despachante.tools.results import ToolResult
from despachante.tools.tool import Requirement, Tool, words
from despachante.tools.transports.reply import REJECTIONS, one_line, translated
from despachante.values import fold

_PLACE_KEYS = translated("loc", "pointer", "field", "param", "parameter", "property")
_REASON_KEYS = translated("msg", "reason", "detail", "message", "defaultMessage")
_MAPS_OF_FIELDS = translated("errors", "fieldErrors", "fields")
_ECHOES = ("input", "ctx", "body", "request")  # the call itself, sent back
_MOST_ITEMS = 50


@dataclass(frozen=True)
class Blame:
    requirement: Requirement
    reason: str  # in the system's words


def blame(tool: Tool, result: ToolResult, values: Mapping[str, Any] | None = None) -> Blame | None:
    """None unless the reply points at one requirement. `values`, by requirement name, settle doubts."""
    if result.problem != "rejected" or result.status not in (400, 422, None):
        return None
    values = values or {}
    complaints = list(_complaints(result.data, "", 0))
    for place, reason in complaints:
        if requirement := _at(tool.requirements, place):
            return Blame(requirement, one_line(reason) or result.detail)
    for message in [*(reason for place, reason in complaints if not place), result.detail]:
        if requirement := _mentioned(tool.requirements, message[:1000], values):
            return Blame(requirement, one_line(message))
    return None


def _complaints(data: Any, parent: str, depth: int) -> Iterator[tuple[list[str], str]]:
    """Each place that the body names, with its reason. A message about no place has an empty one."""
    if isinstance(data, list):
        for item in data[:_MOST_ITEMS]:
            yield from _complaints(item, parent, depth + 1)
    elif isinstance(data, str) and parent in _MAPS_OF_FIELDS + _REASON_KEYS:
        yield [], data
    elif isinstance(data, dict):
        reason = next((data[key] for key in _REASON_KEYS if isinstance(data.get(key), str)), "")
        source = data | data["source"] if isinstance(data.get("source"), dict) else data  # JSON:API
        # At the top, `path` is the URL and `name` the error's.
        keys = (*_PLACE_KEYS, "path", "name") if depth else _PLACE_KEYS
        place = next(filter(None, (_steps(source.get(key)) for key in keys)), [])
        if reason or place:
            yield place, reason
        for key, value in list(data.items())[:_MOST_ITEMS]:
            first = value[0] if isinstance(value, list) and value else value
            # {"errors": {"cpf": "invalid"}}, and Django's {"cpf": ["invalid"]}
            listed = parent in _MAPS_OF_FIELDS or (not depth and isinstance(value, list))
            if listed and isinstance(first, str) and not (reason and place) and key not in _MAPS_OF_FIELDS:
                yield _steps(key), first
            if isinstance(value, dict | list) and key not in _ECHOES:
                yield from _complaints(value, key, depth + 1)


def _steps(place: Any) -> list[str]:
    """`["body", "a", 0]`, `#/a/0` and `$.a[0]` alike, with no list positions."""
    text = ".".join(map(str, place)) if isinstance(place, list) else place if isinstance(place, str) else ""
    return [_key(step) for step in re.findall(r"[^./\[\]#$]+", text[:500]) if not step.isdigit()]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", fold(name))


def _path(requirement: Requirement) -> list[str]:
    outer, *inner = requirement.path or (requirement.name,)
    return _steps([requirement.sent_name or outer, *inner])


def _at(requirements: Sequence[Requirement], place: list[str]) -> Requirement | None:
    """The requirement whose path agrees most with the place, which may have a prefix: `cob.valor.original`."""

    def agreement(one: Requirement) -> tuple[int, bool, bool]:
        path = _path(one)
        starts = range(len(place))
        if path and any(place[at : at + len(path)] == path for at in starts):
            return 1 + len(path), place[-len(path) :] == path, place[0] == (one.location or "body")
        if any(place[at:] == path[: len(place) - at] for at in starts):  # a whole object is blamed
            return 1, True, one.required
        return int(bool(place) and path[-len(place) :] == place), False, False

    scores = [agreement(one) for one in requirements]
    best = [one for one, score in zip(requirements, scores, strict=True) if score[0] and score == max(scores)]
    return best[0] if len(best) == 1 else None


def _mentioned(requirements: Sequence[Requirement], message: str, values: Mapping[str, Any]) -> Requirement | None:
    text = f" {_spaced(message)} "

    def found(phrase: str) -> bool:
        return len(phrase) > 1 and f" {phrase} " in text

    def quoted(one: Requirement) -> int:
        value = str(values.get(one.name, ""))
        return int(len(value) > 2 and bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", message)))

    def name(one: Requirement) -> str:
        forms = (_spaced(one.sent_name or one.name), _spaced((one.path or ("",))[-1]))
        return next((form for form in forms if found(form)), "")

    names = {one.name: name(one) for one in requirements}
    # "forecast months" also holds "forecast".
    named = [
        one
        for one in requirements
        if (own := names[one.name]) and not any(own != other and f" {own} " in f" {other} " for other in names.values())
    ]
    types = {kind for language in REJECTIONS.values() for kind, noun in language.nouns.items() if found(noun)}
    suspects = named or [one for one in requirements if one.type in types or quoted(one)]
    for test in (quoted, lambda one: one.name in values):
        suspects = [one for one in suspects if test(one)] or suspects
    return suspects[0] if len(suspects) == 1 else None


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(words(text)).replace("e-mail", "email")))
