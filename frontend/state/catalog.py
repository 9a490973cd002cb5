"""The caller, and the tools that they may use."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import bm25s
import numpy as np

from despachante.frontend.language import fold
from despachante.frontend.state.client import Json

EXAMPLES = 10
REVIEWER = "integrator"  # the role that opens the corrections
FAINTEST = 0.3  # of the best score: a tool that shares only "de" with the query is not found
PARTIAL = 0.8  # for a word that only starts as typed
_PLURALS = {"[oa]es": "ao", "(?<=[aeo])is": "l", "ns": "m", "ies": "y", "s": ""}


@dataclass
class Catalog:
    tools: list[Json]
    caller: Json
    version: str = ""

    @property
    def user(self) -> str:
        return str(self.caller["name"])

    @property
    def may_review(self) -> bool:
        return self.caller["roles"] is None or REVIEWER in self.caller["roles"]

    @cached_property
    def examples(self) -> list[str]:
        """One for each tool first, and then their others."""
        ranked = sorted((n, at, one) for at, tool in enumerate(self.tools) for n, one in enumerate(tool["examples"]))
        return list(dict.fromkeys(example for *_, example in ranked))[:EXAMPLES]

    def search(self, query: str) -> list[Json]:
        """The most relevant first."""
        if not (words := _terms(query)) or not self.tools:
            return self.tools
        scores = np.zeros(len(self.tools))
        for word in set(words):
            best = np.zeros(len(self.tools))
            for term in (term for term in self._index.vocab_dict if term.startswith(word)):
                best = np.maximum(best, self._index.get_scores([term]) * (1 if term == word else PARTIAL))
            scores += best
        return [self.tools[at] for at in np.argsort(-scores, kind="stable") if scores[at] > FAINTEST * scores.max()]

    @cached_property
    def _index(self) -> bm25s.BM25:
        def text(tool: Json) -> str:
            naming = [tool["title"], re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tool["name"]), *tool["keywords"]]
            asked = (f"{one['name']} {one['question']}" for one in tool["requirements"])
            return " ".join([*naming * 3, *[tool["description"]] * 2, *tool["examples"], *asked])

        index = bm25s.BM25()
        index.index([_terms(text(tool)) for tool in self.tools], show_progress=False)
        return index


def distinct_titles(tools: list[Json]) -> dict[str, str]:
    """By name. A drop-down tells its options apart only by their words, as people do."""
    titles = {tool["name"]: tool["title"] for tool in tools}
    for more in ("description", "name"):
        counts = Counter(titles.values())
        alike = (tool for tool in tools if counts[titles[tool["name"]]] > 1 and tool[more] != tool["title"])
        titles |= {tool["name"]: f"{tool['title']} ({tool[more]})" for tool in alike}
    return titles


def _terms(text: str) -> list[str]:
    return [_singular(word) for word in re.findall(r"[^\W_]+", fold(text))]


def _singular(word: str) -> str:
    """Rough, and the same for the query and the tools: "servidores" and "servidor", "clientes" and "cliente"."""
    if len(word) > 3 and word.endswith("s"):
        word = next(new for end, to in _PLURALS.items() if (new := re.sub(f"{end}$", to, word)) != word)
    return word.removesuffix("e") if len(word) > 3 else word
