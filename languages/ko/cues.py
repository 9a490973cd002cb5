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
    clause=r"[,;.] |(?<=고) (?!있|싶|계)| (?=그리고 )",
    then=r"그리고",
    saying=NEVER,  # the text comes before its cue, so nothing marks its start for sure
    telling=r"^(?:(?:\S+ ){0,3}?\S+(?:에|에게|한테|께) )?+(?P<text>.+(?:(?<=[다자냐])(?=고 )|(?<!이)(?=이?라고 )))"
    r"(?:고|이?라고) (?:\S+ ){0,2}?(?:댓글|메모|메시지|문자|메일|답|남겨|남기|전해|전달|보내|적어|써|알려|기록)",
    next_item=r"(?:(?<!\d),|,(?!\d)|[;+\n]|\. )\s*(?:그리고 )?|(?:이?랑|하고|와|과) | (?:그리고|및) ",
    counts=(r" ?(?:x|[개잔병줄]의) ?", r"[을를은는이가도]? ?[x:(-]? ?"),
    adding=r"더|추가\w*|넣어\w*|포함\w*",
    removing=r"빼\w*|제외\w*|삭제\w*|취소\w*|없이|지워\w*",
    only=r"오직",
    restating=r"바꿔\w*|변경\w*",
    swapping=(r"^(?P<old>.+?) (?:대신에?|말고) (?P<new>.+)",),
    list_talk=r"(?:[개잔병줄판명장권]|그릇|인분)\w{0,3}|해?(?:줘|주세요)|아니\w?|그리고|하고|이?랑|[와과]",
    numbering=(r"(?P<noun>)", r" ?(?:번|호|층)"),
    respectively=r"각각|순서대로",
    particle=r"[을를은는도]",
    every=r"모든|전체",
    verb_last=True,
)
HINTS = Hints(
    start=r"시작|부터",
    end=r"종료|끝|마지막|까지",
    least=r"최소|최저|이상|이후",
    most=r"최대|최고|이하|이전",
    due=r"마감|기한|만기|만료",
    identifier=r"번호",
    catch_all=r"기타",
    age=r"나이|연령",
    prose=r"댓글|메시지|메모|내용|본문|제목|설명|사유|비고|문장|텍스트|질문|답변",
    heading=r"제목",
    quantity=r"수량|개수|인원|몇 ?[개명]",
    highest=r"(?:가장|제일) (?:많|높|큰|비싼)|최고|최다|상위",
    lowest=r"(?:가장|제일) (?:적|낮|작|싼|저렴)|최저|최하|하위",
    newest=r"최근|최신",
    oldest=r"오래된",
    sorry=r"아니라?|말고",
    joining_particle=r"[와과랑]|하고",
    further=r"[와과랑]|그리고",
    syllable=r"[가-힣]",
    attached=r"[은는이가을를의와과도만에으로랑라요야예였입인님씨께한하해할했좀나든들행발산쪽용제]|부터|까지|보다|처럼|밖에|마다|말고|대신|빼고",
)
PHRASING = Phrasing(
    connectives="그리고|그리고|그 다음에|또|아 그리고|",
    corrections="아니|아 아니다|말고|아니라",
    last_item=", ",
    pauses=" ",
)
