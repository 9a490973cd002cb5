"""The unit of a numeric field, where its bounds or its words leave no doubt."""

import re
from collections.abc import Iterable

from despachante.languages.grammar.units import CURRENCY_CODES
from despachante.tools.prose import COUNT, main_phrase, sentences
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.tool import words
from despachante.values import NUMBERS, fold, folded, unit_asked, unit_named
from despachante.values.cues import ANY

NO_UNIT = "none"  # what a catalog writes to keep one from being inferred

_SHORT_SENTENCE = 3  # words; "Em centavos." is about the field, while a longer one may be about anything
_MOST_SENTENCES = 20
_NUMBER = r"\d{1,9}(?:[.,]\d{1,9})?"
_DECLARES = re.compile(rf"\([^()\d]{{1,20}}\)|{ANY.declares}")
_PERCENT = re.compile(rf"(?<![\d\s])\s*%|^\s*%|{ANY.percent}")
_EXAMPLE = re.compile(rf"{ANY.example}\W{{1,4}}({_NUMBER})(?![\d.,]* ?%)")
_CENTS = re.compile(ANY.cents)


def _range_to(top: str) -> re.Pattern[str]:
    end = rf"{top}(?:[.,]0{{1,2}})?(?![.,]?\d| ?{ANY.thousand})"
    return re.compile(rf"(?<![\d.,-])0(?:[.,]0+)? ?%? ?(?:{ANY.to}|-|–|~|\.\.|, ) ?{end}")


_UP_TO_ONE, _UP_TO_HUNDRED = _range_to("1(?! ?%)"), _range_to("100")


def read_unit(stated: object) -> str | None:
    """The unit that a catalog or `x-unit` names: empty for `none`, and None for a name that is not known."""
    return "" if fold(str(stated)).strip() == NO_UNIT else unit_named(str(stated))


def is_currency(unit: str) -> bool:
    return len(unit) == 3 and unit.isupper()


def infer_unit(name: str, description: str, schema: Schema, kind: str) -> str:
    """`schema` is that of one value, and `kind` its requirement type. Signs that disagree give no unit."""
    if kind not in NUMBERS:
        return ""
    if "x-unit" in schema and (stated := read_unit(schema["x-unit"])) is not None:
        return stated
    name, text = folded(words(name)), folded(description)
    first, *rest = sentences(text) or [""]
    telling = [name, first, *(part for sentence in rest[:_MOST_SENTENCES] for part in _declarations(sentence))]
    shares = _shares(telling, text, schema)
    if any(_CENTS.search(part) for part in telling):  # a currency beside it only says whose cents
        others = (re.sub(r"\(.*?\)", "", _CENTS.sub("", part)) for part in telling)
        return "" if shares or _currencies(others) else "cent"
    measures = {unit for part in (f"{name} {first}", *telling[2:]) if (unit := unit_asked(part))} - {"percent"}
    currencies = _currencies(telling) | {code for word in name.split()[1:][-1:] if (code := _currency(word))}
    if currencies or kind == "money":  # "in dollars and cents", "price for all nights"
        measures = {unit for part in telling for said in _DECLARES.findall(part) if (unit := _measure_in(said))}
    found = shares | measures | currencies
    if not found and kind != "money" and not re.search(ANY.not_share, f"{name} {first}"):
        found = set() if COUNT.search(main_phrase(first).text) else _by_range(text, schema)
    return found.pop() if len(found) == 1 and not re.search(ANY.scaled, " ".join(telling)) else ""


def _declarations(sentence: str) -> list[str]:
    parts = [sentence] if len(sentence.split()) <= _SHORT_SENTENCE else _DECLARES.findall(sentence)
    return [re.sub(f"^{ANY.unit_label} ", "in ", part) for part in parts]  # a form that `unit_asked` knows


def _measure_in(declaration: str) -> str | None:
    unit = unit_asked(" ".join(declaration.split()[:2]))
    return None if unit in ("percent", "pound") else unit  # money in pounds is no mass


def _currency(word: str) -> str | None:
    unit = unit_named(word) or ""
    # Many codes are words too: "in all", "in try", "(top)".
    common = word != unit.lower() or re.fullmatch(CURRENCY_CODES, word)
    return unit if is_currency(unit) and common and not re.fullmatch(ANY.not_currency, word) else None


def _currencies(parts: Iterable[str]) -> set[str]:
    said = (found[found.lastindex or 0] for part in parts for found in re.finditer(ANY.in_currency, part))
    return {code for word in said if (code := _currency(word))}


def _shares(telling: list[str], text: str, schema: Schema) -> set[str]:
    """What the words say of percent and fraction. Both come back where they conflict."""
    ranges = _by_range(text, schema)
    given = [one for one in (schema.get("default"), *schema.get("examples", ())) if isinstance(one, int | float)]
    if shown := _shown_by_example(text, given):
        return shown | ranges
    said = " . ".join(telling)
    small = any(0 < one < 1 for one in (*given, *map(_number, _EXAMPLE.findall(text))))
    found = {"percent"} if _PERCENT.search(said) else set()
    decimal = re.search(ANY.decimal, text) and not ranges and (small or found or re.search(ANY.share, said))
    if re.search(ANY.fraction, text) or decimal or (found and small and not ranges) or re.search(ANY.or_percent, said):
        found.add("fraction")
    return found | ranges if found else found


def _shown_by_example(text: str, given: list[float]) -> set[str]:
    """ "0.05 for 5%" is a fraction, and "5 for 5%" a percentage."""
    text = _UP_TO_HUNDRED.sub("", _UP_TO_ONE.sub("", text))
    plain = {*given, *map(_number, re.findall(rf"(?<![\d.,]){_NUMBER}(?![.,]?\d| ?%)", text))}
    shown = {_number(one) for one in re.findall(rf"({_NUMBER}) ?%", text)} - {0}
    sizes = {"percent": 1, "fraction": 100}
    return {unit for unit, size in sizes.items() if any(round(one / size, 9) in plain for one in shown)}


def _by_range(text: str, schema: Schema) -> set[str]:
    low = schema.get("minimum", schema.get("exclusiveMinimum"))
    high = schema.get("maximum", schema.get("exclusiveMaximum"))
    found = {"percent"} if (low, high) == (0, 100) or _UP_TO_HUNDRED.search(text) else set()
    if json_type(schema) != "integer" and ((high == 1 and low in (0, None)) or _UP_TO_ONE.search(text)):
        found.add("fraction")
    return found


def _number(text: str) -> float:
    return float(text.replace(",", "."))
