"""Scores the agent on cases. docs/evaluation.md defines the figures."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from despachante.agents.conversation import Caller, Message, Reply, ShownCall, State
from despachante.agents.dialogue.agent import Agent
from despachante.training.evaluation.cases import Case, Expected

NO_TOOL = "(no tool)"
PUNCTUATION_COUNTS = re.compile(r"\d{4}-\d\d-\d\d|\S+@\S+|-\d[\d.,]*|\d+[.,]\d\d?")


@dataclass
class Outcome:
    case: Case
    reply: Reply
    earlier: tuple[str, ...] = ()  # the messages before it, in a conversation

    @property
    def runnable(self) -> bool:
        return bool(self.case.expect) and not any(call.missing for call in self.case.expect)

    @property
    def right_tools(self) -> bool:
        return not self.confusions

    @property
    def confusions(self) -> list[tuple[str, str]]:
        """Pairs of the tool expected and the tool given in its place."""
        wanted, given = Counter(c.name for c in self.case.expect), Counter(c.name for c in self.reply.calls)
        lacking, extra = list((wanted - given).elements()), list((given - wanted).elements())
        size = max(len(lacking), len(extra))
        return list(zip((lacking + [NO_TOOL] * size)[:size], extra + [NO_TOOL] * size, strict=False))

    @property
    def exact(self) -> bool:
        return self.right_tools and self._pair_up(self.case.expect, self.reply.calls)

    def _pair_up(self, wanted: Sequence[Expected], given: Sequence[ShownCall]) -> bool:
        return not wanted or any(
            self._fits(call, wanted[0]) and self._pair_up(wanted[1:], [*given[:at], *given[at + 1 :]])
            for at, call in enumerate(given)
        )

    def _fits(self, call: ShownCall, wanted: Expected) -> bool:
        if (call.name, set(call.missing)) != (wanted.name, set(wanted.missing)):
            return False
        schemas = next(tool.schema for tool in self.case.tools if tool.name == call.name).get("properties", {})
        accepted = {
            name: [*values, schemas.get(name, {}).get("default")] if None in values else values
            for name, values in (dict.fromkeys(call.arguments, [None]) | wanted.arguments).items()  # noqa: RUF024
        }
        return same(call.arguments, accepted)


def same(given: Any, wanted: Any) -> bool:
    """Whether a value is an accepted one. An accepted object lists the accepted values of each field."""
    if isinstance(wanted, dict) and isinstance(given, dict):
        fields = {name: values if isinstance(values, list) else [values] for name, values in wanted.items()}
        return all(any(same(given.get(name), one) for one in fields.get(name, [None])) for name in {*given, *wanted})
    if isinstance(wanted, list) and isinstance(given, list):
        return len(given) == len(wanted) and all(map(same, given, wanted))
    if isinstance(wanted, str) and isinstance(given, str):
        strict = PUNCTUATION_COUNTS.fullmatch(given) or PUNCTUATION_COUNTS.fullmatch(wanted)
        forms = {unicodedata.normalize("NFC", text).casefold() for text in (given, wanted)}
        return len(forms if strict else {re.sub(r"""[\s,./\-_*^'"]""", "", form) for form in forms}) == 1
    return isinstance(given, bool) == isinstance(wanted, bool) and bool(given == wanted)


def attempt(agent: Agent, case: Case, look_up: bool = False) -> Outcome:
    """A conversation's outcome is that of its first wrong turn, or else of its last."""
    if not case.then:
        return Outcome(case, agent.interpret(_message(case, look_up), case.tools))
    agent, state, turns = replace(agent, catalog=case.tools), State(), (case, *case.then)
    for at, turn in enumerate(turns):
        message, before = _message(turn, look_up), state
        state, reply = agent.turn(before, replace(message, dry_run=True), Caller())
        outcome = Outcome(turn, reply, tuple(one.command for one in turns[:at]))
        if not outcome.exact:
            break
        if look_up and at + 1 < len(turns) and _only_reads(reply):
            state = _after_reading(agent, before, message)
    return outcome


def _message(case: Case, look_up: bool) -> Message:
    return Message(case.command, tool=case.tool, now=case.now, look_up=look_up)


def _only_reads(reply: Reply) -> bool:
    return reply.status in ("ready", "unsure") and all(call.effect == "read" for call in reply.calls)


def _after_reading(agent: Agent, state: State, message: Message) -> State:
    """Runs a turn of reads, so that the next one can speak of its rows. A write would wait for a yes, and get none."""
    state, reply = agent.turn(state, message, Caller())
    if reply.pending and _only_reads(reply):
        state, _ = agent.turn(state, Message(confirm=reply.pending, now=message.now), Caller())
    return state


def figures(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    def share(part: int, whole: int) -> float | None:
        return round(100 * part / whole, 1) if whole else None

    ready = [outcome for outcome in outcomes if outcome.reply.status == "ready"]
    return {
        "cases": len(outcomes),
        "exact": share(sum(outcome.exact for outcome in outcomes), len(outcomes)),
        "tool": share(sum(outcome.right_tools for outcome in outcomes), len(outcomes)),
        "hands_free": share(sum(outcome.exact for outcome in ready), sum(outcome.runnable for outcome in outcomes)),
        "wrong_ready": share(sum(not outcome.exact for outcome in ready), len(ready)),
    }


def by_kind(outcomes: Sequence[Outcome]) -> dict[str, dict[str, float | None]]:
    kinds = dict.fromkeys(outcome.case.kind for outcome in outcomes)
    return {"all": figures(outcomes)} | {k: figures([one for one in outcomes if one.case.kind == k]) for k in kinds}
