"""What the console does before any model loads."""

import socket

import pytest

from despachante.console.exits import Exit


@pytest.fixture(autouse=True)
def absent_model(monkeypatch):
    monkeypatch.setenv("DESPACHANTE_EMBEDDER", "nobody/absent")


@pytest.mark.parametrize(
    ("argv", "code", "words"),
    [
        ([""], Exit.USAGE, "empty"),
        (["a" * 8001], Exit.USAGE, "8,000"),
        (["relat\udcf3rio"], Exit.USAGE, "UTF-8"),
        (["--locale", "fr", "oi"], Exit.USAGE, "pt-BR, en or ko"),
        (["--dry", "oi"], Exit.USAGE, "--dry"),
        (["models", "push"], Exit.USAGE, "pull"),
        (["--catalog", "absent.yaml", "oi"], Exit.SETUP, "absent.yaml"),
        (["--catalog", "absent.yaml", "serve", "--port", "0"], Exit.SETUP, "PORT"),
        (["oi"], Exit.SETUP, "scripts/run models pull"),
        (["--", "serve"], Exit.SETUP, "scripts/run models pull"),
    ],
)
def test_refusals(console, argv, code, words):
    ran = console(*argv)
    assert (ran.code, ran.out) == (code, "")
    assert words in ran.err


def test_help_lists_the_subcommands(console):
    assert "models pull" in console("--help").out
    assert "--port" in console("serve", "--help").out


def test_a_bad_setting_in_the_env_file_is_named(console, tmp_path):
    (tmp_path / ".env").write_text("DESPACHANTE_TIMEOUT_SECONDS=soon\n")
    ran = console("oi")
    assert ran.code == Exit.SETUP
    assert "DESPACHANTE_TIMEOUT_SECONDS is 'soon'" in ran.err


def test_an_unusable_data_folder_is_named(console, data_dir):
    data_dir.write_text("a file")
    ran = console("oi")
    assert ran.code == Exit.SETUP
    assert "DESPACHANTE_DATA_DIR" in ran.err


def test_a_busy_port_is_named(console):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = console("serve", "--port", taken.getsockname()[1])
    assert ran.code == Exit.SETUP
    assert "--port" in ran.err


def test_pull_takes_folders_as_they_are(console, tmp_path, monkeypatch):
    monkeypatch.setenv("DESPACHANTE_EMBEDDER", str(tmp_path))
    monkeypatch.setenv("DESPACHANTE_READER", str(tmp_path))
    assert console("models", "pull").code == Exit.OK
    monkeypatch.setenv("DESPACHANTE_READER", str(tmp_path / "absent"))
    ran = console("models", "pull")
    assert ran.code == Exit.SETUP
    assert "no model folder" in ran.err
