"""What a JSON Schema field means (a month, a CPF), from its format, options, name and question."""

import re
import unicodedata
from typing import Any

from despachante.tools.patterns import matches
from despachante.tools.phrases import COUNT, Phrase, main_phrase
from despachante.tools.schemas.codes import infer_code
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.schemas.text_formats import TEXT_FORMATS
from despachante.tools.schemas.units import infer_unit, is_currency
from despachante.tools.tool import words
from despachante.values import TYPES, fold, written_in
from despachante.values.documents.states import STATES
from despachante.values.spelling import month_number
from despachante.values.time.layouts import find_layout


def _nouns(**nouns: str) -> dict[str, str]:
    return {noun: meaning for meaning, listed in nouns.items() for noun in listed.split()}


# `text` marks nouns that speak about a value without being one.
_PORTUGUESE = _nouns(
    month="mes",
    year="ano",
    money="valor preco salario custo orcamento saldo quantia montante remuneracao renda mensalidade",
    date="data dt",
    time="hora horario",
    email="email",
    phone="telefone celular fone whatsapp",
    cpf="cpf",
    cnpj="cnpj",
    cep="cep",
    uf="uf",
    text="formato assunto corpo conteudo texto titulo tipo periodo intervalo duracao fuso idade quantidade modelo",
)
_ENGLISH = _nouns(
    month="month",
    year="year",
    money="price cost salary fee budget income revenue payment amount",
    date="date birthdate birthday dob",
    time="time",
    datetime="datetime",
    email="email",
    phone="phone telephone cellphone",
    cpf="cpf",
    cnpj="cnpj",
    cep="cep",
    uf="uf",
    text="format subject body content text title type range period interval duration zone timezone age count template",
)
_KOREAN = {
    "text": r"형식|제목|내용|기간",
    "datetime": r"일시",
    "date": r"날짜|일자|생년월일|생일|(?:시작|종료|마감|출발|도착|예약)일",
    "time": r"시각|(?:시작|종료|출발|도착|예약|알람) ?시간",
    "month": r"(?:^| )[월달]",
    "year": r"연도|년도",
    "money": r"금액|가격|비용|요금|급여|예산",
    "email": r"이메일|메일 ?주소",
    "phone": r"(?:전화|휴대폰|핸드폰) ?번호",
}
_ALSO_ENGLISH = {"data", "dt", "email", "cpf", "cnpj", "cep", "uf"}
_PORTUGUESE_QUALIFIER = re.compile(r"inicio|inicial|fim|final\b|nascimento|\w+(?:cao|sao|mento)|cliente|titular")

_DATE_AND_TIME = re.compile(r"\b(?:date (?:and |or )?time|data (?:e |or )?(?:hora|horario))\b|날짜(?:와| 및) 시[간각]")
_MONTH_AND_YEAR = re.compile(
    r"\b(?:(?:mes|month) (?:e |and |or )?(?:ano|year)|(?:ano|year) (?:e |and |or )?(?:mes|month))\b"
)
_NO_BOUND = 2**31 - 1  # generators write the limits of the integer type
_NOT_A_CLOCK = re.compile(
    r"\b(?:taken|takes|spent|elapsed|duration|duracao|minutes|seconds|hours|days|period|morning|manha|frame|total"
    r"|(?:travel|cooking|preparation|prep|response|processing|wait|waiting|lead|run|execution) time)\b"
)
_PLURAL = re.compile(
    r"(?:(?<=mail)|(?<=dat[ae])|(?<=[fh]one)|(?<=cpf)|(?<=cnpj)|(?<=cep)|(?<=\buf)|(?<=\bano)|(?<=year)|(?<=month))s\b"
    r"|(?:(?<=\bmes)|(?<=address))es\b|(?<=phone number)s\b",
    re.IGNORECASE,
)
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_CURRENCY = re.compile(r"r\$|\b(?:(?:em|in) (?:reais|dolares|dollars|usd|brl|euros)|monetary|monetario|money)\b")
_NOT_MONEY = re.compile(
    r"%|\b(?:percent\w*|porcent\w*|rate|cents|centavos|thousands|millions|billions|milhares|milhoes|level|tier"
    r"|amount of (?!money)|k?g|grams|gramas|ml|km|liters|litros|metros|moles|graus|unidades|units)\b"
)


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
    portuguese = written_in(f"{question} {context}") == "pt"
    if "enum" not in schema and schema.get("x-synonyms"):
        return "text"  # a code, or one of the names that stand for one
    if kind == "string" and (code := infer_code(name, prose or question, schema, portuguese)):
        return _declared(schema) or code
    if many:  # a plural names the items only in a list: in a string, "e-mails" is text that holds several
        name, question = _PLURAL.sub("", words(name)), _PLURAL.sub("", question)
    meaning = _meaning(name, question, schema, portuguese)
    if "enum" in schema:
        return _enum_type(schema["enum"], meaning, portuguese)
    return meaning or ("text" if kind == "string" else kind)


