"""The answer from a reply that has nothing to count: one record, a report, a text, or whatever a write gave."""

from despachante.agents.answering import tables
from despachante.agents.answering.answered import SHOWN, Answered
from despachante.agents.answering.questions.binding import asked_fields
from despachante.agents.answering.questions.filtering import Words
from despachante.agents.answering.questions.tokens import Sentence
from despachante.agents.answering.rows.cells import Locale, items, one_line
from despachante.agents.answering.rows.columns import IN_A_LIST, IN_A_RECORD, Column, columns_of
from despachante.agents.answering.rows.pages import Pages
from despachante.agents.answering.rows.sheet import Sheet
from despachante.agents.views import Answer, Query
from despachante.tools.tool import Tool

LONGEST_TEXT = 4000  # characters


def about_a_record(tool: Tool, pages: Pages, said: Sentence, locale: Locale, opening: str, worded: bool) -> Answered:
    """`worded`: the opening is the catalog's own sentence, which says all that it wants said."""
    rows, is_one = pages.rows, pages.shape.kind == "record"
    query = Query(shape="record" if is_one and tool.returns else "")
    if worded:
        return Answered(Answer("record", opening), query, rows=rows[:SHOWN])
    if not rows and not isinstance(pages.data, dict):
        return Answered(Answer("record", "\n".join([opening, *_text(pages.data, locale)])), query)
    sheet = Sheet(tool, rows, columns_of(rows, tool.returns, locale, IN_A_RECORD if is_one else IN_A_LIST), locale)
    drawn = _drawn(sheet, pages, said)
    is_named = tool.effect == "read" and tool.returns and tool.returns.entity and rows
    note = locale.words.cut.format(count=len(rows) - SHOWN) if len(rows) > SHOWN else ""
    answer = Answer("record", "" if is_named else opening, [table for table, _ in drawn], note)
    return Answered(answer, query, [line for _, lines in drawn for line in lines], rows[:SHOWN])


def _drawn(sheet: Sheet, pages: Pages, said: Sentence) -> list[tables.Drawn]:
    rows, locale, returns, reads = sheet.rows, sheet.locale, sheet.tool.returns, sheet.tool.effect == "read"
    shown, entity = [one for one in sheet.columns if one.shown], returns.entity if returns else None
    if pages.shape.kind == "rows":
        return [tables.listed(rows[:SHOWN], shown, locale, entity)] if rows else []
    if not (rows and returns and (returns.columns or entity)):
        return tables.whole_record(rows[0] if rows else pages.data, locale)
    if reads and (asked := _asked(said, sheet)):
        return [tables.record(rows[0], asked, locale, entity, blanks=True)]
    return [tables.record(rows[0], shown if reads or returns.columns else [], locale, entity)]


def _text(data: object, locale: Locale) -> list[str]:
    whole = data if isinstance(data, str) else locale.text(data) if items(data) else ""
    cut = whole if len(whole) <= LONGEST_TEXT else whole[: LONGEST_TEXT - 1] + "…"
    return [one_line(line, LONGEST_TEXT) for line in cut.splitlines()]


def _asked(sentence: Sentence, sheet: Sheet) -> list[Column]:
    """The fields that a question names. With any word that names none, the whole record is the answer."""
    words = Words(sentence, sheet)
    asked = asked_fields(words)
    said = [one for one in words.free("word") if not words.is_subject(one)]
    named = [one for one in said if one in words.fields and not words.vocabulary.is_described(one.plain)]
    others = [one for one in said if one not in named and not words.vocabulary.is_described(one.plain)]
    return [] if others else list(dict.fromkeys([*asked, *(words.fields[one][0] for one in named)]))
