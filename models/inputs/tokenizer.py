"""The XLM-R vocabulary, which both default models use. As a `tokenizer.json`, it takes five times the memory."""

from functools import cache
from pathlib import Path

import regex
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

FILE = "sentencepiece.bpe.model"
START, PAD, END, UNKNOWN = 0, 1, 2, 3
WORDS = regex.compile(r"▁[^▁]+")
WORDS_AND_MARKS = regex.compile(r"▁?(?:\w+|[^\w▁])")  # pieces such as "2023." or "/20" would hide a value's edges


class Tokenizer:
    def __init__(self, model: bytes) -> None:
        proto = ModelProto.FromString(model)
        # The text is cut up here, and a piece that follows a mark doesn't start a word.
        proto.normalizer_spec.add_dummy_prefix = proto.normalizer_spec.remove_extra_whitespaces = False
        changed = proto.SerializeToString()
        del proto  # the processor then reuses its memory
        self._pieces = SentencePieceProcessor(model_proto=changed)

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
        return [START, *self.encode(text[: 32 * longest])[0][:longest], END]


def load_tokenizer(folder: Path) -> Tokenizer:
    return _shared((folder / FILE).read_bytes())


_shared = cache(Tokenizer)
