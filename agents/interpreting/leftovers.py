"""Values that a command states and that no requirement took."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from despachante.agents.command import Command
from despachante.agents.filling.assignment import CHOICES
from despachante.agents.filling.candidate import Candidate
from despachante.agents.interpreting.fill import Resolution
from despachante.agents.interpreting.opposites import opposites
from despachante.agents.modifiers.strays import named_and_free
from despachante.languages import HINTS, PHRASEBOOKS
from despachante.models.inputs.reading import Span
from despachante.tools.tool import words
from despachante.values import fold

FAINTLY_STATED, FAINTLY_CHOSEN = -1.0, -5.0  # log-odds


def leftovers(resolution: Resolution) -> list[str]:
    command, tool = resolution.command, resolution.tool
    used = [one for slot in resolution.slots for one in slot.taken]
    today = command.now.date().isoformat()  # "today" is what a tool with no date does anyway
    # A word that may be no date at all still counts where a date was asked for and none was taken.
    wanted = any(slot.requirement.type in ("date", "datetime") and not slot.taken for slot in resolution.slots)
    stated = [m for m in command.find("date") if m.value != today and (wanted or not m.doubtful)]
    if any(slot.requirement.type == "uf" and not slot.taken for slot in resolution.slots):
        stated += [m for m in command.find("uf") if not m.doubtful]
    stated += command.find("email") + [m for m in command.find("time") if not m.doubtful]
    # "One" is also an article, and a spelled ordinal or a syllable is seldom meant as a value.
    stated += [
        m for m in command.find("number") if re.search(r"\d", m.text) or ((m.value != 1 or m.unit) and not m.doubtful)
    ]
    own_words = fold(tool.own_words)
    found: list[str] = []
    end = 0
    for match in sorted(stated, key=lambda match: (match.start, -match.end)):
        taken = match.start < end or any(candidate.overlaps(match) for candidate in used)
        if not taken and not re.search(rf"(?<!\w){re.escape(fold(match.text))}(?!\d)", own_words):
            found.append(match.text)
        end = max(end, match.end)
    offsets = _lost_offsets(resolution)
    found = [text for text in found if not any(offset.startswith(f"{text} ") for offset in offsets)]
    return (
        found
        + offsets
        + _lost_years(resolution)
        + _lost_options(resolution)
        + opposites(resolution)
        + resolution.ignored
    )


def _lost_offsets(resolution: Resolution) -> list[str]:
    """ "A week from Friday" holds two dates. Where Friday was taken, something has to take the week."""
    command, used = resolution.command, [one for slot in resolution.slots for one in slot.taken]
    days = [one for slot in resolution.slots if slot.requirement.type == "date" for one in slot.taken]
    gaps = [(m.start, day.start) for day in days for m in command.find("date") if m.start < day.start < m.end]
    return [command.text[a:b].strip() for a, b in gaps if not any(one.start < b and a < one.end for one in used)]


def _lost_years(resolution: Resolution) -> list[str]:
    """ "May 2019" is read as a month whole, so its year would vanish where nothing asks for one."""
    taken = [(slot.requirement.type, one) for slot in resolution.slots for one in slot.taken]
    lost = []
    for year in resolution.command.find("year"):
        whole = next((d for d in resolution.command.find("date") if d.start <= year.start < d.end), year)
        takers = [(kind, str(one.value)) for kind, one in taken if one.overlaps(whole)]
        vanished = takers and all(kind == "month" and str(year.value) not in value for kind, value in takers)
        lost += [year.text] if vanished and year.value != resolution.command.now.year else []
    return lost


def _lost_options(resolution: Resolution) -> list[str]:
    """Options that the command names in so many words, for a requirement that took none."""
    text, tool, slots = resolution.command.text, resolution.tool, resolution.slots
    offered = (one for slot in slots if not slot.taken for one in named_and_free(slot, slots))
    named = (text[one.start : one.end] for one in offered if one.score > FAINTLY_CHOSEN)
    return [said for said in named if _stems(said) - _stems(f"{words(tool.name)} {tool.description}")]


def unaccounted(resolution: Resolution) -> list[Span]:
    """Stretches of words that the reader takes for values, and that neither a value nor the tool's own words cover."""
    text, tool = resolution.command.text, resolution.tool
    taken = [(slot.requirement.type in CHOICES, one) for slot in resolution.slots for one in slot.taken]
    known = _stems(" ".join([words(tool.name), tool.own_words, *tool.glossary, *map(str, tool.fixed.values())]))
    known |= _stems(" ".join(tool.examples)) if not resolution.slots else set()
    found = []
    for stated, own in groupby(resolution.reading.stated, key=lambda word: word.score > FAINTLY_STATED):
        run = list(own)
        start, end = run[0].start, run[-1].end
        # The edges of the words that show a choice are a matter of taste.
        if stated and not any(choice and one.start < end and start < one.end for choice, one in taken):
            free = (word for word in run if not any(one.start < word.end and word.start < one.end for _, one in taken))
            found += [word for word in free if _stems(text[word.start : word.end]) - known]
    stretches: list[Span] = []
    for word in found:
        if stretches and not _stems(text[stretches[-1].end : word.start]):
            last = stretches.pop()
            word = Span(last.start, word.end, max(last.score, word.score))
        stretches.append(word)
    return stretches


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w+", fold(text)) if not re.fullmatch(HINTS.function_word, word)}


def other_words(message: Command, values: Iterable[Candidate], expected: str) -> Sequence[re.Match[str]]:
    """The words that are neither in a value, nor fillers, nor among those expected."""
    phrases, text = PHRASEBOOKS[message.language], message.folded
    for value in values:
        text = text[: value.start] + " " * (value.end - value.start) + text[value.end :]
    text = re.sub(rf"(?<!\w)(?:{phrases.courtesy})(?!\w)", lambda found: " " * len(found[0]), text)
    known = set(re.findall(r"\w+", fold(expected)))
    words = re.finditer(r"\w+", text)
    return [word for word in words if word[0] not in known and not re.fullmatch(phrases.fillers, word[0])]
