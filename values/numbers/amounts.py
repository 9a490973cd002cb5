"""Numbers with the unit or currency said beside them."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

from babel.numbers import get_currency_precision

from despachante.languages.grammar.language import Language, NumberWords
from despachante.languages.grammar.match import Match
from despachante.languages.grammar.numeral import Numeral
from despachante.languages.grammar.text import SYLLABLES, Text, either, pattern
from despachante.languages.grammar.units import (
    CENT,
    CURRENCY_CODES,
    CURRENCY_SIGNS,
    MONEY,
    currency_of_sign,
    dimension,
    ratio,
)
from despachante.values.names import codes, name_at, names
from despachante.values.numbers.arithmetic import apply

# The unit left unsaid in "1h30", "3 reais e 50" and "1 metro e 80".
_SMALLER = {"hour": "minute", "minute": "second", MONEY: CENT, "m": "cm"}
_PLURAL_OR_SYMBOL = rf".*(?:s|[^aeiouy ]{{3}}|[{SYLLABLES}])"  # "pontos", "usdt"; Korean marks no plural


def amounts(text: Text, language: Language, numbers: list[Numeral]) -> list[Numeral]:
    words = language.numbers
    found = _with_amount_words(text, words, [_or_kelvin(text, _with_unit(text, language, n)) for n in numbers])
    found = _apart(found)
    found = apply(partial(_bare_cents, language), text, words, found)
    for _ in range(2):  # twice, for hours, minutes and seconds
        found = apply(_compound, text, words, found)
    found = [replace(n, value=n.value / 100, unit=MONEY) if n.unit == CENT else n for n in found]
    for at in range(len(found) - 2, -1, -1):  # "de 2 a 3 semanas"
        left, right = found[at : at + 2]
        if not left.unit and left.value < right.value and text.between(words.to, left.end, right.start):
            found[at] = replace(left, unit=right.unit if dimension(right.unit) != "money" else None)
    found = _apart([_negated(text, words, amount) for amount in found])
    return found[:1] + [_subtracted(text, words, left, right) for left, right in pairwise(found)]


def counts_something(text: Text, words: NumberWords, number: Numeral) -> bool:
    """Whether the next word is what the number counts, as in "2 salários mínimos" but not "50 Marina"."""
    word = text.after(words.counted, number.end)
    if not word or text.after(f" ?{CURRENCY_SIGNS}", number.end):
        return False
    typed = text.typed(*word.span()).strip()
    if typed.isupper() or text.between(_PLURAL_OR_SYMBOL, *word.span()):
        return True
    # People drop the plural after a small count, but "120 mercado" and "8,75 fiado" are notes on a sum.
    return not typed.istitle() and number.value < 100 and not text.before(r"[1-9]\d*[.,]\d\d", number.end)


def outer(amount: Numeral) -> tuple[int, int]:
    return amount.outer or (amount.start, amount.end)


def as_match(text: Text, amount: Numeral, span: tuple[int, int]) -> Match:
    return text.match(
        *span,
        _plain(amount.value),
        unit=amount.unit,
        doubtful=amount.doubtful,
        currency=amount.currency,
        other=amount.other and (_plain(amount.other[0]), amount.other[1]),
        composite=amount.composite,
    )


def _plain(value: Fraction) -> float:
    return int(value) if value.denominator == 1 else float(value)


def _with_unit(text: Text, language: Language, number: Numeral) -> Numeral:
    if number.form == "ordinal":
        return number
    words, dollar = language.numbers, language.names.dollar
    start, end, unit, currency = number.start, number.end, None, None
    sign = text.before(rf"({CURRENCY_SIGNS}) ?", start) or text.after(rf"\D{{1,12}}?({CURRENCY_SIGNS})", start)
    if sign and sign.start() < number.end and not _closes_amount(text, *sign.span()):  # "-R$ 5" holds its sign
        start, unit, currency = min(start, sign.start()), MONEY, currency_of_sign(sign[1], dollar)
    elif lead := text.before(words.unit_before, start):
        start, unit = lead.start(), words.units[lead["unit"]]
    named, spoken = text.after(words.unit, end), _currency_after(text, language, end)
    if named and words.units[named["unit"]] != MONEY and not (spoken and spoken[1] > named.end()):
        if not unit:  # "5 pounds" may be either, so it has a currency too
            end, unit, currency = named.end(), words.units[named["unit"]], spoken and spoken[0]
    elif spoken:
        clear = currency and sign and sign[1] != "$"  # "CA$ 5 dollars"
        end, unit, currency = spoken[1], MONEY, currency if clear else spoken[0]
    elif signed := _sign_after(text, number, dollar):
        (currency, end), unit = signed, MONEY
    if unit == MONEY and number.value < 1000 and text.before(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d\d0", number.end):
        number = replace(number, doubtful=True)  # "R$ 1,500" is likelier thousands written the foreign way
    return replace(number, unit=unit, outer=(start, end), currency=currency) if unit else number


def _currency_after(text: Text, language: Language, at: int) -> tuple[str, int] | None:
    """The code and the end of "reais" or "de dólares canadenses"."""
    gap = text.after(rf"(?:{language.numbers.of}|[ -])?(?=[a-z{SYLLABLES}])", at)
    found = gap and name_at(text, gap.end(), "currency", language.names)
    return (names("currency", language.names)[found[0]], found[1]) if found else None


def _sign_after(text: Text, number: Numeral, dollar: str) -> tuple[str, int] | None:
    """The code and the end of "€" or "MXN"."""
    if sign := text.after(rf" ?(({CURRENCY_SIGNS}) ?)", number.end):
        ours = _closes_amount(text, *sign.span(1)) or text.after(r"(?!\d)", sign.end())
        return (currency_of_sign(sign[2], dollar), sign.end(2)) if ours else None
    if code := text.after(r" ?([a-z]{3})\b", number.end):
        typed = text.typed(*code.span(1))  # a rarer code needs capitals: "5 all" is no lek
        if typed in codes("currency") or pattern(CURRENCY_CODES).fullmatch(code[1]):
            return typed.upper(), code.end()
    return None


def _or_kelvin(text: Text, number: Numeral) -> Numeral:
    """ "300K" is thousands and "300 K" a temperature, but each may be the other."""
    if number.unit or number.scale != 1000 or not (typed := text.typed(number.start, number.end)).endswith("K"):
        return number
    if typed[-2].isspace():
        return replace(number, value=number.value / 1000, scale=1, unit="kelvin", other=(number.value, MONEY))
    return replace(number, other=(number.value / 1000, "kelvin"))


def _closes_amount(text: Text, start: int, end: int) -> bool:
    """Whether a currency sign belongs to the number before it, as in "10 € 30 cents" but not "item 2 R$ 30"."""
    return bool(text.before(r"\d ?", start) and text.after(r"(?!\d)|\d\d? cent", end))


def _with_amount_words(text: Text, words: NumberWords, numbers: list[Numeral]) -> list[Numeral]:
    """Adds "quinzena" and "semestre", times the number before them."""
    by_end = {number.end: number for number in numbers}
    for word in pattern(rf"(?<![a-z{SYLLABLES}])({either(words.amounts)}){words.unit_end}").finditer(text.plain):
        size, unit = words.amounts[word[1]]
        count = by_end.get(word.start() - 1)
        if count and text.plain[count.end] == " " and not count.unit:
            if count.form != "ordinal":
                by_end[count.end] = replace(count, end=word.end(), value=count.value * size, unit=unit)
        else:
            by_end[word.end()] = Numeral(*word.span(), Fraction(size), "words", unit=unit)
    return sorted(by_end.values(), key=lambda number: number.start)


def _apart(found: list[Numeral]) -> list[Numeral]:
    """Without the 2 of "m2", or the zero of "abaixo de zero"."""
    return [n for i, n in enumerate(found) if not i or n.start >= outer(found[i - 1])[1]]


def _subtracted(text: Text, words: NumberWords, left: Numeral, right: Numeral) -> Numeral:
    """In "200 reais menos 10%", the word is no sign."""
    minus = text.after(words.minus, right.start)
    if (
        not minus
        or dimension(left.unit) not in ("money", dimension(right.unit) or "")
        or not text.between(" ", outer(left)[1], right.start)
    ):
        return right
    return replace(right, start=minus.end(), outer=(minus.end(), outer(right)[1]), value=abs(right.value))


def _negated(text: Text, words: NumberWords, amount: Numeral) -> Numeral:
    start, end = outer(amount)
    if amount.form == "ordinal" or not (sign := text.after(words.negative, end)):
        return amount
    return replace(amount, end=sign.end(), outer=(start, sign.end()), value=-abs(amount.value), other=None)


def _bare_cents(
    language: Language, text: Text, words: NumberWords, found: list[Numeral], at: int
) -> tuple[Numeral, int] | None:
    """ "18 reais 75", and with less certainty "18 reais e 75"."""
    if at + 1 == len(found):
        return None
    whole, cents = found[at : at + 2]
    start, end = outer(whole)
    if whole.unit != MONEY or end == whole.end or whole.value.denominator > 1 or text.before(words.between, start):
        return None
    if not (gap := text.between(f" |{words.plus}", end, cents.start)) or cents.unit or cents.form == "ordinal":
        return None
    two_digits = 10 <= cents.value < 100 or text.between(r"0\d", cents.start, cents.end)
    dated = text.after(rf"[/:-]\d|{language.dates.in_month}{either(language.dates.months)}\b", cents.end)
    if not two_digits or cents.value.denominator > 1 or dated or counts_something(text, words, cents):
        return None
    if whole.currency and not get_currency_precision(whole.currency):  # the won has no cents
        return None
    value = whole.value + cents.value / (100 if whole.value >= 0 else -100)
    return replace(whole, end=cents.end, outer=(start, cents.end), value=value, doubtful=gap[0] != " "), 2


def _compound(text: Text, words: NumberWords, found: list[Numeral], at: int) -> tuple[Numeral, int] | None:
    """ "uma hora e meia", "1h30", "2 anos e 3 meses", "3 reais e 50 centavos"."""
    big, small = found[at], found[at + 1] if at + 1 < len(found) else None
    if not big.unit:
        return None
    start, end = outer(big)
    if half := text.after(words.half, end):
        share, end, taken, doubtful = Fraction(1, 2), half.end(), 1 + bool(small and small.start < half.end()), False
    elif small and small.value >= 0 and (gap := text.between(f"{words.plus}|,? ?", end, outer(small)[0])):
        unit, doubtful = small.unit, False
        if not unit:
            spoken = (gap[0].strip() and text.after(r" ?(?:$|[^ a-z\d])", small.end)) or big.unit == "hour"
            if (gap[0] and not (spoken and "," not in gap[0])) or text.before(words.between, start):
                return None
            unit, doubtful = _SMALLER.get(big.unit), bool(gap[0]) and (big.unit != "hour" or len(gap[0]) < 3)
        elif dimension(unit) not in ("time", "money") or text.before(words.between, start):
            return None
        size = ratio(unit, big.unit) if unit and small.form != "ordinal" else None
        if size is None or size >= 1 or small.value * size >= 1:
            return None
        share, end, taken = small.value * size, outer(small)[1], 2
    else:
        return None
    value = big.value + (share if big.value >= 0 else -share)
    return replace(big, end=end, value=value, outer=(start, end), doubtful=big.doubtful or doubtful), taken
