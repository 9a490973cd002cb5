"""Korean numerals, whose syllables also spell ordinary words: 이 is "two", "this" and a particle."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from despachante.languages.grammar.digits import literals
from despachante.languages.grammar.numeral import Numeral, Piece, Sum, compose
from despachante.languages.grammar.text import Text, either, numbered, pattern

DIGITS = numbered("영|공 일 이 삼 사 오 육|륙 칠 팔 구", 0)
_SCALES = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8, "조": 10**12}
_NATIVE = numbered("하나|한 둘|두 셋|세|석 넷|네|넉 다섯 여섯 일곱 여덟 아홉") | numbered(
    "열 스물|스무 서른 마흔 쉰 예순 일흔 여든 아흔", 10, 10
)
_WORD = either({**DIGITS, **_SCALES, **_NATIVE})
_START = pattern(rf"첫|다스|{_WORD}")

# A particle or the end of the word. Only its start is needed, since no span depends on where it stops.
ENDS = (
    r"(?:(?![가-힣])|(?=(?:[은는이가을를의와과도만요야]|이[다야고랑나면서]|이?에요|이요|예요|만[은을]|인데|이?랑)(?![가-힣])"
    r"|에|으?로|부터|까지|입니|이었|였|씩|짜리|쯤|정도|보다|밖에|마다|이[상하내전후]|미만|초과|동안|어치|간|째|[후전뒤반치내]"
    r"(?![가-힣])|[후전뒤반치내][에의은이만부까으]|(?<=원)[인일]))"
)
_SINO_COUNTERS = (
    "년 개월 월 일 분 초 원 층 주일 주 퍼센트 프로 달러 유로 엔 위안 인분 호 학년 분기 "
    "킬로그램 킬로미터 킬로 그램 미터 센티미터 리터"
)
_NATIVE_COUNTERS = (
    "개 명 시간 시 살 달 주 번 마리 잔 병 권 장 대 분 건 곳 가지 사람 박스 상자 켤레 벌 그릇 판 배 해 다스 채 송이"
    " 줄 조각 접시 봉지 캔 통 컵 세트 팩"
)
_NEXT = rf"(?:{ENDS}|(?={_WORD}))"  # 삼월십오일
_SINO_COUNTER = rf" ?(?:{either(_SINO_COUNTERS.split())}{_NEXT}|[%a-z])"
_NATIVE_COUNTER = rf" ?{either(_NATIVE_COUNTERS.split())}{_NEXT}"
_JOINS = r" ?(?:점|분의) ?"
_DECIMALS = rf" ?점 ?({either(DIGITS)}{{1,20}})(?={ENDS}|{_SINO_COUNTER})"  # read digit by digit
_LOOK_ALIKES = (
    r"(?:사원|공원|구원|영원|일원|이원|조원|만일|만약|구분|이분|일일|이주|구호|일주(?!일)|오만|이만|천만에|만세|만개|천사|천장|구조|공조"
    rf"|사조|일조|이조|만조|백일|조만간|영주|공주|사주|구주|만주|만년|영일|공일|만사"
    rf"|만두|만한|한대|한배|세대|세배|열대|한해|열병|두개골){ENDS}"
)


def numerals(text: Text) -> list[Numeral]:
    digits = {numeral.start: numeral for numeral in literals(text, ".", "및|그리고")}
    starts = {word.start() for word in _START.finditer(text.plain)}
    found: list[Numeral] = []
    for start in sorted({*digits, *starts}):
        if found and start < found[-1].end:
            continue
        previous = found[-1] if found else None
        numeral = (
            _from_digits(text, digits[start], digits) if start in digits else _spelled(text, start, previous, digits)
        )
        if numeral and (mark := text.after(r" ?번째|째", numeral.end)):
            numeral = replace(numeral, end=mark.end(), form="ordinal")
        if numeral and (decimals := text.after(_DECIMALS, numeral.end)):
            fraction = Fraction("0." + "".join(str(DIGITS[digit]) for digit in decimals[1]))
            numeral = replace(numeral, end=decimals.end(), value=numeral.value + fraction, form="words")
        if numeral:
            found.append(numeral)
    return found


def _from_digits(text: Text, numeral: Numeral, digits: Mapping[int, Numeral]) -> Numeral:
    if thousands := text.after(r" ?k\b", numeral.end):
        return replace(numeral, end=thousands.end(), value=numeral.value * 1000, scale=1000)
    for value, last in reversed(compose(_pieces(text, numeral.start, digits))):
        counted = text.after(rf"{_SINO_COUNTER}|{_NATIVE_COUNTER}", last.end)
        attached = last.is_scale and not text.before(r" .", last.end)
        # In "5만이 넘는" and "100만 이상", the 이 is no digit.
        ended = text.plain[last.end - 1] != "이" and text.after(ENDS, last.end)
        if last.end == numeral.end or counted or attached or ended:
            article = last.end == numeral.end + 1 and text.plain[numeral.end] == "조" and not counted  # 제3조
            numeral = replace(numeral, doubtful=numeral.doubtful or article)
            return replace(numeral, end=last.end, value=value, scale=int(last.value) if last.is_scale else 1)
    return numeral


def _spelled(text: Text, start: int, previous: Numeral | None, digits: Mapping[int, Numeral]) -> Numeral | None:
    gap = text.between(r"[년월일시분초]|시간| ?점| ?분의", previous.end, start) if previous else None
    if text.before("[가-힣]", start) and not gap and not text.before(r"마이너스|영하|오[전후]|(?<![가-힣])제", start):
        return None
    if previous and previous.end == start:  # the 일 of "15일"
        return None
    if text.after("다스", start):
        return Numeral(start, start + 2, Fraction(12), "scale", 12) if text.after(ENDS, start + 2) else None
    if text.plain[start] == "첫":
        return Numeral(start, start + 1, Fraction(1), "ordinal") if text.after(r" |번|째|주", start + 1) else None
    joined = previous is not None and bool(text.between(_JOINS, previous.end, start))
    for total in reversed(compose(_pieces(text, start, digits))):
        if numeral := _accepted(text, start, total, joined):
            return numeral
    return None


def _accepted(text: Text, start: int, total: Sum, joined: bool) -> Numeral | None:
    end = total.last.end
    written = text.plain[start:end]
    numeral = Numeral(start, end, total.value, "words", int(total.last.value) if total.last.is_scale else 1)
    native = bool(text.before(either(_NATIVE), end))
    if text.is_all(start - len(minus[0]) if (minus := text.before("마이너스 ?", start)) else start, end):
        return None if written in ("네", "석", "넉") else numeral
    if text.after(_LOOK_ALIKES, start) and not text.after(rf"(?:오|이)만{_SINO_COUNTER}", start) and not joined:
        return None
    if (text.after(r" ?번째|째", end) and native) or (joined and text.after(rf"{ENDS}|{_SINO_COUNTER}", end)):
        return numeral
    if text.after(rf"{_JOINS}(?:{_WORD}|\d)", end):
        return numeral
    if written in ("이", "만", "조", "공", "일") and text.after(
        " (?!퍼센트|달러|개월|원|년)", end
    ):  # "이 분", "만 나이"
        return None
    if text.after(_NATIVE_COUNTER if native else _SINO_COUNTER, end):
        return numeral
    if not native and total.value > 10 and text.after(_NATIVE_COUNTER, end):
        return numeral
    if (len(written) == 1 and written not in ("둘", "셋", "넷")) or not text.after(ENDS, end):
        return None
    if written.endswith("십일") and (
        text.before("월 ?|달 ?", start) or text.after(r" ?(?:[후전뒤간]|동안|에|까지|부터)", end)
    ):
        return None  # 이십일 is 21, but here it is 20 and "day"
    if (written.endswith("이") and written[-2] != "십") or (
        text.before(" .", end) and not total.last.is_scale and not native
    ):
        return None
    return replace(numeral, doubtful=written.endswith(("십일", "십이", "백일")))


def _pieces(text: Text, at: int, digits: Mapping[int, Numeral]) -> Iterator[Piece]:
    piece = None
    while True:
        if piece and text.after(" ", at):
            at += 1
        if at in digits and (not piece or piece.is_scale):
            if piece and at > piece.end and not text.after(rf" ?[십백천만억원]|{ENDS}(?![가-힣])", digits[at].end):
                return  # "5만 3개"
            piece = Piece(digits[at].value, digits[at].end)
        elif not (word := text.after(_WORD, at)):
            return
        elif word[0] in _SCALES:
            piece = Piece(Fraction(_SCALES[word[0]]), word.end(), is_scale=True)
        else:
            value = _NATIVE.get(word[0]) or DIGITS[word[0]]
            piece = Piece(Fraction(value), word.end(), room=10 if value >= 10 else 0)
        yield piece
        at = piece.end