def _declared(schema: Schema) -> str | None:
    return next((name for name, one in TYPES.items() if schema.get("format") in one.declared_by), None)


def _enum_type(options: list[Any], meaning: str | None, portuguese: bool) -> str:
    # A pair such as PA and MA could as well be American.
    if all(str(option).upper() in STATES for option in options) and (portuguese or meaning == "uf" or len(options) > 6):
        return "uf"
    if meaning == "month" and all(month_number(option) for option in options):
        return "month"
    if meaning == "year" and all(re.fullmatch(r"\d{4}", str(option)) for option in options):
        return "year"
    return "enum"


def _meaning(name: str, question: str, schema: Schema, portuguese: bool) -> str | None:
    kind, declared = json_type(schema), schema.get("format", "")
    if (stated := _declared(schema)) and (stated == "money" or kind in TYPES[stated].json):
        return stated
    if not stated and declared in (*TEXT_FORMATS, "password", "binary"):
        return None
    asked, named = main_phrase(question), main_phrase(words(name))
    by_question, by_name = _noun_type(asked, portuguese), _noun_type(named, portuguese)
    if by_question == "text" and by_name and asked.words[-1] == "format":
        by_question = None  # `start_date`: "Date format: YYYY-MM-DD"
    if by_name == "text" and named.words[-1] in ("format", "formato"):
        return None
    # Read as a month or as a year, `mesAno` would lose its other half. Only a layout says how to write it.
    meaning = None if _MONTH_AND_YEAR.match(asked.text) else by_question or by_name
    if meaning == "text" or COUNT.search(asked.text):
        return None
    layout = find_layout(f"{declared} {question}")
    if layout and (kind == "string" or (kind == "integer" and layout.date.isalpha() and not layout.time)):
        return layout.type
    if kind == "string" and meaning in ("date", "time") and _TIMESTAMP.search(question):
        return "datetime"
    text = fold(f"{words(name)} {question}")
    if portuguese and kind == "string" and asked.words == ("dia",) and not re.search(r"dia d[ao] (?:semana|mes)", text):
        return "date"
    if meaning == "money" and kind == "string" and matches(schema.get("pattern", "(?!)"), "10.00"):
        kind = "number"  # an amount carried as text; any other "budget" may well be "low"
    if kind != "string" and meaning is None and _CURRENCY.search(text):
        meaning = "money"
    if portuguese and asked.words[:1] in (("estado",), ("sigla",), ("unidade",)):
        state = re.search(r"\b(?:uf|sigla do estado|unidade (?:federativa|da federacao))\b", text)
        meaning = "uf" if state or ("estado" in asked.words and schema.get("maxLength") == 2) else meaning
    return meaning if meaning in TYPES and kind in TYPES[meaning].json and _plausible(meaning, text, schema) else None


def _noun_type(phrase: Phrase, portuguese: bool) -> str | None:
    if not phrase.words:
        return None
    first, last, noun = phrase.words[0], phrase.words[-1], " ".join(phrase.words)
    if _DATE_AND_TIME.search(noun) and _ENGLISH.get(last) != "text" and "date or" not in noun:
        return "datetime"
    if {"ou", "or", "또는", "e", "and"} & set(phrase.words) or {"cpf", "cnpj"} <= set(phrase.words):
        return "text"
    if re.search("[가-힣]", noun):
        return next((meaning for meaning, ending in _KOREAN.items() if re.search(f"(?:{ending})$", noun)), None)
    if _ENGLISH.get(last) == "text":
        return "text"
    qualified = len(phrase.words) > 1 and _PORTUGUESE_QUALIFIER.match(phrase.words[1])
    if first in _PORTUGUESE and (first not in _ALSO_ENGLISH or portuguese or qualified):
        return _PORTUGUESE[first]
    if portuguese and last == "time" and first not in ("start", "end"):
        return None  # a team
    return _ENGLISH.get(last)


def _plausible(meaning: str | None, text: str, schema: Schema) -> bool:
    low, high = schema.get("minimum"), schema.get("maximum")
    high = high if high is not None and high < _NO_BOUND else None
    if meaning == "month":
        return (high is None or high == 12) and (low is None or low <= 1)
    if meaning == "year":
        counted = re.search(r"\b(?:ano escolar|school year|academic year|year of study|\d{4}-\d{2,4})\b", text)
        return (high is None or high >= 1000) and not counted
    if meaning == "money":
        return not _NOT_MONEY.search(text)
    if meaning == "time":
        return not _NOT_A_CLOCK.search(text)
    if meaning == "uf":
        return "ibge" not in text or "sigla" in text  # IBGE's codes are numbers
    if meaning in ("cpf", "cnpj"):
        return not ("cpf" in text and "cnpj" in text)
    return True
