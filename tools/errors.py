"""What can be wrong with a catalog or with a value."""

from typing import Any, Literal

Reason = Literal["minimum", "maximum", "pattern", "length", "type", "options", "items"]


class CatalogError(ValueError):
    """A catalog can't be used. Each layer that knows more about the place adds it with `at`."""

    def __init__(self, problem: str, cure: str, *, file: str = "", tool: str = "", field: str = "") -> None:
        self.problem, self.cure = problem, cure
        self.file, self.tool, self.field = file, tool, field
        place = ", ".join(filter(None, [file, tool and f"tool {tool!r}", field and f"field {field!r}"]))
        super().__init__(f"{place}: {problem}. {cure}" if place else f"{problem}. {cure}")

    def at(self, *, file: str = "", tool: str = "", field: str = "") -> "CatalogError":
        return CatalogError(
            self.problem, self.cure, file=self.file or file, tool=self.tool or tool, field=self.field or field
        )


class Invalid(ValueError):
    """A value doesn't fit its requirement. `reason` is a code, which the agent puts into words."""

    def __init__(self, reason: Reason, limit: Any = None, requirement: str = "", *, field: str = "") -> None:
        self.field = field  # the dotted name, where `requirement` is the object that holds it
        self.reason, self.limit, self.requirement = reason, limit, requirement
        super().__init__(f"{requirement or 'value'}: {reason} ({limit})")
