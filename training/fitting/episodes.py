"""What the router learns from: a few catalogs at a time, each with some of its tools and their commands."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random

from despachante.tools.identifiers import words
from despachante.training.examples.mix import Sources
from despachante.training.examples.variation import Variation
from despachante.training.markup import Domain, Example, Form, Part, Piece

COMMANDS = 64  # in an episode
MOST_TOOLS, COMMANDS_A_TOOL = 9, 3  # from one catalog
ABSENT = 0.12  # share of the tools that are left out, so that their commands have no answer
UNSERVED = -1


@dataclass
class Episode:
    tools: list[str] = field(default_factory=list)
    tool_catalogs: list[int] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    command_catalogs: list[int] = field(default_factory=list)
    answers: list[int] = field(default_factory=list)  # each command's tool, or UNSERVED


@dataclass(eq=False)
class _Catalog:
    language: str
    served: dict[Form, list[Example]]
    refused: list[Example]

    @property
    def size(self) -> int:
        return sum(map(len, self.served.values()))

    @property
    def taken(self) -> int:
        """The most commands that one draw takes."""
        return min(self.size, COMMANDS_A_TOOL * min(len(self.served), MOST_TOOLS))


def episodes(sources: Sources, shares: Mapping[str, float], random: Random, size: int = COMMANDS) -> Iterator[Episode]:
    names = [name for name in shares if sources.get(name)]
    domains = [domain for name in names for domain in sources[name]]
    variation = Variation(domains, random)
    catalogs, weights = [], []
    for name in names:
        own = [one for domain in sources[name] for one in _catalogs(domain) if one.served]
        total = sum(one.size for one in own)
        catalogs += own
        # Shares are of commands, and a draw takes few from a small catalog.
        weights += [shares[name] * one.size / total / one.taken for one in own]
    choices = [one for domain in domains for one in _choices(domain)]
    idle = [e for domain in domains if not any(e.served for e in domain.examples) for e in domain.examples]
    while True:
        episode = Episode()
        for number, catalog in enumerate(dict.fromkeys(random.choices(catalogs, weights, k=size))):
            if len(episode.commands) < size:
                talk = [one.text for one in random.sample(idle, min(len(idle), 1))]
                talk += [variation.remarks(catalog.language).text] if random.random() < 0.3 else []
                _add(episode, catalog, number, variation, random, talk)
        # The same vectors also say which option a few words mean. Those are short, so they cost little.
        for number, catalog in enumerate(random.sample(choices, min(len(choices), size // 10)), size):
            _add(episode, catalog, number, variation, random, [])
        if episode.tools:
            yield episode


def _catalogs(domain: Domain) -> list[_Catalog]:
    if not domain.forms:  # its neighbouring tools may mean the same
        return []
    served = defaultdict(list)
    for example in (one for one in domain.examples if one.served and one.parts_known):
        for part in example.parts:
            served[part.form].append(replace(example, parts=[part]))
    return [_Catalog(domain.language, dict(served), [one for one in domain.examples if one.served is False])]


def _choices(domain: Domain) -> list[_Catalog]:
    """For each list of options, those that commands put in other words, as if they were tools."""
    said: dict[tuple[Form, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for part in (part for example in domain.examples for part in example.parts):
        for text, name, option in ((piece.text, *answer) for piece in part.pieces for answer in piece.answers):
            if option and part.form.slots[name].type == "enum" and len(option) > 2 and words(option) != text.lower():
                said[part.form, name][words(option)].append(text)
    catalogs = []
    for options in (own for own in said.values() if len(own) > 1):
        forms = {Form("", [label]): texts for label, texts in options.items()}
        served = {form: [Example([Part(form, [Piece(text)])]) for text in texts] for form, texts in forms.items()}
        catalogs.append(_Catalog(domain.language, served, []))
    return catalogs


def _add(
    episode: Episode, catalog: _Catalog, number: int, variation: Variation, random: Random, idle: list[str]
) -> None:
    drawn = [(one, UNSERVED) for one in random.sample(catalog.refused, min(len(catalog.refused), 2))]
    for form in random.sample(list(catalog.served), min(len(catalog.served), MOST_TOOLS)):
        answer = UNSERVED if len(catalog.served) > 1 and random.random() < ABSENT else len(episode.tools)
        if answer != UNSERVED:
            episode.tools.append(_described(form, random))
            episode.tool_catalogs.append(number)
        own, most = catalog.served[form], 1 if answer == UNSERVED else random.randint(1, COMMANDS_A_TOOL)
        drawn += [(one, answer) for one in random.sample(own, min(len(own), most))]
    for text, answer in [(variation.vary(one, catalog.language).text, at) for one, at in drawn] + [
        (text, UNSERVED) for text in idle
    ]:
        episode.commands.append(text)
        episode.command_catalogs.append(number)
        episode.answers.append(answer)


def _described(form: Form, random: Random) -> str:
    description = random.choice(form.descriptions)
    text = (
        description
        if description and (not form.name or random.random() < 0.1)
        else f"{words(form.name)}: {description}"
    )
    return f"{text} ({', '.join(map(words, form.slots))})" if form.slots and random.random() < 0.6 else text
