"""Draws lessons from examples: a command, one tool's sheet, and what the reader should say of them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from random import Random

from despachante.models.inputs.reading import Question, Sheet
from despachante.tools.identifiers import words
from despachante.training.examples.additions import Additions
from despachante.training.examples.variation import Variation
from despachante.training.markup import Domain, Example, Form, Part, Slot

MOST_OPTIONS = 8
WITH_EXAMPLES, MOST_EXAMPLES = 0.25, 5  # share of the sheets that show some
WITH_QUESTIONS = 0.9  # without them, any tool stands for one that asks nothing
# Schemas from elsewhere often give only the JSON type.
COARSE = {"money": "number", "month": "integer", "year": "integer", "integer": "number", "number": "integer"}
COARSE |= {"boolean": "boolean", "enum": "enum"}


@dataclass
class Target:
    """What one question should get. None is unknown, and teaches nothing."""

    spans: list[tuple[int, int, str | None]] | None  # start, end, option
    chosen: set[str] | None


@dataclass
class Lesson:
    command: str
    sheet: Sheet
    fit: bool | None
    targets: list[Target] = field(default_factory=list)
    breaks: list[int] | None = None
    stated: list[tuple[int, int]] | None = None  # where its values are, asked for or not
    source: str = ""


class Teacher:
    """Draws from each source in proportion to its share."""

    def __init__(self, sources: Mapping[str, Sequence[Domain]], shares: Mapping[str, float], random: Random) -> None:
        self._random = random
        self._shares = {name: share for name, share in shares.items() if sources.get(name)}
        self._examples = {name: [(d, e) for d in sources[name] for e in d.examples] for name in self._shares}
        self._decks: dict[str, list[tuple[Domain, Example]]] = {name: [] for name in self._shares}
        domains = [domain for name in self._shares for domain in sources[name]]
        self._variation, self._additions = Variation(domains, random), Additions(domains, random)
        self._kin: dict[tuple[str, str], list[Form]] = defaultdict(list)  # tools whose names start alike
        self._served: dict[Form, list[Part]] = defaultdict(list)
        for example in (one for domain in domains for one in domain.examples if one.served and len(one.parts) == 1):
            self._served[example.parts[0].form] += example.parts
        self._forms = [form for domain in domains for form in domain.forms]
        self._drawn: Example | None = None
        for name in self._shares:
            for form in (form for domain in sources[name] for form in domain.forms):
                self._kin[name, words(form.name).split()[0]].append(form)

    def draw(self) -> list[Lesson]:
        [source] = self._random.choices(list(self._shares), list(self._shares.values()))
        return [replace(lesson, source=source) for lesson in self._draw(source)]

    def _draw(self, source: str) -> list[Lesson]:
        chance = self._random.random
        if not self._decks[source]:
            self._decks[source] = self._random.sample(self._examples[source], len(self._examples[source]))
        domain, example = self._decks[source].pop()
        self._drawn, written_together = example, True
        if example.served and example.parts_known and domain.forms:
            example = self._additions.add(example, domain.language)
        if len(example.parts) > 1 and chance() < 0.25:
            example = replace(example, parts=[self._random.choice(example.parts)])
        elif example.served and example.parts_known and domain.forms and len(domain.examples) > 1 and chance() < 0.05:
            other = self._random.choice(domain.examples)
            if other.served and other.parts_known:
                example, written_together = self._variation.join(example, other, domain.language), False
        example = self._variation.vary(example, domain.language)
        form = self._random.choice(example.parts).form
        if chance() < 0.02:
            said = self._variation.remarks(domain.language) if chance() < 0.6 else self._variation.noise()
            idle = Example([Part(form, [said])])
            return [self._lesson(idle, form, False, chance() < 0.5)]
        if chance() < 0.04:
            example = self._variation.pad(example, domain.language)
        if example.served is False:
            # No tool of its catalog serves it: "don't book" is not a request to cancel either.
            others = [other for other in domain.forms if other is not form] or [form]
            refusing = [form, self._rival(example, domain, source) or self._random.choice(others)]
            return [self._lesson(example, tool, False, chance() < WITH_QUESTIONS) for tool in refusing]
        lessons = [self._lesson(example, form, example.served, True, written_together)]
        if example.served and example.parts_known:
            if chance() > WITH_QUESTIONS:
                lessons.append(self._lesson(example, form, True, False))
            rival = self._stranger(example, domain) if chance() < 0.2 else self._rival(example, domain, source)
            if rival and chance() < 0.9:
                lessons.append(self._lesson(example, rival, False, chance() < WITH_QUESTIONS))
        return lessons

    def _rival(self, example: Example, domain: Domain, source: str) -> Form | None:
        """A tool that doesn't serve the command; most often the one that a router would confuse."""
        right = {part.form.name for part in example.parts}
        rivals = [form for form in domain.forms if form.name not in right]
        if self._random.random() < 0.25 and (cousin := self._cousin(example, source)):
            return cousin
        if not rivals or self._random.random() < 0.15:
            drawn = (other.parts[0].form for _, other in self._random.choices(self._examples[source], k=3))
            families = {words(name).split()[0] for name in right}
            rivals = [form for form in drawn if words(form.name).split()[0] not in families]
        wanted = _stems(f"{example.text} {' '.join(map(words, right))}")
        weights = [(0.5 + len(wanted & _stems(f"{words(r.name)} {r.descriptions[0]}"))) ** 2 for r in rivals]
        return self._random.choices(rivals, weights)[0] if rivals else None

    def _stranger(self, example: Example, domain: Domain) -> Form | None:
        """A tool of another trade that the command's values would fill: having a date doesn't make it that tool's."""
        said = {part.form.slots[name].type for part in example.parts for one in part.pieces for name, _ in one.answers}
        own = _stems(" ".join([example.text, *(text for part in example.parts for text in part.form.descriptions)]))
        for form in self._random.sample(self._forms, min(len(self._forms), 30)):
            needs = {slot.type for slot in form.slots.values() if slot.required}
            if needs and needs <= said and form not in domain.forms and not own & _stems(" ".join(form.descriptions)):
                return form
        return None

    def _cousin(self, example: Example, source: str) -> Form | None:
        """Another catalog's tool that does the same to something else, where the command names the thing."""
        form = example.parts[0].form
        verb, _, thing = words(form.name).partition(" ")
        if len(example.parts) > 1 or not _stems(thing) & _stems(example.text) or not self._kin[source, verb]:
            return None
        cousin = self._random.choice(self._kin[source, verb])
        own = _stems(f"{thing} {example.text} {' '.join(form.descriptions)}")
        theirs = _stems(words(cousin.name).partition(" ")[2])
        apart = theirs and not theirs & own and not _stems(thing) & _stems(" ".join(cousin.descriptions))
        return cousin if apart else None

    def _lesson(self, example: Example, form: Form, fit: bool | None, asks: bool, together: bool = False) -> Lesson:
        description = self._random.choice(form.descriptions)
        name = "" if description and self._random.random() < 0.1 else words(form.name)
        shown = self._examples_of(form)
        lesson = Lesson(example.text, Sheet(name, description, (), tuple(Example([one]).text for one in shown)), fit)
        lesson.stated = _marks(example) if example.all_marked else None
        if example.parts_known:
            lengths = [sum(len(piece.text) for piece in part.pieces) + 1 for part in example.parts]
            lesson.breaks = [sum(lengths[:n]) for n in range(1, len(lengths))]
        if asks:
            slots = [slot for slot in form.slots.values() if self._random.random() > 0.06]
            targets = [Target(None, None) if fit is False else target(example, form, s, together) for s in slots]
            marked = shown if self._random.random() < 0.4 else []
            questions = tuple(self._question(slot, wanted, marked) for slot, wanted in zip(slots, targets, strict=True))
            lesson.sheet, lesson.targets = replace(lesson.sheet, questions=questions), targets
        return lesson

    def _examples_of(self, form: Form) -> list[Part]:
        """Mostly none; and never the command that is being taught."""
        if self._random.random() > WITH_EXAMPLES:
            return []
        own = self._served.get(form, [])
        some = self._random.sample(own, min(len(own), self._random.randint(1, MOST_EXAMPLES)))
        return [part for part in some if self._drawn and part is not self._drawn.parts[0]]

    def _question(self, slot: Slot, wanted: Target, examples: Sequence[Part]) -> Question:
        chance = self._random.random
        kind = "text" if slot.type in ("person", "city", "code") else slot.type
        if slot.type == "code" and chance() < 0.2:
            kind = "integer"
        elif chance() < 0.15:
            kind = COARSE.get(kind, "text")
        options = slot.options
        if len(options) > MOST_OPTIONS:
            options = sorted(options, key=lambda option: chance() - (option in (wanted.chosen or ())))[:MOST_OPTIONS]
        name, text = words(slot.name), self._random.choice(slot.questions)
        name, text = self._random.choices([(name, text), ("", text), ("", name)], [83, 12, 5])[0]
        given = (piece.text for part in examples for piece in part.pieces if (slot.name, None) in piece.answers)
        return Question(name, text, kind, slot.many, tuple(map(words, options)), tuple(dict.fromkeys(given)))


def _marks(example: Example) -> list[tuple[int, int]]:
    marks, at = [], 0
    for part in example.parts:
        for piece in part.pieces:
            marks += [(at, at + len(piece.text))] if piece.answers else []
            at += len(piece.text)
        at += 1
    return marks


def target(example: Example, form: Form, slot: Slot, together: bool) -> Target:
    own: list[tuple[int, int, str | None]] = []
    others: list[tuple[int, int, str | None]] = []
    at = 0
    for part in example.parts:
        if part.form is form and slot.name in part.unplaced:
            chosen = part.unplaced[slot.name]
            return Target(None, {chosen} if chosen else None)
        for piece in part.pieces:
            found = [(at, at + len(piece.text), option) for name, option in piece.answers if name == slot.name]
            (own if part.form is form else others).extend(found)
            at += len(piece.text)
        at += 1
    if others and not own:
        # Said once for two requests: shared for sure only where this one can't do without it.
        if not (together and slot.required and not slot.options):
            return Target(None, None)
        own = others
    return Target(own, {option for *_, option in own if option})


@lru_cache(20_000)
def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:5] for word in re.findall(r"\w{4,}|[가-힣]{2}", text.lower()))
