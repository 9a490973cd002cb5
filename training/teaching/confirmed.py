"""The audit's confirmed commands, as cases."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, tzinfo
from typing import Any

from despachante.tools.tool import Tool
from despachante.training.evaluation.cases import Case, Expected

KIND = "confirmed"
ONE_TURN = 60  # seconds, at most, between two calls of one command

Row = dict[str, Any]


def confirmed(rows: Iterable[Row], tools: Mapping[str, Tool], zone: tzinfo | None) -> tuple[list[Case], Counter[str]]:
    """The oldest first, and a count of the others by reason. Only a write is sure to have waited for a yes."""
    cases, left_out = [], Counter[str]()
    for turn in _turns(row for row in rows if row["effect"] == "write" and row["messages"]):
        last = turn[-1]
        if last["outcome"] != "done" or last["simulated"]:
            continue
        if len(last["messages"]) > 1:
            left_out["it took several turns"] += 1
        elif any((row["tool"], row["arguments"]) != (last["tool"], last["arguments"]) for row in turn):
            left_out["it has several calls"] += 1
        elif last["tool"] not in tools:
            left_out["its tool is not in the catalog"] += 1
        else:
            call = Expected(name=last["tool"], arguments=_as_accepted(last["arguments"]))
            now = datetime.fromtimestamp(last["started"]).astimezone(zone)
            cases.append(Case(last["messages"][0], [call], [tools[call.name]], KIND, now=now))
    return cases, left_out


def _turns(rows: Iterable[Row]) -> list[list[Row]]:
    """The calls that one command of one caller gave. Other callers' may lie between them."""
    turns: list[list[Row]] = []
    latest: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        key = (row["caller"], row["messages"][0])
        if key not in latest or row["started"] - (latest[key][-1]["finished"] or latest[key][-1]["started"]) > ONE_TURN:
            turns.append([])
            latest[key] = turns[-1]
        latest[key].append(row)
    return turns


def _as_accepted(value: Any) -> Any:
    """In a case, each field of an object lists its accepted values."""
    if isinstance(value, dict):
        return {name: [_as_accepted(item)] for name, item in value.items()}
    return [_as_accepted(item) for item in value] if isinstance(value, list) else value
