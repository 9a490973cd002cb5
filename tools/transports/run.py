"""The one way to run a tool, whatever its transport."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from uuid import uuid4

from despachante.tools.redaction import conceal, redact
from despachante.tools.results import Limits, ToolResult
from despachante.tools.schemas.faults import check_rules
from despachante.tools.schemas.schema import with_defaults
from despachante.tools.sentence import fill
from despachante.tools.tool import Delivery, FurtherRead, Tool
from despachante.tools.transports.masking import by_name, masked, secrets_among
from despachante.tools.transports.reply import of_a_write

_SHORTEST_KEY = 8  # masking a shorter value in a good reply would garble its data


def run(
    tool: Tool,
    arguments: Mapping[str, Any],
    limits: Limits,
    idempotency_key: str | None = None,
    further_read: FurtherRead = lambda _, send: send(),
) -> ToolResult:
    """Raises `Invalid`, with nothing sent, for a value that the request can't carry. All else is in the result."""
    complete = with_defaults(tool.schema, arguments)
    given = secrets_among(tool, by_name(tool, complete))  # a system may quote them back
    secrets = tool.transport.real.secrets
    key = idempotency_key or str(uuid4())
    delivery = Delivery(tool, tool.as_sent(complete), limits, key, (*secrets, *given), further_read)
    result = tool.transport.send(delivery)
    if not tool.transport.runs:  # with no reply, a sentence would claim something that never happened
        return result
    result = of_a_write(result) if tool.effect == "write" else result
    result = replace(result, data=conceal(result.data, given, numbers=True)) if given else result
    if result.problem:
        return result
    data = redact(result.data, [secret for secret in secrets if len(secret) >= _SHORTEST_KEY])
    return replace(result, data=data, sentence=fill(tool.sentence, data, masked(tool, tool.with_fixed(complete))))


def preview(tool: Tool, arguments: Mapping[str, Any]) -> str:
    """The call in one line, less the catalog's secrets: `GET https://…` or `name(a=1)`. Raises `Invalid` like `run`."""
    check_rules(tool, arguments)
    return tool.transport.real.preview(tool, with_defaults(tool.schema, arguments))
