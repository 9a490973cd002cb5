"""Korean words that change what the values beside them mean."""

from despachante.languages.grammar.cues import Cues
from despachante.languages.grammar.text import NEVER

CUES = Cues(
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
)
