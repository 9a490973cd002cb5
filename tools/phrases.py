"""The noun that a name or a question asks for: "assunto do e-mail" asks for a subject, not for an e-mail."""

import re
from dataclasses import dataclass

from despachante.values import fold

COUNT = re.compile(r"\b(?:quant[oa]s|how many|how long|number of (?!the month)|numero de \w+s\b)|몇 ?(?:개월|년)|개월")
_LEAD_IN = re.compile(
    r"^(?:(?:the|an?|your|please|specify|specifies|enter|provide|optional|required|is|was|list of"
    r"|filters?(?: \w+){0,2} by"
    r"|o|os|as|e|sao|foi|sera|seus?|suas?|um|uma|nov[oa]|informe|digite|indique|opcional|lista de|filtrar? por) )+"
)
# Words that only wrap the noun: "número do CPF", "email address".
_WRAPPERS = re.compile(
    r"\b(?:numero|num|nr|nome|endereco|codigo|sigla)s? (?:d[eoa]s? )?"
    r"(?=(?:cpf|cnpj|cep|uf|email|telefone|celular|mes)\b)"
    r"|(?<=email) address\b|(?:(?<=phone)|(?<=cpf)|(?<=cnpj)|(?<=month)) (?:number|name)\b"
    r"|\b(?:name|number) of the (?=month\b)"
)
_CONNECTIVE = re.compile(
    r" (?:of|for|to|in|on|at|by|per|as|from|with|that|which|when|where|whose|you|the|is|are|was|should"
    r"|will|used|using|representing"
    r"|de|do|da|dos|das|para|em|no|na|por|com|que|a|o) "
)
_QUESTION_WORD = re.compile(
    r"(?:(?<!\b[oa] )(?<!\b[dn][oa] )\bqua(?:l|is)|^(?:(?:a|em|de|para|ate|desde|a partir de) )?que"
    r"|^(?:(?:for|in|on|at|from|to|until) )?(?:which|what)) (.*)"
)
_KOREAN_ENDING = re.compile(r"(?:[은는이가을를]?(?: (?:입력|알려|무엇|언제|얼마|어떻게).*)?|입니다|인가요)$")


@dataclass(frozen=True)
class Phrase:
    text: str  # the first clause, folded
    words: tuple[str, ...]  # its main noun phrase: Portuguese puts the noun first, English and Korean last


def main_phrase(text: str) -> Phrase:
    text = re.sub(r"\([^()]*\)|'s\b", " ", text[:500].lower()).replace("e-mail", "email")
    clause = next(
        (
            part
            for part in re.split(r"[.,;:?!\n]| - |(?<!qual)(?<!que)(?<!quando)(?<!quanto)(?<!quem) é ", text)
            if part.strip() not in ("", "optional")
        ),
        "",
    )
    clause = " ".join(re.findall(r"\w+", clause.replace("/", " or ")))
    if re.search("[가-힣]", clause):
        return Phrase(clause, tuple(_KOREAN_ENDING.sub("", clause).split()))
    clause = fold(clause)
    # "Emitidas em qual data?" asks for what follows the question word.
    if asked := _QUESTION_WORD.search(clause):
        clause = asked[1]
    noun = _WRAPPERS.sub("", _LEAD_IN.sub("", clause))
    return Phrase(clause, tuple(_CONNECTIVE.split(noun + " ")[0].split()))
