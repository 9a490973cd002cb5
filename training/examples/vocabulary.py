"""Cuts the vocabulary to the pieces that the training data uses. The word table is most of an encoder's size."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from despachante.models.inputs.tokenizer import UNKNOWN, WORDS_AND_MARKS, Tokenizer
from despachante.tools.identifiers import words
from despachante.training.examples.variation import REMARKS
from despachante.training.markup import Domain

SHORT = re.compile(r"▁?([a-z]{0,3}|\d+|[!-~])")  # what typos and drawn numbers are made of


def cut_vocabulary(model: bytes, domains: Iterable[Domain]) -> tuple[bytes, list[int]]:
    """A tokenizer's model that spells everything with the ids kept, and those ids. No id changes its meaning."""
    text = " ".join({word for text in [*REMARKS, *_texts(domains)] for word in text.split()})
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))
    spellings = {word for one in (text, plain) for cased in (one, one.lower(), one.upper()) for word in cased.split()}
    tokenizer, proto = Tokenizer(model), ModelProto.FromString(model)
    kept = {
        *range(UNKNOWN + 1),
        *(number for word in spellings for number in tokenizer.encode(word, WORDS_AND_MARKS)[0]),
    }
    for number, piece in enumerate(proto.pieces, 1):
        if SHORT.fullmatch(piece.piece):
            kept.add(number)
        elif number not in kept and piece.type == piece.NORMAL:
            piece.type = piece.UNUSED
    return proto.SerializeToString(), sorted(kept)


def _texts(domains: Iterable[Domain]) -> Iterator[str]:
    for domain in domains:
        yield from (example.text for example in domain.examples)
        for form in {*domain.forms, *(part.form for example in domain.examples for part in example.parts)}:
            yield from (words(form.name), *form.descriptions)
            for slot in form.slots.values():
                yield from (words(slot.name), *slot.questions, *map(words, slot.options))
