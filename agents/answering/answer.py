"""From a call and its reply to the answer: read the pages, bind the command's words, compute, and word it."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from despachante.agents.answering import tables
from despachante.agents.answering.answered import SHOWN, Answered
from despachante.agents.answering.questions.binding import bind
from despachante.agents.answering.questions.tokens import QUESTION_WORDS, parse
from despachante.agents.answering.records import about_a_record
from despachante.agents.answering.rows import computing
from despachante.agents.answering.rows.cells import Locale, one_line
from despachante.agents.answering.rows.columns import Column, Row, columns_of
from despachante.agents.answering.rows.pages import MOST_ROWS, Pages
from despachante.agents.answering.rows.sheet import Refusal, Sheet
from despachante.agents.answering.scope import declared_filters, refuse_rivals, scope
from despachante.agents.answering.vocabulary import Vocabulary
from despachante.agents.calls import Call
from despachante.agents.replies.meanings import state_of
from despachante.agents.views import Answer, Query, Table
from despachante.tools.sentence import MOST_LINES
from despachante.tools.tool import Tool


class Answerer:
    def __init__(self, call: Call, tool: Tool, pages: Pages, locale: Locale) -> None:
        self._call, self._tool, self._pages, self._locale = call, tool, pages, locale
        self._words, self._entity = locale.words, tool.returns.entity if tool.returns else None
        self._query = call.query or Query()
        self._sentence = parse(self._query.said, locale.language, locale.now, self._query.taken, tool.glossary)

    def answer(self, opening: str, sentence: str | None) -> Answered:
        """`opening` says that the call was done, and `sentence` is the catalog's own wording of the reply."""
        try:
            if self._pages.shape.kind == "rows" and self._tool.effect == "read":
                return self._about_rows(sentence)
            if self._query.owed:
                raise Refusal("unused", self._query.owed[0])
            return about_a_record(self._tool, self._pages, self._sentence, self._locale, opening, bool(sentence))
        except Refusal as refusal:
            return self._refuse(refusal)

    def select(self, most: int) -> list[Row] | Answered:
        """The rows that the call stands for, or else why they can't be told."""
        try:
            self._pages.read(most if self._is_plain() else MOST_ROWS)
            sheet, rows, _ = self._match()
            if self._query.operation not in ("most", "least"):
                return rows[: self._query.top]
            self._need_all()
            return computing.ordered(rows, self._query, sheet)
        except Refusal as refusal:
            return self._refuse(refusal)

    def _is_plain(self) -> bool:
        """Whether the rows are wanted just as they come, so that the first ones will do."""
        vocabulary = Vocabulary.of(self._tool, self._locale.language)
        said = [one for one in self._sentence.tokens if one.kind not in ("taken", "verb", *QUESTION_WORDS)]
        own = all(
            not one.marks - {"of"} and (vocabulary.is_subject(one.plain) or vocabulary.is_described(one.plain))
            for one in said
        )
        filters = any(
            one.filter and (one.name in self._call.values or "default" in one.schema) for one in self._tool.requirements
        )
        said_more = not own or any(one.kind != "word" or state_of(one.plain, self._locale.language) for one in said)
        return not (said_more or filters or self._query.conditions or self._query.operation != "list")

    def _match(self) -> tuple[Sheet, list[Row], list[Column]]:
        rows = self._pages.rows
        sheet, asked = self._sheet(rows), list[Column]()
        declared = declared_filters(self._call, sheet)
        if rows:
            query, asked = bind(self._query, self._sentence, sheet)
            refuse_rivals(declared, query.conditions, sheet)
            self._query = query
        elif self._sentence.of_kind("count"):  # with no rows, any filter leaves none
            self._query = replace(self._query, operation="count", by="")
        conditions = [*declared, *self._query.conditions]
        return sheet, computing.kept(rows, conditions, self._locale), asked

    def _about_rows(self, sentence: str | None) -> Answered:
        self._pages.read(self._query.skip + SHOWN if self._is_plain() else MOST_ROWS)
        sheet, rows, asked = self._match()
        query, pages = self._query, self._pages
        filtered = bool(query.conditions or declared_filters(self._call, sheet))
        total = len(rows) if pages.complete else None if filtered else pages.total
        about = scope(self._call, query.conditions, sheet)
        counted = self._locale.rows(len(rows) if total is None else total)
        counted = self._words.at_least.format(rows=counted) if total is None else counted
        if query.operation == "count" and not query.by:
            note = self._cut_short() if total is None else ""
            heading = self._words.counted.format(rows=counted, scope=about)
            return self._with_figure(Answer("count", heading, note=note, value=total, total=total), rows, sheet)
        if query.operation == "list" or not rows:
            answered = self._listing(rows[: query.top], sheet, asked, total, whole=query.top is not None)
            answered.answer.heading = self._words.found.format(scope=about, rows=counted)
            plain = not (filtered or query.skip or query.top or asked)
            return self._in_own_words(answered, sentence, rows, total) if sentence and plain else answered
        self._need_all()
        if query.operation in ("most", "least"):
            return self._extremes(rows, sheet, asked, about)
        return self._figures(rows, sheet, about)

    def _listing(
        self, rows: list[Row], sheet: Sheet, asked: Sequence[Column], total: int | None, whole: bool
    ) -> Answered:
        """`whole`: the rows are all that was asked for, however many the system has."""
        query, start = self._query, self._query.skip
        page = rows[start : start + SHOWN]
        used = [sheet.column(one) for one in (query.field, *(one.field for one in query.conditions)) if one]
        columns = list(dict.fromkeys([*(one for one in sheet.columns if one.shown), *asked, *used]))
        table, lines = tables.listed(page, columns, self._locale, self._entity)
        end = start + len(page)
        more = end < len(rows)
        notes = (
            [self._words.shown.format(first=start + 1, last=end)] if page and (start or more or end != total) else []
        )
        if more:
            notes.append(self._words.say_more)
        elif not whole and not self._pages.complete:
            notes.append(self._cut_short())
        elif start and not page:
            notes.append(self._words.no_more)
        answer = Answer("list", tables=[table] if page else [], note=" ".join(notes), total=total, more=more)
        return Answered(answer, self._settled(max(end, start)), lines, page)

    def _in_own_words(self, listing: Answered, sentence: str, rows: list[Row], total: int | None) -> Answered:
        """A template's repeated line stops after a few rows, which must not pass for all of them."""
        shown = rows[:MOST_LINES] if "[*]" in self._tool.sentence else rows[:SHOWN]
        more = "[*]" in self._tool.sentence and len(shown) < len(rows)
        cut = f"{listing.answer.heading} {self._words.shown.format(first=1, last=len(shown))} {self._words.say_more}"
        note = cut if more else "" if self._pages.complete or "[*]" not in self._tool.sentence else self._cut_short()
        return Answered(
            Answer("list", sentence, note=note, total=total, more=more), self._settled(len(shown)), rows=shown
        )

    def _extremes(self, rows: list[Row], sheet: Sheet, asked: Sequence[Column], about: str) -> Answered:
        query, column = self._query, sheet.column(self._query.field)
        picked = computing.ordered(rows, query, sheet)
        answered = self._listing(picked, sheet, asked, len(picked), whole=True)
        wordings = self._words.earliest if column.kind == "date" else self._words.ordered
        template = (wordings if query.top else self._words.sorted)[query.operation]
        heading = template.format(scope=about, field=column.label, rows=self._locale.rows(len(rows)))
        note = " ".join(filter(None, [self._blanks(rows, column) if query.top else "", answered.answer.note]))
        answered.answer = replace(answered.answer, kind=query.operation, heading=heading, note=note, total=len(rows))
        return answered

    def _figures(self, rows: list[Row], sheet: Sheet, about: str) -> Answered:
        query, locale, column = self._query, self._locale, sheet.column(self._query.field)

        def written(value: Decimal | None) -> str:
            return "—" if value is None else locale.figure(value, column.money)

        value = computing.figure(rows, query, sheet)
        counts = query.operation == "count"
        used = len(rows) if counts else sum(bool(column.values(row)) for row in rows)
        template = self._words.counted if counts else self._words.figures[query.operation]
        heading = template.format(field=column.label, value=written(value), rows=locale.rows(used), scope=about)
        note = "" if counts else self._blanks(rows, column)
        answer = Answer(query.operation, heading, note=note, value=_plain(value), total=len(rows))
        if not query.by:
            return self._with_figure(answer, rows, sheet)
        by = sheet.column(query.by)
        none = self._words.conditions["filled"][True].format(field=by.label)
        found = {
            name or none: computing.figure(own, query, sheet)
            for name, own in computing.groups(rows, by, locale).items()
        }
        ranked = sorted(found.items(), key=lambda pair: -(pair[1] or 0))
        shown = ranked[: tables.IN_A_REPORT]
        labels = [by.label, self._words.count_label if counts else column.label]
        answer.tables = [
            Table(labels, [[name, written(one)] for name, one in shown], [[name, _plain(one)] for name, one in shown])
        ]
        answer.note += f" {self._words.cut.format(count=len(ranked) - len(shown))}" if ranked != shown else ""
        return Answered(answer, self._settled(0), [f"- {name}: {written(one)}" for name, one in shown])

    def _with_figure(self, answer: Answer, rows: list[Row], sheet: Sheet) -> Answered:
        """Where no catalog says what the rows are, they come with the figure, for the user to judge."""
        if self._tool.returns:
            return Answered(answer, self._settled(0))
        listing = self._listing(rows, sheet, [], answer.total, whole=True)
        note = " ".join(filter(None, [answer.note, listing.answer.note]))
        return replace(
            listing, answer=replace(answer, tables=listing.answer.tables, note=note, more=listing.answer.more)
        )

    def _sheet(self, rows: list[Row]) -> Sheet:
        return Sheet(self._tool, rows, columns_of(rows, self._tool.returns, self._locale), self._locale)

    def _settled(self, end: int | None) -> Query:
        return replace(self._query, said="", taken=(), owed=(), joins="narrows", skip=0, shape="rows", next=end)

    def _need_all(self) -> None:
        if not self._pages.complete:
            raise Refusal("partial")

    def _cut_short(self) -> str:
        pages = self._pages
        return self._words.past_limit.format(count=len(pages.rows)) if pages.goes_on else self._words.may_be_more

    def _blanks(self, rows: list[Row], column: Column) -> str:
        count = sum(not column.values(row) for row in rows)
        return self._words.blank.format(field=column.label, rows=self._locale.rows(count)) if count else ""

    def _refuse(self, refusal: Refusal) -> Answered:
        heading = self._words.refusals[refusal.reason].format(
            text=one_line(refusal.text, 100),
            options=(self._words.either if refusal.reason == "ambiguous" else ", ").join(refusal.options),
            rows=self._locale.rows(len(self._pages.rows)),
            tool=self._tool.title,
        )
        listed = self._pages.shape.kind == "rows"
        return Answered(Answer("refused", heading), self._settled(0) if listed else Query())


def _plain(value: Decimal | None) -> int | float | None:
    return None if value is None else int(value) if value == int(value) else float(value)
