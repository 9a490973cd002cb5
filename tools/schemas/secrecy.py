"""Which fields hold a password, a token or a key."""

import re
from collections.abc import Sequence

from despachante.tools.prose import main_phrase
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.tool import words
from despachante.values import folded
from despachante.values.cues import ANY

_SECRET, _ABOUT, _ALSO_A_NUMBER = map(re.compile, (ANY.secret, ANY.about_secret, ANY.also_number))
_CURSOR, _OPENS_SOMETHING = re.compile(rf"\b{ANY.cursor}\b"), re.compile(rf"\b{ANY.opens}\b")


def is_secret(path: Sequence[str], question: str, schema: Schema) -> bool:
    """`path` holds the keys down to the field, and `schema` is that of one value."""
    if schema.get("format") == "password" or schema.get("writeOnly"):
        return True
    if json_type(schema) == "boolean" or "enum" in schema or schema.get("format") in ("date", "date-time", "email"):
        return False
    name = folded(words(path[-1].replace("-", " ")))
    text, asked = f"{name} {folded(question)}", " ".join(main_phrase(question).words)
    parent = folded(words(path[-2])) if len(path) > 1 else ""  # `senha: {atual, nova}`
    if _ABOUT.search(name):
        return False
    for phrase in (name, asked, f"{parent} {name}"):
        found = _SECRET.search(phrase)
        if not found or _ABOUT.search(phrase) or ("token" in found[0] and _CURSOR.search(text)):
            continue
        if json_type(schema) == "string" or not _ALSO_A_NUMBER.search(found[0]) or _OPENS_SOMETHING.search(text):
            return True
    return False
