"""The corrections that staff have made, in two case files: those to review, and those accepted."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from despachante.frontend.state.client import Json

Pile = Literal["new", "accepted"]


@dataclass(frozen=True)
class Corrections:
    folder: Path

    def lines(self, pile: Pile) -> list[str]:
        """As they are in the file, which may have been edited by hand."""
        try:
            text = self._path(pile).read_text("utf-8-sig", "surrogateescape")
        except FileNotFoundError:
            return []
        return [line for line in text.split("\n") if line.strip()]

    def add(self, case: Json) -> None:
        with self._lock():
            self._write("new", [*self.lines("new"), json.dumps(case, ensure_ascii=False)])

    def settle(self, line: str, pile: Pile, *, accept: bool) -> None:
        """Takes a line off its pile. Somebody else may have done so already."""
        with self._lock():
            if line in (lines := self.lines(pile)):
                if accept:
                    self._write("accepted", [*self.lines("accepted"), line])
                self._write(pile, [one for one in lines if one != line])

    def _path(self, pile: Pile) -> Path:
        return self.folder / f"{pile}.jsonl"

    def _lock(self) -> FileLock:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / ".lock", timeout=5)

    def _write(self, pile: Pile, lines: list[str]) -> None:
        partial = self.folder / ".writing"
        partial.write_text("".join(f"{line}\n" for line in dict.fromkeys(lines)), "utf-8", "surrogateescape")
        partial.replace(self._path(pile))
