"""Lays a command and a sheet out as the one sequence that the reader's network takes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from despachante.models.inputs.reading import Sheet
from despachante.models.inputs.tokenizer import END, PAD, START, WORDS_AND_MARKS, Tokenizer

# Trained weights index these by position: append only.
ROLES = ["command", "description", "option", "text", "integer", "number", "money", "boolean", "date", "time"]
ROLES += ["datetime", "month", "year", "enum", "email", "phone", "cpf", "cnpj", "cep", "uf"]
DESCRIPTION_TOKENS, QUESTION_TOKENS, OPTION_TOKENS = 64, 36, 12
EXAMPLES_SHOWN, EXAMPLE_TOKENS, ANSWERS_SHOWN, ANSWER_TOKENS = 2, 20, 2, 7
WINDOW = 176  # tokens of the command in one pass
MARKS = 8  # see `Layout.marks`


@dataclass(frozen=True)
class Tokens:
    ids: tuple[int, ...]
    offsets: tuple[tuple[int, int], ...]
    stems: tuple[str, ...]  # of the word that each token is in

    def __getitem__(self, cut: slice) -> "Tokens":
        return Tokens(self.ids[cut], self.offsets[cut], self.stems[cut])

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.ids + other.ids, self.offsets + other.offsets, self.stems + other.stems)


@dataclass
class Layout:
    """Segment 0 is the command, 1 the description; each question follows, with its options after it."""

    command: Tokens
    ids: list[int]
    positions: list[int]
    roles: list[int]
    marks: list[int]  # bit 0, 1: the word is also in the description, in a question; bit 2: the question takes a list
    segments: list[int]
    stems: list[int]  # equal for tokens of like words; 0 for none
    parents: list[int]  # for each segment: an option's question, else the segment itself
    questions: list[int]  # the segment of each question


class Typesetter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._cached = lru_cache(1000)(lambda text, limit: self.tokens(text)[:limit])

    def tokens(self, text: str) -> Tokens:
        ids, offsets = self._tokenizer.encode(text, WORDS_AND_MARKS)
        stems = [""] * (len(text) + 1)
        for word in re.finditer(r"\w+", text):
            stems[word.start() : word.end()] = [_stem(word[0])] * len(word[0])
        return Tokens(tuple(ids), tuple(offsets), tuple(stems[end - 1] for _, end in offsets))

    def lay_out(self, command: Tokens, sheet: Sheet) -> Layout:
        description = self._segment(sheet.name, sheet.description, DESCRIPTION_TOKENS)
        description = sum(self._nearest(command, sheet.examples, EXAMPLE_TOKENS)[:EXAMPLES_SHOWN], description)
        after = len(command.ids) + 2
        # tokens, role, first position, parent, takes a list
        rows: list[tuple[Tokens, str, int, int, bool]] = [(description, "description", after, 1, False)]
        questions = []
        for question in sheet.questions:
            tokens = self._segment(question.name, question.text, QUESTION_TOKENS)
            tokens = sum(self._nearest(command, question.examples, ANSWER_TOKENS)[:ANSWERS_SHOWN], tokens)
            questions.append(len(rows) + 1)
            role = question.type if question.type in ROLES else "text"
            rows.append((tokens, role, after, questions[-1], question.many))
            for option in question.options:
                label = self._segment("", option, OPTION_TOKENS)
                rows.append((label, "option", after + len(tokens.ids) + 1, questions[-1], False))
        said, described = set(command.stems) - {""}, set(description.stems) - {""}
        asked = {stem for tokens, *_ in rows[1:] for stem in tokens.stems} - {""}
        marks = [0, *((stem in described) + 2 * (stem in asked) for stem in command.stems), 0]
        ids = [START, *command.ids, END]
        numbers = {stem: number for number, stem in enumerate(said, 1)}
        stems = [numbers.get(stem, 0) for stem in ("", *command.stems, "")]
        layout = Layout(command, ids, list(range(after)), [0] * after, marks, [0] * after, stems, [0], questions)
        for segment, (tokens, role, first, parent, many) in enumerate(rows, 1):
            length = len(tokens.ids) + 1
            layout.ids += [END, *tokens.ids]
            layout.positions += range(first, first + length)
            layout.roles += [ROLES.index(role)] * length
            layout.marks += [(stem in said) + 4 * many for stem in ("", *tokens.stems)]
            layout.segments += [segment] * length
            layout.stems += [numbers.get(stem, 0) for stem in ("", *tokens.stems)]
            layout.parents.append(parent)
        return layout

    def _nearest(self, command: Tokens, examples: Sequence[str], limit: int) -> list[Tokens]:
        """Each behind a bar; first those that share the most words with the command."""
        said = set(command.stems) - {""}
        shown = (self._segment("", f"| {example}", limit) for example in examples)
        return sorted(shown, key=lambda one: -len(said.intersection(one.stems)) / (len(set(one.stems)) + 3))

    def _segment(self, name: str, text: str, limit: int) -> Tokens:
        repeats = name.casefold() in text.casefold()
        return self._cached((text if repeats else f"{name}: {text}")[: 16 * limit], limit)


def windows(length: int, size: int) -> list[slice]:
    """Windows of `size` that cover `length`, so that all of a long text is read; neighbours share at least a third."""
    last = max(length - size, 0)
    return [slice(start, start + size) for start in [*range(0, last, size - size // 3), last]]


def batch(layouts: Sequence[Layout]) -> dict[str, NDArray[Any]]:
    """The network's inputs, padded to one length."""

    def padded(name: str, filler: int) -> NDArray[np.int64]:
        rows = [getattr(layout, name) for layout in layouts]
        width = max(map(len, rows))
        return np.array([row + [filler] * (width - len(row)) for row in rows], np.int64)

    segments, parents = padded("segments", -1), padded("parents", 0)
    family = np.take_along_axis(parents, segments.clip(0), 1)
    shared = (segments == 0) | (segments == 1)
    is_question = segments == family
    related = (family[:, :, None] == family[:, None, :]) & (is_question[:, :, None] | is_question[:, None, :])
    sees = shared[:, :, None] | shared[:, None, :] | related | (segments[:, :, None] == segments[:, None, :])
    return {
        "ids": padded("ids", PAD),
        "positions": padded("positions", 0),
        "roles": padded("roles", 0),
        "marks": padded("marks", 0),
        "segments": segments,
        "stems": padded("stems", 0),
        "parents": parents,
        "sees": sees & (segments >= 0)[:, None, :],
        "command": np.arange(1, 1 + max(len(layout.command.ids) for layout in layouts)),
    }


def _stem(word: str) -> str:
    if "가" <= word[0] <= "힣":
        return word[:2] if len(word) > 1 else ""
    plain = "".join(c for c in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(c))
    return plain[:5].removesuffix("s") if len(plain) > 2 else ""
