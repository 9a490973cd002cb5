"""The words of catalogs in all languages, and whether those of a GET say that it changes something."""

import re
from collections.abc import Iterable
from operator import attrgetter

from despachante.languages import each, in_any
from despachante.languages.grammar.catalogs import Wording
from despachante.tools.tool import words
from despachante.tools.transports.request import PLACEHOLDER
from despachante.values import folded

WORDING: dict[str, Wording] = each("catalogs", "WORDING")


def worded(part: str) -> str:
    return in_any(WORDING, attrgetter(part))


_READS, _ACTION = re.compile(worded("reads")), re.compile(worded("action"))
_IN_PROSE = re.compile(rf"^(?:{worded('lead')} )?{worded('opens_prose')}\b|{worded('ends_prose')}\.?$")
_IN_A_NAME = re.compile(rf"^{worded('opens_name')}\b(?! {worded('makes_noun')}\b)|\b{worded('action')}$")


def names_a_change(name: str, path: str, descriptions: Iterable[str]) -> bool:
    name, texts = _spaced(name), [folded(text).strip() for text in descriptions]
    steps = [_spaced(step) for step in PLACEHOLDER.sub("", path.split("?")[0]).split("/") if step]
    reads = any(_READS.match(text) for text in texts)
    found = [_IN_PROSE.search(text) for text in texts]
    # `/cancel` is an action whatever is said of it, while `/can-cancel` and `getCancel` may not be.
    found += [
        _IN_A_NAME.search(one) for one in (name, *steps[-1:]) if not _READS.match(one) and not (reads and " " in one)
    ]
    found += [_ACTION.fullmatch(step) for step in steps[-2:] if not reads]
    return any(found)


def _spaced(identifier: str) -> str:
    return folded(words(identifier.replace("-", " ")))
