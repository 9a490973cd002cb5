"""Brazilian states, by code or by name."""

import re
import unicodedata

from despachante.languages.grammar.match import Context, Match
from despachante.languages.grammar.text import Text, either, pattern, table
from despachante.values.reading import Reading

_NAMES = table(
    AC="acre", AL="alagoas", AP="amapa", AM="amazonas", BA="bahia", CE="ceara", DF="distrito_federal brasilia",
    ES="espirito_santo", GO="goias", MA="maranhao", MT="mato_grosso", MS="mato_grosso_do_sul",
    MG="minas_gerais minas", PA="para", PB="paraiba", PR="parana", PE="pernambuco", PI="piaui",
    RJ="rio_de_janeiro rio", RN="rio_grande_do_norte", RS="rio_grande_do_sul", RO="rondonia", RR="roraima",
    SC="santa_catarina", SP="sao_paulo", SE="sergipe", TO="tocantins",
)  # fmt: skip
STATES = tuple(dict.fromkeys(_NAMES.values()))
_CODES = {code.lower(): code for code in STATES}
_STATE = pattern(rf"\b{either({**_NAMES, **_CODES})}\b(?![@$])")
# Also everyday words or abbreviations, so they need a sign of being states.
_WORDS = {"para", "se", "to", "ma", "go", "am", "pe", "ce", "es", "al", "ap", "pa", "pi", "pr", "mt", "ms", "mg", "rio"}
_NAMED = r"\b(?:uf|estado|state)\b(?: d[eoa]| e| of| is)?\W{1,3}"
_PLACED = r"\b(?:em|no|na|do|da|de|pro|para o|in) |[a-z] ?[/,(-] ?"


def find_states(reading: Reading, context: Context) -> list[Match]:
    text, matches = reading.text, []
    for found in _STATE.finditer(text.plain):
        doubtful = _doubt(text, found) if found[0] in _WORDS else False
        if doubtful is not None:
            matches.append(text.match(*found.span(), _NAMES.get(found[0]) or _CODES[found[0]], doubtful=doubtful))
    return matches


def _doubt(text: Text, found: re.Match[str]) -> bool | None:
    """False for a state, True for a guess, and None for an ordinary word."""
    start, end = found.span()
    typed = unicodedata.normalize("NFC", text.typed(start, end))
    closes = bool(text.after(r" ?(?:$|[\n,.;)!?]|e\b|cep\b|\d{5})", end))
    if text.is_all(start, end) or typed.lower() == "pará" or (closes and text.before(_NAMED, start)):
        return False
    if text.before(r"\d ?", start) and found[0] in ("am", "mg", "ms", "mt"):
        return None
    if len(typed) == 2 and typed.isupper() and not text.source[max(0, start - 40) : end + 40].isupper():
        return False
    if text.before(r"\b(?:[nd]o|pro) " if found[0] in ("para", "rio") else _PLACED, start):
        if closes and not text.before("[a-z]-", start):  # but "cadastre-se"
            return False
        return True if found[0] != "se" or closes else None
    return True if text.before(_NAMED, start) or (closes and len(typed) == 2) else None
