"""Fields that want the code of a country, a language, a currency or a Brazilian state, and how they spell it."""

import re
from typing import Literal

from despachante.tools.patterns import matches
from despachante.tools.phrases import main_phrase
from despachante.tools.schemas.normalize import Schema
from despachante.tools.tool import words
from despachante.values import folded
from despachante.values.documents.states import STATES
from despachante.values.names import codes
from despachante.values.spelling import ALPHA_3, alpha_3, code_examples, code_forms

Kind = Literal["country", "language", "currency", "uf"]

_NOUNS: dict[Kind, str] = {
    "country": r"countr(?:y|ies)|pais(?:es)?|국가|나라",
    "language": r"lang(?:uages?)?|idiomas?|linguas?|언어",
    "currency": r"currenc(?:y|ies)|moedas?|통화|화폐",
    "uf": r"ufs?|estados?|unidades? (?:federativas?|da federacao)",
}
_ANY_NOUN = re.compile("|".join(_NOUNS.values()))
_SAMPLES: dict[Kind, str] = {"country": "BR", "language": "pt", "currency": "BRL", "uf": "SP"}
_WRAPPER = re.compile(r"\b(?:iso(?: ?\d+)*|alpha ?\d|\w+ (?:letters?|letras)|codes?|cod|codigos?|siglas?)\b|코드|\(s\)")
_WANTS_CODE = re.compile(
    r"\b(?:iso(?: ?\d+)?|alpha-?\d|\w+[ -](?:letters?|letras)|codes?|cod|codigos?|siglas?|ufs?)\b|코드"
)
_OTHER_CODE = re.compile(
    r"\+\d|\b(?:calling|dial\w*|phone|telefon\w*|ddi|ibge|bacen|siscomex|numeric\w*|fips|programming|programacao"
    r"|source code|snippet|crypto\w*|cripto\w*|separated|separad[oa]s|bcp|639-[23]|3166-2\b(?! letter))"
    r"|\b(?:name|nome)s? (?:\w+ ){0,3}o[ru]\b|\bo[ru] (?:\w+ ){0,2}(?:name|nome)|\bfull name|\bpor extenso|전화"
)


def infer_code(name: str, description: str, schema: Schema, portuguese: bool) -> Kind | None:
    """The kind of code that a text field wants. None where a name may do, or where the code is of another sort."""
    name, text = folded(words(name)), folded(description)
    if not _ANY_NOUN.search(f"{name} {text[:200]}"):
        return None
    kind = _asked_for(main_phrase(_WRAPPER.sub(" ", text[:200])).words) or _asked_for(
        main_phrase(_WRAPPER.sub(" ", name)).words
    )
    kind = kind or _coded_in(text)
    if kind is None or "enum" in schema:
        fits = kind not in (None, "uf") and "x-synonyms" not in schema
        return kind if kind and fits and all(_is_code(kind, str(one).split("-")[0]) for one in schema["enum"]) else None
    if _OTHER_CODE.search(f"{name} {text}") or (kind == "language" and ALPHA_3.search(text)):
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
        return kind if samples and (examples or named or (portuguese and shaped)) else None
    return kind if samples and (examples or shaped or _WANTS_CODE.search(f"{name} {text}")) else None


def _is_code(kind: Kind, text: str) -> bool:
    if kind == "uf":
        return text.upper() in STATES
    code = text.lower() if kind == "language" else text.upper()
    return code in codes(kind) or (kind == "country" and (code == "UK" or code in alpha_3().values()))


def _asked_for(phrase: tuple[str, ...]) -> Kind | None:
    noun = re.sub(r"^(?:(?:d[eoa]s?|of|for|the) )+", "", " ".join(phrase))
    return next(
        (
            kind
            for kind, nouns in _NOUNS.items()
            if re.search(rf"\b(?:{nouns})$|^(?=pais|idioma|lingua|moeda)(?:{nouns})\b", noun)
        ),
        None,
    )


def _coded_in(text: str) -> Kind | None:
    """ "The code of the country", "uma ou mais siglas de estados"."""
    opening = r"^[^.,;]{0,30}\b(?:code|codigo|sigla)(?:s|\(s\))? (?:iso\S* (?:[\d-]+ )?)?(?:of|for|d[eoa]s?) (?:the )?"
    return next(
        (kind for kind, nouns in _NOUNS.items() if re.search(rf"{opening}(?:{nouns})\b|(?:{nouns}) ?코드", text)), None
    )
