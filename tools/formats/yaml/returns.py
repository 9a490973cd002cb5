"""A tool's `returns`, less its entity, which is loaded later."""

from dataclasses import replace
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.yaml import models
from despachante.tools.formats.yaml.scalars import Environment, mapping, names, text, within
from despachante.tools.labels import label_from
from despachante.tools.returns import Column, Paging, Returns
from despachante.tools.tool import Requirement, Tool, words


def with_returns(tool: Tool, declared: models.Listing, environment: Environment) -> Tool:
    """What `declared` doesn't say stays as the tool has it."""
    returns = tool.returns or Returns()
    if declared.rows is not None:
        returns = replace(returns, rows="" if declared.rows == "." else declared.rows)
    if isinstance(declared, models.Returns) and declared.columns is not None:
        with within("columns"):
            returns = replace(returns, columns=_columns(declared.columns, environment))
    if declared.paging is not None:
        with within("paging"):
            paging = _paging(declared.paging)
        returns, known = replace(returns, paging=paging), {one.name for one in (*tool.requirements, *tool.preset)}
        if location := declared.paging.location:
            unplaced = [name for name in (paging.parameter, paging.size_parameter) if name and name not in known]
            placed = (Requirement(name, name, location=location) for name in unplaced)
            tool = replace(tool, preset=(*tool.preset, *placed))
    return replace(tool, returns=returns)


def _columns(written: Any, environment: Environment) -> tuple[Column, ...]:
    labels = mapping(written) if isinstance(written, dict) else dict.fromkeys(names(written, environment))
    columns = []
    for field, label in labels.items():
        with within(field):
            columns.append(Column(field, label_from("", words(field)) if label is None else text(label, environment)))
    return tuple(columns)


def _paging(declared: models.Paging) -> Paging:
    start = int(declared.by == "page") if declared.start is None else declared.start
    for key, count, least in (("start", start, 0), ("size", declared.size, 1)):
        if count is not None and (not isinstance(count, int) or count < least):
            raise CatalogError(f"{count} is not a whole number from {least} up", "Correct it.", field=key)
    if declared.by == "cursor" and not declared.next:
        raise CatalogError("missing or empty", "Name the reply's field that holds the next cursor.", field="next")
    if declared.by == "link" and declared.parameter:
        raise CatalogError("a link holds its own parameters", "Remove the key.", field="parameter")
    return Paging(
        declared.by,
        "" if declared.by == "link" else declared.parameter or declared.by,
        int(start),
        declared.size_parameter,
        None if declared.size is None else int(declared.size),
        declared.next,
        declared.more,
        declared.total,
        declared.total_header,
    )
