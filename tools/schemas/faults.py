"""Which requirement to ask for, or to ask for again, when a call breaks a rule between its fields."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from jsonschema import ValidationError

from despachante.tools.errors import Invalid, Reason
from despachante.tools.schemas.normalize import Schema
from despachante.tools.schemas.rules import fields_named
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.schemas.validation import errors, reason_for
from despachante.tools.tool import Requirement, Tool


@dataclass(frozen=True)
class Fault:
    path: tuple[Any, ...]
    absent: bool = False  # else the value that is there breaks the rule
    reason: Reason = "type"
    limit: Any = None


def check_rules(tool: Tool, arguments: Mapping[str, Any]) -> None:
    """Raises `Invalid` unless the call fits as a whole. Each value was checked alone when it was spelled."""
    for fault in _faults(tool, arguments):
        suspects = _under(tool, fault.path) or [one for one in tool.requirements if not one.from_caller]
        given = [one for one in suspects if _is_given(one, arguments)]
        keys = _keys((given or suspects)[-1]) if suspects else ("",)
        raise Invalid(fault.reason, fault.limit, keys[0], field=".".join(keys))


def implied(tool: Tool, arguments: Mapping[str, Any], awaited: list[Requirement]) -> list[Requirement]:
    """What the rules need, given the values so far. A rule may turn on one of the `awaited`, and then waits for it."""
    spoken_of = {*fields_named(tool.schema | {"properties": {}, "required": []}), *fields_named(tool.body_rules)}
    if any(_keys(one)[0] in spoken_of for one in awaited):
        return []
    needed = []
    for fault in (fault for fault in _faults(tool, arguments) if fault.absent):
        needed += [one for one in _under(tool, fault.path) if not _is_given(one, arguments)][:1]
    return needed


def _faults(tool: Tool, arguments: Mapping[str, Any]) -> Iterator[Fault]:
    if not (tool.schema.get("allOf") or tool.body_rules):
        return
    given = with_defaults(tool.schema, arguments) if tool.transport.real.runs else dict(arguments)
    sent = _without_nulls(tool.with_fixed(given))
    for rules in tool.schema.get("allOf", ()):
        yield from (fault for error in errors(rules, sent) for fault in _explain(error))
    in_body = (one for one in (*tool.preset, *tool.requirements) if _in_body(tool, one) and not one.filter)
    names = {one.sent_name or _keys(one)[0]: _keys(one)[0] for one in in_body}
    body = {name: sent[key] for name, key in names.items() if key in sent}
    for fault in (fault for error in errors(tool.body_rules, body) for fault in _explain(error)):
        first, *rest = fault.path or [next((name for name in names if (name in body) != fault.absent), "")]
        yield replace(fault, path=(names.get(first, first), *rest))


def _explain(error: ValidationError) -> list[Fault]:
    path, keyword = tuple(error.absolute_path), error.validator
    rule: Any = error.validator_value
    value: Any = error.instance
    if keyword in ("required", "dependentRequired"):
        names = rule if keyword == "required" else [name for key in rule if key in value for name in rule[key]]
        return [Fault((*path, name), absent=True) for name in names if name not in value]
    if keyword == "minProperties":
        return [Fault(path, absent=True)]
    if error.context:
        return _nearest_branch(error)
    if isinstance(value, dict) and keyword in ("not", "oneOf"):
        # Of fields that exclude each other, the last is questioned. What all alternatives name is not at fault.
        named = [fields_named(one) for one in (rule if keyword == "oneOf" else [rule, {}])]
        path += tuple(name for name in value if 0 < sum(name in names for names in named) < len(named))[-1:]
    return [Fault(path, reason=reason_for(error), limit=rule)]


def _nearest_branch(error: ValidationError) -> list[Fault]:
    branches: Any = error.validator_value
    given = set(error.instance) if isinstance(error.instance, dict) else set()
    found: list[list[Fault]] = [[] for _ in branches]
    for cause in error.context or ():
        found[int(cause.relative_schema_path[0])] += _explain(cause)
    distances = [
        (sum(not fault.absent for fault in own), -len(given.intersection(fields_named(branch))))
        for branch, own in zip(branches, found, strict=True)
    ]
    least = min(distances)
    nearest = [own for own, distance in zip(found, distances, strict=True) if distance == least]
    shared = set(nearest[0]).intersection(*nearest) if least[0] == 0 else set()
    return [fault for fault in nearest[0] if fault in shared] or min(nearest, key=len)


def _keys(requirement: Requirement) -> tuple[str, ...]:
    return requirement.path or (requirement.name,)


def _under(tool: Tool, path: tuple[Any, ...]) -> list[Requirement]:
    """The requirements that the path leads to, or into."""
    along = (one for one in tool.requirements if all(a == b for a, b in zip(_keys(one), path, strict=False)))
    return [one for one in along if not one.from_caller]


def _is_given(requirement: Requirement, arguments: Mapping[str, Any]) -> bool:
    value: Any = arguments
    for key in _keys(requirement):
        value = None if value is None else value.get(key)
    return value is not None


def _in_body(tool: Tool, requirement: Requirement) -> bool:
    return tool.transport.real.location(requirement) == "body"


def _without_nulls(values: Schema) -> Schema:
    said = {key: value for key, value in values.items() if value is not None}
    return {key: _without_nulls(value) if isinstance(value, dict) else value for key, value in said.items()}
