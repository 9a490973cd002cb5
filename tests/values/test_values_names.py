"""Countries, languages, currencies and units, by name."""

import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from despachante.languages import LANGUAGES
from despachante.values import UNITS, Context, find, unit_named
from despachante.values.names import codes, names

NOW = datetime.fromisoformat("2026-03-18T10:00:00-03:00")


@pytest.mark.parametrize(
    ("language", "kind", "text", "expected"),
    [
        ("pt", "country", "frete do Brasil para a Coreia do Sul", "BR; KR"),
        ("pt", "country", "feriados nos eua e na guiné-bissau", "US; GW"),
        ("pt", "country", "clientes de Germany", "DE"),
        ("pt", "country", "mande para AR e PRT", "AR; PT"),
        ("pt", "country", "br", "BR"),
        ("pt", "country", "vou de carro no domingo", ""),
        ("pt", "country", "ana@chile.com.br", ""),
        ("pt", "country", "voos para o Peru", "PE"),
        ("pt", "country", "ele irá amanhã", "IR?"),
        ("pt", "country", "lojas de SC", "SC?"),
        ("pt", "country", "visto para o Congo", "CD?"),
        ("en", "country", "from the UK to Trinidad and Tobago or Hong Kong", "GB; TT; HK"),
        ("en", "country", "tell us about Georgia", "GE?"),
        ("ko", "country", "한국에서 미국으로", "KR; US"),
        ("ko", "country", "인도네시아 날씨", "ID"),
        ("pt", "language", "traduza do alemão para o inglês", "de; en"),
        ("pt", "language", "mude para pt-br", "pt-BR"),
        ("pt", "language", "traduza de en para de", "en; de"),
        ("pt", "language", "a venda de ontem", "ve?"),
        ("en", "language", "say it in Mandarin or in en_US", "zh; en_US"),
        ("ko", "language", "영어를 일본어로 번역", "en; ja"),
        ("pt", "currency", "converta 50 dólares canadenses em reais", "CAD; BRL"),
        ("pt", "currency", "cotação do dólar e do euro", "USD; EUR"),
        ("pt", "currency", "US$ 5 em MXN", "USD; MXN"),
        ("pt", "currency", "troque por pesos", "ARS?"),
        ("pt", "currency", "cotação usd/brl", "USD; BRL"),
        ("en", "currency", "try all of it in Swiss francs", "CHF"),
        ("ko", "currency", "100달러를 원화로", "USD; KRW"),
    ],
)
def test_a_name_gives_its_code(read_values, language, kind, text, expected):
    assert read_values(language, kind, text) == expected


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", ["country", "language", "currency"])
def test_every_name_reads_back_as_a_code_in_use(language, kind):
    for name, code in names(kind, LANGUAGES[language].names).items():
        assert code in codes(kind)
        assert [match.value for match in find(kind, name, Context(language, NOW))] == [code], name


def test_importing_reads_no_locale():
    script = "import despachante.values, babel.localedata as data; print(len(data._cache))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2], text=True) == "0\n"


@pytest.mark.parametrize(
    ("language", "text", "currency"),
    [
        ("pt", "R$ 50", "BRL"),
        ("pt", "-R$ 50", "BRL"),
        ("pt", "$ 50", "BRL"),
        ("pt", "50 conto", "BRL"),
        ("pt", "3 reais e 50 centavos", "BRL"),
        ("pt", "US$ 50", "USD"),
        ("pt", "um milhão de dólares", "USD"),
        ("pt", "50 dólares australianos", "AUD"),
        ("pt", "50 €", "EUR"),
        ("pt", "50 MXN", "MXN"),
        ("pt", "cinquenta usd", "USD"),
        ("pt", "50", None),
        ("en", "$50", "USD"),
        ("en", "$50 CAD", "CAD"),
        ("en", "50k eur", "EUR"),
        ("en", "50 Canadian dollars", "CAD"),
        ("en", "50 pounds", "GBP"),
        ("ko", "오만 원을", "KRW"),
        ("ko", "50달러만", "USD"),
    ],
)
def test_money_tells_its_currency(language, text, currency):
    [match] = find("money", text, Context(language, NOW))
    assert (match.currency, match.unit) == (currency, currency and "money")


@pytest.mark.parametrize(
    ("text", "value", "unit", "other"),
    [
        ("300K", 300_000, None, (300, "kelvin")),
        ("300 K", 300, "kelvin", (300_000, "money")),
        ("300 kelvin", 300, "kelvin", None),
        ("300k", 300_000, None, None),
        ("$300K", 300_000, "money", None),
    ],
)
@pytest.mark.parametrize("language", ["pt", "en"])
def test_a_capital_k_is_thousands_or_kelvin(language, text, value, unit, other):
    [match] = find("number", text, Context(language, NOW))
    assert (match.value, match.unit, match.other) == (value, unit, other)


@pytest.mark.parametrize(
    ("unit", "written"),
    [
        ("percent", "%|Porcentagem|por cento"),
        ("fraction", "fração"),
        ("cent", "cents|Centavos"),
        ("second", "s|seconds|segundos|초"),
        ("kg", "quilos| KG "),
        ("kelvin", "K"),
        ("celsius", "°C|graus Celsius"),
        ("BRL", "brl|R$|reais|real"),
        ("USD", "dólares|US dollars"),
        ("KRW", "원"),
        ("ARS", "pesos argentinos"),
        (None, "pesos|$|money|bananas|"),
    ],
)
def test_unit_named(unit, written):
    assert {unit_named(name) for name in written.split("|")} == {unit}


def test_the_units_that_commands_give_are_those_that_catalogs_name():
    assert [unit_named(unit) for unit in UNITS] == list(UNITS)
    assert {unit for language in LANGUAGES.values() for unit in language.numbers.units.values()} <= {*UNITS, "money"}
