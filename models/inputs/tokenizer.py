"""The XLM-R vocabulary, which both default models use. As a `tokenizer.json`, it takes five times the memory."""

from functools import cache
from pathlib import Path

import regex
from sentencepiece import SentencePieceProcessor

FILE = "sentencepiece.bpe.model"
START, PAD, END, UNKNOWN = 0, 1, 2, 3
WORDS = regex.compile(r"▁[^▁]+")
WORDS_AND_MARKS = regex.compile(r"▁?(?:\w+|[^\w▁])")  # pieces such as "2023." or "/20" would hide a value's edges
# `normalizer_spec {add_dummy_prefix: false remove_extra_whitespaces: false}`. Protobuf lets later fields override.
SPACES_AS_THEY_ARE = b"\x1a\x04\x18\x00\x20\x00"


class Tokenizer:
    def __init__(self, model: bytes) -> None:
        # The text is cut up here, and a piece that follows a mark doesn't start a word.
        self._pieces = SentencePieceProcessor(model_proto=model + SPACES_AS_THEY_ARE)

    def encode(self, text: str, cuts: regex.Pattern[str] = WORDS) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids, and where each lies in the text. A typed "</s>" is text."""
        normal, origins = self._pieces.Normalize(text, with_offsets=True)
        normal, origins = f"▁{normal}", [0, *origins]
        ids, offsets = [], []
        for cut in cuts.finditer(normal):
            at = cut.start()
            for piece in self._pieces.encode(cut[0], return_type=str):
                first, at = at + piece.startswith("▁"), at + len(piece)
                last = max(first, at - 1)  # a lone "▁" stands on the letter after it
                end = next((origins[n] for n in range(last + 1, len(origins)) if origins[n] > origins[last]), len(text))
                number = self._pieces.piece_to_id(piece)
                ids.append(number + 1 if number else UNKNOWN)  # the models' tables have a row for padding too
                offsets.append((origins[first], end))
        return ids, offsets

    def sentence(self, text: str, longest: int) -> list[int]:
        """The ids that an embedder takes."""
        words = WORDS.findall(f"▁{self._pieces.Normalize(text[: 32 * longest])}")
        ids = [number + 1 if number else UNKNOWN for word in words for number in self._pieces.encode(word)]
        return [START, *ids[:longest], END]


def load_tokenizer(folder: Path) -> Tokenizer:
    return _shared((folder / FILE).read_bytes())


_shared = cache(Tokenizer)
