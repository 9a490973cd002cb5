"""The noun that a name or a question asks for: "assunto do e-mail" asks for a subject, not for an e-mail."""

import re
from dataclasses import dataclass

from despachante.languages import LANGUAGES, in_any
from despachante.values import fold
from despachante.values.cues import ANY

COUNT = re.compile(ANY.count)
_SCRIPT = in_any(LANGUAGES, lambda language: language.script)


@dataclass(frozen=True)
class Phrase:
    text: str  # the first clause, folded
    words: tuple[str, ...]  # its main noun phrase: Portuguese puts the noun first, English and Korean last


def main_phrase(text: str) -> Phrase:
    text = re.sub(rf"\([^()]*\)|{ANY.aside}", " ", text[:500].lower()).replace("e-mail", "email")
    clauses = map(str.strip, re.split(rf"[.,;:?!\n]| - |{ANY.clause_end}", text))
    clause = next((one for one in clauses if one and not re.fullmatch(ANY.remark, one)), "")
    clause = " ".join(re.findall(r"\w+", clause.replace("/", " or ")))
    if re.search(_SCRIPT, clause):
        return Phrase(clause, tuple(re.sub(f"{ANY.ending}$", "", clause).split()))
    clause = fold(clause)
    # "Emitidas em qual data?" asks for what follows the question word.
    if asked := re.search(f"{ANY.question_word} (.*)", clause):
        clause = asked[1]
    noun = re.sub(ANY.wrapper, "", re.sub(f"^(?:{ANY.lead_in} )+", "", clause))
    return Phrase(clause, tuple(re.split(f" {ANY.connective} ", noun + " ")[0].split()))
