from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from despachante.models.loading import load_embedder
from despachante.settings import Settings, SettingsError, environment, load_settings
from despachante.store.opening import open_store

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
        ("DESPACHANTE_AUDIT_DAYS=1.825", "whole number"),
        ("DESPACHANTE_AUDIT_DAYS=1.000", "whole number"),
        ("DESPACHANTE_AUDIT_DAYS=1,825", "whole number"),
        ("DESPACHANTE_REQUESTS_PER_MINUTE=12.000", "whole number"),
        ("DESPACHANTE_CONVERSATION_MINUTES=1.440", "thousands or decimals"),
        ("DESPACHANTE_AUTHENTICATION=yes", "'auto', 'required' or 'off'"),
        ("DESPACHANTE_READER=~no-such-user/x", "start with ~/"),
    ],
)
def test_a_slip_is_named(line, cause):
    Path(".env").write_text(line)
    with pytest.raises(SettingsError, match=cause):
        load_settings()


@pytest.mark.parametrize(
    "line",
    [
        'KEY="girassol',
        "KEY girassol",
        "KEY: girassol",
        "KEY:girassol=1",
        "girassol",
        "set KEY=girassol",
        "KEY='gira'ssol",
        "KEY=“girassol”",
        "KEY=girassol${not_set}",
    ],
)
def test_a_line_that_cannot_be_read_is_named_and_not_quoted(line):
    Path(".env").write_text(f"# note\r\nA=1\r\n\r\n{line}\r\nB=2\r\n", "utf-8")
    with pytest.raises(SettingsError, match=r"Line 4 of \.env") as caught:
        load_settings()
    assert "gira" not in str(caught.value)


def test_single_quotes_keep_a_variable_and_the_other_forms_expand_it():
    lines = ["cd=x", "A='ab${cd}'", 'B="ab${cd}"', "export C = ab${cd} # note", "D=${not_set:-y}"]
    Path(".env").write_text("\n".join([*lines, "DESPACHANTE_CREDENTIAL = 'ab${cd}'"]))
    assert [environment()[name] for name in "ABCD"] == ["ab${cd}", "abx", "abx", "y"]
    assert load_settings().credential.get_secret_value() == "ab${cd}"


@settings(max_examples=60, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.text(' #=$${}"ação', max_size=12))
def test_whatever_is_in_single_quotes_is_kept(value):
    Path(".env").write_text(f"KEY='{value}'\n", "utf-8")
    assert environment()["KEY"] == value


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}"])
def test_a_path_may_start_at_home(monkeypatch, tmp_path, home):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("DESPACHANTE_DATA_DIR")
    lines = [f"DESPACHANTE_{name}={home}/x" for name in ("DATA_DIR", "READER", "EMBEDDER", "JWKS")]
    Path(".env").write_text("\n".join([*lines, f"DESPACHANTE_CATALOG={home}/x: {home}/x:"]))
    found = load_settings()
    paths = [found.data_dir, found.reader, found.embedder, found.jwks, *found.catalog]
    assert list(map(Path, paths)) == [tmp_path / "x"] * 6


def test_a_store_in_a_folder_named_tilde_is_not_left_behind(monkeypatch):
    Path("~/dados").mkdir(parents=True)
    Path("~/dados/store.db").touch()
    monkeypatch.setenv("DESPACHANTE_DATA_DIR", "~/dados")
    with pytest.raises(SettingsError, match="Move it there"):
        load_settings()


def modes(folder):
    return {path.name: path.stat().st_mode & 0o777 for path in [folder, *folder.iterdir()]}


def test_the_data_folder_is_its_owners_alone_whether_new_or_old(data_dir):
    load_embedder(load_settings())
    assert modes(data_dir) == {"data": 0o700, "vectors.db": 0o600}
    (data_dir / "demo.db").touch()
    for path in [data_dir, *data_dir.iterdir()]:
        path.chmod(0o755)
    with open_store(load_settings()):
        assert modes(data_dir).items() >= {"data": 0o700, "vectors.db": 0o600, "demo.db": 0o600}.items()


def test_a_folder_with_other_uses_stays_as_it_is(data_dir):
    data_dir.mkdir()
    (data_dir / "notes.txt").touch()
    before = modes(data_dir)
    load_settings().data_file("vectors.db")
    assert modes(data_dir) == before | {"vectors.db": 0o600}


def test_the_time_zone(monkeypatch):
    assert load_settings().timezone is None
    monkeypatch.setenv("DESPACHANTE_TIMEZONE", "america/manaus")
    assert load_settings().timezone == ZoneInfo("America/Manaus")


def test_every_setting_is_documented():
    page = (Path(__file__).parents[1] / "docs" / "settings.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`DESPACHANTE_{name.upper()}`" not in page] == []
