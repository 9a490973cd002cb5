"""`eval CASES`: scores a catalog on the integrator's own cases. Nothing is sent to any system."""

from collections import Counter
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track
from rich.table import Table

from despachante.console.commands.talk import start_agent
from despachante.console.exits import Exit
from despachante.console.output.terminal import plain, print_json, tell
from despachante.service.catalog import open_catalog
from despachante.settings import Settings
from despachante.training.evaluation.cases import read_cases
from despachante.training.evaluation.scoring import Outcome, attempt, by_kind


def run(settings: Settings, file: Path, min_exact: float, as_json: bool) -> Exit:
    with open_catalog(settings) as catalog:
        cases = read_cases(file, catalog)
    agent, remarks = start_agent(settings, catalog, "en"), Console(stderr=True)
    steps = track(cases, "", console=remarks, transient=True, disable=not remarks.is_terminal)
    outcomes = [attempt(agent, case) for case in steps]
    confused = Counter(pair for outcome in outcomes for pair in outcome.confusions).most_common()
    report: dict[str, Any] = {
        "figures": by_kind(outcomes),
        "confused": [{"expected": wanted, "got": given, "times": times} for (wanted, given), times in confused],
        "misses": [_miss(outcome) for outcome in outcomes if not outcome.exact],
    }
    if as_json:
        print_json(report)
    else:
        _show(report)
    if (exact := report["figures"]["all"]["exact"]) < min_exact:
        tell(f"exact is {exact}, under the threshold of {min_exact:g}.")
        return Exit.FAILED
    return Exit.OK


def _miss(outcome: Outcome) -> dict[str, Any]:
    return {
        "line": outcome.case.line,
        "command": outcome.case.command,
        "expected": [call.model_dump() for call in outcome.case.expect],
        "status": outcome.reply.status,
        "got": [{"name": c.name, "arguments": c.arguments, "missing": c.missing} for c in outcome.reply.calls],
    }


def _show(report: dict[str, Any]) -> None:
    console = Console()
    for miss in report["misses"]:
        console.print(plain(f"line {miss['line']}: {miss['command']}", "bold"), soft_wrap=True)
        for side, title in (("expected", "expected"), ("got", f"got ({miss['status']})")):
            calls = [
                f"{c['name']} {c['arguments']}" + (f", missing {c['missing']}" if c["missing"] else "")
                for c in miss[side]
            ]
            console.print(plain(f"  {title}: {'; '.join(calls) or 'no call'}"), soft_wrap=True)
    for rows in (report["confused"], [{"kind": kind} | row for kind, row in report["figures"].items()]):
        if rows:
            table = Table(*rows[0])
            for row in rows:
                table.add_row(*(plain("-" if cell is None else str(cell)) for cell in row.values()))
            console.print(table)
