"""Checking a value against a normalized JSON Schema."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry

from tools.errors import Invalid, Reason
from tools.normalize import Schema
from tools.patterns import matches

_REASONS: dict[str, Reason] = {
    "minimum": "minimum",
    "exclusiveMinimum": "minimum",
    "maximum": "maximum",
    "exclusiveMaximum": "maximum",
    "pattern": "pattern",
    "minLength": "length",
    "maxLength": "length",
    "enum": "options",
    "minItems": "items",
    "maxItems": "items",
    "uniqueItems": "items",
}


def _pattern(validator: Any, pattern: str, value: Any, schema: Schema) -> Iterator[ValidationError]:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError("pattern")


def _multiple_of(validator: Any, step: float, value: Any, schema: Schema) -> Iterator[ValidationError]:
    # In binary, 19.99 is no multiple of 0.01.
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("multipleOf")


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator, {"pattern": _pattern, "multipleOf": _multiple_of}
)


def validate(schema: Schema, value: Any, requirement: str = "") -> None:
    """Raise `Invalid` unless the value fits. The empty registry keeps a `$ref` from fetching anything."""
    error = next(_Validator(schema, registry=Registry()).iter_errors(value), None)
    while error is not None and error.context:  # of alternatives, blame the one that had the right type
        error = min(error.context, key=lambda cause: cause.validator == "type")
    if error is not None:
        raise Invalid(_REASONS.get(error.validator, "type"), error.validator_value, requirement)
