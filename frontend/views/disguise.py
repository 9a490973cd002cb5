"""Puts made-up values in place of a case's personal ones, alike in its commands and its calls."""

import re
import secrets
import string
from collections.abc import Iterator
from functools import cache
from typing import Any

from stdnum.br import cpf

from despachante.frontend.state.client import Json

_CPF = re.compile(r"(?<!\d)\d{3}[. ]?\d{3}[. ]?\d{3}[-./ ]?\d{2}(?!\d)")
_MARKS = r"[\W_]*"


def disguised(case: Json, sensitive: list[tuple[Any, str | None]]) -> Json | None:
    """Every CPF, and each `sensitive` value. None if the words beside one can't be rewritten to match it."""
    made_up = cache(_made_up)  # at random: a CPF could be found again from any hash of it
    values, words = _leaves([value for value, _ in sensitive]), [said for _, said in sensitive if said]
    bare = sorted({one for value in values if (one := _bare(value))}, key=len, reverse=True)
    own = [rf"(?<![^\W_]){_MARKS.join(map(re.escape, one))}(?![^\W_])" for one in bare]
    pattern = re.compile("|".join([*own, _CPF.pattern]), re.IGNORECASE)
    commands = [step["command"] for step in case.get("turns", [case])]
    if any(said in command and not pattern.search(said) for said in words for command in commands):
        return None  # such as a salary given in words

    def swap(found: re.Match[str]) -> str:
        new = iter(made_up(_bare(found[0]).lower()))
        return "".join(
            (next(new).upper() if one.isupper() else next(new)) if one.isalnum() else one for one in found[0]
        )

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: walk(item) for name, item in value.items()}
        if isinstance(value, list):
            return [walk(item) for item in value]
        if type(value) is int and cpf.is_valid(f"{value:011}") and value > 10**8:
            return int(made_up(f"{value:011}"))
        if type(value) in (int, float):
            return type(value)(pattern.sub(swap, _text(value))) if _bare(_text(value)) in bare else value
        return pattern.sub(swap, value) if isinstance(value, str) else value

    def step(one: Json) -> Json:
        expect = [call | {"arguments": walk(call["arguments"])} for call in one["expect"]]
        return one | {"command": walk(one["command"]), "expect": expect}

    return case | {"turns": [step(one) for one in case["turns"]]} if "turns" in case else step(case)


def _made_up(bare: str) -> str:
    """Of the same shape, and a valid CPF for a valid one."""
    while True:
        kinds = (string.digits if one.isdigit() else string.ascii_lowercase for one in bare)
        new = "".join(map(secrets.choice, kinds))
        if new != bare and new[0] != "0" and cpf.is_valid(new) == cpf.is_valid(bare):
            return new


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif value is not None and not isinstance(value, bool):
        yield _text(value)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else str(value).removesuffix(".0")


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))
