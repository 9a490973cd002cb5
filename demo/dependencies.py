"""What the demo's routes are given."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from despachante.demo.database import prepare, today


def _database(request: Request) -> Path:
    state = request.app.state
    if state.year != (year := today().year):  # the demo may run into a new year
        prepare(state.database, year)
        state.year = year
    return Path(state.database)


Database = Annotated[Path, Depends(_database)]
