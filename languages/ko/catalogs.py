"""The Korean of catalogs and API descriptions."""

from despachante.languages.grammar.catalogs import Wording

_ACTION = "삭제|취소|생성|등록|수정|변경|승인|발송|전송|차단|해지|이체|결제"

WORDING = Wording(
    asks=(r"(.+)[은는이가] (?:무엇|뭐|얼마|언제|어디|누구)\S*", r"(?:어느|어떤|무슨) (\S+)(?:인가요|입니까)"),
    ends_prose=rf"(?:{_ACTION})(?:[을를]? ?(?:합니다|한다|하기|처리))?",
)
