"""Korean. Particles attach after a value, so patterns never ask for a space there."""

from fractions import Fraction

from despachante.languages.grammar.language import DateWords, Language, NumberWords, Operation, TimeWords
from despachante.languages.grammar.text import NEVER, by_word, either, numbered, table
from despachante.languages.grammar.units import SYMBOLS
from despachante.languages.ko.names import NAMES
from despachante.languages.ko.numerals import DIGITS, ENDS, numerals

_UNITS = SYMBOLS | table(
    second="초",
    minute="분",
    hour="시간",
    day="일 박",
    week="주 주일",
    month="개월 달",
    year="년 해",
    mm="밀리미터",
    cm="센티미터 센티 센치",
    m="미터",
    km="킬로미터",
    m2="제곱미터",
    inch="인치",
    foot="피트",
    mile="마일",
    mg="밀리그램",
    g="그램",
    kg="킬로그램 킬로 키로",
    tonne="톤",
    pound="파운드",
    ml="밀리리터",
    liter="리터",
    percent="퍼센트 프로",
    money="원 달러 불 유로 엔 위안 페소 루피 프랑 헤알",
    cent="센트",
    celsius="섭씨",
    fahrenheit="화씨",
    kelvin="켈빈",
    mb="메가 메가바이트",
    gb="기가 기가바이트",
)
_DIGIT = either(DIGITS)
_OF = r"(?: ?[개명권장대건잔병])?의 ?"  # a counter may stand before it
_NUMBERS = NumberWords(
    numerals=numerals,
    units=_UNITS,
    unit_end=rf"(?![a-z]){ENDS}",
    amounts={
        word: (days, "day") for word, days in numbered("하루 이틀 사흘 나흘 닷새 엿새 이레 여드레 아흐레 열흘").items()
    }
    | {"보름": (15, "day"), "반년": (6, "month"), "반 년": (6, "month"), "반 시간": (Fraction(1, 2), "hour")},
    point=r" ?(?:점|쩜) ?",
    over=NEVER,
    under=r" ?분의 ?",
    plus=r" ?(?:과|와|하고) ",
    times=r" ",
    to=r" ?[-~] ?|에서 ",
    minus=r"(?:마이너스|음수|영하) ?",
    between=NEVER,
    unit_before=r"(?P<unit>섭씨|화씨) ?",
    half=rf" ?반{ENDS}",
    negative=rf"도? (?:마이너스|적자){ENDS}(?! ?(?:\d|{_DIGIT}|[십백천만]|통장))",
    # A counter sticks to its number. Nobody means two won, so after so small a number a space may come first.
    counted=rf"(?!{ENDS})[가-힣]+| ?[a-z]+|(?<=\d)(?<![\d,]{{3}}) [가-힣]+",
    multiples={"절반": Fraction(1, 2), "반": Fraction(1, 2), "반값": Fraction(1, 2), "갑절": 2, "곱절": 2},
    multiple_before=NEVER,
    multiple_after=rf"{_OF}(?P<multiple>절반|반값|반|갑절|곱절){ENDS}",
    shares=(Operation("times", _OF, after=rf" ?배{ENDS}"), Operation("fraction", r"의 ")),
    operations=(
        Operation("percent", r"의 ?"),
        Operation("times", r" ?(?:곱하기|[*\xd7]) ?"),
        Operation("over", r" ?(?:나누기|÷) ?"),
        Operation("plus", r" ?(?:더하기|플러스|\+) ?"),
        Operation("minus", r" ?빼기 ?"),
        Operation("plus", r"(?:에|에서|보다) ", after=r"[을를]? (?:더한|더해서?|추가한|인상한|인상된|많은|많이)"),
        Operation("minus", r"(?:에서|보다) ", after=r"[을를]? (?:뺀|빼고|빼서|할인한|할인된|할인해서|적은|적게)"),
    ),
    digits={word: str(digit) for word, digit in DIGITS.items()},
    # Four syllables at least, since fewer spell ordinary words.
    dictated=rf"(?<![가-힣\d])(?=(?:{_DIGIT}[ -]?){{4}})"
    rf"(?:{_DIGIT}{{2,20}}(?:[ -]{_DIGIT}{{2,20}}){{0,8}}|{_DIGIT}(?: {_DIGIT}){{3,20}})(?:{ENDS}|(?=[번호]))",
)

