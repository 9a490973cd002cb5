"""Says which rows an answer is about: the tool, the values that were sent, and the filters that were applied."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from typing import Any

from despachante.agents.answering.rows.cells import items, one_line
from despachante.agents.answering.rows.sheet import Refusal, Sheet
from despachante.agents.calls import Call
from despachante.agents.replies.meanings import QUESTIONS, split, state_of
from despachante.agents.replies.wording import show
from despachante.agents.views import Condition
from despachante.languages import PHRASEBOOKS
from despachante.tools.redaction import conceal
from despachante.tools.tool import Requirement
from despachante.tools.transports.masking import secrets_among


def declared_filters(call: Call, sheet: Sheet) -> list[Condition]:
    """The requirements that the system doesn't take, and that the catalog has applied to the rows."""
    found = []
    for one in sheet.tool.requirements:
        if one.filter and (values := items(call.values.get(one.name, one.schema.get("default")))):
            if sheet.rows and not any(one.filter.split(".")[0] in row for row in sheet.rows):
                raise Refusal("no_field", one.label)
            if one.type == "date" and not one.many:
                found.append(Condition(one.filter, "between", (values[0], values[0])))
            elif _takes_any(one, call, sheet):
                found.append(Condition(one.filter, "is", tuple(values)))
            else:
                found += [Condition(one.filter, "is", (value,)) for value in values]
    return found


def refuse_rivals(declared: Sequence[Condition], stated: Sequence[Condition], sheet: Sheet) -> None:
    """Two projects at once would leave no row, and that would pass for an answer."""
    for one, other in product(declared, stated):
        exclusive = one.field == other.field and one.test == other.test == "is" and not sheet.holds_many(one.field)
        if exclusive and not other.negated and {*map(str, one.values)}.isdisjoint(map(str, other.values)):
            raise Refusal("unused", str(other.values[0]))


def _takes_any(requirement: Requirement, call: Call, sheet: Sheet) -> bool:
    """Whether a row needs only one of a filter's values."""
    said = split(call.evidence[requirement.name].text) if requirement.name in call.evidence else []
    either = any(
        re.search(rf"(?<![a-z])(?:{QUESTIONS[sheet.locale.language].either})(?![a-z])", f"{word} ") for word in said
    )
    return bool(requirement.filter) and (either or not sheet.holds_many(requirement.filter))


def scope(call: Call, conditions: Sequence[Condition], sheet: Sheet) -> str:
    tool, parts = sheet.tool, []
    for one in tool.requirements:
        value = call.values.get(one.name, one.schema.get("default"))
        labels = [record.label for record in call.records.get(one.name, ())]
        if items(value) and not one.unspoken and not (labels and tool.title.endswith(f": {labels[0]}")):
            shown = labels or [_value(one, item, sheet) for item in items(value)]
            parts.append(
                f"{one.label}: {(sheet.locale.words.either if _takes_any(one, call, sheet) else ', ').join(shown)}"
            )
    said = "; ".join([*parts, *(_condition(one, sheet) for one in conditions)])
    return f"{tool.title} ({one_line(conceal(said, secrets_among(tool, call.values)))})" if said else tool.title


def _value(requirement: Requirement, value: Any, sheet: Sheet) -> str:
    language = sheet.locale.language
    if requirement.options and state_of(str(value), language):
        return sheet.locale.text(value, meaning="status")
    names = [name for one in requirement.options if one.value == value for name in one.synonyms]
    is_a_code = not any(letter.isalpha() for letter in str(value)) or str(value) in ("all", "any")
    return names[0] if names and is_a_code else show(requirement, value, PHRASEBOOKS[language])


def _condition(condition: Condition, sheet: Sheet) -> str:
    locale, column = sheet.locale, sheet.column(condition.field)
    texts = [locale.text(one, column.kind, column.meaning) for one in condition.values]
    value = locale.words.either.join(texts)
    if condition.test == "between":
        dated = any(isinstance(one, str) for one in condition.values)
        ends = (one if dated or one is None else locale.figure(Decimal(str(one))) for one in condition.values)
        low, high = (locale.text(one, "date" if dated else "text") for one in ends)
        below, above = ("to", "from") if not condition.strict else ("before", "after") if dated else ("below", "above")
        template = locale.words.bounds["both" if low and high else above if low else below]
        value = low if low == high else template.format(low=low, high=high)
    return locale.words.conditions[condition.test][condition.negated].format(field=column.label, value=value)
