"""Checks arguments against a schema as the client wrote it, for the rules between fields that loading drops."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import UnknownType
from referencing import Registry
from referencing.exceptions import Unresolvable

from tools.patterns import matches

MOST_REFERENCES = 2000  # followed in one check
# These would run the caller's patterns with no time-out, follow references uncounted, or divide in binary.
_SKIPPED = {"patternProperties", "additionalProperties", "unevaluatedProperties", "unevaluatedItems"}
_SKIPPED |= {"$dynamicRef", "multipleOf"}
# Loading has enforced these, after mending slips that would leave no value valid.
_MENDED = {"type", "enum", "exclusiveMinimum", "exclusiveMaximum"}


def broken_rule(schema: Any, arguments: dict[str, Any]) -> str | None:
    standard, types = Draft202012Validator.VALIDATORS, Draft202012Validator.TYPE_CHECKER
    followed = count()

    def reference(*found: Any) -> Any:
        if next(followed) > MOST_REFERENCES:
            raise RecursionError
        return standard["$ref"](*found)

    keywords = {name: check for name, check in standard.items() if name not in _SKIPPED}
    checker = validators.create({}, keywords | {"$ref": reference, "pattern": _pattern}, type_checker=types)
    try:
        errors = checker(_without_drafts(schema or {}), registry=Registry()).iter_errors(arguments)
        return next((_named(error) for error in errors if error.validator not in _MENDED), None)
    except (UnknownType, Unresolvable, TypeError, AttributeError, ValueError, RecursionError):
        return None  # not JSON Schema to the letter (`"type": "str"`), so it means what it was loaded as


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError("pattern")


def _without_drafts(node: Any) -> Any:
    """Wherever jsonschema meets `$schema`, it goes back to its own keywords."""
    if isinstance(node, dict):
        return {key: _without_drafts(value) for key, value in node.items() if key != "$schema"}
    return [_without_drafts(item) for item in node] if isinstance(node, list) else node


def _named(error: ValidationError) -> str:
    rule = f"{error.validator} {error.validator_value}" if error.validator else "false"
    return f"{'.'.join(map(str, error.path))}: {rule[:200]}".removeprefix(": ")