_MONTHS = {"유월": 6, "시월": 10, "정월": 1}  # the others are numbers
_WEEKDAYS = numbered("월 화 수 목 금 토 일", 0)
_DAYS = numbered(
    "그끄저께|그끄제 그저께|그제|엊그제 어제|어저께|어젯밤|작일|전날 "
    "오늘|금일 내일|낼|명일|익일|다음날|다음_날 모레|내일모레|내일_모레|낼모레 글피",
    -3,
)
_SHIFTS = numbered(
    "지지난|저저번|재작 지난|저번|지난번|작|전|이전 이번|금|올|이|요번|당 "
    "다음|담|내|차|익|오는|다가오는|돌아오는|명 다다음|내후",
    -2,
)
_PERIODS = table(week="주", weekend="주말", month="달 월", quarter="분기", semester="반기", year="년 해 연")
_EDGES = table(start="첫날 1º_날", early="초 초순", middle="중순", end="말 말일 마지막_날 마지막날", late="하순")
_HOLIDAYS = by_word(
    {
        (1, 1): "신정 새해_첫날",
        (3, 1): "삼일절",
        (4, 5): "식목일",
        (5, 1): "근로자의_날 노동절",
        (5, 5): "어린이날",
        (5, 8): "어버이날",
        (5, 15): "스승의_날",
        (6, 6): "현충일",
        (7, 17): "제헌절",
        (8, 15): "광복절",
        (10, 3): "개천절",
        (10, 9): "한글날",
        (12, 24): "크리스마스_이브",
        (12, 25): "크리스마스 성탄절",
    }
)

_WORD = r"(?<![가-힣])"
_ALONE = r"(?<![\w/])(?<!\d[.,:])"
_SHIFT = r"(?P<shift>지지난|저저번|지난번?|저번|이번|요번|다다음|다음|담|오는|다가오는|돌아오는)"
_WEEKDAY = r"(?P<weekday>[월화수목금토일])(?:요일|욜)"
_FROM_END = r"(?P<from_end>끝|마지막|뒤)에서 ?(?P<nth>\d\d?º)"
_LUNAR = r"(?P<doubt>음력 ?)?"  # the solar date that is read is not the one meant
_DATES = DateWords(
    patterns=(
        (
            rf"{_LUNAR}{_ALONE}(?:(?P<year>\d{{4}}|\d\d) ?년도? ?)?(?P<month>\d\d?(?= ?월)|유월|시월|정월)(?: ?월)?"
            r"(?: ?(?P<day>\d\d?)(?: ?일|[ .]*$))?"
        ),
        rf"{_ALONE}(?P<day>\d\d?) ?일(?!간| ?동안|치|째)",
        rf"{_ALONE}(?P<loose>)(?P<day>\d\d?)(?= ?[-~,])",
        rf"{_ALONE}(?P<year>1[5-9]\d\d|2[01]\d\d)(?: ?년도?|(?![\d:%a-z]|[.,]\d| ?[원개명만달]){ENDS})",
        rf"{_ALONE}(?P<year>\d\d)년(?:도|생|(?= ?(?:[1-4] ?분기|[상하]반기)))",
        rf"{_ALONE}(?P<doubt>)(?P<year>[2-9]\d)년(?!간| ?동안)",
        rf"{_WORD}(?P<named>{either(_DAYS)})",
        rf"(?P<holiday>{either(_HOLIDAYS)})",
        _WEEKDAY,
        r"(?<=\()(?P<weekday>[월화수목금토일])\)",
        rf"{_WORD}{_SHIFT} ?{_WEEKDAY}",
        rf"{_WORD}{_SHIFT} ?(?P<month>\d\d?)월(?! ?\d)",
        rf"{_WORD}{_SHIFT} ?(?P<period>주말|주|달|분기|해)(?:{ENDS}|(?=[월화수목금토일]요일|[말초중]))",
        rf"{_WORD}(?P<shift>재작|작|전|금|내후|내|명)(?P<period>년)도?",
        rf"{_WORD}(?P<shift>올(?=해)|[금차내전](?=주)|[금당전익](?=월)|이(?=달))(?P<period>[해주월달])(?<!전주)(?:{ENDS}|(?=[말초]))",
        rf"{_WORD}(?P<period>주말)",
        rf"{_WORD}(?P<period>[월연])(?P<edge>말|초){ENDS}",
        rf"{_FROM_END} ?(?:{_WEEKDAY}|(?P<period>주)|(?P<daily>날))",
        rf"(?<=주 )(?P<weekday>[월화수목금토일])(?P<doubt>(?<=[일수]))?{ENDS}",
        r"(?P<nth>[1-5]º|마지막|[1-5](?=주 ?차)) ?(?P<period>주말|주)(?: ?차)?",
        rf"(?P<nth>[1-5]º|마지막) ?{_WEEKDAY}",
        rf"{_ALONE}(?P<nth>[1-4])(?:/4)? ?(?P<period>분기)",
        r"(?P<nth>[상하])(?P<period>반기)",
        rf"(?<!\d)(?P<edge>{either(_EDGES)}){ENDS}",
    ),
    day_first=False,
    months=_MONTHS,
    counter="[일년]",
    month_counter="월",
    weekdays=_WEEKDAYS,
    days=_DAYS,
    shifts=_SHIFTS,
    periods=_PERIODS,
    edges=_EDGES,
    holidays=_HOLIDAYS,
    easter={},
    nths={"마지막": -1, "상": 1, "하": 2},
    glue=r"\.?(?:의|인)?,? ?\(?",
    through=r" ?(?:부터|에서|[-~]) ?",
    also=r"(?:,|과|와|이?랑|하고|이?나| 및| 또는) ?",
    ahead=(r"(?:지금부터|지금으로부터) ", r" ?(?:후|뒤|이내|안에|내에|내로|있다가|[내안](?![가-힣]))"),
    ago=(NEVER, rf" ?전{ENDS}"),
    later=(NEVER, r" ?이후"),
    earlier=r" ?이전",
    since=r"(?:으?로)?부터 |에서 |보다 |의? ",
    coming=(r"(?:앞으로|향후|다음) ", NEVER),
    past=(r"(?:최근|지난) ?", NEVER),
    business=r" ?(?P<working>영업일)",
    steps=(
        r"(?P<follows>)(?:(?P<twice_back>전전 ?날)|(?P<back>전 ?날|전일)|다음 ?날|이튿날|익일)",
        (
            r"(?P<follows>)(?:(?<=\d[월년] )|(?<=년도 )|(?<=의 ))"
            rf"(?:(?P<back>직전|이전|전)|다음|이듬|익) ?(?P<period>[해년연달월주])도?{ENDS}"
        ),
    ),
    born=(r"(?:생년월일|생일|출생일?)[은는이가:]? ", r" ?(?:생|출생|에 태어)"),
)

