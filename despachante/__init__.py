"""Turns a command in plain language into the right call to a company system, offline and on a CPU."""

from pathlib import Path

# The source folders are symbolic links. Without support for them, git writes each as a small text file.
if Path(__file__).with_name("agents").is_file():
    raise ImportError(
        "This checkout of Despachante has no symbolic links. Clone it again with `git clone -c core.symlinks=true`."
    )
