"""A reply in Markdown. What a user or a system wrote stays text: it makes no link, image, HTML or heading."""

import re
from collections.abc import Iterator, Sequence

from despachante.agents.conversation import Reply
from despachante.agents.views import Table

# A link definition that nothing refers to, which Markdown doesn't draw.
MARK = re.compile(r"\[//\]: # \(despachante ([\w-]{32})\)", re.ASCII)
# `]` needs no escape, and some front ends take `\[…\]`, like `$…$`, for a formula.
_SPECIAL = re.compile(r"[\\`*\[<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+=-]")
_ITEM = re.compile(r"(?P<indent> *)(?:(?P<number>\d{1,3})\. |(?P<dash>- ))?(?P<text>.*)")


def marked(text: str, key: str) -> str:
    return f"{text}\n\n[//]: # (despachante {key})"


def in_markdown(reply: Reply) -> str:
    """The reply's own message, with tables in place of the lines that stand for them."""
    blocks, rest = list[str](), reply.message
    for result in reply.results:
        if (answer := result.answer) and answer.tables and result.message in rest:
            before, _, rest = rest.partition(result.message)
            tables = (block for table in answer.tables for block in _table(table))
            blocks += [_prose(before + answer.heading), *tables, _prose(answer.note)]
    return "\n\n".join(filter(None, [*blocks, _prose(rest)]))


def escaped(text: str) -> str:
    text = _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)


def _prose(text: str) -> str:
    """Indented, dashed and numbered lines are lists, and each other line is a paragraph."""
    written, count, inset = list[str](), 0, 0
    for line in filter(str.strip, text.splitlines()):
        item = _ITEM.fullmatch(line)
        assert item
        # Markdown numbers a list by itself, so only a line that has the right number can be an item.
        if item["number"] and not item["indent"] and int(item["number"]) in (1, count + 1):
            count, inset = int(item["number"]), len(item["number"]) + 2
            written.append(f"{count}. {escaped(item['text'])}")
        elif item["indent"]:
            written.append(f"{' ' * inset}- {escaped(item['text'] if item['dash'] else line)}")
        elif item["dash"]:
            count, inset = 0, 2
            written.append(f"- {escaped(item['text'])}")
        else:
            count = inset = 0
            written += ["", escaped(line), ""]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(written)).strip()


def _table(table: Table) -> Iterator[str]:
    if table.title.strip():
        yield f"**{escaped(table.title)}**"
    if table.record:
        fields = (field for row in table.rows for field in zip(table.columns, row, strict=True))
        yield "\n".join(f"- {escaped(f'{label}: {cell}')}" for label, cell in fields)
    elif table.rows:
        yield "\n".join([_row(table.columns), "|" + " --- |" * len(table.columns), *map(_row, table.rows)])


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(escaped, cells))} |"
