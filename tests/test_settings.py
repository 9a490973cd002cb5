from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from settings import Settings, SettingsError, load_settings

pytestmark = pytest.mark.usefixtures("data_dir")


def test_an_option_beats_the_environment_which_beats_the_file(monkeypatch):
    Path(".env").write_text("\ufeffDESPACHANTE_PORT=1\r\nDESPACHANTE_LOCALE = ko\r\nDESPACHANTE_ERP_URL=x\r\n", "utf-8")
    assert (load_settings().port, load_settings().locale) == (1, "ko")
    monkeypatch.setenv("DESPACHANTE_PORT", "2")
    assert (load_settings().port, load_settings(port=3).port) == (2, 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("DESPACHANTE_JWT_ISUER=x", "Did you mean DESPACHANTE_JWT_ISSUER"),
        ("DESPACHANTE_CATALOGO=x", "Did you mean DESPACHANTE_CATALOG"),
        ("DESPACHANTE_MAX_BODY_BYTES=20MB", "DESPACHANTE_MAX_BODY_BYTES is '20MB'"),
        ("DESPACHANTE_TIMEZONE=Asia/Seul", "IANA time zone, such as Asia/Seoul"),
        ("DESPACHANTE_TIMEZONE=GMT-3", "'GMT-3': Use an IANA time zone, such as America/Sao_Paulo"),
        ("DESPACHANTE_TIMEZONE=America", "IANA time zone"),
    ],
)
def test_a_slip_is_named(line, cause):
    Path(".env").write_text(line)
    with pytest.raises(SettingsError, match=cause):
        load_settings()


def test_the_time_zone(monkeypatch):
    assert load_settings().timezone is None
    monkeypatch.setenv("DESPACHANTE_TIMEZONE", "america/manaus")
    assert load_settings().timezone == ZoneInfo("America/Manaus")


def test_every_setting_is_documented():
    page = (Path(__file__).parents[1] / "docs" / "settings.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`DESPACHANTE_{name.upper()}`" not in page] == []
