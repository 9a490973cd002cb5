import io
from types import SimpleNamespace

import pytest

from despachante.console.cli import main


@pytest.fixture
def console(data_dir, capsys, monkeypatch):
    """Runs the console in this process, with `lines` piped in."""
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*argv, lines=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        code = main([str(argument) for argument in argv])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
