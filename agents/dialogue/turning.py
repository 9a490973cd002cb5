"""Whether a message goes on with the call in hand, or turns to a new command."""

import re
from collections.abc import Mapping, Sequence

from despachante.agents.calls import Call, Doubt, Interpretation
from despachante.agents.command import Command
from despachante.agents.dialogue.fragments import without_cue
from despachante.agents.linking.memory import creates, subject
from despachante.agents.linking.references import Reference, parse
from despachante.agents.linking.verbs import opens_with_a_verb
from despachante.agents.linking.words import content
from despachante.languages import PHRASEBOOKS, in_any
from despachante.tools.tool import Tool, words
from despachante.values import fold

NEW_COMMAND = 0.8  # how surely a tool must serve a message for it to replace the call in hand
STEM = 3  # letters: "gere" and "gera"
ORDER = in_any(PHRASEBOOKS, lambda book: book.order)


def starts_afresh(
    fresh: Interpretation, call: Call, tools: Mapping[str, Tool], message: Command, earlier: str | None
) -> bool:
    """`fresh` is the message read as a command of its own."""
    core = without_cue(message)[0]
    has_a_verb = opens_with_a_verb(core, [tools[one.name] for one in fresh.calls])
    # However unsure the router is, another tool's verb and its values are no answer.
    others = [tools[one.name] for one in fresh.calls if one.evidence] + [tools[name] for name in fresh.suggestions]
    if opens_with_a_verb(core, others) and not opens_with_a_verb(core, [tools[call.name]]):
        return True
    if not is_served(fresh) or (not has_a_verb and _only_a_value(fresh, message)):
        return False
    return any(other.name != call.name for other in fresh.calls) or _gives_an_order(message, tools[call.name], earlier)


def goes_on(fresh: Interpretation, waiting: Sequence[Call], tools: Mapping[str, Tool]) -> bool:
    """ "Assign it to Ana", while a new ticket waits for its yes, is a further step of that plan."""
    made = [entity for call in waiting if (entity := creates(tools[call.name]))]

    def points_at_it(call: Call) -> bool:
        main = subject(tools[call.name])
        if not (main and main.entity in made and isinstance(mention := call.mentions.get(main.name), str)):
            return False
        return main.entity is not None and parse(mention, main.entity, fresh.trace["language"]) == Reference()

    return bool(fresh.calls) and all(map(points_at_it, fresh.calls))


def carried_over(fresh: Interpretation, amended: Call) -> list[Doubt]:
    """A reply that would do as a whole command may not mean to keep what was said before it."""
    if not is_served(fresh) or fresh.calls[0].missing or not fresh.calls[0].evidence:
        return []
    return [Doubt("kept", said.text) for name, said in amended.evidence.items() if name not in fresh.calls[0].values]


def takes_back(text: str) -> bool:
    """ "No, 200" is meant in place of the last call, and "and in Busan?" beside it. In any language."""
    return any(re.search(book.correction, fold(text)) for book in PHRASEBOOKS.values())


def is_served(fresh: Interpretation) -> bool:
    return bool(fresh.calls) and max(part["served"] for part in fresh.trace["parts"]) >= NEW_COMMAND


def _only_a_value(fresh: Interpretation, message: Command) -> bool:
    """ "No, Helena Souza" corrects a name, though some tool would look her up."""
    core = without_cue(message)[0].text.strip(" .!?")
    said = ((call, name, one.text) for call in fresh.calls for name, one in call.evidence.items())
    return any(
        core == text or (name in call.mentions and not content(core.replace(text, " "), message.language))
        for call, name, text in said
    )


def _gives_an_order(message: Command, tool: Tool, earlier: str | None) -> bool:
    """It has the verb of a command for this tool, and is not just "I want April"."""
    text = fold(message.text)
    if re.fullmatch(ORDER, text):
        return True
    own = [_words(one) for one in (tool.description, words(tool.name), earlier or "", *tool.examples)]
    verb, *rest = _words(text) or [""]
    named = {word for one in own[:2] for word in one[1:]}
    return any(one[0][:STEM] == verb[:STEM] for one in own if one) and not named.isdisjoint(rest)


def _words(text: str) -> list[str]:
    return re.findall(rf"[^\W\d]{{{STEM},}}", fold(text))
