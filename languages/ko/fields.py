"""How a field is described in Korean."""

from despachante.languages.grammar.fields import FieldWords

FIELDS = FieldWords(
    ending=r"[은는이가을를]?(?: (?:입력|알려|무엇|언제|얼마|어떻게).*)?|입니다|인가요",
    count=r"몇 ?(?:개월|년)|개월",
    nouns={
        "text": r"형식|제목|내용|기간|\b또는\b.*", "datetime": r"일시", "month": r"(?:^| )[월달]", "year": r"연도|년도",
        "date": r"날짜|일자|생년월일|생일|(?:시작|종료|마감|출발|도착|예약)일",
        "time": r"시각|(?:시작|종료|출발|도착|예약|알람) ?시간", "money": r"금액|가격|비용|요금|급여|예산",
        "email": r"이메일|메일 ?주소", "phone": r"(?:전화|휴대폰|핸드폰) ?번호",
    },
    date_and_time=r"날짜(?:와| 및) 시[간각]",
    lasting=r"동안|(?<!시)간",
    declares=r"(?<!\S)\S+ ?단위\S*|단위\S* \S+",
    in_currency=r"\((원)|(원) ?단위",
    scaled=r"[천만억] ?원",
    percent=r"퍼센트|백분율",
    decimal=r"소수(?!점)",
    share=r"[율률]",
    not_share=r"나이|개수|온도",
    to=r"에서|부터",
    secret=r"비밀 ?번호|비번|패스워드|암호(?![화가-힣])|보안 ?코드|인증 ?번호|토큰",
    about_secret=r"길이|개수",
    also_number=r"토큰",
    codes={"country": r"국가|나라", "language": r"언어", "currency": r"통화|화폐"},
    code=r"코드",
    code_of=r"{noun} ?코드",
    other_code=r"전화",
    lowercase=r"소문자",
    uppercase=r"대문자",
    example=r"예",
    etc=r"등",
    only_these=r"(?:가능한|허용되는|허용|지원하는) 값은?",
    some_of=r"(?<![가-힣])(?:예|예시|예를|등)(?![가-힣])(?![,)]|$)",
)  # fmt: skip
