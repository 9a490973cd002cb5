"""Whether a text states a value, by the reader's own scores.

A command is taken to be meant for its tool, so the pipeline leans towards filling what is required. A text may be about
anything, and there that lean makes an age of "bought 3 apples".
"""

from collections.abc import Mapping

from despachante.agents.calls import Call, Evidence
from despachante.agents.conversation import Caller, Message, State
from despachante.agents.dialogue.agent import Agent
from despachante.agents.dialogue.turn import Turn
from despachante.agents.filling.assignment import CHOICES, Slot
from despachante.agents.filling.candidate import Candidate
from despachante.agents.filling.candidates import total
from despachante.agents.interpreting.fill import Resolution
from despachante.agents.modifiers.items import unfolded
from despachante.agents.replies.wording import question
from despachante.languages import PHRASEBOOKS
from despachante.service.chat.bodies import Answer
from despachante.tools.tool import Tool
from despachante.values import NUMBERS

CLEAR, LIKELY = 2.0, 1.0  # log-odds against "not said"
FITS = 4.0  # log-odds that the text is of the kind that the schema describes


def scored(agent: Agent, tool: Tool, text: str) -> Resolution:
    """With a slot for each field of a list's items."""
    command = Turn(agent, [tool], State(), Message(text), Caller()).command(text)
    return agent.interpreter.resolve(command, unfolded(tool, command), {})


def asking_for(names: list[str], tool: Tool, language: str) -> Answer:
    return Answer("needs_input", question(Call(tool.name, missing=names), tool, PHRASEBOOKS[language]))


def unsaid(resolution: Resolution) -> set[str]:
    """The optional requirements that were given a value which the reader thinks is none."""
    optional = (slot for slot in resolution.slots if slot.taken and not slot.requirement.required)
    return {slot.requirement.name for slot in optional if all(_score(one, slot) < 0 for one in slot.taken)}


def unstated(evidence: Mapping[str, Evidence], resolution: Resolution) -> list[str]:
    """Of the requirements that these words gave a value, those for which the reader doesn't vouch."""
    return [name for name, words in evidence.items() if not _is_stated(name, words, resolution)]


def guessed_numbers(evidence: Mapping[str, Evidence], resolution: Resolution) -> list[str]:
    """For a tool that was named, and so was never asked whether it serves the command. A bare value is meant for it."""
    if (resolution.reading.fit or 0.0) >= FITS:
        return []
    numbers = {one.name for one in resolution.tool.requirements if one.required and one.type in NUMBERS}
    whole = resolution.command.sent.strip()
    return unstated({name: one for name, one in evidence.items() if name in numbers and one.text != whole}, resolution)


def _is_stated(name: str, evidence: Evidence, resolution: Resolution) -> bool:
    def among_the_words(one: Candidate) -> bool:
        words = resolution.command.evidence(one.start, one.end)
        return words.start < evidence.end and evidence.start < words.end

    found = []
    for slot in resolution.slots:
        taken = [*filter(among_the_words, slot.taken)]
        if slot.requirement.name == name:
            found += [(one, slot) for one in taken or [*filter(among_the_words, slot.candidates)][:1]]
        elif slot.requirement.name.startswith(f"{name}."):  # a field of a list's items
            found += [(one, slot) for one in taken]
    return bool(found) and all(_score(one, slot) >= _needed(slot, resolution) for one, slot in found)


def _score(candidate: Candidate, slot: Slot) -> float:
    if slot.requirement.type in CHOICES:
        return candidate.features.get("choice", candidate.score)
    # Doubt about a text's edges is no doubt that it was said.
    spans = [] if candidate.match else [one for one in slot.candidates if one.overlaps(candidate)]
    return total(one.features.get("score", one.score) for one in spans or [candidate])


def _needed(slot: Slot, resolution: Resolution) -> float:
    """Any number looks like an answer. Other words need less, in a text that is plainly about the schema."""
    if slot.requirement.type in CHOICES:
        return LIKELY
    return 0.0 if slot.requirement.type not in NUMBERS and (resolution.reading.fit or 0.0) >= FITS else CLEAR
