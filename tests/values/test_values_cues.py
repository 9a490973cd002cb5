import pytest

from despachante.values import convert, detect_language, tense, unit_asked


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("gere o relatorio de vendas", "pt"),
        ("What is the weather in São Paulo?", "en"),
        ("Seoul 날씨 알려줘", "ko"),
        ("12345", None),
        ("ana@example.com", None),
    ],
)
def test_detect_language(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    ("question", "unit"),
    [
        ("Quantos dias?", "day"),
        ("Previsão para quantos meses?", "month"),
        ("Horas semanais", "hour"),
        ("duration in minutes", "minute"),
        ("peso_kg", "kg"),
        ("heightCm", "cm"),
        ("Desconto (%)", "percent"),
        ("몇 시간", "hour"),
        ("Quantas horas por dia?", "hour"),
        ("Em dias ou semanas?", None),
        ("Para qual mês?", None),
        ("Qual o ano?", None),
        ("The second number", None),
        ("The user's age", None),
    ],
)
def test_unit_asked(question, unit):
    assert unit_asked(question) == unit


@pytest.mark.parametrize(
    ("amount", "unit", "to", "expected"),
    [
        (2, "week", "day", 14),
        (1, "year", "month", 12),
        (1, "year", "day", 365),
        (1, "month", "day", 30),
        (4 / 3, "hour", "minute", 80),
        (500, "g", "kg", 0.5),
        (0.5, "money", "cent", 50),
        (15, "percent", "fraction", 0.15),
        (0.07, "fraction", "percent", 7),
        (300, "kelvin", "celsius", 26.85),
        (-40, "celsius", "fahrenheit", -40),
        (212, "fahrenheit", "celsius", 100),
        (36, "km/h", "m/s", 10),
        (2, "gib", "mib", 2048),
        (2, "gb", "mb", None),
        (1, "kg", "hour", None),
        (1e308, "year", "second", None),
    ],
)
def test_convert(amount, unit, to, expected):
    assert convert(amount, unit, to) == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Quando foi a despesa?", "pt", "past"),
        ("notas emitidas", "pt", "past"),
        ("Qual o vencimento?", "pt", "future"),
        ("Qual a data?", "pt", None),
        ("dt_nasc", "pt", "past"),
        ("birthDate", "en", "past"),
        ("Book a table", "en", "future"),
        ("회의 예약", "ko", "future"),
    ],
)
def test_tense(text, language, expected):
    assert tense(text, language) == expected
