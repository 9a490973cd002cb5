"""Fields that want the code of a country, a language, a currency or a Brazilian state, and how they spell it."""

import re
from functools import cache
from typing import Any, Literal

from babel.core import get_global

from despachante.tools.patterns import matches
from despachante.tools.phrases import folded, main_phrase
from despachante.tools.schemas.inference.names import STATES
from despachante.tools.schemas.normalize import Schema
from despachante.tools.tool import words
from despachante.values.names import codes

Kind = Literal["country", "language", "currency", "uf"]
STYLES = ("alpha-3", "lowercase", "uppercase")

_NOUNS: dict[Kind, str] = {
    "country": r"countr(?:y|ies)|pais(?:es)?|국가|나라",
    "language": r"lang(?:uages?)?|idiomas?|linguas?|언어",
    "currency": r"currenc(?:y|ies)|moedas?|통화|화폐",
    "uf": r"ufs?|estados?|unidades? (?:federativas?|da federacao)",
}
CODES = tuple(_NOUNS)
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
_EXAMPLES = re.compile(
    r"(?:\b(?:e\.g|ex|exemplo|example|such as|like|como|defaults?(?: is| to)?|padr[aã]o(?: é)?)\b|예)\W{1,4}([\w-]+)",
    re.IGNORECASE,
)
_RUN_OF_CODES = re.compile(r"\b[A-Z]{2,3}(?:, [A-Z]{2,3}\b)+")
_ALPHA_3 = re.compile(r"alpha-? ?3|alfa-? ?3|\biso ?3\b|\b(?:3|three|tres)[ -](?:letter|letras)")
_WITHDRAWN = {"BUR", "DDR", "FXX", "TMP", "YMD", "ZAR"}  # CLDR maps these to a country that has another code today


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
    if _OTHER_CODE.search(f"{name} {text}") or (kind == "language" and _ALPHA_3.search(text)):
        return None
    examples = _examples(description, schema)
    if not all(_is_code(kind, example) for example in examples):
        return None
    samples = _forms(kind, _SAMPLES[kind])
    if "pattern" in schema:
        samples = [one for one in samples if matches(schema["pattern"], one)]
    samples = [one for one in samples if schema.get("minLength", 0) <= len(one) <= schema.get("maxLength", 3)]
    shaped = schema.get("maxLength") in (2, 3) or ("pattern" in schema and not matches(schema["pattern"], "Brasil"))
    if kind == "uf":  # "estado" is also a status, and "código do estado" may be a number
        named = re.search(r"\b(?:ufs?|siglas?|federa\w+)\b", f"{name} {text}")
        return kind if samples and (examples or named or (portuguese and shaped)) else None
    return kind if samples and (examples or shaped or _WANTS_CODE.search(f"{name} {text}")) else None


def code_style(kind: str, description: str, schema: Schema) -> list[str]:
    """Those of `STYLES` that the words or the examples ask for."""
    text, examples = folded(f"{schema.get('x-spelling', '')} {description}"), _examples(description, schema)
    long = not re.search(r"alpha-? ?2", text) and (_ALPHA_3.search(text) or any(len(one) == 3 for one in examples))
    style = ["alpha-3"] if kind == "country" and long else []
    if re.search(r"lower-? ?case|minuscul|소문자", text) or (examples and all(map(str.islower, examples))):
        return [*style, "lowercase"]
    if re.search(r"upper-? ?case|maiuscul|대문자", text) or (examples and all(map(str.isupper, examples))):
        return [*style, "uppercase"]
    return style


def spell_code(kind: str, value: str, description: str, schema: Schema) -> list[Any]:
    """The ways to write a code, likeliest first."""
    style = code_style(kind, description, schema)
    forms = _forms(kind, value)
    forms.sort(key=lambda one: ("lowercase" in style and not one.islower()) or ("uppercase" in style and one.islower()))
    forms.sort(key=lambda one: "alpha-3" in style and len(one) != 3)
    regional = [one for one in schema.get("enum", ()) if str(one).split("-")[0].lower() == value.lower()]
    return [*forms, *(regional if len(regional) == 1 else ())]  # "pt" among pt-BR and en-US


def _forms(kind: str, code: str) -> list[str]:
    long = _alpha_3().get(code.upper()) if kind == "country" else None
    return list(dict.fromkeys(form for one in (code, long) if one for form in (one, one.lower(), one.upper())))


@cache
def _alpha_3() -> dict[str, str]:
    aliases: Any = get_global("territory_aliases")
    return {
        to[0]: code
        for code, to in aliases.items()
        if code.isalpha() and len(code) == 3 and len(to) == 1 and code not in _WITHDRAWN
    }


def _is_code(kind: Kind, text: str) -> bool:
    if kind == "uf":
        return text.upper() in STATES
    code = text.lower() if kind == "language" else text.upper()
    return code in codes(kind) or (kind == "country" and (code == "UK" or code in _alpha_3().values()))


def _examples(description: str, schema: Schema) -> list[str]:
    given = [one for one in (schema.get("default"), *schema.get("examples", ())) if isinstance(one, str)]
    written = (found for found in _EXAMPLES.finditer(description[:2000]))
    # A bare word in lower case may be prose: "defaults to the user's".
    given += [one[1] for one in written if not one[1].islower() or re.search("[\"'`:]|e\\.g", one[0])]
    given += [code for run in _RUN_OF_CODES.findall(description[:2000]) for code in re.findall("[A-Z]+", run)]
    return [one for one in given if one.lower() not in ("", "none", "null", "all", "auto")]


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
