"""What a JSON Schema field means (a month, a CPF), from its format, options, name and question."""

import re
import unicodedata
from typing import Any

from despachante.languages import LANGUAGES
from despachante.languages.grammar.fields import FieldWords
from despachante.languages.grammar.text import NEVER
from despachante.tools.patterns import matches
from despachante.tools.prose import COUNT, Phrase, main_phrase
from despachante.tools.schemas.codes import infer_code
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.schemas.text_formats import TEXT_FORMATS
from despachante.tools.schemas.units import infer_unit, is_currency
from despachante.tools.tool import words
from despachante.values import TYPES, fold, written_in
from despachante.values.cues import ANY, DEFAULT, FIELDS
from despachante.values.documents.states import STATES
from despachante.values.spelling import month_number
from despachante.values.time.layouts import find_layout

_NO_BOUND = 2**31 - 1  # generators write the limits of the integer type
_PLURAL = re.compile(rf"{ANY.plural}\b", re.IGNORECASE)
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")


def with_unit(kind: str, name: str, description: str, schema: Schema) -> tuple[str, str]:
    """An inferred type and its unit. A "valor" in cents, in percent or in hours is a plain number."""
    unit = infer_unit(name, description, schema, kind)
    if kind == "money" and unit and not is_currency(unit):
        kind = "integer" if json_type(schema) == "integer" else "number"
    return kind, unit


def infer_type(
    name: str, question: str, schema: Schema, context: str = "", *, many: bool = False, prose: str = ""
) -> str:
    """The requirement type of one value. `context` (the tool's description) helps to tell the language.

    `prose` is the field's whole description, where the question is only a part of it.
    """
    kind = json_type(schema)
    if kind in ("boolean", "object", "array"):
        return "boolean" if kind == "boolean" else "object"
    name, question, context = (unicodedata.normalize("NFC", text[:1000]) for text in (name, question, context))
    own = FIELDS[written_in(f"{question} {context}")]
    brazilian = "uf" in own.codes  # the language has words for Brazil's states
    if "enum" not in schema and schema.get("x-synonyms"):
        return "text"  # a code, or one of the names that stand for one
    if kind == "string" and (code := infer_code(name, prose or question, schema, brazilian)):
        return _declared(schema) or code
    if many:  # a plural names the items only in a list: in a string, "e-mails" is text that holds several
        name, question = _PLURAL.sub("", words(name)), _PLURAL.sub("", question)
    meaning = _meaning(name, question, schema, own)
    if "enum" in schema:
        return _enum_type(schema["enum"], meaning, brazilian)
    return meaning or ("text" if kind == "string" else kind)


def _declared(schema: Schema) -> str | None:
    return next((name for name, one in TYPES.items() if schema.get("format") in one.declared_by), None)


def _enum_type(options: list[Any], meaning: str | None, brazilian: bool) -> str:
    # A pair such as PA and MA could as well be American.
    if all(str(option).upper() in STATES for option in options) and (brazilian or meaning == "uf" or len(options) > 6):
        return "uf"
    if meaning == "month" and all(month_number(option) for option in options):
        return "month"
    if meaning == "year" and all(re.fullmatch(r"\d{4}", str(option)) for option in options):
        return "year"
    return "enum"


def _meaning(name: str, question: str, schema: Schema, own: FieldWords) -> str | None:
    kind, declared = json_type(schema), schema.get("format", "")
    if (stated := _declared(schema)) and (stated == "money" or kind in TYPES[stated].json):
        return stated
    if not stated and declared in (*TEXT_FORMATS, "password", "binary"):
        return None
    asked, named = main_phrase(question), main_phrase(words(name))
    by_question, by_name = _noun_type(asked, own), _noun_type(named, own)
    if by_question == "text" and by_name and re.fullmatch(FIELDS[DEFAULT].format, asked.words[-1]):
        by_question = None  # `start_date`: "Date format: YYYY-MM-DD"
    if by_name == "text" and re.fullmatch(ANY.format, named.words[-1]):
        return None
    # Read as a month or as a year, `mesAno` would lose its other half. Only a layout says how to write it.
    meaning = None if re.match(rf"{ANY.month_and_year}\b", asked.text) else by_question or by_name
    if meaning == "text" or COUNT.search(asked.text):
        return None
    layout = find_layout(f"{declared} {question}")
    if layout and (kind == "string" or (kind == "integer" and layout.date.isalpha() and not layout.time)):
        return layout.type
    if kind == "string" and meaning in ("date", "time") and _TIMESTAMP.search(question):
        return "datetime"
    text = fold(f"{words(name)} {question}")
    if kind == "string" and re.fullmatch(own.day, " ".join(asked.words)) and not re.search(own.day_of, text):
        return "date"
    if meaning == "money" and kind == "string" and matches(schema.get("pattern", NEVER), "10.00"):
        kind = "number"  # an amount carried as text; any other "budget" may well be "low"
    if kind != "string" and meaning is None and re.search(ANY.in_money, text):
        meaning = "money"
    if "uf" in own.codes and asked.words[:1] in (("estado",), ("sigla",), ("unidade",)):
        state = re.search(r"\b(?:uf|sigla do estado|unidade (?:federativa|da federacao))\b", text)
        meaning = "uf" if state or ("estado" in asked.words and schema.get("maxLength") == 2) else meaning
    return meaning if meaning in TYPES and kind in TYPES[meaning].json and _plausible(meaning, text, schema) else None


def _noun_type(phrase: Phrase, own: FieldWords) -> str | None:
    noun = " ".join(phrase.words)
    codes = [code for code, language in LANGUAGES.items() if re.search(language.script, noun)] or LANGUAGES
    meanings = {code: _type_named(noun, FIELDS[code], own) for code in codes}
    if re.search(ANY.date_and_time, noun) and meanings.get(DEFAULT) != "text":  # "date time format"
        return "datetime"
    if "text" in meanings.values() or re.search(rf"\b{ANY.conjunction}\b", noun) or {"cpf", "cnpj"} <= {*phrase.words}:
        return "text"
    return next(filter(None, meanings.values()), None)


def _type_named(noun: str, language: FieldWords, own: FieldWords) -> str | None:
    if language is not own and (re.search(language.borrowed, noun) or re.search(own.false_friend, noun)):
        return None
    place = r"^(?:{})\b" if language.noun_first else r"(?:\b|(?![a-z]))(?:{})$"  # Korean joins the nouns of a compound
    found = re.search(place.format("|".join(f"(?P<{kind}>{nouns})" for kind, nouns in language.nouns.items())), noun)
    return found.lastgroup if found else None


def _plausible(meaning: str, text: str, schema: Schema) -> bool:
    if re.search(ANY.unless.get(meaning, NEVER), text):
        return False
    low, high = schema.get("minimum", 1), schema.get("maximum", _NO_BOUND)
    if meaning == "month":
        return bool((high == 12 or high >= _NO_BOUND) and low <= 1)
    if meaning == "year":
        return bool(high >= 1000)
    return not (meaning in ("cpf", "cnpj") and "cpf" in text and "cnpj" in text)
