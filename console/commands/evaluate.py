"""`eval CASES`: scores a catalog on the integrator's own cases. No write is ever sent."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track
from rich.table import Table

from despachante.agents.dialogue.agent import Agent
from despachante.console.commands.records import console_store
from despachante.console.commands.session import start_agent
from despachante.console.exits import Exit
from despachante.console.output.terminal import plain, print_json, tell
from despachante.service.catalog import open_catalog
from despachante.settings import Settings
from despachante.tools.tool import Tool
from despachante.training.evaluation.cases import Case, lend_examples, read_cases
from despachante.training.evaluation.scoring import Outcome, attempt, by_kind, figures


def run(settings: Settings, file: Path, min_exact: float, as_json: bool, look_up: bool, examples: int) -> Exit:
    with open_catalog(settings) as catalog, ExitStack() as stack:
        cases = read_cases(file, catalog)
        taught, cases = lend_examples(cases, catalog, examples) if examples else (catalog, cases)
        agent = start_agent(settings, taught, "en")
        if look_up:  # what reaches a system is audited
            agent = replace(agent, audit=stack.enter_context(console_store(settings)).audit)
        plainly = _score(agent, cases, look_up) if examples else []
        outcomes = _score(agent, [_over(taught, one) if one.tools is catalog else one for one in cases], look_up)
    confused = Counter(pair for outcome in outcomes for pair in outcome.confusions).most_common()
    report: dict[str, Any] = {
        "figures": by_kind(outcomes),
        "confused": [{"expected": wanted, "got": given, "times": times} for (wanted, given), times in confused],
        "misses": [_miss(outcome) for outcome in outcomes if not outcome.exact],
    }
    if examples:
        report["without_examples"] = figures(plainly)
    if as_json:
        print_json(report)
    else:
        _show(report)
    if (exact := report["figures"]["all"]["exact"]) < min_exact:
        tell(f"exact is {exact}, under the threshold of {min_exact:g}.")
        return Exit.FAILED
    return Exit.OK


def _score(agent: Agent, cases: list[Case], look_up: bool) -> list[Outcome]:
    remarks = Console(stderr=True)
    steps = track(cases, "", console=remarks, transient=True, disable=not remarks.is_terminal)
    return [attempt(agent, case, look_up) for case in steps]


def _over(tools: list[Tool], case: Case) -> Case:
    return replace(case, tools=tools, then=tuple(replace(turn, tools=tools) for turn in case.then))


def _miss(outcome: Outcome) -> dict[str, Any]:
    return {
        "line": outcome.case.line,
        **({"earlier": outcome.earlier} if outcome.earlier else {}),
        "command": outcome.case.command,
        "expected": [call.model_dump() for call in outcome.case.expect],
        "status": outcome.reply.status,
        "got": [{"name": c.name, "arguments": c.arguments, "missing": c.missing} for c in outcome.reply.calls],
    }


def _show(report: dict[str, Any]) -> None:
    console = Console()
    for miss in report["misses"]:
        said = " → ".join([*miss.get("earlier", ()), miss["command"]])
        console.print(plain(f"line {miss['line']}: {said}", "bold"), soft_wrap=True)
        for side, title in (("expected", "expected"), ("got", f"got ({miss['status']})")):
            calls = [
                f"{c['name']} {c['arguments']}" + (f", missing {c['missing']}" if c["missing"] else "")
                for c in miss[side]
            ]
            console.print(plain(f"  {title}: {'; '.join(calls) or 'no call'}"), soft_wrap=True)
    kinds = [{"kind": kind} | row for kind, row in report["figures"].items()]
    kinds += [{"kind": "all, without examples"} | report["without_examples"]] if "without_examples" in report else []
    for rows in (report["confused"], kinds):
        if rows:
            table = Table(*rows[0])
            for row in rows:
                table.add_row(*(plain("-" if cell is None else str(cell)) for cell in row.values()))
            console.print(table)
