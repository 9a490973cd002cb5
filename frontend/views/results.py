"""What a system answered: its sentence, tables, charts and downloads."""

import json
import re
from functools import partial

import streamlit as st

from despachante.frontend.language import Language, fold
from despachante.frontend.state.client import Json
from despachante.frontend.state.tables import Table
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import element
from despachante.frontend.widgets.series import Series, amount, series

MOST_ROWS, MOST_TABLES = 200, 12


def draw_result(result: Json, tables: list[Table], language: Language, key: str) -> None:
    if result["simulated"]:
        markup.say(language("simulated"), "warn")
    markup.say(result["message"], _style(result, tables))
    for at, table in enumerate(tables[:MOST_TABLES]):
        _draw_table(table, language, f"{key}-{at}")
    if len(tables) > MOST_TABLES:
        markup.say(language("more_tables", shown=MOST_TABLES, count=len(tables)), "quiet")
        whole = partial(json.dumps, result["data"], ensure_ascii=False, indent=2)
        st.download_button(language("whole_reply"), whole, "reply.json", key=f"json-{key}", on_click="ignore")


def _style(result: Json, tables: list[Table]) -> str:
    if result["status"] == "failed":
        return "warn" if result["outcome"] == "unknown" else "bad"  # red would invite a second try
    return "" if result["sentence"] or result["simulated"] else "quiet" if tables else "good"


def _draw_table(table: Table, language: Language, key: str) -> None:
    title = [element("p", table.title, "title")] if table.title else []
    cells = table.cells(language, MOST_ROWS)
    if not cells or (table.shape == "list" and len(cells) == 1):
        markup.draw(*title, element("p", cells[0][0] if cells else language("empty")))
        return
    numeric = [at for at in range(len(table.columns)) if _is_numeric(table, at)]
    pieces = [*title, markup.table(table.columns, cells, numeric)]
    if len(table.rows) > MOST_ROWS:
        note = language("more_rows", shown=MOST_ROWS, count=language.number(len(table.rows)))
        pieces.append(element("p", note, "quiet"))
    name = "-".join(re.findall(r"\w+", fold(table.title)))[:80] or "despachante"
    with st.container(gap="xsmall"):
        markup.draw(*pieces)
        st.download_button(
            language("csv"),
            partial(table.csv, language),
            f"{name}.csv",
            "text/csv",
            key=f"csv-{key}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        if found := series(table):
            st.vega_lite_chart(_chart(found, language), width="stretch", key=f"chart-{key}")


def _is_numeric(table: Table, at: int) -> bool:
    filled = [row[at] for row in table.rows[:MOST_ROWS] if row[at] is not None]
    return bool(filled) and all(map(amount, filled))


def _chart(found: Series, language: Language) -> Json:
    """Names from the system are values here, never field names, in which Vega reads dots and brackets."""
    points = [
        {"label": language.show(label, grouped=False), "line": name, "value": value, "shown": language.number(value)}
        for name, line in found.lines.items()
        for label, value in zip(found.labels, line, strict=True)
    ]
    labels = {"field": "label", "type": "ordinal", "sort": None, "title": None}
    values = {"field": "value", "type": "quantitative", "title": None, "axis": {"format": ",~f", "tickCount": 4}}
    tooltip = [{"field": name, "title": " " * n} for n, name in enumerate(("label", "line", "shown"), 1)]
    marks = {"decimal": language.point, "thousands": language.group, "grouping": [3], "currency": ["", ""]}
    chart: Json = {"data": {"values": points}, "config": {"locale": {"number": marks}}}
    if found.over_time:
        across = labels | {"axis": {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 8}}
        colour = {"field": "line", "sort": None, "title": None, "legend": {"orient": "top"}}
        encoding = {"x": across, "y": values, "color": colour, "tooltip": tooltip}
        return chart | {"mark": {"type": "line", "point": True}, "encoding": encoding, "height": 250}
    down = labels | {"axis": {"labelLimit": 150}}
    encoding = {"y": down, "x": values | {"title": next(iter(found.lines))}, "tooltip": tooltip}
    return chart | {"mark": {"type": "bar", "color": "#0d9488"}, "encoding": encoding, "height": 70 + 28 * len(points)}
