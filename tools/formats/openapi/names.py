"""A name and a one-sentence description for each operation, no two alike."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile

from despachante.tools.formats.openapi.spec import Operation
from despachante.tools.formats.wording import WORDING, worded
from despachante.tools.prose import first_sentence, shorten
from despachante.tools.tool import words
from despachante.tools.transports.request import PLACEHOLDER
from despachante.values import fold, written_in

_MOST_LETTERS = 64  # OpenAI's limit on a name
_MOST_WORDS = 6
_LONGEST_DESCRIPTION = 160
_SMALL_WORDS, _DANGLING = re.compile(worded("small")), re.compile(worded("dangling"))


def slug(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", fold(words(text))))


def name_all(operations: Sequence[Operation]) -> list[str]:
    wording = WORDING[written_in(" ".join(str(one.node.get("summary", "")) for one in operations))]
    folders = [one.path.strip("/").split("/")[:-1] for one in operations]
    shared = len(list(takewhile(lambda steps: len(set(steps)) == 1, zip(*folders, strict=False))))  # such as /api/v1

    def place(one: Operation) -> str:
        return slug(PLACEHOLDER.sub("", " ".join(one.path.strip("/").split("/")[shared:])))

    def by(one: Operation) -> str:
        slots = PLACEHOLDER.findall(one.path)
        return f"{wording.by}_{slug(slots[-1])}" if slots else ""

    def verb(one: Operation) -> str:
        return wording.verbs.get(one.method, one.method.lower())

    def first_choice(one: Operation) -> str:
        given, summary = _identifier(one), slug(first_sentence(one.node.get("summary"))).split("_")
        if len(given) > 3 and not re.search(r"_\d+$", given):  # `pj` and `cnep_1` say less than their paths
            return given
        if not given and any(summary):
            return _head([word for word in summary if not _SMALL_WORDS.fullmatch(word)] or summary)
        return "_".join(filter(None, [verb(one), place(one), by(one)]))

    names = [first_choice(one) for one in operations]
    for mark in (by, place, verb):
        names = _told_apart(names, operations, mark, "{}_{}")
    unique: list[str] = []
    for name in names:
        choices = (name[:_MOST_LETTERS], *(f"{name[: _MOST_LETTERS - 5]}_{n}" for n in range(2, len(unique) + 2)))
        unique.append(next(choice for choice in choices if choice not in unique))
    return unique


def describe_all(operations: Sequence[Operation], names: Sequence[str]) -> list[str]:
    texts = [_description(one, name) for one, name in zip(operations, names, strict=True)]
    return _told_apart(texts, operations, lambda one: ", ".join(one.tags), "{} ({})")


def _head(summary: list[str]) -> str:
    dangling = bool(_DANGLING.fullmatch(summary[:_MOST_WORDS][-1]))
    return "_".join(summary[: _MOST_WORDS + dangling])


def _description(operation: Operation, name: str) -> str:
    summary, longer = (first_sentence(operation.node.get(key)) for key in ("summary", "description"))
    # FastAPI makes a summary out of the function's name, and a description out of its docstring.
    generated = summary.istitle() and slug(summary) == slug(name)
    spelled = words(name.replace("-", " ")).capitalize()
    return shorten((longer if generated else "") or summary or longer or spelled, _LONGEST_DESCRIPTION)


def _identifier(operation: Operation) -> str:
    given = str(operation.node.get("operationId") or "")
    # FastAPI appends the path and the method, and Springfox the method.
    given = given.removesuffix(re.sub(r"\W", "_", operation.path) + "_" + operation.method.lower())
    given = re.sub(r"Using(?:GET|POST|PUT|PATCH|DELETE)(?=(_\d+)?$)", "", given)
    return re.sub(r"[^\w-]+", "_", given).strip("_")


def _told_apart(
    texts: list[str], operations: Sequence[Operation], mark: Callable[[Operation], str], layout: str
) -> list[str]:
    """Add a mark to equal texts, where their marks differ."""
    marked = [(text, mark(one)) for text, one in zip(texts, operations, strict=True)]
    kinds = Counter(text for text, _ in set(marked))
    return [layout.format(text, own) if own and kinds[text] > 1 else text for text, own in marked]
