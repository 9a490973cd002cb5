"""Addresses and documents: e-mail, phone, CPF, CNPJ and CEP."""

import re
from collections.abc import Callable

from stdnum.br import cnpj, cpf

from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import SYLLABLES, Text, pattern
from despachante.values.reading import Reading

_ALONE, _END = r"(?<![\w/])(?<!\d[.,-])", r"(?![\w/]|[.,-]\d)"
_LETTER = rf"[^\W{SYLLABLES}]"
_EMAIL = re.compile(
    rf"(?<![a-z0-9_.+%-]){_LETTER}(?:{_LETTER}|[.+%'-]){{0,63}}@(?:[a-z0-9-]{{1,63}}\.){{1,8}}[a-z]{{2,24}}(?![a-z0-9])"
)
_PHONE = pattern(
    r"(?<![\w/+])(?<!\d[.,-])(?:\+\d{1,3}[ .-]?|\d\d? (?=\(?\d\d\d?[ )])|1-)?(?:\(\d{2,4}\)[ .-]?|\d{1,4}[ .-])?"
    rf"(?:9[ .])?\d{{3,9}}(?:[ .-]?\d{{2,4}}){{1,2}}{_END}"
)
_NOT_PHONE = pattern(r"\d{4}[-.]\d\d[-.]\d\d|\d{1,3}(?:\.\d{3})+(?:-\d\d)?|\d{5}-\d{3}|\d+\.\d\d")
_CPF = pattern(rf"{_ALONE}(?:\d{{3}}[. ]?\d{{3}}[. ]?\d{{3}}[-./ ]?\d\d|\d{{2,4}}(?:\.\d{{2,4}}){{2}}-\d{{1,3}}){_END}")
_CNPJ = pattern(
    rf"{_ALONE}(?:\d\d[. ]?\d{{3}}[. ]?\d{{3}}[/. ]?\d{{4}}[-. ]?\d\d"
    rf"|(?=[a-z./]{{0,9}}\d|\w\w\.)\w\w\.?\w{{3}}\.?\w{{3}}/?\w{{4}}-?\d\d"
    rf"|\w{{1,3}}\.\w{{2,4}}\.\w{{2,4}}/\w{{3,5}}-?\d{{1,3}}){_END}"
)
_CEP = pattern(rf"{_ALONE}(?:\d\d\.?\d{{3}}[- ]?\d{{3}}|\d{{4,6}}-\d{{2,3}}){_END}")
_DIGITS = pattern(r"(?<![\w/.-])\d+(?:[./-]\d+)*")


def find_emails(reading: Reading, context: Context) -> list[Match]:
    text = reading.text
    return [text.match(*found.span(), text.typed(*found.span())) for found in _EMAIL.finditer(text.plain)]


def find_phones(reading: Reading, context: Context) -> list[Match]:
    return [
        reading.documents.match(*found.span(), found[0])
        for found in _PHONE.finditer(reading.documents.plain)
        if 7 <= len(_bare(found[0])) <= 15 and not _NOT_PHONE.fullmatch(found[0])
    ]


def find_cpfs(reading: Reading, context: Context) -> list[Match]:
    return _documents(reading.documents, "cpf", _CPF, 11, lambda bare: len(set(bare)) > 1 and cpf.is_valid(bare))


def find_cnpjs(reading: Reading, context: Context) -> list[Match]:
    return _documents(reading.documents, "cnpj", _CNPJ, 14, lambda bare: len(set(bare)) > 1 and cnpj.is_valid(bare))


def find_ceps(reading: Reading, context: Context) -> list[Match]:
    return _documents(reading.documents, "cep", _CEP, 8, lambda bare: True)


def _documents(text: Text, name: str, shape: re.Pattern[str], size: int, valid: Callable[[str], bool]) -> list[Match]:
    spans = [found.span() for found in shape.finditer(text.plain)]
    taken = {at for span in spans for at in range(*span)}
    for run in _DIGITS.finditer(text.plain):
        # Other digits are an attempt at one if they are named so, are the whole reply, or miss by one.
        named = text.before(rf"\b{name}\b\W{{0,3}}(?:(?:e|eh|is|n|no|numero)\W{{1,3}})?", run.start())
        close = run[0].isdigit() and abs(len(run[0]) - size) == 1
        if taken.isdisjoint(range(*run.span())) and (named or close or text.is_all(*run.span())):
            spans.append(run.span())
    matches = []
    for start, end in spans:
        bare = _bare(text.plain[start:end])
        problem = "length" if len(bare) != size else None if valid(bare) else "check_digits"
        matches.append(text.match(start, end, None if problem else bare, problem=problem))
    return matches


def _bare(written: str) -> str:
    return "".join(char for char in written if char.isalnum()).upper()
