"""Chooses the pieces of the vocabulary that are shipped. The word tables are most of the package's size."""

import gzip
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from despachante.models.inputs.tokenizer import WORDS_AND_MARKS, Tokenizer
from despachante.tools.tool import words

PIECES = 80_000  # two tables of so many rows keep the wheel under 100 MB
# Any name still has a spelling, and numbers, marks and Korean keep theirs.
ALWAYS = regex.compile(r".|▁?(?:[!-@\[-`{-~]+|\p{Hangul}+|[\p{Latin}\p{P}\p{Sc}])")
LATIN = regex.compile(r"▁?[!-~áàâãçéêíñóôõúüºª]+", regex.IGNORECASE)
SPANISH = regex.compile(r"ñ|ci[oó]n(es)?$|mientos?$|iendo$|idad$|aron$|ías$")  # the corpus has none to go by
LIKENESS = 10.0  # the weight of a piece's language against its log frequency


def read_words(folders: Iterable[Path]) -> set[str]:
    """Of every file, as written and as people also type them."""
    found: set[str] = set()
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        text = re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), content.decode(errors="replace"))
        found.update(re.findall(r"[^\W\d]+", text))
    text = " ".join(found | {words(word) for word in found})
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))
    return {word for one in (text, plain) for cased in (one, one.lower(), one.title()) for word in cased.split()}


def cut(model: bytes, table: NDArray[Any], known: Iterable[str], size: int = PIECES) -> bytes:
    """A tokenizer's model with the pieces of the known words, then the commonest that seem to be of our languages."""
    proto = ModelProto.FromString(model)
    pieces = dict(enumerate(proto.pieces, 1))
    used = set(Tokenizer(model).encode(" ".join(known), WORDS_AND_MARKS)[0])
    latin = [number for number, one in pieces.items() if LATIN.fullmatch(one.piece)]
    kept = {number for number, one in pieces.items() if one.type != one.NORMAL or ALWAYS.fullmatch(one.piece)}
    kept |= used.intersection(latin)

    # A piece's vector tells its language, so a linear fit on some pieces finds their like.
    samples = np.array([(number in used, bool(SPANISH.search(pieces[number].piece))) for number in latin], np.float32)
    vectors = table[latin] - table[latin].mean(0)
    likeness = vectors @ np.linalg.lstsq(vectors, samples)[0]
    likeness /= (likeness * samples).sum(0) / samples.sum(0)
    worth = np.array([pieces[number].score for number in latin]) + LIKENESS * likeness.max(1)
    others = [latin[at] for at in np.argsort(-worth, kind="stable") if latin[at] not in kept]
    kept.update(others[: max(size - len(kept), 0)])

    shorter = ModelProto(trainer_spec=proto.trainer_spec, normalizer_spec=proto.normalizer_spec)
    shorter.pieces.extend(pieces[number] for number in sorted(kept))
    return bytes(shorter.SerializeToString())


def rows(model: bytes, shorter: bytes) -> list[int]:
    """For each id of the shorter vocabulary, its row in the table of `model`."""
    numbers = {one.piece: number for number, one in enumerate(ModelProto.FromString(model).pieces, 1)}
    return [0, 1, 2, 3, *(numbers[one.piece] for one in ModelProto.FromString(shorter).pieces[3:])]
