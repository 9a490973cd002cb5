"""The one way to run a tool, be it an HTTP endpoint, a Python function, a mock or only a description."""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any
from uuid import uuid4

from despachante.tools.redaction import conceal, redact
from despachante.tools.schemas.faults import check_rules
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.sentence import fill
from despachante.tools.tool import Tool
from despachante.tools.transports.attempts import deliver
from despachante.tools.transports.functions import call_function
from despachante.tools.transports.masking import by_name, masked, secrets_among
from despachante.tools.transports.reply import ToolResult, of_a_write
from despachante.tools.transports.request import build_request
from despachante.tools.transports.send import Limits

__all__ = ["Limits", "ToolResult", "preview", "run"]

_SHORTEST_KEY = 8  # masking a shorter value in a good reply would garble its data


def run(tool: Tool, arguments: Mapping[str, Any], limits: Limits, idempotency_key: str | None = None) -> ToolResult:
    """Raises `Invalid`, with nothing sent, for a value that the request can't carry. All else is in the result."""
    complete = with_defaults(tool.schema, arguments)
    given = secrets_among(tool, by_name(tool, complete))  # a system may quote them back
    if tool.mock is not None:
        result = ToolResult(data=deepcopy(tool.mock.reply), sent=False, simulated=True)
    elif tool.function is not None:
        result = call_function(tool.function, deepcopy(complete), limits, (*tool.secrets, *given))
    elif tool.endpoint is not None:
        request = build_request(tool, complete)
        request = replace(request, secrets=(*request.secrets, *given))
        if tool.effect == "write":
            request = replace(request, headers={"idempotency-key": idempotency_key or str(uuid4())} | request.headers)
        result = deliver(request, tool.endpoint.oauth, limits, repeatable=tool.effect == "read")
    else:  # with no reply, a sentence would claim something that never happened
        return ToolResult(sent=False, simulated=True)
    result = of_a_write(result) if tool.effect == "write" else result
    result = replace(result, data=conceal(result.data, given, numbers=True)) if given else result
    if result.problem:
        return result
    secrets = (*tool.secrets, *(tool.endpoint.secrets if tool.endpoint else ()))
    data = redact(result.data, [secret for secret in secrets if len(secret) >= _SHORTEST_KEY])
    return replace(result, data=data, sentence=fill(tool.sentence, data, masked(tool, complete)))


def preview(tool: Tool, arguments: Mapping[str, Any]) -> str:
    """The call in one line, less the catalog's secrets: `GET https://…` or `name(a=1)`. Raises `Invalid` like `run`."""
    check_rules(tool, arguments)
    if tool.endpoint is not None:
        request = build_request(tool, arguments)
        return f"{request.method} {request.url}"
    values = with_defaults(tool.schema, arguments).items()
    return f"{tool.name}({', '.join(f'{name}={json.dumps(value, ensure_ascii=False)}' for name, value in values)})"
