"""What a system answered: its sentence, tables, charts and downloads."""

import json
import re
from functools import partial

import streamlit as st

from despachante.frontend.language import Language, fold
from despachante.frontend.state.cells import amount
from despachante.frontend.state.client import Json
from despachante.frontend.state.spreadsheets import as_csv, as_xlsx
from despachante.frontend.state.tables import Table
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import element
from despachante.frontend.widgets.series import Series, series

MOST_ROWS, MOST_TABLES = 200, 12
FILES = {
    "xlsx": (as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": (as_csv, "text/csv"),
}


def draw_result(result: Json, tables: list[Table], language: Language, key: str) -> None:
    if result["simulated"]:
        markup.say(language("simulated"), "warn")
    answer = result["answer"] if result["status"] == "done" else None
    if words := answer["heading"] if answer else result["message"]:  # the message spells the tables out too
        markup.say(words, _style(result, tables))
    for at, table in enumerate(tables[:MOST_TABLES]):
        _draw_table(table, language, f"{key}-{at}")
    if len(tables) > MOST_TABLES:
        markup.say(language("more_tables", shown=MOST_TABLES, count=len(tables)), "quiet")
        whole = partial(json.dumps, result["data"], ensure_ascii=False, indent=2)
        st.download_button(language("whole_reply"), whole, "reply.json", key=f"json-{key}", on_click="ignore")
    if answer and answer["note"]:
        markup.say(answer["note"], "quiet")


def _style(result: Json, tables: list[Table]) -> str:
    if result["status"] == "failed":
        return "warn" if result["outcome"] == "unknown" else "bad"  # red would invite a second try
    return "" if result["sentence"] or result["simulated"] or result["answer"] else "quiet" if tables else "good"


def _draw_table(table: Table, language: Language, key: str) -> None:
    title = [element("p", table.title, "title")] if table.title else []
    cells = table.cells(language, min(table.page or MOST_ROWS, MOST_ROWS))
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
            for kind, (write, mime) in FILES.items():
                st.download_button(
                    language(kind),
                    partial(write, table, language),
                    f"{name}.{kind}",
                    mime,
                    key=f"{kind}-{key}",
                    on_click="ignore",
                    type="tertiary",
                    icon=":material/download:",
                )
        if found := series(table, language):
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
