"""The file `.env` in the working folder. What can't be read as it was meant is an error, and is never passed over."""

import io
import os
import re
from pathlib import Path

from dotenv.parser import Binding, parse_stream
from dotenv.variables import Variable, parse_variables

_NAME = re.compile(r"[\w.-]+")


class SettingsError(Exception):
    pass


def environment() -> dict[str, str]:
    """The file's variables, overridden by those of the process."""
    return saved_variables() | dict(os.environ)


def saved_variables() -> dict[str, str]:
    saved: dict[str, str] = {}
    for binding in parse_stream(io.StringIO(_text())):
        if binding.key is None and not binding.error:  # a comment
            continue
        if binding.key is None or binding.value is None or not _NAME.fullmatch(binding.key):
            raise _error(binding, "can't be read. Write it as NAME=value, close its quotes, or start it with #")
        saved[binding.key] = _value(binding, binding.value, dict(os.environ) | saved)
    return saved


def _text() -> str:
    path = Path(".env")
    try:
        return path.read_text("utf-8-sig")
    except (FileNotFoundError, IsADirectoryError):  # a virtual environment may have this name
        return ""
    except UnicodeDecodeError as error:
        raise SettingsError("The file .env is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise SettingsError(f"The file .env can't be read: {error.strerror}.") from error


def _value(binding: Binding, value: str, known: dict[str, str]) -> str:
    opening = binding.original.string.partition("=")[2].lstrip(" \t")[:1]
    if opening == "'":  # python-dotenv would expand these too, unlike a shell
        return value
    if opening in ("“", "‘"):
        raise _error(binding, "has curly quotes. Use straight ones")
    parts = list(parse_variables(value))
    if any(isinstance(part, Variable) and part.default is None and part.name not in known for part in parts):
        raise _error(binding, "refers to a ${VARIABLE} that is not set. Set it, or put the value in single quotes")
    return "".join(part.resolve(known) for part in parts)


def _error(binding: Binding, problem: str) -> SettingsError:
    """Names the line and doesn't quote it, as it may hold a password."""
    text = binding.original.string  # starts with the blank lines above it
    line = binding.original.line + text.removesuffix(text.lstrip()).count("\n")
    return SettingsError(f"Line {line} of .env {problem}.")
