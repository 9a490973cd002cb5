"""Turns an integrator's cases into what `train` learns from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from despachante.agents.linking.reading import as_read
from despachante.agents.linking.references import name_in
from despachante.models.search.router import grams
from despachante.tools.tool import Requirement, Tool, words
from despachante.training.evaluation.cases import Case, Expected
from despachante.training.examples.align import align
from despachante.training.markup import Domain, Example, Form, Part, Piece
from despachante.values import detect_language

FEWEST_NEIGHBOURS = 4  # tools that have no case; with many cases, one for every four


def own_domain(cases: Sequence[Case], language: str) -> tuple[Domain, list[str]]:
    """The cases as examples, and a line for each value that its command doesn't show."""
    catalogs = {id(case.tools): case.tools for case in cases}
    views = {key: [*map(as_read, tools)] for key, tools in catalogs.items()}
    cases = [replace(case, tools=views[id(case.tools)], expect=_as_said(case, language)) for case in cases]
    domain, unaligned = align(cases, language)
    # A command that came with its tool may be only a value, which says nothing on whether the tool fits.
    forced = {case.command for case in cases if case.tool} - {case.command for case in cases if not case.tool}
    examples = [replace(one, served=None) if one.served and one.text in forced else one for one in domain.examples]
    # A tool that was only ever shown as the wrong one would learn to refuse its own commands too.
    served = {part.form for one in examples if one.served for part in one.parts}
    others = _nearest([form for form in domain.forms if form not in served], examples)
    others = others[: max(FEWEST_NEIGHBOURS, len(cases) // 4)]
    tools = {tool.name: tool for view in views.values() for tool in view}
    examples += [one for form in others for one in _from_catalog(form, tools[form.name])]
    forms = [form for form in domain.forms if form in served or form in others]
    return replace(domain, forms=forms, examples=examples), unaligned


def _as_said(case: Case, language: str) -> list[Expected]:
    """Where a record is wanted, the reader looks for its name, which a correction lists after its id."""

    def name(value: Any, requirement: Requirement) -> Any:
        if isinstance(value, list):
            return [name(one, requirement) for one in value]
        if isinstance(value, str) and requirement.entity:
            return name_in(value, requirement.entity, detect_language(case.command) or language)
        return value

    calls = []
    for call in case.expect:
        tool = next(tool for tool in case.tools if tool.name == call.name)
        naming = (one for one in tool.requirements if one.entity and one.name in call.arguments)
        names = {one.name: name(call.arguments[one.name][::-1], one) for one in naming}
        calls.append(call.model_copy(update={"arguments": call.arguments | names}))
    return calls


def _nearest(forms: Sequence[Form], examples: Sequence[Example]) -> list[Form]:
    said = {gram for one in examples for gram in grams(one.text)}

    def shared(form: Form) -> float:
        own = set(grams(f"{words(form.name)} {form.descriptions[0]}"))
        return len(own & said) / len(own)

    return sorted(forms, key=shared, reverse=True)


def _from_catalog(form: Form, tool: Tool) -> list[Example]:
    """Commands that the tool surely serves. Their values are unknown."""
    texts = tool.examples[:3] or (tool.title,)
    return [Example([Part(form, [Piece(text)], dict.fromkeys(form.slots))]) for text in texts]
