"""Adds to a command what writers seldom bother with: corrections, longer lists and labelled fields."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from despachante.languages import PHRASINGS
from despachante.tools.identifiers import words
from despachante.training.markup import Domain, Example, Part, Piece, Slot


class Additions:
    def __init__(self, domains: Iterable[Domain], random: Random) -> None:
        self._random = random
        self._values: dict[int, list[Piece]] = defaultdict(list)  # by the identity of the slot that they answer
        for part in (part for domain in domains for example in domain.examples for part in example.parts):
            for piece in (piece for piece in part.pieces if len(piece.answers) == 1):
                self._values[id(part.form.slots[piece.answers[0][0]])].append(piece)

    def add(self, example: Example, language: str) -> Example:
        chance = self._random.random
        part = replace(example.parts[-1], pieces=list(example.parts[-1].pieces))
        if chance() < 0.5:
            self._lengthen(part, language)
        if chance() < 0.08:
            self._correct(part, language)
        if chance() < 0.14 and len(example.parts) == 1 and not part.unplaced:
            self._label(part, language)
        return replace(example, parts=[*example.parts[:-1], part])

    def _other(self, part: Part, many: bool) -> tuple[int, Piece] | None:
        """The place of a value that the command says once, and another value that could stand there."""
        names = [name for piece in part.pieces for name, _ in piece.answers]
        places = [
            (at, slot)
            for at, piece in enumerate(part.pieces)
            for slot in (part.form.slots[name] for name, _ in piece.answers if len(piece.answers) == 1)
            if slot.many == many and slot.type != "boolean" and names.count(slot.name) == 1 and len(piece.text) < 30
        ]
        if not places:
            return None
        at, slot = self._random.choice(places)
        other = self._random.choice(self._values[id(slot)])
        same = other.text == part.pieces[at].text or (slot.options and other.answers == part.pieces[at].answers)
        return None if same else (at, other)

    def _lengthen(self, part: Part, language: str) -> None:
        if found := self._other(part, many=True):
            at, other = found
            first = self._other(part, many=True)
            third = [first[1], Piece(", ")] if first and first[0] == at and first[1] != other else []
            part.pieces[at:at] = [*third, other, Piece(PHRASINGS[language].last_item)]

    def _correct(self, part: Part, language: str) -> None:
        if found := self._other(part, many=False):
            at, other = found
            after = part.pieces[at + 1].text if at + 1 < len(part.pieces) else "."
            if (phrasing := PHRASINGS[language]).exclusions and after[:1] in ",.?" and self._random.random() < 0.4:
                cue = self._random.choice(phrasing.exclusions.split("|"))
                part.pieces.insert(at + 1, Piece(f"{cue}{other.text}{')' * ('(' in cue)}"))
            else:
                before = "".join(piece.text for piece in part.pieces[:at]).split()[-1:]
                again = [word for word in before if word.isalpha() and len(word) < 5 and self._random.random() < 0.5]
                pause = self._random.choice(phrasing.pauses.split("|"))
                cue = " ".join([self._random.choice(phrasing.corrections.split("|")), *again])
                part.pieces.insert(at, Piece(f"{other.text}{pause}{cue} "))

    def _label(self, part: Part, language: str) -> None:
        """States some of the values that the command left out, each after its name."""
        said = {name for piece in part.pieces for name, _ in piece.answers}
        unsaid = [slot for slot in part.form.slots.values() if slot.name not in said and id(slot) in self._values]
        between, colon = self._random.choice([", ", ", ", "; ", " "]), self._random.choice([" ", " ", ": "])
        if unsaid and not part.pieces[-1].answers:
            part.pieces[-1] = Piece(part.pieces[-1].text.rstrip(".?! "))
        for slot in self._random.sample(unsaid, len(unsaid)):
            if self._random.random() < 0.25:
                continue
            value, label = self._random.choice(self._values[id(slot)]), self._name(slot)
            both = PHRASINGS[language].with_without
            if slot.type == "boolean" and both and len(label.split()) < 3 and self._random.random() < 0.6:
                denied = self._random.random() < 0.35
                value = Piece(f"{both.split('|')[denied]} {label}", ((slot.name, str(not denied).lower()),))
            bare = slot.type == "boolean" or (slot.options and " " in value.text)
            part.pieces += [Piece(between if bare else f"{between}{label}{colon}"), value]

    def _name(self, slot: Slot) -> str:
        short = [question.lower() for question in slot.questions if len(question.split()) < 4 and "?" not in question]
        return self._random.choice([words(slot.name), *short])
