import pytest

from despachante.tools.schemas.types import infer_type


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("pt", "que horas são em toquio?", "Asia/Tokyo"),
        ("pt", "15h do horário de Brasília para Nova York", "America/Sao_Paulo; America/New_York"),
        ("pt", "hora no Japão e em Paris", "Asia/Tokyo; Europe/Paris"),
        ("pt", "hora nos Estados Unidos", ""),
        ("pt", "diga o nome", "America/Nome?"),
        ("en", "from america/argentina/buenos_aires to UTC", "America/Argentina/Buenos_Aires; UTC"),
        ("en", "9am Pacific Time in London", "America/Los_Angeles; Europe/London"),
        ("en", "the time at UTC-3 and/or Mars/Olympus", ""),
        ("ko", "서울은 지금 몇 시야", "Asia/Seoul"),
    ],
)
def test_zones(read_values, language, text, expected):
    assert read_values(language, "timezone", text) == expected


@pytest.mark.parametrize(
    ("description", "kind"),
    [
        ("Target IANA timezone name (e.g., 'Asia/Tokyo')", "timezone"),
        ("Fuso horário IANA, como America/Recife", "timezone"),
        ("IANA media type, such as text/plain", "text"),
        ("A city, or an IANA name such as Europe/Paris", "text"),
    ],
)
def test_a_field_that_wants_an_iana_name(description, kind):
    assert infer_type("place", description, {"type": "string"}) == kind
