"""`tools learn`: accepted corrections and confirmed commands become the catalog's examples. No tool is called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rich.console import Console

from despachante.agents.dialogue.agent import Agent
from despachante.console.commands.records import console_store
from despachante.console.commands.session import start_agent
from despachante.console.exits import Exit
from despachante.console.output.terminal import plain, read_line, tell
from despachante.service.catalog import DEMO_CATALOG
from despachante.settings import Settings, environment
from despachante.tools.catalogs.catalog import read_catalog
from despachante.tools.catalogs.learning import MOST_EXAMPLES, Addition, Draft
from despachante.tools.errors import CatalogError
from despachante.tools.tool import Tool
from despachante.tools.toolbox import Toolbox
from despachante.training.evaluation.cases import Case, read_cases
from despachante.training.teaching.confirmed import confirmed
from despachante.training.teaching.proposing import LeftOutError, Proposer, check_against_catalog, is_among, wording

NOUNS = {"examples": "example", "counter_examples": "counter-example"}


@dataclass
class Learner:
    agent: Agent
    tools: Toolbox  # with what has been added
    draft: Draft
    added: list[tuple[Path, Addition]] = field(default_factory=list)
    faults: set[str] = field(default_factory=set)  # of files that can't take an example

    def take_cases(self, cases: dict[str, Case]) -> dict[str, str]:
        """Gives why some were left out. New examples change which tool takes a command, so it goes on until none do."""
        left_out, before = dict[str, str](), -1
        while before < len(self.added):
            before, proposer = len(self.added), Proposer(self.agent, self.tools)
            for place, case in cases.items():
                try:
                    reasons = [self._add(one) for one in proposer.additions(case)]
                except LeftOutError as error:
                    reasons = [str(error)]
                if reason := next(filter(None, reasons), None):
                    left_out[place] = reason
        return left_out

    def offer(self, cases: Sequence[Case], *, asking: bool) -> Counter[str]:
        left_out, proposer = Counter[str](), Proposer(self.agent, self.tools)
        for case in cases:
            tool = self.tools.named[case.expect[0].name]
            if is_among(case.command, tool.examples):
                continue
            try:
                if len(tool.examples) >= MOST_EXAMPLES:  # before the models run, as an audit may be long
                    raise LeftOutError(_full(tool, "examples"))
                for one in proposer.additions(case):
                    if (answer := _ask(one) if asking else "y") == "q":
                        return left_out
                    if answer == "y" and (reason := self._add(one)):
                        left_out[reason] += 1
            except LeftOutError as error:
                left_out[str(error)] += 1
        return left_out

    def _add(self, addition: Addition) -> str | None:
        """Why it can't be added, if it can't."""
        tool = self.tools.named[addition.tool]
        # Commands that differ only in people's names have become one.
        if is_among(addition.command, getattr(tool, addition.key)):
            return None
        if addition.key == "examples":
            check_against_catalog(addition.command, self.tools, tool)
        if len(getattr(tool, addition.key)) >= MOST_EXAMPLES:
            return _full(tool, addition.key)
        try:
            self.added.append((self.draft.add(addition, tool), addition))
        except CatalogError as error:
            self.faults.add(str(error))
            return f"the file of {tool.name} can't take it"
        self.tools = Toolbox.of([*self.tools, addition.to(tool)])
        return None


def run(settings: Settings, files: Sequence[Path], audit: bool, since: float | None, dry_run: bool) -> Exit:
    if not settings.catalog:
        cure = "Name your own with --catalog or DESPACHANTE_CATALOG."
        raise CatalogError("no catalog is configured, and the packaged demo is never edited", cure)
    catalog, audit = read_catalog(settings.catalog, environment()), audit or since is not None
    tools = Toolbox.of(catalog.tools)
    cases, left_out = _read(files or _accepted(settings), catalog.tools)
    offers, unfit = list[Case](), Counter[str]()
    if audit:
        with console_store(settings) as store:
            offers, unfit = confirmed(store.audit.export(since or 0.0), tools.named, settings.timezone)
    draft, added, faults = Draft(catalog.origins, environment(), DEMO_CATALOG.parent), [], set[str]()
    if cases or offers:
        learner = Learner(start_agent(settings, tools, "en"), tools, draft)
        left_out |= learner.take_cases(cases)
        if offers:
            unfit += learner.offer(_newest(offers, cases), asking=not dry_run)
            left_out |= learner.take_cases(cases) if learner.added else {}
        added, faults = learner.added, learner.faults
    for place, reason in left_out.items():
        tell(f"Left out: {place}: {reason}.", "yellow")
    for reason, times in unfit.most_common():
        tell(f"Left out: {times} of the audit's commands: {reason}.", "yellow")
    for fault in sorted(faults):
        tell(fault, "red")
    _show(added)
    if dry_run:
        draft.check()
    else:
        draft.save()
    done = f"Would add {len(added)}. Nothing was written." if dry_run else f"Added {len(added)}."
    tell(done if added else "Nothing to add.")
    return Exit.SETUP if faults else Exit.OK


def _accepted(settings: Settings) -> list[Path]:
    file = settings.data_dir / "corrections" / "accepted.jsonl"
    if file.exists() and file.stat().st_size:
        return [file]
    tell(f"No correction has been accepted on the page: {file} is missing or empty.", "dim")
    return []


def _read(files: Sequence[Path], catalog: list[Tool]) -> tuple[dict[str, Case], dict[str, str]]:
    """The cases by their place, and why others are left out. The last word on a command counts."""
    latest: dict[str, tuple[str, Case]] = {}
    left_out = {}
    for file in files:
        for case in read_cases(file, catalog):
            place, key = f"{file}, line {case.line}", wording(case.command)
            if case.tools is not catalog:
                left_out[place] = "it has tools of its own"
            elif case.then:  # its first command may also be a case by itself
                left_out[place] = "it took several turns"
            else:
                if key in latest and _names(latest[key][1]) != _names(case):
                    left_out[latest[key][0]] = f"{place} says otherwise"
                latest[key] = place, case
    return dict(latest.values()), left_out


def _names(case: Case) -> list[str]:
    return [call.name for call in case.expect]


def _newest(offers: Sequence[Case], cases: dict[str, Case]) -> list[Case]:
    """Each command once, the newest first, unless a case speaks of it."""
    settled = {wording(case.command) for case in cases.values()}
    newest: dict[str, Case] = {}
    for case in reversed(offers):
        newest.setdefault(wording(case.command), case)
    return [case for key, case in newest.items() if key not in settled]


def _full(tool: Tool, key: str) -> str:
    return f"{tool.name} has its {MOST_EXAMPLES} {NOUNS[key]}s"


def _ask(addition: Addition) -> str:
    """The end of the input accepts nothing more."""
    tell(f"{addition.tool}: {addition.written}", "bold")
    while True:
        tell("Add it, for every user of this tool to see? yes, no or quit (y/n/q)")
        if (answer := (read_line() or "q").lower()) in ("y", "yes", "n", "no", "q", "quit"):
            return answer[0]


def _show(added: Sequence[tuple[Path, Addition]]) -> None:
    console = Console()
    for file in dict.fromkeys(file for file, _ in added):
        console.print(plain(str(file), "bold"), soft_wrap=True)
        for one in sorted((one for own, one in added if own == file), key=lambda one: one.tool):
            console.print(plain(f"  {one.tool}: + {NOUNS[one.key]}: {one.written}"), soft_wrap=True)
