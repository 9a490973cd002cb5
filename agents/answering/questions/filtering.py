"""Turns a command's dates, numbers and words into conditions on the rows. A word that fits nothing is refused."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dateutil.relativedelta import relativedelta

from despachante.agents.answering.questions.tokens import Sentence, Token
from despachante.agents.answering.rows.columns import Column
from despachante.agents.answering.rows.sheet import Refusal, Sheet
from despachante.agents.answering.vocabulary import Vocabulary, contains
from despachante.agents.replies.meanings import QUESTIONS, state_of
from despachante.agents.views import Condition
from despachante.languages import CUES

LONGEST_NAME = 5  # words
_AGES = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_OVER = ("closed", "done", "paid", "cancelled", "delivered")  # states in which nothing is overdue


class Words:
    """The tokens that nothing has accounted for yet, and the fields that they name."""

    def __init__(self, sentence: Sentence, sheet: Sheet) -> None:
        self.sentence, self.sheet = sentence, sheet
        self.vocabulary = Vocabulary.of(sheet.tool, sentence.language)
        self.left = [one for one in sentence.tokens if one.kind not in ("taken", "verb")]
        self.fields: dict[Token, list[Column]] = {}
        for token in sentence.of_kind("word", "total"):
            self._name_a_field(token)

    def use(self, *tokens: Token) -> None:
        self.left = [one for one in self.left if one not in tokens]

    def free(self, *kinds: str) -> list[Token]:
        return [one for one in self.left if one.kind in kinds]

    def is_subject(self, token: Token) -> bool:
        return token.kind == "word" and self.vocabulary.is_subject(token.plain)

    def field_beside(self, token: Token, kind: str, steps: Sequence[int], touching: bool = False) -> Column | None:
        """The nearest field of that kind that is named around the token. Its word is then accounted for."""
        for other in filter(None, (self.sentence.beside(token, step) for step in steps)):
            named = self.sheet.named(other.plain) if other.kind == "taken" else self.fields.get(other, [])
            # A column headed "Order" has its number, which "orders over 500" is not about.
            fitting = [
                one for one in named if one.kind == kind and not (one.meaning == "id" and self.is_subject(other))
            ]
            if fitting and (other in self.left or other.kind == "taken"):
                if touching and not self.sentence.touch(token, other):
                    continue
                if len(fitting) > 1:
                    raise Refusal("field", self.sentence.typed(other), [one.label for one in fitting])
                self.use(other)
                token.marks |= other.marks & {"negation"}
                return fitting[0]
        return None

    def runs(self, token: Token, kinds: Sequence[str] = ("word",)) -> list[list[Token]]:
        """The phrases that start at the token, the longest first."""
        at, run = self.sentence.tokens.index(token), [token]
        for one in self.sentence.tokens[at + 1 : at + LONGEST_NAME]:
            if one.kind not in kinds or one not in self.left or one.marks - {"of", "about"}:
                break
            run.append(one)
        return [run[:length] for length in range(len(run), 0, -1)]

    def said(self, run: Sequence[Token]) -> str:
        return (
            self.sentence.typed(*run)
            if run[1:] and run[0].start != run[1].start
            else " ".join(one.plain for one in run)
        )

    def _name_a_field(self, token: Token) -> None:
        if token not in self.left or "about" in token.marks:
            return
        for run in self.runs(token) if token.kind == "word" else [[token]]:
            if named := self.sheet.named(self.said(run)):
                self.fields[token], token.plain, token.end = named, self.said(run), run[-1].end
                self.use(*run[1:])
                self.sentence.tokens[:] = [one for one in self.sentence.tokens if one not in run[1:]]
                return


def bounds(words: Words) -> list[tuple[Token, Condition]]:
    """The conditions on dates and numbers. A bare number is left, as it may be an id or a number of rows."""
    found = []
    for token in words.free("overdue"):
        found += [(token, one) for one in _overdue(token, words)]
    for token in words.free("date", "number"):
        if condition := _on_a_date(token, words) if token.kind == "date" else _on_a_number(token, words):
            found.append((token, replace(condition, negated="negation" in token.marks)))
            words.use(token)
    return found


def values(words: Words, loosely: bool) -> list[tuple[Token, Condition]]:
    """The conditions that words state. `loosely`: any word may be looked for in the titles."""
    found = []
    for token in words.free("word", "number"):
        if token in words.left and not (words.is_subject(token) and "about" not in token.marks):
            condition = _on_a_value(token, words) or _on_a_text(token, words, loosely)
            found += [(token, replace(condition, negated="negation" in token.marks))] if condition else []
    return found


def presences(words: Words) -> list[tuple[Token, Condition]]:
    """ "With a due date", "unassigned"."""
    found = []
    for token in words.free("word"):
        qualified = token.marks & {"negation", "having"}
        neighbours = filter(None, (words.sentence.beside(token, step) for step in (1, -1)))
        names_a_value = any(one.kind == "taken" for one in neighbours) and not qualified
        following = words.sentence.beside(token, -1 if words.sentence.postposed else 1)
        names_a_value |= bool(
            following and following.kind == "taken" and not following.marks and "negation" not in token.marks
        )
        own = not qualified and (words.is_subject(token) or words.vocabulary.is_described(token.plain))
        if (
            token not in words.fields
            or own
            or (state_of(token.plain, words.sentence.language) and not _is_flag(token, words))
        ):
            continue
        words.use(token)
        if not names_a_value or _is_flag(token, words):
            found.append((token, Condition(words.fields[token][0].field, "filled", negated="negation" in token.marks)))
    return found


def _is_flag(token: Token, words: Words) -> bool:
    return words.fields[token][0].kind == "boolean"


def _overdue(token: Token, words: Words) -> list[Condition]:
    sheet, negated = words.sheet, "negation" in token.marks
    if stated := sheet.value(token.plain):  # the system's own status
        words.use(token)
        return [replace(stated, negated=negated)]
    if not (due := sheet.meant("due")) or negated:
        token.kind = "word"
        return []
    words.field_beside(token, "date", (-1,), touching=True)
    words.use(token)
    found = [Condition(due[0].field, "between", (None, sheet.locale.now.date().isoformat()), strict=True)]
    for status in sheet.meant("status")[:1]:
        states = dict.fromkeys(str(one) for row in sheet.rows for one in status.values(row))
        over = tuple(one for one in states if state_of(one, words.sentence.language) in _OVER)
        found += [Condition(status.field, "is", over, negated=True)] if over else []
    return found


def _on_a_date(token: Token, words: Words) -> Condition | None:
    sheet = words.sheet
    if token.plain.isalpha() and not token.bound and (named := sheet.value(token.plain)):  # April, Marco
        return named
    dates = [one for one in sheet.columns if one.kind == "date"]
    ahead = token.low > sheet.locale.now.date().isoformat()
    usual = dates if len(dates) == 1 else sheet.meant("due" if ahead else "created")
    column = words.field_beside(token, "date", (-1, 1, -2, 2))
    if not column and len(usual) != 1:
        raise Refusal("field" if dates else "no_field", words.sentence.typed(token), [one.label for one in dates])
    return _between(token, column or usual[0], words)


def _on_a_number(token: Token, words: Words) -> Condition | None:
    sheet, language = words.sheet, words.sentence.language
    if token.unit in _AGES and token.bound:  # "more than 30 days ago" is before that day
        day = (sheet.locale.now - _AGES[token.unit] * min(int(token.low), 1000)).date().isoformat()
        token.low = token.high = day
        token.marks ^= {"lower", "upper"}
        return _on_a_date(token, words)
    bare = not token.bound and token.low == token.high and not token.unit
    column = words.field_beside(token, "number", (1,), touching=True) or words.field_beside(
        token, "number", (-1,), bare
    )
    is_year = all(isinstance(one, int) and 1990 <= one <= 2100 for one in (token.low, token.high)) and not token.unit
    if not column and is_year and (not token.bound or re.search(QUESTIONS[language].temporal, token.bound)):
        token.low, token.high = f"{token.low}-01-01", f"{token.high}-12-31"
        return _on_a_date(token, words)
    if not column and (token.bound or token.low != token.high or token.unit == "money"):
        column = amount(words, token)
    if column and token.unit not in (None, "money") and not contains(column.label, token.unit, language):
        raise Refusal("filter", words.sentence.typed(token))  # the rows may be in another unit
    return _between(token, column, words) if column else None


def amount(words: Words, token: Token) -> Column:
    """The field that "the total" or "over 500" is about, where none is named."""
    measures = [one for one in words.sheet.columns if one.is_measure]
    shown = [one for one in measures if one.shown]
    amounts = [one for one in words.sheet.meant("amount") if one.is_measure]
    totals = [one for one in amounts if re.fullmatch(QUESTIONS[words.sentence.language].total, one.label.lower())]
    found = totals or amounts or [one for one in shown if len(shown) == 1 and one.meaning in ("", "quantity")]
    if len(found) != 1:
        options = [one.label for one in found or shown or measures]
        raise Refusal("field" if options else "no_field", words.sentence.typed(token), options)
    return found[0]


def _between(token: Token, column: Column, words: Words) -> Condition:
    strict = bool(token.bound and re.search(CUES[words.sentence.language].strict, token.bound))
    low, high = token.low, token.high
    if "lower" in token.marks:
        low, high = high if strict else low, None
    elif "upper" in token.marks:
        low, high = None, low if strict else high
    return Condition(column.field, "between", (low, high), strict=strict)


def _on_a_value(token: Token, words: Words) -> Condition | None:
    if "about" in token.marks:
        return None
    sentence, sheet = words.sentence, words.sheet

    def naming(other: Token | None) -> list[Column]:
        return (
            [one for one in words.fields.get(other, []) if one.kind == "text"] if other in words.left and other else []
        )

    for run in words.runs(token, ("word", "number")):
        if all(words.vocabulary.is_described(one.plain) for one in run) and not state_of(
            token.plain, sentence.language
        ):
            continue
        before, after = sentence.beside(token, -1), sentence.beside(run[-1], 1)
        for other in (before, after if after and not after.marks else None):
            if other and (among := naming(other)) and (found := sheet.value(words.said(run), among)):
                token.marks |= other.marks & {"negation"}
                words.use(other, *run)
                return found
        # In "opened by Caio", Caio is to be found in that field or in none.
        tied = before and naming(before) and not (before.marks & {"negation", "having"} and "of" in token.marks)
        if (sentence.postposed or not tied) and (found := sheet.value(words.said(run))):
            words.use(*run)
            return found
    return None


def _on_a_text(token: Token, words: Words, loosely: bool) -> Condition | None:
    sheet, sure = words.sheet, "about" in token.marks
    own = words.vocabulary.is_described(token.plain) or words.vocabulary.is_keyword(token.plain)
    unlikely = own or token in words.fields or token.kind != "word" or state_of(token.plain, words.sentence.language)
    if not sure and (unlikely or not sheet.tool.returns or not (loosely or "of" in token.marks)):
        return None
    texts = sorted((one for one in sheet.columns if one.is_prose), key=lambda one: one.meaning == "text")
    for run in words.runs(token, ("word", "number")) if texts else ():
        said = " ".join(one.plain for one in run)
        occurs = any(
            contains(str(one), said, sheet.locale.language) for row in sheet.rows for one in texts[0].values(row)
        )
        if all("about" in one.marks for one in run) if sure else occurs:
            words.use(*run)
            return Condition(texts[0].field, "has", (words.sentence.typed(*run) if len(run) == 1 else said,))
    return None
