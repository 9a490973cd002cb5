"""`/llm_api`'s reply. The article's page takes one object, and draws its texts and its lists of records."""

import re
from collections.abc import Sequence
from typing import Any

from despachante.agents.conversation import Result
from despachante.agents.replies.meanings import ANSWERS
from despachante.agents.views import Answer

# This route has no second turn, in which to ask for the next rows.
_OFFERS_MORE = re.compile("|".join(re.escape(words.say_more) for words in ANSWERS.values()))


def drawable(results: Sequence[Result]) -> dict[str, Any]:
    """With several calls, each key starts with its call's number."""
    if len(results) == 1:
        return _one(results[0])
    return {f"{n}. {key}": value for n, one in enumerate(results, 1) for key, value in _one(one).items()}


def _one(result: Result) -> dict[str, Any]:
    data, answer = result.data, result.answer
    # After a question or a filter, and where it is only some of the rows, `data` is not the answer.
    if answer and (answer.kind not in ("list", "record") or _differs(data, answer)):
        tables = [[dict(zip(one.columns, row, strict=True)) for row in one.rows] for one in answer.tables]
        text = " ".join(filter(None, [answer.heading, _OFFERS_MORE.sub("", answer.note).strip()])) or result.message
        return {"text": text} | {f"rows{n or ''}": rows for n, rows in enumerate(tables)}
    if isinstance(data, list) and data:
        rows = [one if isinstance(one, dict) else {"value": one} for one in data]
        return {"text": (answer and answer.heading) or result.title, "rows": rows}
    if not isinstance(data, dict):
        return {"text": result.message}
    return (
        data
        if any(isinstance(one, str) or _is_table(one) for one in data.values())
        else data | {"text": result.message}
    )


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) for one in value)


def _differs(data: Any, answer: Answer) -> bool:
    lists = [one for one in (data.values() if isinstance(data, dict) else [data]) if _is_table(one)]
    if answer.total is None:
        return answer.kind == "list" and answer.more
    return bool(lists) and all(len(one) != answer.total for one in lists)
