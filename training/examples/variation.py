"""Multiplies the corpus: other values, other typing habits, requests joined together."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from random import Random
from string import ascii_lowercase

from despachante.languages import PHRASINGS
from despachante.training.markup import Domain, Example, Form, Piece

REMARKS = (Path(__file__).parents[1] / "corpus" / "remarks.txt").read_text("utf-8").splitlines()
SHARED_TYPES = {"person", "city", "code", "date", "time", "money", "month", "year", "email", "phone", "uf"}


class Variation:
    def __init__(self, domains: Iterable[Domain], random: Random) -> None:
        self._random = random
        self._values: dict[tuple[str, ...], list[Piece]] = defaultdict(list)
        for domain in domains:
            for part in (part for example in domain.examples for part in example.parts):
                for piece in part.pieces:
                    if pool := _pool(piece, part.form, domain.language):
                        self._values[pool].append(piece)

    def vary(self, example: Example, language: str) -> Example:
        chance = self._random.random
        swap, lower, plain, bare, typos = (
            chance() < 0.6,
            chance() < 0.15,
            chance() < 0.12,
            chance() < 0.1,
            chance() < 0.1,
        )
        upper = chance() < 0.02
        parts = []
        for part in example.parts:
            pieces = []
            for piece in part.pieces:
                text = self._other_value(piece, part.form, language) if swap else piece.text
                text = text.upper() if upper else text.lower() if lower else text
                text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)) if plain else text
                if not piece.answers:
                    text = re.sub(r"[,.?!](?= |$)", "", text) if bare else text
                    text = self._mistype(text) if typos else text
                pieces.append(Piece(unicodedata.normalize("NFC", text), piece.answers))
            parts.append(replace(part, pieces=pieces))
        if chance() < 0.15:
            first, *rest = parts[0].pieces
            parts[0].pieces = [Piece(first.text[:1].upper() + first.text[1:], first.answers), *rest]
            parts[-1].pieces.append(Piece("." if parts[-1].pieces[-1].text[-1:].isalnum() else ""))
        return replace(example, parts=parts)

    def join(self, first: Example, second: Example, language: str) -> Example:
        connective = self._random.choice(PHRASINGS[language].connectives.split("|"))
        *before, last = first.parts[-1].pieces
        opening, *after = second.parts[0].pieces
        if not last.answers:
            last = Piece(last.text.rstrip(".?! "))
        if connective and not opening.answers:
            opening = Piece(opening.text[:1].lower() + opening.text[1:])
        stop = self._random.choice(["", "", ","] if connective.islower() else [".", ".", ";"])
        ending = replace(first.parts[-1], pieces=[*before, last, Piece(stop)])
        beginning = replace(second.parts[0], pieces=[Piece(f"{connective} ".lstrip()), opening, *after])
        return Example([*first.parts[:-1], ending, beginning, *second.parts[1:]])

    def remarks(self, language: str) -> Piece:
        """Talk that asks for nothing; now and then, a lot of it."""
        own = [line[3:] for line in REMARKS if line.startswith(language)]
        return Piece(" ".join(self._random.choices(own, k=self._random.choice([1, 1, 1, 1, 2, 2, 4, 9]))))

    def noise(self) -> Piece:
        """A hand on the keyboard."""
        keys = ["".join(self._random.choices(ascii_lowercase, k=self._random.randint(2, 7))) for _ in range(3)]
        keys.append(str(self._random.randrange(2000)))
        return Piece(" ".join(keys[: self._random.randint(1, 4)]))

    def pad(self, example: Example, language: str) -> Example:
        parts = [replace(part, pieces=list(part.pieces)) for part in example.parts]
        if self._random.random() < 0.7:
            parts[0].pieces[:0] = [self.remarks(language), Piece(" ")]
        else:
            parts[-1].pieces += [Piece(". " if example.text[-1].isalnum() else " "), self.remarks(language)]
        return replace(example, parts=parts)

    def _other_value(self, piece: Piece, form: Form, language: str) -> str:
        pool = _pool(piece, form, language)
        if pool is None or pool not in self._values:
            return piece.text
        text = self._random.choice(self._values[pool]).text if self._random.random() < 0.6 else piece.text
        kind = form.slots[piece.answers[0][0]].type
        if kind == "person" and " " in text:
            text = f"{self._random.choice(self._values[pool]).text.split()[0]} {text.partition(' ')[2]}"
        if kind in ("code", "cpf", "cnpj", "cep", "phone", "money", "number"):
            text = re.sub("[1-9]", lambda _: str(self._random.randint(1, 9)), text)
        return text

    def _mistype(self, text: str) -> str:
        def slip(word: re.Match[str]) -> str:
            at, letters = self._random.randrange(1, len(word[0]) - 1), word[0]
            if self._random.random() > 0.3:
                return letters
            return letters[:at] + letters[at + 1] + self._random.choice(["", letters[at]]) + letters[at + 2 :]

        return re.sub(r"[a-z]{5,}", slip, text)


def _pool(piece: Piece, form: Form, language: str) -> tuple[str, ...] | None:
    """The key of the values that could stand in this piece's place."""
    if len(piece.answers) != 1:
        return None
    name, option = piece.answers[0]
    kind = form.slots[name].type
    if kind in SHARED_TYPES:
        # The "3" of "3 to 7 May" can't trade places with a whole date.
        return (language, kind, str(piece.text.isdigit()))
    return None if option else (language, form.name, name)
