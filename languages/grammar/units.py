"""Canonical units, and conversion between them."""

from fractions import Fraction

from despachante.languages.grammar.text import table

MONEY = "money"  # the main unit of any currency
CENT = "cent"

_CLOCK = {"millisecond": "1/1000", "second": "1", "minute": "60", "hour": "3600", "day": "86400", "week": "604800"}
_MONTHS = {"month": 1, "quarter": 3, "semester": 6, "year": 12}
_DAYS = {"month": 30, "quarter": 90, "semester": 180, "year": 365}
_DIMENSIONS = {
    "time": _CLOCK | {unit: str(days * 86400) for unit, days in _DAYS.items()},
    "length": {
        "mm": "0.001",
        "cm": "0.01",
        "m": "1",
        "km": "1000",
        "inch": "0.0254",
        "foot": "0.3048",
        "yard": "0.9144",
        "mile": "1609.344",
    },
    "mass": {"mg": "0.001", "g": "1", "kg": "1000", "tonne": "1000000", "ounce": "28.349523125", "pound": "453.59237"},
    "volume": {"ml": "0.001", "liter": "1", "m3": "1000", "gallon": "3.785411784"},
    "money": {MONEY: "1", CENT: "0.01"},
    "area": {"m2": "1", "ft2": "0.09290304"},
    "share": {"fraction": "1", "percent": "0.01"},
    "speed": {"m/s": "1", "km/h": "5/18", "mph": "0.44704"},
    "data": {"byte": "1", "kib": str(2**10), "mib": str(2**20), "gib": str(2**30), "tib": str(2**40)},
}
# The size of a degree, and absolute zero, on each scale.
_TEMPERATURES = {
    "kelvin": (Fraction(1), Fraction(0)),
    "celsius": (Fraction(1), Fraction("-273.15")),
    "fahrenheit": (Fraction(5, 9), Fraction("-459.67")),
}
# A gigabyte is 1000 megabytes to some systems and 1024 to others, so these convert to nothing.
_UNCONVERTED = ("kb", "mb", "gb", "tb", "m/s2")
_SIZES = {unit: (name, Fraction(size)) for name, units in _DIMENSIONS.items() for unit, size in units.items()}
UNITS = tuple(unit for unit in (*_SIZES, *_TEMPERATURES, *_UNCONVERTED) if unit != MONEY)

# Written the same in every language.
SYMBOLS = table(
    millisecond="ms",
    second="s sec secs seg segs",
    minute="min mins",
    hour="h hr hrs hs",
    mm="mm ㎜",
    cm="cm ㎝",
    m="m",
    km="km kms ㎞",
    m2="m2 m² ㎡",
    m3="m3 m³",
    foot="ft",
    mg="mg ㎎",
    g="g gr",
    kg="kg kgs ㎏",
    ounce="oz",
    pound="lb lbs",
    ml="ml ㎖",
    liter="l lt lts",
    percent="%",
    celsius="°c °_c oc ℃ celsius",
    fahrenheit="°f °_f ℉ fahrenheit",
    kelvin="°k kelvin kelvins",
    byte="byte bytes",
    kb="kb kilobyte kilobytes",
    mb="mb megabyte megabytes",
    gb="gb gigabyte gigabytes",
    tb="tb terabyte terabytes",
    kib="kib",
    mib="mib",
    gib="gib",
    tib="tib",
    **{"km/h": "km/h kmh kph", "m/s": "m/s", "m/s2": "m/s2 m/s² m/s^2", "mph": "mph"},
)
CURRENCY_CODES = "(?:brl|usd|eur|gbp|jpy|krw|cny|cad|aud|chf|inr)"
CURRENCY_SIGNS = rf"(?:\b(?:r|us|u|a|au|c|ca|hk|nz)\$|[$€£¥₩₹]|\b{CURRENCY_CODES}(?![a-z]))"
_SIGNS = table(
    BRL="r$", USD="us$ u$", AUD="a$ au$", CAD="c$ ca$", HKD="hk$", NZD="nz$",
    EUR="€", GBP="£", JPY="¥", KRW="₩", INR="₹",
)  # fmt: skip


def currency_of_sign(sign: str, dollar: str) -> str:
    """The code for what `CURRENCY_SIGNS` matched. `dollar` is what a bare "$" means."""
    return dollar if sign == "$" else _SIGNS.get(sign, sign.upper())


def dimension(unit: str | None) -> str | None:
    return _SIZES[unit][0] if unit in _SIZES else None


def ratio(unit: str, to: str) -> Fraction | None:
    """How many of `to` make one `unit`."""
    if unit == to:
        return Fraction(1)
    if unit in _MONTHS and to in _MONTHS:  # a year is 12 months, though 365 days
        return Fraction(_MONTHS[unit], _MONTHS[to])
    if dimension(unit) is None or dimension(unit) != dimension(to):
        return None
    return _SIZES[unit][1] / _SIZES[to][1]


def convert(amount: float, unit: str, to: str) -> float | None:
    """The amount in another unit; None across dimensions."""
    if unit in _TEMPERATURES and to in _TEMPERATURES:
        (degree, zero), (new_degree, new_zero) = _TEMPERATURES[unit], _TEMPERATURES[to]
        return round((amount - float(zero)) * float(degree / new_degree) + float(new_zero), 9)
    factor = ratio(unit, to)
    if factor is None:
        return None
    try:
        converted = float(amount) * factor.numerator / factor.denominator
    except OverflowError:
        return None
    # 15 digits drop the binary noise that would keep 1h20 from being a whole number of minutes
    return float(f"{converted:.15g}") if abs(converted) < 1e308 else None
