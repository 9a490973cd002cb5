"""Words that change what the values beside them mean, as patterns over folded text."""

from dataclasses import dataclass

NEVER = "(?!)"


@dataclass(frozen=True)
class Cues:
    through: str  # between the ends of a range
    between: str  # before a range whose ends are joined by `also`
    also: str  # between the items of a list
    becomes: str  # a `through` that may also mean a change: "from Monday to Friday"
    lower: tuple[str, str]  # before and after a value that is a lower bound
    upper: tuple[str, str]
    strict: str  # a bound that leaves its own value out
    excluding: tuple[str, str]  # before and after what is left out
    denying: tuple[str, str]  # the same, but not a request for all the rest
    asks_exclusions: str  # in a question
    clause: str  # where a further request could start


CUES = {
    "pt": Cues(
        through=r"(?:a|ao|as|ate|-)(?: (?:o|a|as))?",
        between=r"\bentre(?: \w+){0,2}",
        also=r"e|ou|nem",
        becomes=NEVER,
        lower=(
            r"\b(?:depois d[eoa]s?|apos(?: [oa]s?)?|a partir d[eoa]s?|desde(?: [oa]s?)?|acima d[eoa]s?|mais de"
            r"|maior(?:es)? (?:do )?que|no minimo|pelo menos|superior(?:es)? a)(?: dia)?",
            r"\bem diante|\bpa?ra (?:cima|frente)|\bou mais",
        ),
        upper=(
            r"\b(?:antes d[eoa]s?|ate(?: [oa]s?)?|abaixo d[eoa]s?|menos de|menor(?:es)? (?:do )?que|no maximo"
            r"|inferior(?:es)? a)(?: dia)?",
            r"\bpa?ra baixo|\bou menos",
        ),
        strict=r"antes|depois|apos",
        excluding=(
            r"\b(?:exceto|excetuando|tirando|excluindo|afora|com excecao d[eoa]s?|a excecao d[eoa]s?|a nao ser"
            r"|sem contar|(?<!pelo )(?<!ao )(?<!ou )(?<!\ba )menos(?= (?:[oa]s?|n[oa]s?|em|d[oa]s?(?! que)) ))"
            r"|\b(?:tod[oa]s|tudo)\b[^.;]{0,60}?(?<!pelo)(?<!\bou) \K(?:menos(?! de | que | do que )|fora(?! d)|salvo)",
            NEVER,
        ),
        denying=(r"\b(?:sem|nao(?: (?:est|sej|for|sao)\w*)?)", NEVER),
        asks_exclusions=r"\b(?:exce[tc]|exclu|ignor|evit|tirar|remov|retir|sem\b|fora\b)",
        clause=r"[,;.] (?!e )|,? (?=e (?:depois |tambem )?)",
    ),
    "en": Cues(
        through=r"(?:to|through|thru|until|till|-)(?: the)?",
        between=r"\bbetween(?: \w+){0,2}",
        also=r"and|or|nor",
        becomes=r"to(?: the)?",
        lower=(
            r"\b(?:after|since|later than|above|more than|greater than|at least|no earlier than)(?: the)?",
            r"\bonwards?|\bor (?:more|later|above)",
        ),
        upper=(
            r"\b(?:before|until|till|earlier than|below|under|less than|fewer than|at most|up to"
            r"|no later than|no more than)(?: the)?",
            r"\bor (?:less|fewer|earlier|below)",
        ),
        strict=r"before|after",
        excluding=(
            r"\b(?:except(?: for)?|excluding|other than|apart from|aside from|with the exception of)"
            r"|\b(?:all|every\w*)\b[^.;]{0,60}?\Kbut(?: not)?(?! (?:i|we|please|only|also|do|make|keep)\b)",
            NEVER,
        ),
        denying=(r"\b(?:without|not|non)", NEVER),
        asks_exclusions=r"\b(?:except|exclu|ignor|avoid|skip|omit|remov|without)",
        clause=r"[,;.] (?!and )|,? (?=and )",
    ),
    "ko": Cues(
        through=r"[월년일번]? ?(?:부터|에서|~|-)",
        between=NEVER,
        also=r"와|과|이?랑|하고|및",
        becomes=r"[월년일번]? ?에서",
        lower=(NEVER, r"[월년원개명]? ?(?:이후|부터|이상|초과)"),
        upper=(NEVER, r"[월년원개명]? ?(?:이전|전에|전까지|까지|이하|미만)"),
        strict=r"이전|전에",
        excluding=(NEVER, r"[을를은는만]? ?(?:것|거|건)?[을를은는만]? ?(?:빼고|제외하고|제외한|외에)"),
        denying=(NEVER, r"[이가]? ?(?:없이|아닌)"),
        asks_exclusions=r"제외|빼|뺄",
        clause=r"[,;.] |(?<=고) | (?=그리고 )",
    ),
}
