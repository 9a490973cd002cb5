"""A chat's calls, as corrected, in the case format of `eval` and `train`."""

import json
import re
from copy import deepcopy
from typing import Any

from despachante.frontend.language import LANGUAGES, fold
from despachante.frontend.state.chat import Turn, threads
from despachante.frontend.state.client import Json
from despachante.frontend.widgets.fields import show_value
from despachante.frontend.widgets.masking import has_secret


def cases(turns: list[Turn]) -> str:
    found = filter(None, map(_case, threads(turns)))
    return "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in found)


def _case(thread: list[Turn]) -> Json | None:
    """Only a request that the user saw through says what its command meant. A follow-up is no command by itself."""
    first, last = thread[0], thread[-1]
    if first.command is None or last.reply.get("status") not in ("done", "ready") or any(map(has_secret, thread)):
        return None
    read = next(turn for turn in reversed(thread) if turn.command is not None)
    # After a system's refusal, the call that went through is no longer the one that the command asked for.
    if len(read.calls) != len(last.calls) or any(turn.reply["results"] for turn in thread[:-1]):
        return None
    pairs = zip(read.calls, last.calls, strict=True)
    expect = [_expected(first.command, before, call, last.tool(call["name"])) for before, call in pairs]
    return {"command": first.command, "now": first.now.isoformat(timespec="seconds"), "expect": expect}


def _expected(command: str, before: Json, call: Json, tool: Json) -> Json:
    arguments, missing = deepcopy(call["arguments"]), []
    for one in tool["requirements"]:
        name = one["name"]
        # A value that had to be asked for was either not in the command, or overlooked there.
        unsaid = name in before["missing"] and not _says(command, one, call)
        if unsaid or one["from_caller"]:
            _remove(arguments, name)
        if unsaid:
            missing.append(name)
    accepted = _accepted(arguments)
    for name, schema in tool["parameters"].get("properties", {}).items():
        if name in arguments and arguments[name] == schema.get("default"):
            accepted[name].append(None)
    return {"name": call["name"], "arguments": accepted} | ({"missing": missing} if missing else {})


def _says(command: str, requirement: Json, call: Json) -> bool:
    def bare(text: str) -> str:
        return " ".join(re.findall(r"\w+", re.sub(r"(?<=\d)([.,]00\b|[.,/-](?=\d))", "", fold(text))))

    value = call["values"].get(requirement["name"])
    forms = [show_value(requirement, value, language) for language in LANGUAGES.values()]
    forms += [said["text"]] if (said := call["evidence"].get(requirement["name"])) else []
    return any(re.search(rf"(?<!\w){form}(?![a-z0-9])", bare(command)) for form in map(bare, forms) if form)


def _remove(arguments: Json, name: str) -> None:
    outer, _, inner = name.partition(".")
    if name in arguments:
        del arguments[name]
    elif isinstance(arguments.get(outer), dict):
        _remove(arguments[outer], inner)
        if not arguments[outer]:
            del arguments[outer]


def _accepted(value: Any) -> Any:
    """Each field of an object lists its accepted values."""
    if isinstance(value, dict):
        return {name: [_accepted(item)] for name, item in value.items()}
    return [_accepted(item) for item in value] if isinstance(value, list) else value
