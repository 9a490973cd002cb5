"""A JSON Schema from an example of the value, as Postman keeps one."""

import json
import re
from functools import reduce
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.schemas.normalize import MAX_DEPTH, Schema

VARIABLE = re.compile(r"\{\{\s*([^{}/]+?)\s*\}\}")

_TEXT = r'"(?:[^"\\]|\\.)*"'
_LOOSE = re.compile(rf"({_TEXT})|//[^\n]*|/\*.*?(?:\*/|$)|(\{{\{{[^{{}}\"]+\}}\}})", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_TEXT})|,(?=\s*[\]}}])")
_FORMATS = {
    "date": r"\d{4}-\d\d-\d\d",
    "date-time": r"\d{4}-\d\d-\d\dT\d\d:\d\d\S*",
    "email": r"[\w.+-]+@[\w-]+\.[\w.-]+",
    "uri": r"https?://\S+",
}
_PLACEHOLDERS = {
    "<integer>": "integer",
    "<long>": "integer",
    "<number>": "number",
    "<double>": "number",
    "<boolean>": "boolean",
}


def parse_example(text: str) -> Any:
    """Postman allows comments and bare {{variables}}, which stand for no text. People leave trailing commas."""
    plain = _LOOSE.sub(lambda found: found[1] or ("0" if found[2] else ""), text)
    try:
        return json.loads(_TRAILING_COMMA.sub(lambda found: found[1] or "", plain), strict=False)
    except (ValueError, RecursionError):
        raise CatalogError("its example of the body is not JSON", "Correct it in the collection.") from None


def schema_of(example: Any, depth: int = 0) -> Schema:
    """No field is required, as an example doesn't say. A whole number may be a price that happened to be round."""
    if depth > MAX_DEPTH or example is None:
        return {}
    if isinstance(example, dict):
        return {"type": "object", "properties": {key: schema_of(value, depth + 1) for key, value in example.items()}}
    if isinstance(example, list):
        items = [schema_of(item, depth + 1) for item in example[:20]]
        return {"type": "array", "items": reduce(_both, items) if items else {}}
    if not isinstance(example, str):
        return {"type": "boolean" if isinstance(example, bool) else "number"}
    if example in _PLACEHOLDERS:  # as Postman writes a collection that it made from a spec
        return {"type": _PLACEHOLDERS[example]}
    found = next((name for name, pattern in _FORMATS.items() if re.fullmatch(pattern, example[:200])), None)
    return {"type": "string"} | ({"format": found} if found else {})


def _both(first: Schema, second: Schema) -> Schema:
    fields = {
        key: _both(first.get("properties", {}).get(key, {}), one) for key, one in second.get("properties", {}).items()
    }
    return second | first | ({"properties": first.get("properties", {}) | fields} if fields else {})
