"""What a system answered: its sentence, tables, charts and downloads."""

import json
import re
from collections.abc import Callable
from functools import partial
from itertools import groupby

import streamlit as st

from despachante.frontend.language import Language, fold
from despachante.frontend.state.cells import amount
from despachante.frontend.state.client import Json
from despachante.frontend.state.spreadsheets import as_csv, as_workbook, as_xlsx
from despachante.frontend.state.tables import Table
from despachante.frontend.state.tables import tables as all_tables
from despachante.frontend.state.turns import Turn
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import element
from despachante.frontend.widgets.series import MOST_POINTS, Series, series

MOST_ROWS, MOST_TABLES = 200, 12
MOST_RESULTS = 2  # more writes of one tool than these are the rows of a table
FILES = {"xlsx": as_xlsx, "csv": as_csv}


def draw_results(turn: Turn, language: Language, key: str) -> None:
    told = turn.waiting or turn.status == "no_tool"  # then the reply gives the reason for a failure
    writes = {tool["name"] for tool in turn.reply["tools"] if tool["effect"] == "write"}
    for name, group in groupby(enumerate(turn.reply["results"]), lambda pair: pair[1]["name"]):
        results = dict(group)
        if name in writes and len(results) > MOST_RESULTS:
            rows = [(one["title"], _outcome(one, language)) for one in results.values()]
            done = sum(one["status"] == "done" for one in results.values())
            count = element(
                "p", language("rows_done", done=done, count=len(rows)), "good" if done == len(rows) else "warn"
            )
            markup.draw(count, markup.table((), rows))
            continue
        for at, result in results.items():
            if result["status"] == "done" or not told:
                _draw_result(result, turn.tables[at], language, f"{key}-{at}")


def _outcome(result: Json, language: Language) -> str:
    return language("row_done") if result["status"] == "done" else str(result["message"])


def _draw_result(result: Json, tables: list[Table], language: Language, key: str) -> None:
    if result["simulated"]:
        markup.say(language("simulated"), "warn")
    answer = result["answer"] if result["status"] == "done" else None
    if words := answer["heading"] if answer else result["message"]:  # the message spells the tables out too
        markup.say(words, _style(result, tables))
    for at, table in enumerate(tables[:MOST_TABLES]):
        _draw_table(table, _whole_series(result, language) or series(table, language), language, f"{key}-{at}")
    if len(tables) > MOST_TABLES:
        markup.say(language("more_tables", shown=MOST_TABLES, count=len(tables)), "quiet")
    if answer and answer["note"]:
        markup.say(answer["note"], "quiet")
    if len(tables) > MOST_TABLES or (answer and tables):  # the service chose some of the rows and columns
        whole = "whole_reply", "despachante.xlsx", lambda: as_workbook(all_tables(result["data"]), language)
        _draw_download(*whole, language, key)


def _whole_series(result: Json, language: Language) -> Series | None:
    """The first rows of a series would show a trend that the rest may not have."""
    answer = result["answer"]
    if not (answer and answer["more"] and len(answer["tables"]) == 1 and (answer["total"] or 0) <= MOST_POINTS):
        return None
    found = (series(table, language) for table in all_tables(result["data"]) if len(table.rows) == answer["total"])
    return next((one for one in found if one and one.times), None)


def _draw_download(word: str, name: str, write: Callable[[], bytes], language: Language, key: str) -> None:
    icon = ":material/download:"
    st.download_button(language(word), write, name, key=f"{word}-{key}", on_click="ignore", type="tertiary", icon=icon)


def _style(result: Json, tables: list[Table]) -> str:
    if result["status"] == "failed":
        return "warn" if result["outcome"] == "unknown" else "bad"  # red would invite a second try
    return "" if result["sentence"] or result["simulated"] or result["answer"] else "quiet" if tables else "good"


def _draw_table(table: Table, found: Series | None, language: Language, key: str) -> None:
    title = [element("p", table.title, "title")] if table.title else []
    cells = table.cells(language, MOST_ROWS)
    if not cells or (table.shape == "list" and len(cells) == 1):
        markup.draw(*title, element("p", cells[0][0] if cells else language("empty")))
        return
    numeric = [at for at in range(len(table.columns)) if _is_numeric(table, at)]
    pieces = [*title, markup.table(table.columns, cells, numeric)]
    if len(table.rows) > len(cells):
        note = language("more_rows", shown=len(cells), count=language.number(len(table.rows)))
        pieces.append(element("p", note, "quiet"))
    name = "-".join(re.findall(r"\w+", fold(table.title)))[:80] or "despachante"
    with st.container(gap="xsmall"):
        markup.draw(*pieces)
        with st.container(horizontal=True):
            for kind, write in FILES.items():
                _draw_download(kind, f"{name}.{kind}", partial(write, table, language), language, key)
        if found:
            st.vega_lite_chart(_chart(found, language), width="stretch", key=f"chart-{key}")


def _is_numeric(table: Table, at: int) -> bool:
    filled = [row[at] for row in table.rows[:MOST_ROWS] if row[at] is not None]
    return bool(filled) and all(map(amount, filled))


def _chart(found: Series, language: Language) -> Json:
    """Names from the system are values here, never field names, in which Vega reads dots and brackets."""
    names = [language.show(label, grouped=False) for label in found.labels]
    points = [
        {"label": label, "time": time, "line": name, "value": value, "shown": language.number(value)}
        for name, line in found.lines.items()
        for label, time, value in zip(names, found.times or range(len(names)), line, strict=True)
    ]
    labels = {"field": "label", "type": "ordinal", "sort": None, "title": None}
    values = {"field": "value", "type": "quantitative", "title": None, "axis": {"format": ",~f", "tickCount": 4}}
    tooltip = [{"field": name, "title": " " * n} for n, name in enumerate(("label", "line", "shown"), 1)]
    marks = {"decimal": language.point, "thousands": language.group, "grouping": [3], "currency": ["", ""]}
    chart: Json = {"data": {"values": points}, "config": {"locale": {"number": marks}}}
    if found.times:
        # Each tick is a row, named in the system's own words. These are dates and months, so they hold no code.
        named = f"{json.dumps(names, ensure_ascii=False)}[indexof({json.dumps(found.times)}, datum.value)]"
        axis = {"values": sorted(found.times), "labelExpr": named, "labelOverlap": "greedy", "labelSeparation": 8}
        scale = {"zero": False, "nice": False, "padding": 40}
        across = {
            "field": "time",
            "type": "quantitative",
            "title": None,
            "scale": scale,
            "axis": axis | {"grid": False},
        }
        colour = {"field": "line", "sort": None, "title": None, "legend": {"orient": "top"}}
        encoding = {"x": across, "y": values, "color": colour, "tooltip": tooltip}
        return chart | {"mark": {"type": "line", "point": True}, "encoding": encoding, "height": 250}
    down = labels | {"axis": {"labelLimit": 150}}
    encoding = {"y": down, "x": values | {"title": next(iter(found.lines))}, "tooltip": tooltip}
    return chart | {"mark": {"type": "bar", "color": "#0d9488"}, "encoding": encoding, "height": 70 + 28 * len(points)}
