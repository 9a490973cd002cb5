"""What a tool's reply holds: its rows, the columns that matter, and how to get the next page."""

from dataclasses import dataclass
from typing import Literal

from despachante.tools.entities import Entity

PagedBy = Literal["link", "page", "offset", "cursor"]


@dataclass(frozen=True)
class Column:
    field: str  # dotted
    label: str


@dataclass(frozen=True)
class Paging:
    """Its parameters are no requirements: they are sent as fixed values."""

    by: PagedBy
    parameter: str = ""  # takes the page's number, the offset or the cursor
    start: int = 0  # the first page's number, or the first offset
    size_parameter: str = ""
    size: int | None = None
    next: str = ""  # the reply's field with the next cursor or, in place of the Link header, the next address
    more: str = ""  # the reply's field that is true while there are more pages
    total: str = ""  # the reply's field with the count of all rows
    total_header: str = ""


@dataclass(frozen=True)
class Returns:
    entity: Entity | None = None
    rows: str | None = None  # the field that holds the list or the record; empty for the whole reply, None if unsaid
    columns: tuple[Column, ...] = ()
    paging: Paging | None = None
