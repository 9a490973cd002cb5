"""Portuguese words that change what the values beside them mean."""

from despachante.languages.grammar.cues import Cues
from despachante.languages.grammar.text import NEVER

CUES = Cues(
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
)
