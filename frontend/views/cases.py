"""A chat's calls, as corrected, in the case format of `eval` and `train`."""

import json
import re
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from despachante.frontend.language import LANGUAGES, Language, fold
from despachante.frontend.state.client import Json
from despachante.frontend.state.turns import Turn, threads, tool_in
from despachante.frontend.views.disguise import disguised
from despachante.frontend.widgets.masking import has_secret
from despachante.frontend.widgets.spelling import Spelling, records_of


def cases(turns: list[Turn]) -> str:
    """Only a request that the user saw through says what its command meant. A follow-up is no command by itself."""
    found: dict[str, Json | None] = {}  # by command, so that a correction replaces what it corrects
    for thread in threads(turns):
        first, last = thread[0], thread[-1]
        # After a system's refusal, the call that went through is no longer the one that the command asked for.
        refused = any(one["status"] == "failed" for turn in thread for one in turn.reply.get("results", []))
        if first.command is None:
            continue
        if noted := [turn for turn in thread if turn.noted]:
            found[first.command] = noted[-1].correction
        elif first.message.kind == "redo":
            found[first.command] = None
        elif last.status in ("done", "ready") and not refused:
            found[first.command] = _case([thread])
    return "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in found.values() if case)


def correction(thread: list[Turn]) -> Json | None:
    """For a thread that a redo began."""
    before = threads(list(thread[0].message.after))
    start = max((at for at, one in enumerate(before) if one[0].command is not None), default=0)
    case = _case([*(one for one in before[start:] if one[-1].calls and "command" in one[0].message.body), thread])
    return case and _as_correction(case, thread[0].message.corrects)


def refusal(thread: list[Turn]) -> Json | None:
    """That no tool should have served the command."""
    turns = [*thread[0].message.corrects, *thread]
    case = _masked({"command": thread[0].message.body["command"], "now": _now(thread), "expect": []}, turns)
    return case and _as_correction(case, turns)


def _as_correction(case: Json, misread: Sequence[Turn]) -> Json:
    """With the tools that the user turned down, of which `tools learn` makes counter-examples."""
    right = {call["name"] for call in case.get("turns", [case])[-1]["expect"]}
    rejected = sorted({call["name"] for turn in misread for call in turn.calls} - right)
    return case | {"kind": "correction"} | ({"rejected": rejected} if rejected and "turns" not in case else {})


def _case(conversation: list[list[Turn]]) -> Json | None:
    turns = [turn for thread in conversation for turn in thread]
    steps = [step for thread in conversation if (step := _step(thread))]
    if len(steps) < len(conversation):
        return None
    case = (steps[0] if len(steps) == 1 else {"turns": steps}) | {"now": _now(turns)}
    return _masked(case, [one for turn in turns for one in (*turn.message.corrects, turn)])


def _masked(case: Json, turns: list[Turn]) -> Json | None:
    """What the wrong tool took for a password or a salary may be one all the same."""
    return None if any(map(has_secret, turns)) else disguised(case, _sensitive(turns))


def _step(thread: list[Turn]) -> Json | None:
    replies = [reply for turn in thread for reply in turn.replies if reply["calls"]]
    read = next((reply for reply in reversed(replies) if "command" in reply["trace"]), replies[0] if replies else None)
    if thread[0].message.after:  # a follow-up has the values of the earlier turns too
        read = thread[0].reply
    if read is None or len(read["calls"]) != len(replies[-1]["calls"]):
        return None
    pairs = [
        (old, new, tool_in(replies[-1], new["name"]))
        for old, new in zip(read["calls"], replies[-1]["calls"], strict=True)
    ]
    command = _as_meant(thread[0].command or thread[0].message.body["command"], pairs, LANGUAGES[read["language"]])
    return {"command": command, "expect": [_expected(command, *one) for one in pairs]}


def _as_meant(command: str, pairs: list[tuple[Json, Json, Json]], language: Language) -> str:
    """Where a value was read rightly and the user then changed their mind, the command takes the new one."""
    changes: dict[tuple[int, int], str] = {}
    for before, call, tool in pairs:
        for one in tool["requirements"]:
            name, said = one["name"], before["evidence"].get(one["name"])
            if not said or command[said["start"] : said["end"]] != said["text"] or name not in call["values"]:
                continue
            changed = call["values"][name] != before["values"].get(name) and not _says(command, one, call)
            if changed and _says(said["text"], one, before | {"evidence": {}}):
                written = Spelling(one, language, records_of(one, call))
                words = call["evidence"].get(name, {}).get("text") or written.shown(call["values"][name])
                old = written.shown(before["values"].get(name))
                if name not in call["evidence"] and old in said["text"]:  # keeps the "R$" around it
                    words = said["text"].replace(old, words)
                changes[said["start"], said["end"]] = words
    limit = len(command)
    for (start, end), words in sorted(changes.items(), reverse=True):
        if end <= limit:  # two requirements may share their words
            command, limit = command[:start] + words + command[end:], start
    return command


def _expected(command: str, before: Json, call: Json, tool: Json) -> Json:
    arguments, missing = deepcopy(call["arguments"]), []
    for one in tool["requirements"]:
        name = one["name"]
        # A value that had to be asked for was either not in the command, or overlooked there.
        unsaid = name in call["missing"] or (name in before["missing"] and not _says(command, one, call))
        if unsaid or one["from_caller"]:
            _remove(arguments, name)
        if unsaid:
            missing.append(name)
    accepted = _accepted(arguments)
    for name, schema in tool["parameters"].get("properties", {}).items():
        if name in arguments and arguments[name] == schema.get("default"):
            accepted[name].append(None)
    for name, records in call["records"].items():  # `eval` looks nothing up unless asked, and gives the name as said
        if len(records) == 1 and name in accepted and (said := call["evidence"].get(name, {}).get("text")):
            accepted[name].append([said] if isinstance(arguments[name], list) else said)
    return {"name": call["name"], "arguments": accepted} | ({"missing": missing} if missing else {})


def _says(command: str, requirement: Json, call: Json) -> bool:
    value, records = call["values"].get(requirement["name"]), records_of(requirement, call)
    forms = [Spelling(requirement, language, records).shown(value) for language in LANGUAGES.values()]
    forms += [said["text"]] if (said := call["evidence"].get(requirement["name"])) else []
    return any(_holds(command, form) for form in forms)


def _holds(text: str, form: str) -> bool:
    def bare(text: str) -> str:
        return " ".join(re.findall(r"\w+", re.sub(r"(?<=\d)([.,]00\b|[.,/-](?=\d))", "", fold(text))))

    return bool(bare(form) and re.search(rf"(?<!\w){bare(form)}(?![a-z0-9])", bare(text)))


def _sensitive(turns: list[Turn]) -> list[tuple[Any, str | None]]:
    """Every value of a sensitive requirement that these turns held, and the words that gave it."""
    found = []
    for reply in (reply for turn in turns for reply in turn.replies):
        for call in reply["calls"]:
            for name in (one["name"] for one in tool_in(reply, call["name"])["requirements"] if one["sensitive"]):
                found.append((call["values"].get(name), call["evidence"].get(name, {}).get("text")))
    return found


def _now(turns: list[Turn]) -> str:
    return turns[0].now.isoformat(timespec="seconds")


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
