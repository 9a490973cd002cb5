"""What a command's words ask of the rows that were read: the operation, its field, and the conditions."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from despachante.agents.answering.questions import filtering
from despachante.agents.answering.questions.filtering import Words
from despachante.agents.answering.questions.leftovers import refuse_the_rest
from despachante.agents.answering.questions.tokens import FIGURES, QUESTION_WORDS, Sentence, Token
from despachante.agents.answering.rows.columns import Column
from despachante.agents.answering.rows.sheet import Refusal, Sheet
from despachante.agents.replies.meanings import QUESTIONS, state_of
from despachante.agents.views import Condition, Query
from despachante.values import fold


def bind(query: Query, sentence: Sentence, sheet: Sheet) -> tuple[Query, list[Column]]:
    """The query with its words turned into an operation and conditions, and the fields that it asks to see."""
    words = Words(sentence, sheet)
    stated = filtering.bounds(words)
    query = _operation(query, words)
    asked = asked_fields(words)
    stated += filtering.values(words, loosely=query.operation == "list")
    query = _grouped(query, words)
    stated += filtering.presences(words)
    refuse_the_rest(words, computed=query.operation != "list")
    conditions = _joined(sorted(stated, key=lambda pair: pair[0].start), words)
    return replace(query, conditions=_after(query, conditions, sheet)), asked


def asked_fields(words: Words) -> list[Column]:
    """ "Who is the assignee of…", "what are its status and due date?"."""
    found, step = [], -1 if words.sentence.postposed else 1
    for cue in words.free(*QUESTION_WORDS):
        words.use(cue)
        token = words.sentence.beside(cue, step)
        while token and token in words.fields and token in words.left and not token.marks & {"negation", "having"}:
            if words.is_subject(token) or words.sheet.value(token.plain):
                break
            words.use(token)
            found += words.fields[token][:1]
            token = words.sentence.beside(token, step)
    return found


def _operation(query: Query, words: Words) -> Query:
    figures, extremes = words.free(*FIGURES), words.free("extreme", "ascending", "descending")
    if extremes:
        query = _ordered(query, extremes, words)
        # "How much is the largest?" is answered by its row. A sum of the three largest is not.
        words.use(*(one for one in figures if one.kind in ("sum", "total") and query.top == 1))
    elif figures:
        query = _figure(query, figures, words)
    if query.operation == "list" and (top := _number_of_rows(words)):
        query = replace(query, top=top)
    return query


def _figure(query: Query, cues: Sequence[Token], words: Words) -> Query:
    kinds = {one.kind for one in cues}
    cue = min(cues, key=lambda one: ("average", "sum", "count", "total").index(one.kind))
    words.use(*(one for one in cues if "average" not in kinds or one.kind != "sum"))
    query = replace(query, operation="count", field="", top=None, by="")
    steps = (-1, -2, 1) if words.sentence.postposed else (1, -1, 2)
    if cue.kind == "count":
        return _count(query, cue, words)
    column = words.field_beside(cue, "number", steps)
    has_amount = any(one.is_measure and one.meaning in ("amount", "quantity") for one in words.sheet.columns)
    if cue.kind == "total" and not column and not has_amount:
        return _count(query, cue, words)
    query = replace(query, operation="average" if cue.kind == "average" else "sum")
    if column and not column.is_measure:
        raise Refusal("no_field", words.sentence.typed(cue))
    return replace(query, field=(column or filtering.amount(words, cue)).field)


def _count(query: Query, cue: Token, words: Words) -> Query:
    """ "How many projects?" must not be answered with a count of tickets."""
    noun = words.sentence.beside(cue, -1 if words.sentence.postposed else 1)
    if not noun or noun.kind != "word" or noun not in words.left or noun.marks - {"of"} or words.is_subject(noun):
        return query
    if measures := [one for one in words.fields.get(noun, []) if one.is_measure]:
        words.use(noun)
        return replace(query, operation="sum", field=measures[0].field)
    other = noun in words.fields or words.vocabulary.is_described(noun.plain)
    if other and not words.sheet.value(noun.plain):
        raise Refusal("counted", words.sentence.typed(noun))
    return query


def _ordered(query: Query, cues: Sequence[Token], words: Words) -> Query:
    sentence, cue = words.sentence, cues[0]
    words.use(cue, *(one for one in cues if one.kind != "extreme" and cue.kind != "extreme"))
    if not cue.extreme:
        steps = (-1, 1) if sentence.postposed or cue.kind == "descending" else (1,)
        kinds: Sequence[str] = ("number", "date", "text")
        column = next(filter(None, (words.field_beside(cue, kind, steps) for kind in kinds)), None)
        if not column:
            raise Refusal("field", sentence.typed(cue), [one.label for one in words.sheet.columns if one.shown])
        descending = any(one.kind == "descending" for one in cues)
        return replace(query, operation="most" if descending else "least", field=column.field, top=None, by="")
    meaning = cue.extreme.meaning
    kinds = ("number", "date") if not meaning else ("number",) if meaning == "amount" else ("date",)
    named = (words.field_beside(cue, kind, (1, -1), touching=True) for kind in kinds if not _is_a_state(cue, words))
    column = next(filter(None, named), None)
    following = sentence.beside(cue, 1)
    if not column and not meaning and following and words.is_subject(following) and (by := _holder(cue, words)):
        return replace(query, operation="count", field="", top=None, by=by.field)  # "who has the most tickets?"
    several = regex.compile(QUESTIONS[sentence.language].several).match(fold(sentence.text), cue.start)
    top = _number_of_rows(words, cue) or (None if several else 1)
    column = column or _usual(cue, meaning, words)
    return replace(query, operation=cue.extreme.operation, field=column.field, top=top, by="")


def _is_a_state(cue: Token, words: Words) -> bool:
    """In "the oldest closed ticket", "closed" is not the date of closing."""
    beside = (one for step in (1, -1) if (one := words.sentence.beside(cue, step)) and words.sentence.touch(cue, one))
    return any(state_of(one.plain, words.sentence.language) for one in beside)


def _holder(cue: Token, words: Words) -> Column | None:
    before = words.sentence.beside(cue, -1)
    if before and before.kind == "who":
        return next(iter(words.sheet.meant("assignee")), None)
    return words.field_beside(cue, "text", (-1,))


def _usual(cue: Token, meaning: str, words: Words) -> Column:
    if meaning in ("", "amount"):
        return filtering.amount(words, cue)
    dates = [one for one in words.sheet.columns if one.kind == "date"]
    found = words.sheet.meant(meaning) or [one for one in dates if not one.meaning]
    if len(found) != 1:
        raise Refusal("field" if dates else "no_field", words.sentence.typed(cue), [one.label for one in dates])
    return found[0]


def _number_of_rows(words: Words, extreme: Token | None = None) -> int | None:
    """ "The 3 oldest", "5 tickets". In "ticket 5" it is an id."""
    for token in words.free("number"):
        following = words.sentence.beside(token, 1)
        counts = extreme or (following and words.is_subject(following) and words.sentence.touch(token, following))
        if counts and isinstance(token.low, int) and token.low > 0 and not token.marks - {"of"}:
            words.use(token)
            return token.low
    return None


def _grouped(query: Query, words: Words) -> Query:
    for token in words.free("word"):
        if "by" in token.marks and token in words.fields:
            words.use(token)
            column = words.fields[token][0]
            if query.operation in ("count", "sum", "average") and column.kind != "date":
                return replace(query, by=column.field)
            if query.operation == "list":
                return replace(query, operation="least", field=column.field)
            raise Refusal("filter", words.sentence.typed(token))
    return query


def _joined(stated: Sequence[tuple[Token, Condition]], words: Words) -> list[Condition]:
    """Two values of one field are alternatives, unless a row can have both."""
    found: list[Condition] = []
    for token, condition in stated:
        last = found[-1] if found else None
        same = last and last.field == condition.field and last.test == condition.test != "between"
        either = "either" in token.marks
        if last and same and condition.test != "filled" and (last.negated or not condition.negated):
            if either or last.negated or (condition.test == "is" and not words.sheet.holds_many(condition.field)):
                found[-1] = replace(last, values=(*last.values, *condition.values))
                continue
        elif either or (last and last.field == condition.field and _are_two_periods(last, condition)):
            raise Refusal("filter", words.sentence.typed(stated[0][0], token))
        found.append(condition)
    return found


def _are_two_periods(a: Condition, b: Condition) -> bool:
    """ "In May and June" can't both hold, and would count nothing."""
    return a.test == b.test == "between" and None not in (*a.values, *b.values)


def _after(query: Query, new: Sequence[Condition], sheet: Sheet) -> tuple[Condition, ...]:
    """The earlier conditions with a follow-up's."""
    kept = list(query.conditions)
    for condition in new:
        rivals = [one for one in query.conditions if one.field == condition.field and one in kept]
        if query.joins == "widens":
            if len(rivals) != 1 or rivals[0].test != condition.test or condition.test not in ("is", "has"):
                kept = [one for one in kept if one not in rivals]
                continue
            left = tuple(one for one in rivals[0].values if one not in condition.values)
            values = left if rivals[0].negated else (*left, *condition.values)
            kept[kept.index(rivals[0])] = replace(rivals[0], values=values)
            continue
        exclusive = condition.test in ("is", "filled") and not condition.negated
        if query.joins == "replaces" or (exclusive and not sheet.holds_many(condition.field)):
            kept = [one for one in kept if one not in rivals]
        kept.append(condition)
    return tuple(dict.fromkeys(one for one in kept if one.values or one.test == "filled"))
