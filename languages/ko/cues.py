"""Korean words that the agent looks for in commands and in tools."""

from despachante.languages.grammar.cues import Cues, Hints, Phrasing
from despachante.languages.grammar.text import NEVER

CUES = Cues(
    currency="KRW",
    through=r"[월년일번]? ?(?:부터|에서|~|-)",
    between=NEVER,
    also=r"와|과|이?랑|하고|및",
    becomes=r"[월년일번]? ?에서",
    changes_to=NEVER,
    lower=(NEVER, r"[월년원개명]? ?(?:이후|부터|이상|초과)"),
    upper=(NEVER, r"[월년원개명]? ?(?:이전|전에|전까지|까지|이하|미만)"),
    strict=r"이전|전에|초과|미만",
    reversing=NEVER,
    excluding=(NEVER, r"[을를은는만]? ?(?:것|거|건)?[을를은는만]? ?(?:빼고|제외하고|제외한|외에)"),
    denying=(NEVER, r"[이가]? ?(?:없이|아닌)"),
    contrast=NEVER,
    relative=r"올려|올리|내려|내리|늘려|늘리|줄여|줄이|낮춰|낮추|높여|높이|인상|인하|증가|감소|할인",
    absolute=(NEVER, r"\S{0,3}(?:로|까지)"),
    asks_exclusions=r"제외|빼|뺄",
    clause=r"[,;.] |(?<=고) | (?=그리고 )",
)
HINTS = Hints(
    start=r"시작|부터",
    end=r"종료|끝|마지막|까지",
    least=r"최소|최저|이상|이후",
    most=r"최대|최고|이하|이전",
    identifier=r"번호",
    catch_all=r"기타",
    age=r"나이|연령",
    sorry=r"아니라?|말고",
    joining_particle=r"[와과랑]|하고",
    further=r"[와과랑]|그리고",
    syllable=r"[가-힣]",
)
PHRASING = Phrasing(
    connectives="그리고|그리고|그 다음에|또|아 그리고|",
    corrections="아니|아 아니다|말고|아니라",
    last_item=", ",
    pauses=" ",
)
