"""Checking a value against a normalized JSON Schema."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry

from despachante.tools.errors import Invalid, Reason
from despachante.tools.patterns import matches
from despachante.tools.schemas.normalize import Schema
from despachante.tools.schemas.text_formats import MOMENTS, fits_format

_REASONS: dict[str, Reason] = {
    "minimum": "minimum",
    "exclusiveMinimum": "minimum",
    "maximum": "maximum",
    "exclusiveMaximum": "maximum",
    "pattern": "pattern",
    "format": "pattern",
    "minLength": "length",
    "maxLength": "length",
    "enum": "options",
    "minItems": "items",
    "maxItems": "items",
    "uniqueItems": "items",
}
_PLAIN = {str: ("string",), int: ("integer", "number"), float: ("number",), bool: ("boolean",)}


def _pattern(validator: Any, pattern: str, value: Any, schema: Schema) -> Iterator[ValidationError]:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError("pattern")


def _multiple_of(validator: Any, step: float, value: Any, schema: Schema) -> Iterator[ValidationError]:
    # In binary, 19.99 is no multiple of 0.01.
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("multipleOf")


def _format(validator: Any, name: str, value: Any, schema: Schema) -> Iterator[ValidationError]:
    # Specs write `format: date` beside a pattern for DD/MM/YYYY, and mean the pattern.
    if not (name in MOMENTS and "pattern" in schema) and not fits_format(name, value):
        yield ValidationError("format")


def _properties(validator: Any, fields: Schema, value: Any, schema: Schema) -> Iterator[ValidationError]:
    # Normalizing takes null out of a field's types, and leaves `nullable` in its place.
    for key, rules in fields.items() if isinstance(value, dict) else ():
        if key in value and not (value[key] is None and isinstance(rules, dict) and rules.get("nullable")):
            yield from validator.descend(value[key], rules, path=key, schema_path=key)


def _pattern_properties(validator: Any, rules: Schema, value: Any, schema: Schema) -> Iterator[ValidationError]:
    for key in value if isinstance(value, dict) else ():
        for pattern in (pattern for pattern in rules if matches(pattern, key)):
            yield from validator.descend(value[key], rules[pattern], path=key)


def _additional_properties(validator: Any, rule: Any, value: Any, schema: Schema) -> Iterator[ValidationError]:
    for key in value if isinstance(value, dict) else ():
        patterns = schema.get("patternProperties", ())
        if key not in schema.get("properties", ()) and not any(matches(pattern, key) for pattern in patterns):
            yield from validator.descend(value[key], {"not": {}} if rule is False else rule, path=key)


# The library's own keywords would run a pattern with no time limit.
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {
        "pattern": _pattern,
        "properties": _properties,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
        "multipleOf": _multiple_of,
        "format": _format,
    },
)


def errors(schema: Schema, value: Any) -> Iterator[ValidationError]:
    """The empty registry keeps a `$ref` from fetching anything."""
    yield from _Validator(schema, registry=Registry()).iter_errors(value)


def reason_for(error: ValidationError) -> Reason:
    return _REASONS.get(str(error.validator), "type")


def _has_the_one_rule(schema: Schema, value: Any) -> bool:
    """Most fields ask only for a type, and a validator takes long to make for each of a command's candidates."""
    rules = schema.keys() & _Validator.VALIDATORS.keys() if isinstance(schema, dict) else None
    return rules == {"type"} and schema["type"] in _PLAIN.get(type(value), ())


def validate(schema: Schema, value: Any, requirement: str = "") -> None:
    """Raise `Invalid` unless the value fits."""
    if _has_the_one_rule(schema, value):
        return
    error = next(errors(schema, value), None)
    while error is not None and error.context:  # of alternatives, blame the one that had the right type
        error = min(error.context, key=lambda cause: cause.validator == "type")
    if error is not None:
        raise Invalid(reason_for(error), error.validator_value, requirement)
