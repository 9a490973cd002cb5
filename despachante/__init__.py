"""Turns a command in plain language into the right call to a company system, offline and on a CPU."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

# The source folders are symbolic links. Without support for them, git writes each as a small text file.
if Path(__file__).with_name("agents").is_file():
    raise ImportError(
        "This checkout of Despachante has no symbolic links. Clone it again with `git clone -c core.symlinks=true`."
    )

if TYPE_CHECKING:
    from despachante.api import *  # noqa: F403


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that the page and the console don't pay for it."""
    if name[0].isupper() or name == "__all__":
        return getattr(import_module("despachante.api"), name)
    raise AttributeError(f"module 'despachante' has no attribute {name!r}")
