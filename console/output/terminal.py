"""The standard streams. What users and systems wrote is shown as text, and never obeyed by the terminal."""

import io
import json
import sys
from contextlib import suppress
from typing import Any

import regex
from rich.console import Console
from rich.text import Text

# Control characters, and those that reorder a line.
_UNSAFE = regex.compile(r"(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}]")


def prepare_streams() -> None:
    """A letter that the terminal's encoding lacks is no reason to crash."""
    for stream, errors in ((sys.stdin, "surrogateescape"), (sys.stdout, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):
                stream.reconfigure(errors=errors)


def plain(text: str, style: str = "") -> Text:
    """Rich reads markup in a `str`, and none in a `Text`."""
    return Text(_escaped(text.replace("\r\n", "\n").replace("\t", " ")), style)


def tell(text: str, style: str = "") -> None:
    """A remark that is no part of the output."""
    Console(stderr=True).print(plain(text, style), soft_wrap=True)


def print_json(data: Any) -> None:
    ascii_only = not (sys.stdout.encoding or "").lower().startswith("utf")
    print(_escaped(json.dumps(data, ensure_ascii=ascii_only)), flush=True)


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def read_line() -> str | None:
    """The next line that isn't blank, typed or piped; None at the end of the input."""
    while sys.stdin is not None:
        try:
            line = (_typed() if at_terminal() else input()).removeprefix("\ufeff").strip()
        except (EOFError, OSError):
            break
        if line:
            return line
    return None


def _typed() -> str:
    if not sys.stdout.isatty():  # the prompt is for the person, not for the file
        print("> ", end="", file=sys.stderr, flush=True)
        return input()
    with suppress(ImportError):
        import readline  # noqa: F401 - gives `input` line editing and history
    return input("> ")


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