_DAYPARTS = table(am="오전 아침 새벽 am a.m", pm="오후 저녁 pm p.m", night="밤", midday="낮 점심")
_DAYPART = r"(?P<daypart>오전|아침|새벽|오후|저녁|밤|낮|점심)"
_HOUR = rf"{_ALONE}(?P<hour>\d\d?) ?시(?![간작장도리즌험스])"
_TIMES = TimeWords(
    patterns=(
        (
            rf"{_HOUR}(?: ?(?P<minute>\d\d?(?= ?분|[ .]*$)|반(?!기|드시|납|품))(?: ?분)?"
            r"(?: ?(?P<second>\d\d?) ?초)?| ?정각)?"
        ),
        rf"{_HOUR} ?(?P<minute>\d\d?) ?분 ?(?P<to>전)(?!까지|에)",
        rf"{_HOUR} ?(?P<minute>5|1[05]) ?분 ?(?P<to>전)(?P<doubt>)(?=까지|에)",
        r"(?<![가-힣])(?P<hour>정오|자정)",
        rf"{_ALONE}(?P<loose>)(?P<hour>\d\d?)(?= ?[-~]|[ .]*$| ?[ap]\.?m\b)",
    ),
    hours={"정오": 12, "자정": 0},
    minutes={"반": 30},
    dayparts=_DAYPARTS,
    daypart_before=rf"{_DAYPART}에? ?",
    daypart_after=r" ?(?P<daypart>[ap]\.?m)\b",
    daypart_nearby=_DAYPART,
    through=r" ?(?:부터|에서|[-~]) ?",
    also=NEVER,
    anchor=NEVER,  # the time comes first, with the gap of `since`
    event=NEVER,
    duration=NEVER,
    now=r"(?<![가-힣])지금(?!까지)",
    glue=r"t|\)?(?:날|에|의|은)?,? ?",
)

LANGUAGE = Language(
    names=NAMES,
    numbers=_NUMBERS,
    dates=_DATES,
    times=_TIMES,
    common=frozenset(),  # the script gives it away
    script="[가-힣]",
    future=r"예약|예정|마감|만기|기한|알림|알람|잡아|출발|도착|체크인|체크아웃|예보|일정|다음|거야|겠",
    past=r"[했었았였됐냈샀왔갔]|지난|내역|이력|기록|생년|[년일]생|출생|생일|태어|발행|지출|보고서",
    asks_unit=r"(?:몇 ?|\(|단위:? ?){unit}" + ENDS + r"|(?<![가-힣\d]){unit} ?(?:단위|수(?![가-힣]))",
)
