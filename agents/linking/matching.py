"""How well words fit a record's names. Case, accents, endings and slips of the finger are forgiven."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import DamerauLevenshtein, Prefix

from despachante.agents.calls import Record
from despachante.agents.linking.words import POINTING, Word, content, name_words, without_particle
from despachante.languages.grammar.text import fold

SAME, PLURAL, RELATED, SLIP = 1.0, 0.95, 0.85, 0.75
NEAR = 65  # of 100: a name worth offering when none fits
SHORTEST_STEM, SHORTEST_PREFIX, LONG_WORD = 4, 5, 8  # letters


@dataclass(frozen=True)
class Fit:
    record: Record
    named: int  # words found in its names
    unmatched: tuple[Word, ...]  # found neither there nor in its details
    weakest: float  # the likeness of the word that fits worst, of those that fit
    total: float  # of every word's likeness
    whole: bool  # the words are all of one name
    proper: bool  # it has a person's or a company's kind of name, of which one letter makes another's

    @property
    def is_guess(self) -> bool:
        return bool(self.unmatched) or self.weakest < (PLURAL if self.proper else RELATED)

    @property
    def rank(self) -> tuple[int, bool, bool, bool, float]:
        """Of two sure fits, a plural more or less makes neither the one meant."""
        return -len(self.unmatched), not self.is_guess, self.named > 0, self.whole, self.total * self.is_guess


def likeness(said: str, word: str, language: str) -> float:
    """Of two folded words. Zero where they are different words."""
    said = said if said == word else without_particle(said, language)
    if said in (word, without_particle(word, language)):
        return SAME
    if re.search(r"\d", said + word):
        return 0.0
    pointing, shorter = POINTING[language], min(len(said), len(word))
    if stem(said, pointing.plural) == stem(word, pointing.plural):
        return PLURAL
    root, shared = stem(said, pointing.inflection), Prefix.similarity(said, word)
    if root == stem(word, pointing.inflection) and (
        len(root) >= SHORTEST_STEM or min(shared, shorter - 1) >= SHORTEST_STEM
    ):
        return RELATED if len(root) >= SHORTEST_STEM else SLIP
    # Two slips at the start make another word: "pagamento", "vazamento".
    slips = 2 if shorter >= LONG_WORD and shared > 2 else 1 if max(len(said), len(word)) > SHORTEST_STEM else 0
    alike = DamerauLevenshtein.distance(said, word, score_cutoff=slips) <= slips
    return SLIP if alike or shared >= max(SHORTEST_PREFIX, shorter - 2) else 0.0


def fit(words: Sequence[Word], record: Record, language: str) -> Fit:
    names = [name_words(name, language) for name in record.names]
    own, details = _forms(names), _forms([name_words(record.detail, language)])
    in_names = [_best(word, own, language) for word in words]
    found = [max(score, _best(word, details, language)) for word, score in zip(words, in_names, strict=True)]
    unmatched = tuple(word for word, score in zip(words, found, strict=True) if not score)
    said = [word.text for word in words]
    whole = any(len(name) == len(said) and all(_best(one, said, language) >= PLURAL for one in name) for name in names)
    weakest = min(filter(None, found), default=0.0)
    return Fit(record, sum(map(bool, in_names)), unmatched, weakest, sum(found), whole, any(map(is_proper, names)))


def best(words: Sequence[Word], records: Iterable[Record], language: str) -> list[Fit]:
    """The records that fit best, if any word fits at all. Several are namesakes."""
    fits = [one for record in records if len((one := fit(words, record, language)).unmatched) < len(words)]
    top = max((one.rank for one in fits), default=None)
    return [one for one in fits if one.rank == top]


def nearest(text: str, records: Iterable[Record], most: int) -> list[Record]:
    def score(record: Record) -> float:
        names = [fold(name) for name in record.names]
        return max((fuzz.ratio(fold(text), part) for name in names for part in (name, *name.split())), default=0.0)

    return [one for one in sorted(records, key=score, reverse=True)[:most] if score(one) >= NEAR]


def picked(text: str, choices: Sequence[Record], language: str) -> list[Record]:
    """The choices that an answer leaves: "the second", "the one in finance", "2"."""
    words = content(text, language)
    if len(words) == 1:
        said = without_particle(words[0].text, language)
        number = int(said) if said.isdecimal() and len(said) < SHORTEST_STEM else 0
        by_value = [one for one in choices if fold(str(one.value)) == said and words[0].position is None]
        bare = text.strip(" .!") == said  # as the list numbers them; "#2" is a record's own number
        position = words[0].position or (number if bare or not by_value else 0)
        if position and abs(position) <= len(choices):
            return [choices[position - (position > 0)]]
        if by_value:
            return by_value
    return [one.record for one in best(words, choices, language) if not one.is_guess]


def is_proper(name: Sequence[Word]) -> bool:
    return len(name) > 1 and all(word.capital for word in name)


def _best(word: Word, among: Collection[str], language: str) -> float:
    said = word.text.replace("-", "")
    return SAME if word.text in among else max((likeness(said, one, language) for one in among), default=0.0)


def _forms(names: Iterable[Sequence[Word]]) -> set[str]:
    """ "Wi-Fi" is also "wifi", and "ar condicionado" is also "ar-condicionado". An address is one word."""
    forms: set[str] = set()
    for name in names:
        parts = [part for word in name for part in ([word.text] if "@" in word.text else re.split("[-._]", word.text))]
        forms |= {*parts, *(word.text for word in name)}
        forms |= {a + b for a, b in pairwise(parts) if not is_proper(name)}
    return forms


def stem(word: str, ending: str) -> str:
    return re.sub(rf"(?<=..)(?:{ending})$", "", word, count=1)
