"""Everyday Korean for countries, languages, currencies and units, beyond the names that Babel has."""

from despachante.languages.grammar.language import NameWords
from despachante.languages.grammar.text import listed, table
from despachante.languages.ko.numerals import ENDS

NAMES = NameWords(
    locale="ko",
    everyday={
        "country": table(
            KR="한국 남한 우리나라", AU="호주", TR="터키", ZA="남아공 남아프리카공화국", TW="타이완", TH="타이",
            GB="잉글랜드", SA="사우디", CD="콩고", VA="바티칸",
        ),
        "language": table(ko="한국말 우리말 한글", ja="일어 일본말", en="영문", fr="불어", de="독어", zh="중국말"),
        "currency": table(
            KRW="원 원화 한화 한국_원", USD="달러 달러화 불 미화", EUR="유로화", JPY="엔 엔화 일본_엔",
            GBP="파운드 파운드화",
            CNY="위안 위안화 중국_위안", BRL="헤알 레알", PHP="페소", INR="루피", CHF="프랑", RUB="루블", THB="바트",
        ),
    },
    ambiguous=frozenset({"콩고", "조지아", "페소", "루피", "프랑"}),
    homonyms=listed("수단 오만 저지 건지 가나 말리 이란 피지 타이 원 불 엔 위안 한화 미화 레알 일어 불어"),
    dollar="USD",
    units=table(percent="백분율", fraction="비율 소수"),
    end=rf"(?![a-z@])(?:{ENDS}|(?=[행산]))",
    code_before=r"(?:국가|언어|통화|코드)[은는를:]? |[십백천만억] ?|(?:[을를]|에서) ",
    code_after=r" ?(?:$|[,.;!?:)\n])|으?로|에서",
)  # fmt: skip
