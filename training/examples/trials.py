"""The cases that a calibration is fitted on. None of their domains is trained on."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from despachante.models.search.router import grams
from despachante.tools.formats.functions.openai import load_openai
from despachante.tools.tool import Tool, words
from despachante.training.evaluation.cases import Case, read_cases
from despachante.training.evaluation.held_out import domain_cases
from despachante.training.examples.mix import CORPUS, VOICES, read_corpus
from despachante.training.examples.public_cases import api_cases, people_cases

NEAR_MISSES, ALONE, WITH_EXAMPLES, OFF_TOPIC = 0.08, 0.1, 0.6, 0.25  # shares of the cases
MOST_EXAMPLES = 5
MARKED = "marked"  # the kind of the cases whose one right answer is the marked words


def written_cases() -> list[list[Case]]:
    """For each catalog, cases that resemble real use, and that accept every fair spelling of a value."""
    return [
        read_cases(folder / "cases.jsonl", load_openai(json.loads((folder / "tools.json").read_bytes())))
        for folder in sorted((CORPUS / "cases").iterdir())
    ]


def held_out_cases(public: Path | None = None) -> list[Case]:
    """The written cases, some commands of the held-out domains, and the held-out people's sets in `public`;
    some also with examples, without their tool, against one tool alone, or against another catalog.
    """
    random = Random(0)
    written = written_cases() + (people_cases(public) if public else [])
    plain = []
    for domain in (domain for own in read_corpus("dev").values() for domain in own):
        own = domain_cases(domain, random)
        if domain.name.startswith(tuple(f"{voice}-" for voice in VOICES)):
            written.append([replace(case, kind="-".join(domain.name.split("-")[:2])) for case in own])
        else:
            plain += [replace(case, kind=MARKED) for case in own[::2]]
    cases = [case for own in written for case in own] + plain + (api_cases(public) if public else [])
    shown = [case for own in written for case in with_examples(own, random) if random.random() < WITH_EXAMPLES]
    return [one for case in cases + shown for one in (case, *_harder(case, random))] + [*_off_topic(written, random)]


def _off_topic(catalogs: Sequence[Sequence[Case]], random: Random) -> Iterator[Case]:
    """Commands with values, put to a catalog that has no tool by a name like that of theirs."""
    for case in (case for own in catalogs for case in own if len(case.expect) == 1 and case.expect[0].arguments):
        tools, name = random.choice(catalogs)[0].tools, {*words(case.expect[0].name).split()[-2:]}
        if random.random() < OFF_TOPIC and not any(name & {*words(one.name).split()[-1:]} for one in tools):
            yield replace(case, tools=tools, expect=[], kind=f"{case.kind}, off topic")


def with_examples(cases: Sequence[Case], random: Random) -> Iterator[Case]:
    """Each case of one catalog, with some of the other cases as its tools' examples."""
    for own, others in ((cases[::2], cases[1::2]), (cases[1::2], cases[::2])):
        served = defaultdict(list)
        for case in random.sample(others, len(others)):
            served[tuple(call.name for call in case.expect)].append(case.command)
        most, share = random.choice([1, 2, 3, 3, 3, MOST_EXAMPLES]), random.choice([1.0, 1.0, 0.5])
        tools = [
            replace(tool, examples=tuple(served[tool.name,][:most])) if random.random() < share else tool
            for tool in cases[0].tools
        ]
        tools = [
            replace(one, counter_examples=_confusable(one, others)) if random.random() < 0.2 else one for one in tools
        ]
        yield from (replace(case, tools=tools, kind=f"{case.kind}, with examples") for case in own)


def _confusable(tool: Tool, cases: Sequence[Case]) -> tuple[str, ...]:
    own = set(grams(f"{words(tool.name)} {tool.description}"))
    others = [case.command for case in cases if all(call.name != tool.name for call in case.expect)]
    return tuple(sorted(others, key=lambda text: -len(own.intersection(grams(text))) / (len(text) + 20))[:2])


def _harder(case: Case, random: Random) -> Iterator[Case]:
    if len(case.expect) != 1 or len(case.tools) == 1:
        return
    [right] = (tool for tool in case.tools if tool.name == case.expect[0].name)
    others = [tool for tool in case.tools if tool is not right]
    twin = max(others, key=lambda tool: len({*words(tool.name).split()} & {*words(right.name).split()}))
    if random.random() < NEAR_MISSES:
        yield replace(case, tools=others, expect=[], kind=f"{case.kind}, near miss")
    if random.random() < ALONE:
        tool = random.choice([right, right, twin, random.choice(others), random.choice(others)])
        yield replace(case, tools=[tool], expect=case.expect if tool is right else [], kind=f"{case.kind}, one tool")
