"""Fields that want the code of a country, a language, a currency or a Brazilian state, and how they spell it."""

import re

from despachante.languages.grammar.text import NEVER
from despachante.tools.patterns import matches
from despachante.tools.prose import main_phrase
from despachante.tools.schemas.normalize import Schema
from despachante.tools.tool import words
from despachante.values import folded
from despachante.values.cues import ANY, FIELDS
from despachante.values.documents.states import STATES
from despachante.values.names import codes
from despachante.values.spelling import alpha_3, code_examples, code_forms

_SAMPLES = {"country": "BR", "language": "pt", "currency": "BRL", "uf": "SP"}
_ANY_NOUN = re.compile("|".join(ANY.codes.values()))
_WRAPPER = re.compile(rf"\b(?:iso(?: ?\d+)*|alpha ?\d|\w+ {ANY.letters})\b|{ANY.code}|\(s\)")
_WANTS_CODE = re.compile(rf"\b(?:iso(?: ?\d+)?|alpha-?\d|\w+[ -]{ANY.letters}|ufs?)\b|{ANY.code}")
_IANA_ZONE = re.compile(r"[^.,(]{0,30}\bIANA\b.{0,80}\b(?:America|Europe|Asia)/[A-Z]")
_OTHER_CODE = re.compile(rf"\+\d|\b(?:bcp|639-[23])|{ANY.other_code}")


def infer_code(name: str, description: str, schema: Schema, brazilian: bool) -> str | None:
    """The kind of code that a text field wants. None where a name may do, or where the code is of another sort."""
    if "enum" not in schema and _IANA_ZONE.match(description):
        return "timezone"
    name, text = folded(words(name)), folded(description)
    if not _ANY_NOUN.search(f"{name} {text[:200]}"):
        return None
    kind = _asked_for(text[:200]) or _asked_for(name) or _coded_in(text)
    if kind is None or "enum" in schema:
        fits = kind not in (None, "uf") and "x-synonyms" not in schema
        return kind if kind and fits and all(_is_code(kind, str(one).split("-")[0]) for one in schema["enum"]) else None
    if _OTHER_CODE.search(f"{name} {text}") or (kind == "language" and re.search(ANY.alpha_3, text)):
        return None
    examples = code_examples(description, schema)
    if not all(_is_code(kind, example) for example in examples):
        return None
    samples = code_forms(kind, _SAMPLES[kind])
    if "pattern" in schema:
        samples = [one for one in samples if matches(schema["pattern"], one)]
    samples = [one for one in samples if schema.get("minLength", 0) <= len(one) <= schema.get("maxLength", 3)]
    shaped = schema.get("maxLength") in (2, 3) or ("pattern" in schema and not matches(schema["pattern"], "Brasil"))
    if kind == "uf":  # "estado" is also a status, and "código do estado" may be a number
        named = re.search(r"\b(?:ufs?|siglas?|federa\w+)\b", f"{name} {text}")
        return kind if samples and (examples or named or (brazilian and shaped)) else None
    return kind if samples and (examples or shaped or _WANTS_CODE.search(f"{name} {text}")) else None


def _is_code(kind: str, text: str) -> bool:
    if kind == "uf":
        return text.upper() in STATES
    code = text.lower() if kind == "language" else text.upper()
    return code in codes(kind) or (kind == "country" and (code == "UK" or code in alpha_3().values()))


def _asked_for(text: str) -> str | None:
    noun = re.sub(f"^(?:{ANY.of} )+", "", " ".join(main_phrase(_WRAPPER.sub(" ", text)).words))
    for kind, nouns in ANY.codes.items():
        # "Estado civil" is no state.
        opening = (own.codes.get(kind, NEVER) for own in FIELDS.values() if own.noun_first and kind != "uf")
        if re.search(rf"\b{nouns}$", noun) or any(re.match(rf"(?:{one})\b", noun) for one in opening):
            return kind
    return None


def _coded_in(text: str) -> str | None:
    """ "The code of the country", "uma ou mais siglas de estados"."""
    return next(
        (kind for kind, noun in ANY.codes.items() if re.search(ANY.code_of.replace("{noun}", noun), text)), None
    )
