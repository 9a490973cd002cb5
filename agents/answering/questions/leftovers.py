"""The words that fitted no row: those that only ask for the list pass, and any other is a filter to refuse."""

from despachante.agents.answering.questions.filtering import Words
from despachante.agents.answering.questions.tokens import QUESTION_WORDS, Token, parse
from despachante.agents.answering.rows.sheet import Refusal
from despachante.agents.answering.vocabulary import all_forms
from despachante.agents.replies.meanings import QUESTIONS, forms, state_of

ROOT = 6  # letters that a verb shares with its noun: "comentaram" and "comentários"


def refuse_the_rest(words: Words, computed: bool) -> None:
    if unknown := [one for one in words.left if not _is_idle(one, words, computed)]:
        run = next(one for one in words.runs(unknown[0]) if all(token in unknown for token in one))
        raise Refusal("filter", words.sentence.typed(*run))


def _is_idle(token: Token, words: Words, computed: bool) -> bool:
    sentence, vocabulary = words.sentence, words.vocabulary
    if token.kind != "word" or token.marks & {"negation", "about"}:
        return False
    if words.is_subject(token):
        return True
    if not words.sheet.tool.returns and not computed:  # nothing is known of the rows but their noun
        noun = sentence.beside(token, -1 if QUESTIONS[sentence.language].noun_first else 1)
        own = vocabulary.is_described(token.plain) or vocabulary.is_keyword(token.plain)
        return own or not (noun and words.is_subject(noun))
    if vocabulary.is_described(token.plain):
        return "by" not in token.marks
    # Beside the rows' noun, a word says which of them. Without it, the word may be in its place.
    if any(map(words.is_subject, sentence.tokens)) or state_of(token.plain, sentence.language):
        return False
    akin = any(len(one) >= ROOT and token.plain.startswith(one[:ROOT]) for one in vocabulary.subject)
    if akin or vocabulary.is_keyword(token.plain):
        return True
    return not token.marks - {"having"} and (
        _is_exemplified(token, words) or (not computed and _is_a_verb(token, words))
    )


def _is_exemplified(token: Token, words: Words) -> bool:
    """An example asks for the rows with this word, and not with their noun. Its names and topics don't count."""
    language, now = words.sentence.language, words.sheet.locale.now
    for example in (parse(one, language, now) for one in words.sheet.tool.examples):
        said = example.of_kind("word", "verb")
        plain = [one for one in said if not one.marks - {"having"} and example.typed(one) == example.typed(one).lower()]
        known = all_forms(" ".join(one.plain for one in plain), language)
        if not any(map(words.is_subject, said)) and forms(token.plain, language) & known:
            return True
    return False


def _is_a_verb(token: Token, words: Words) -> bool:
    """ "Who works here?". Of rows that have a status or a deadline, the verb may be about those: "what failed?"."""
    before = words.sentence.beside(token, -1)
    asked = before and before.kind in QUESTION_WORDS and words.sentence.touch(before, token)
    return bool(asked) and not any(one.meaning in ("status", "due", "labels") for one in words.sheet.columns)
