"""Keeps tests away from the user's settings and data. The model cache is shared, as the models are real."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from agents.interpreter import Interpreter
from agents.loading import load_interpreter
from demo.server import running_demo
from settings import load_settings


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("DESPACHANTE_")]:
            patch.delenv(name)
        patch.setenv("DESPACHANTE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.chdir(tmp_path_factory.mktemp("work"))  # .env is read from the working folder
        yield


@pytest.fixture
def data_dir(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A data folder and a working folder for one test alone."""
    monkeypatch.setenv("DESPACHANTE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"


@pytest.fixture(scope="session")
def interpreter(isolated: None) -> Interpreter:
    """The default models, loaded once."""
    return load_interpreter(load_settings())


@pytest.fixture(scope="session")
def demo_url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with running_demo(tmp_path_factory.mktemp("demo") / "demo.db") as url:
        yield url
