"""Tools, for the person who keeps the catalog."""

import json

from rich.console import Console

from despachante.console.output.tables import table
from despachante.console.output.terminal import plain
from despachante.languages import each
from despachante.tools.returns import Returns
from despachante.tools.tool import Requirement, Tool
from despachante.tools.transports.functions import Function
from despachante.tools.transports.http import endpoint_of


def count(number: int, locale: str) -> str:
    return str(each("console", "WORDS")[locale[:2].lower()].tool_count[number != 1].format(number))


def show_line(console: Console, tool: Tool) -> None:
    summary = " ".join(tool.description.split())
    console.print(plain(tool.name, "bold") + plain(f"  [{_nature(tool)}]  {summary}"), soft_wrap=True)


def show_tool(console: Console, tool: Tool) -> None:
    show_line(console, tool)
    facts = {
        "title": tool.title,
        "request": endpoint.outline() if (endpoint := endpoint_of(tool)) else "",
        "unset": ", ".join(tool.transport.real.unset),
        "keywords": ", ".join(tool.keywords),
        "examples": " | ".join(tool.examples),
        "counter-examples": " | ".join(tool.counter_examples),
        "fixed": json.dumps(tool.fixed, ensure_ascii=False) if tool.fixed else "",
        "returns": _returns(tool.returns) if tool.returns else "",
        "roles": ", ".join(tool.roles),
        "sentence": tool.sentence,
    }
    for name, fact in facts.items():
        if fact:
            console.print(plain(f"{name}: {fact}"), soft_wrap=True)
    if tool.requirements:
        rows = [
            row for one in tool.requirements for row in (_row(one), *(_row(item, f"{one.name}.") for item in one.items))
        ]
        console.print(table(["requirement", "question", "type", "if not said"], rows))


def _returns(returns: Returns) -> str:
    entity = returns.entity.name if returns.entity else ""
    paging = f"paged by {returns.paging.by}" if returns.paging else ""
    return "; ".join(filter(None, [entity, paging, ", ".join(one.field for one in returns.columns)]))


def _nature(tool: Tool) -> str:
    return tool.effect + (
        ", simulated" if tool.simulated else ", Python" if isinstance(tool.transport, Function) else ""
    )


def _row(one: Requirement, parent: str = "") -> list[str]:
    kind = ("list of " if one.many else "") + (one.entity.name if one.entity else one.type)
    kind += f" in {one.unit}" if one.unit else ", secret" if one.secret else ""
    options = ", ".join(str(option.value) for option in one.options)
    default = one.schema.get("default")
    unsaid = "asked for" if one.required else "left out" if default is None else json.dumps(default, ensure_ascii=False)
    unsaid = f"from {one.from_record.requirement}" if one.from_record else unsaid
    return [parent + one.name, one.question, f"{kind}: {options}" if options else kind, unsaid]
