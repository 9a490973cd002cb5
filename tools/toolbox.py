"""The tools that one command may reach."""

import hashlib
from collections.abc import Iterable
from functools import cached_property

from despachante.tools.tool import Tool


class Toolbox(tuple[Tool, ...]):
    """Remembers what takes a pass over every tool, which a large catalog can't afford for each command."""

    @classmethod
    def of(cls, tools: Iterable[Tool]) -> "Toolbox":
        return tools if isinstance(tools, cls) else cls({tool.name: tool for tool in tools}.values())

    @cached_property
    def named(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self}

    @cached_property
    def glossary(self) -> dict[str, str]:
        return {term: meaning for tool in self for term, meaning in tool.glossary.items()}

    @cached_property
    def returning(self) -> list[Tool]:
        """Those whose reply the catalog describes."""
        return [tool for tool in self if tool.returns]

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256("".join(tool.fingerprint for tool in self).encode()).hexdigest()
