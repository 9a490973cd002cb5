"""Tools, for the person who keeps the catalog."""

import json

from rich.console import Console

from despachante.console.output.tables import table
from despachante.console.output.terminal import plain
from despachante.languages import each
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
        "request": endpoint.outline() if (endpoint := endpoint_of(tool)) else "",
        "unset": ", ".join(tool.transport.real.unset),
        "keywords": ", ".join(tool.keywords),
        "examples": " | ".join(tool.examples),
        "roles": ", ".join(tool.roles),
        "sentence": tool.sentence,
    }
    for name, fact in facts.items():
        if fact:
            console.print(plain(f"{name}: {fact}"), soft_wrap=True)
    if tool.requirements:
        console.print(table(["requirement", "question", "type", "if not said"], map(_row, tool.requirements)))


def _nature(tool: Tool) -> str:
    return tool.effect + (
        ", simulated" if tool.simulated else ", Python" if isinstance(tool.transport, Function) else ""
    )


def _row(one: Requirement) -> list[str]:
    kind = f"list of {one.type}" if one.many else one.type
    kind += f" in {one.unit}" if one.unit else ", secret" if one.secret else ""
    options = ", ".join(str(option.value) for option in one.options)
    default = one.schema.get("default")
    unsaid = "asked for" if one.required else "left out" if default is None else json.dumps(default, ensure_ascii=False)
    return [one.name, one.question, f"{kind}: {options}" if options else kind, unsaid]
