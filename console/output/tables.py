"""Tables, as the terminal draws them."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table

from despachante.agents.views import Answer
from despachante.console.output.terminal import plain


def table(headers: Sequence[str] | None, rows: Iterable[Sequence[str]]) -> Table:
    """Without headers, a table of names and values. Cells wrap, as a cut value would be a wrong value."""
    columns = (Column(plain(header), overflow="fold") for header in headers or ("", ""))
    made = Table(*columns, box=box.ROUNDED, show_header=headers is not None)
    for row in rows:
        made.add_row(*map(plain, row))
    return made


def tables(answer: Answer) -> Iterator[RenderableType]:
    for one in answer.tables:
        if one.title:
            yield plain(one.title, "bold")
        if one.columns and one.record:
            yield table(None, zip(one.columns, one.rows[0], strict=True))
        elif one.columns:
            yield table(one.columns, one.rows)
