"""English words that change what the values beside them mean."""

from despachante.languages.grammar.cues import Cues
from despachante.languages.grammar.text import NEVER

CUES = Cues(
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
)
