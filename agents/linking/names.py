"""The words of a command that name a record of a small list: a colleague, a project, a label."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from despachante.agents.calls import Record
from despachante.agents.linking.directory import Directory, LookUpFailed, Unavailable
from despachante.agents.linking.matching import best, is_proper, stem
from despachante.agents.linking.memory import is_small
from despachante.agents.linking.words import POINTING, Word, content, name_words, without_particle
from despachante.tools.entities import Entity


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    sure: bool  # else it is only the first word of a name, and may be there for another reason


@dataclass(frozen=True)
class Names:
    directory: Directory
    language: str

    def find(self, text: str, entity: Entity, common: Collection[str] = ()) -> list[Name]:
        """`common` are words that count only as a whole name."""
        names: dict[str, set[tuple[tuple[str, ...], bool]]] = defaultdict(set)
        for name in {name for record in self._records(entity) or () for name in record.names}:
            words = name_words(name, self.language)
            parts = (
                [word.text for word in words] if "@" in name else [p for w in words for p in re.split("[-_]", w.text)]
            )
            for form in ([word.text for word in words], parts):
                keys = tuple(map(self._key, form))
                for key in keys:
                    names[key].add((keys, is_proper(words)))
        return list(self._runs(text, content(text, self.language), names, common)) if names else []

    def knows(self, text: str, entity: Entity) -> bool | None:
        """Whether the words name one of its records, slips forgiven. None where its list isn't at hand."""
        if (records := self._records(entity)) is None:
            return None
        fits = best(content(text, self.language, entity), records, self.language)
        return any(one.named and not one.unmatched for one in fits)

    def _runs(
        self,
        text: str,
        words: Sequence[Word],
        names: dict[str, set[tuple[tuple[str, ...], bool]]],
        common: Collection[str],
    ) -> Iterator[Name]:
        keys, at = [self._key(word.text) for word in words], 0
        while at < len(words):
            word, found = words[at], []
            capital = word.capital and word.start > 0
            for name, proper in names.get(keys[at], ()) if len(word.text) > 1 and not word.text.isdecimal() else ():
                end = at + 1
                while (
                    end < len(words) and keys[end] in name and keys[end] not in keys[at:end] and _near(text, words, end)
                ):
                    end += 1
                whole = end - at == len(name)
                if whole or capital or (keys[at] == name[0] and word.text not in common):
                    found.append((end, whole or proper or capital or end > at + 1, proper))
            end, sure, proper = max(found, default=(at + 1, False, False))
            # "Marina Prado" is not the Marina that is known.
            while proper and end < len(words) and words[end].capital and words[end].start == words[end - 1].end + 1:
                end += 1
            if found:
                yield Name(word.start, words[end - 1].end, sure)
            at = end

    def _key(self, word: str) -> str:
        return stem(without_particle(word, self.language), POINTING[self.language].plural)

    def _records(self, entity: Entity) -> Sequence[Record] | None:
        with suppress(Unavailable, LookUpFailed):  # linking says so, if the command needs the list
            whole = self.directory.everything(entity, {}) if is_small(entity) else None
            return whole.records if whole and whole.complete else None
        return None


def _near(text: str, words: Sequence[Word], at: int) -> bool:
    """Only a space, or a word like "de", stands inside a name."""
    return bool(re.fullmatch(r" (\w{2,3} )?", text[words[at - 1].end : words[at].start]))
