"""When a question about rows can be read in only one way, whatever the reader's confidence."""

from collections.abc import Mapping

from despachante.agents.answering.questions.rewording import gives_one
from despachante.agents.answering.questions.taking import Knows, names_option
from despachante.agents.answering.questions.tokens import OPERATIONS, Sentence
from despachante.agents.answering.rows.cells import items
from despachante.agents.answering.vocabulary import Vocabulary, tools_about
from despachante.agents.calls import Call
from despachante.agents.replies.meanings import meaning_of
from despachante.tools.tool import Requirement, Tool


def is_spelled_out(call: Call, tools: Mapping[str, Tool], sentence: Sentence, knows: Knows) -> bool:
    """It names rows that only this tool lists, and each other word is a question or fits only one requirement.

    A low confidence then tells only that the reader has not met such words, and the answer says what it read.
    """
    tool, language = tools[call.name], sentence.language
    vocabulary, words = Vocabulary.of(tool, language), sentence.of_kind("word", "verb", "number")
    nouns = [one for one in words if vocabulary.is_subject(one.plain) and not one.marks - {"of", "having"}]
    marked = (one for one in words if one.kind == "word" and one.marks & {"negation", "having", "by"})
    fields = [one for one in marked if meaning_of(one.plain, language)]
    rest = [one for one in words if one not in (*nouns, *fields) and not (one.kind == "number" and one.bound)]
    if rest or not (fields or sentence.of_kind(*OPERATIONS, "overdue")) or not tool.returns or gives_one(tool):
        return False
    listers = {one.name for noun in nouns for one in tools_about(noun.plain, tools.values(), language)}
    given = [one for one in tool.requirements if one.name in call.evidence]
    alone = {name for name in listers if not gives_one(tools[name])} == {tool.name}
    return alone and all(_has_no_rival(one, call, tool, language, knows) for one in given)


def _has_no_rival(requirement: Requirement, call: Call, tool: Tool, language: str, knows: Knows) -> bool:
    """Marina may be the customer or the seller, and the assignee or the author."""
    if not (requirement.entity or requirement.options):
        return False
    said = items(call.values.get(requirement.name)) if requirement.entity else [call.evidence[requirement.name].text]
    return not any(
        knows(call, other, str(words)) or any(names_option(str(words), one, language) for one in other.options)
        for other in tool.requirements
        if other is not requirement
        for words in said
    )
