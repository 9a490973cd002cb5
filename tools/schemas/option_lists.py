"""Options that only a description lists: "One of 'open', 'closed'", "Os valores aceitos são `pf` e `pj`"."""

import re

from despachante.tools.schemas.normalize import Schema, json_type
from despachante.values.cues import ANY

_LONGEST = 2000
_QUOTED = r"""[`'"“‘](\w[\w +./-]{0,39})[`'"”’]"""
_BARE = r"(\w[\w-]{0,39})"
_BETWEEN = rf"(?:,? (?:{ANY.conjunction}) |, ?| ?\| ?)"
_BEFORE, _AFTER = rf"(?:{ANY.only_these}):? [(\[]?", r"[)\]]?(?:\.(?: |$)|$)"
_LISTS = {
    one: re.compile(rf"{_BEFORE}(?P<all>{one}(?:{_BETWEEN}{one}){{1,60}}){_AFTER}", re.I) for one in (_QUOTED, _BARE)
}
_SOME_OF = re.compile(rf"{ANY.some_of}|\b(?:{ANY.etc})\b|\.\.\.|…", re.I)


def with_listed_options(schema: Schema, description: str) -> Schema:
    """The schema of one value, with an `enum` if a sentence says that it lists every value, and ends with the list."""
    if json_type(schema) != "string" or schema.keys() & {"enum", "pattern"}:
        return schema
    text = " ".join(description[:_LONGEST].split())
    lists = [(found["all"], one) for one, pattern in _LISTS.items() for found in pattern.finditer(text)]
    if len(lists) != 1 or _SOME_OF.search(text):
        return schema
    [(listed, one)] = lists
    options = re.findall(one, listed) if one == _QUOTED else re.split(_BETWEEN, listed)
    stated = [schema[key] for key in ("default", "example") if schema.get(key)]
    return schema | {"enum": list(dict.fromkeys(options))} if all(value in options for value in stated) else schema
