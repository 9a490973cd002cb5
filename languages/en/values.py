"""English, with American dates."""

from fractions import Fraction

from despachante.languages.en.names import NAMES
from despachante.languages.grammar.language import DateWords, Language, NumberWords, Operation, TimeWords
from despachante.languages.grammar.spelled import Spelling
from despachante.languages.grammar.text import NEVER, by_word, either, numbered, table
from despachante.languages.grammar.units import SYMBOLS

_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_ORDINALS = (
    numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth")
    | numbered("fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 14)
    | numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10)
    | {word + "th": value for word, value in _SCALES.items()}
)
_PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4} | {w + "s": n for w, n in _ORDINALS.items() if n > 2}
_UNITS = SYMBOLS | {
    word + plural: unit
    for word, unit in table(
        millisecond="millisecond",
        second="second",
        minute="minute",
        hour="hour",
        day="day night business_day working_day",
        week="week wk",
        month="month",
        year="year yr",
        mm="millimeter millimetre",
        cm="centimeter centimetre",
        m="meter metre",
        km="kilometer kilometre",
        m2="square_meter square_metre",
        m3="cubic_meter cubic_metre",
        ft2="square_foot square_feet sq_ft",
        inch="inch inches",
        foot="foot feet",
        yard="yard",
        mile="mile",
        mg="milligram",
        g="gram",
        kg="kilo kilogram",
        tonne="tonne ton",
        ounce="ounce",
        pound="pound",
        ml="milliliter millilitre",
        liter="liter litre",
        gallon="gallon",
        percent="percent per_cent",
        mph="miles_per_hour",
        money="dollar us_dollar buck euro yen yuan won peso rupee franc reais quid",
        cent="cent penny pennies pence",
        celsius="degree_celsius degrees_celsius degrees_centigrade degrees_c",
        fahrenheit="degree_fahrenheit degrees_fahrenheit degrees_f",
        kelvin="degrees_kelvin",
        **{"km/h": "kilometers_per_hour km_per_hour", "m/s": "meters_per_second"},
    ).items()
    for plural in ("", "s")
}
_AMOUNTS = {"fortnight": (14, "day"), "fortnights": (14, "day"), "decade": (10, "year"), "decades": (10, "year")}
_COUNTABLE = either({*_SCALES, *_PARTS, *_ORDINALS, *_AMOUNTS, "dozen", *(u for u in _UNITS if len(u) > 2)})
_SPELLING = Spelling(
    decimal=".",
    cardinals=numbered("zero|nought one two three four five six seven eight nine ten eleven twelve thirteen", 0)
    | numbered("fourteen fifteen sixteen seventeen eighteen nineteen", 14)
    | numbered("twenty thirty forty|fourty fifty sixty seventy eighty ninety", 20, 10),
    scales=_SCALES | {"lakh": 10**5, "crore": 10**7},
    short_scales={word + "s": value for word, value in _SCALES.items()}
    | {"grand": 10**3, "lakhs": 10**5, "mil": 10**6, "mn": 10**6, "mln": 10**6, "crores": 10**7}
    | {"bn": 10**9, "bil": 10**9, "bln": 10**9, "tn": 10**12},
    groups={"dozen": 12, "dozens": 12, "couple": 2},
    ordinals=_ORDINALS,
    parts=_PARTS,
    ordinal_mark=r" ?(?:st|nd|rd|th)\b",
    link=r" and | ?- ?| |(?<=[ndh]), (?=\w+ (?:hundred|thousand|million))",
    last_item="and|or",
    idioms=r"(?<=no )one\b|(?<=per )second",
    literal=frozenset(),
    article=rf"an?(?= (?:{_COUNTABLE}|couple)\b)|the(?= (?:day|week) (?:after|before)\b(?! next| last))",
    mixed_ordinals=True,
)
_MULTIPLES: dict[str, int | Fraction] = {
    **numbered("twice|double|doubled thrice|triple|tripled quadruple|quadrupled quintuple|quintupled", 2),
    "tenfold": 10,
    "halved": Fraction(1, 2),
}
_DIGITS = {word: str(digit) for word, digit in _SPELLING.cardinals.items() if digit < 10} | {"oh": "0"}
_DIGIT = either(_DIGITS)
_OF = r" of (?:the |my |our )?"
# The closed classes, and what is said of a sum of money. Any other word after a number is what it counts.
_NOT_NOUNS = (
    r"about|across|after|against|as|at|before|between|by|during|for|from|in|into|of|off|on|onto|out|over|per|since"
    r"|through|to|towards?|under|until|up|via|with|within|without|and|but|or|if|so|then|than|that|when|which|while|because"
    r"|an?|the|this|these|each|every|my|our|your|i|we|you|it|is|are|was|were|will|would|should|can|has|not|no|now|today"
    r"|tomorrow|tonight|yesterday|last|next|[a-z]{3,6}day|please|pls|thanks|again|back|down|instead|more|less|plus|minus"
    r"|max|total|cash|net|gross|flat|extra|due|paid|spent|worth|upfront|[a-z]+(?:ly|ing|ed)"
)
_NUMBERS = NumberWords(
    numerals=_SPELLING.numerals,
    units=_UNITS,
    unit_end=r"(?![a-z])",
    amounts=_AMOUNTS,
    point=r" ?\b(?:point|dot) ",
    over=r" (?:over|out of) ",
    plus=r"[ -]and[ -]",
    times=r"[ -](?:of )?",
    to=r" (?:to|and|or) | ?- ?",
    minus=r"\b(?:minus|negative) ",
    between=r"\bbetween (?:the )?",
    half=r" and a half\b",
    negative=r"(?: ?°| degrees?)? (?:below zero\b|in the red\b|(?:negative|neg)\b"
    rf"(?= ?(?:$|[^a-z\d $-])| (?:{_NOT_NOUNS}|degrees)\b))",  # not "3 negative reviews"
    counted=rf" ?(?!(?:{_NOT_NOUNS})\b)[a-z]+",
    multiples=_MULTIPLES,
    multiple_before=r"(?<!\ba )\b(?P<multiple>twice|double|thrice|triple|quadruple|quintuple)"
    r"(?: of| the (?:amount|value|price) of| as much as| the)? ",
    multiple_after=r",? (?P<multiple>doubled|tripled|quadrupled|quintupled|halved|tenfold)\b",
    shares=(Operation("fraction", _OF, swapped=True, unless=r"\b(?:first|second|1st|2nd|last|latter|other) "),),
    operations=(
        Operation("percent", _OF, swapped=True),
        Operation("times", r" (?:times|multiplied by) | ?[*\xd7] ?"),
        Operation("over", r" divided by | ?÷ ?"),
        Operation("plus", r",? (?:plus|increased by) | \+ |\+"),
        Operation("minus", r",? (?:minus|less|(?:reduced|decreased) by) "),
        Operation("plus", r" (?:more than|on top of) |(?:(?<=%)|(?<=cent)) above ", swapped=True),
        Operation("minus", r" (?:less than|off(?: of)?) |(?:(?<=%)|(?<=cent)) below ", swapped=True),
        Operation("minus", r" (?:with|at) (?:an? )?", after=r" (?:off|discount)\b", of_money=True),
    ),
    digits=_DIGITS
    | {f"{word} {name}": digit * n for word, n in (("double", 2), ("triple", 3)) for name, digit in _DIGITS.items()},
    dictated=rf"\b(?:(?:double|triple) {_DIGIT}|oh)\b",
    digit_marks=r",? (?:dot|dash|hyphen|slash) ",
    of=r" of (?:an? )?",
    of_whole=r" of\b",
)

_MONTH_NAMES = numbered("january february march april may june july august september october november december")
_MONTHS = _MONTH_NAMES | {name[:3]: month for name, month in _MONTH_NAMES.items()} | {"sept": 9}
_WEEKDAY_NAMES = numbered(
    "monday tuesday|tue|tues wednesday|weds thursday|thu|thur|thurs friday|fri saturday sunday", 0
)
_WEEKDAYS = _WEEKDAY_NAMES | {"mon": 0, "wed": 2, "sat": 5, "sun": 6}
_DAYS = numbered(
    "day_before_yesterday yesterday|last_night|previous_day "
    "today|tonight|this_morning|this_afternoon|this_evening|current_date "
    "tomorrow|tmr|tmrw|tomorow|tommorow|next_day|following_day day_after_tomorrow|day_after_tmr",
    -2,
)
_BEFORE = numbered(
    "last|past|previous|prior|this_past this|current next|following|coming|upcoming|this_coming|this_upcoming", -1
)
_AFTER = {"before last": -2, "after next": 2}
_PERIODS = table(week="week", weekend="weekend", month="month", quarter="quarter q", semester="half h", year="year")
_EDGES = table(start="start beginning 1º_day", early="early", middle="mid middle", late="late", end="end last_day")
_HOLIDAYS = by_word(
    {
        (12, 25): "christmas christmas_day xmas",
        (12, 24): "christmas_eve",
        (1, 1): "new_year's_day new_years_day new_year new_year's",
        (12, 31): "new_year's_eve new_years_eve",
        (2, 14): "valentine's_day valentines_day",
        (7, 4): "independence_day",
        (3, 17): "st_patrick's_day",
        (5, 1): "may_day",
        (6, 19): "juneteenth",
        (11, 11): "veterans_day",
        (12, 26): "boxing_day",
        (10, 31): "halloween",
    }
)
_NTH_HOLIDAYS = by_word(
    {
        (5, 6, 2): "mother's_day mothers_day",
        (5, 0, -1): "memorial_day",
        (6, 6, 3): "father's_day fathers_day",
        (9, 0, 1): "labor_day",
        (11, 3, 4): "thanksgiving",
    }
)
_EASTER = {"good friday": -2, "easter": 0, "easter sunday": 0, "easter monday": 1}

_MONTH = rf"(?P<month>{either(_MONTHS)})(?![a-z])"
_COUNTED = rf"(?! ?(?:{either(_UNITS)}|[ap]\.?m|o'?clock|people|items|units|times|guests)(?![a-z])|[\d:%]|[.,]\d\d?\b)"
_ALONE = r"(?<![\w$/])(?<!\$ )(?<!\d[.,:])"
_YEAR = (
    rf"(?:(?:[/.-]|,? '| ?,? ?(?=\d{{4}})|, (?=\d\d[ .]*$)| (?P<century>19|20) )(?P<year>[12]\d{{3}}|\d\d){_COUNTED})"
)
_WEEKDAY = rf"(?P<weekday>{either(_WEEKDAYS)})\b"
_PERIOD = r"(?:calendar )?(?P<period>weekend|week|month|quarter|year)\b"
_NTHS = {"last": -1, "next to last": -2, "next-to-last": -2, "penultimate": -2, "last but 1": -2}
_NTH = rf"(?P<nth>\d\d?º|{either(_NTHS)})(?P<from_end>(?<=º)[ -](?:(?:to|from)[ -](?:the )?)?last)?"
_OF_MONTH = rf"(?=(?:of|in) (?:{either(_MONTHS)}|(?:the|this|next|last) (?:month|year)|\d{{4}})\b)"
# After these, "at 9" is an hour and "the 3rd" a day; before a noun, they are a count and an ordinal.
_CLOSES = (
    r"(?= ?(?:$|[^a-z\d ])| (?:and|at|by|for|from|in|of|on|or|to|till|until|through|with|this|next|last|please|sharp"
    r"|today|tomorrow|tonight|yesterday|i|we|if|so|but|is|will|then|instead|\w+day)\b)"
)
_DATES = DateWords(
    patterns=(
        (
            rf"\b{_MONTH}(?:\.? ?|[/-]| the )(?P<day>\d\d?)(?:º|(?!º)(?:{_COUNTED}|(?=,\d{{4}})))"
            rf"(?:{_YEAR}|(?<=º) (?P<year2>\d\d)[ .]*$)?"
        ),
        rf"{_ALONE}(?P<day>\d\d?)º?(?: (?:day )?of |[ /.-]?){_MONTH}(?:{_YEAR}| (?P<year2>\d\d)[ .]*$)?",
        rf"\b(?P<year>(?:19|20)\d\d)[ ,/-]+{_MONTH}[ /-](?P<day>\d\d?)º?{_COUNTED}",
        rf"{_ALONE}(?P<day>\d\d?)º(?: day(?= of))?{_CLOSES}",
        rf"(?:(?<=day the )|(?<=day )|(?<=on the ))(?P<day>\d\d?)(?![\d/.-]\d)º?{_COUNTED}{_CLOSES}",
        rf"{_ALONE}(?P<loose>)(?P<day>\d\d?)º?{_COUNTED}{_CLOSES}",
        rf"\b(?:month of )?(?P<month>{either(_MONTHS.keys() - {'may', 'mar'})})\b",
        r"\b(?P<month>may|mar)\b(?! (?:i|we|you|be|have|not|need|want)\b)(?P<doubt>(?<!in may)(?<!of may)(?= [a-z]))?",
        rf"\b{_MONTH}(?:/| '|-(?=\d{{4}}))(?P<year>\d{{4}}|\d\d)\b(?!/)",
        rf"\b(?P<shift>{either(_BEFORE)}) {_MONTH}(?!\.? \d)",
        rf"\bmonth:? (?P<month>\d\d?){_COUNTED}",
        rf"(?:\b(?:year|fy) ?|{_ALONE})(?P<year>1[5-9]\d\d|2[01]\d\d)(?![a-z]){_COUNTED}",
        rf"{_ALONE}(?P<doubt>)(?P<century>19|20) (?P<year>\d\d){_COUNTED}",
        rf"\b(?P<named>{either(_DAYS)})\b",
        rf"\b(?P<holiday>{either({**_HOLIDAYS, **_NTH_HOLIDAYS, **_EASTER})})\b",
        rf"\b(?P<weekday>{either(_WEEKDAY_NAMES)})s?\b",
        rf"\b{_WEEKDAY}(?P<doubt>(?<!on ...)(?= [a-z])(?! at \d| morning| evening| night)|(?<=the s[au][tn]))?",
        rf"\b(?:this )?(?P<shift>(?:up)?coming)(?P<closest>) {_WEEKDAY}",
        rf"\b(?P<shift>{either(_BEFORE)}) {_WEEKDAY}",
        rf"\b{_WEEKDAY} (?P<shift>{either(_AFTER)})\b",
        rf"\b(?P<shift>{either(_BEFORE)}) {_PERIOD}",
        rf"\b{_PERIOD} (?P<shift>{either(_AFTER)})\b",
        rf"(?:(?<=of the )|(?<=end of )|(?=weekend)){_PERIOD}(?! of| \d)",
        r"\b(?P<period>month|quarter|year)[ -](?P<edge>end)\b",
        rf"\b{_NTH} {_WEEKDAY} {_OF_MONTH}",
        rf"\b{_NTH} (?P<period>weekend|week|quarter|half) {_OF_MONTH}",
        r"\b(?P<nth>[1-4]º) (?P<period>quarter)\b",
        r"\b(?P<period>q|h(?=[12]))(?P<nth>[1-4])\b",
        rf"\b{_NTH} (?P<workday>(?:business|working) day)\b",
        rf"\b(?!last day|\d+º day){_NTH} (?P<daily>day)(?= (?:of|in) )",
        rf"\b(?P<edge>{either(_EDGES)})\b",
    ),
    day_first=False,
    months=_MONTHS,
    weekdays=_WEEKDAYS,
    days=_DAYS,
    shifts=_BEFORE | _AFTER,
    periods=_PERIODS,
    edges=_EDGES,
    holidays=_HOLIDAYS,
    nth_holidays=_NTH_HOLIDAYS,
    easter=_EASTER,
    nths=_NTHS,
    glue=r"\.? ?,? ?[(-]?(?:(?:of|in|on) )?(?:the )?",
    through=r" (?:to|till|until|through|thru)(?: the)? | ?[-~] ?",
    also=r"(?:,|,? and|,? or)(?: on| in)?(?: the)? ",
    ahead=(r"\b(?:in|within) (?:about |another )?", r" (?:from now|later|hence|ahead)\b"),
    ago=(NEVER, r" (?:ago|back|earlier)\b"),
    later=(r"\bafter ", r" after\b"),
    starting=r" (?:from(?! now)|starting)\b",
    since=r" (?:since|from|starting) (?:the )?",
    earlier=r" (?:before|prior to)\b",
    coming=(r"\b(?:next|coming|upcoming) ", NEVER),
    past=(r"\b(?:last|past|previous) ", NEVER),
    business=r" (?P<working>business|working) days?\b",
    steps=(
        (
            r"\bthe (?P<period>month|quarter|year) (?:(?P<back>before|prior to|preceding)|after|following)\b"
            r"(?! (?:next|last)\b(?! (?:month|quarter|year)))(?= \w)"
        ),
        r"\b(?P<back>eve)(?= of )",
    ),
    born=(r"\b(?:born|birth\w*|dob)\b\W{1,3}(?:(?:date|is|on|in|the) ){0,3}", NEVER),
    in_month=r"(?:st|nd|rd|th)?(?: of)? ",
    after_month=r" (?:\d{4}|\d\d?(?:st|nd|rd|th)?)\b",
    next_is_next_week=True,
)

_DAYPARTS = table(
    am="morning am a.m a.m. a_m a",
    pm="afternoon evening pm p.m p.m. p_m p dinner",
    night="night tonight",
    midday="lunch lunchtime noon",
)
_HOURS = by_word({12: "noon midday 12_noon mid_day mid-day", 0: "midnight mid_night mid-night 12_midnight"})
_MINUTES = {"half": 30, "quarter": 15, "1 quarter": 15, "3 quarters": 45}
_HOUR = rf"(?P<hour>{either(_HOURS)}|\d\d?)"
_OCLOCK = r" ?o'? ?clock\b"
_AT = r"(?:(?<=\bat )|(?<=\baround )|(?<=\bit's )|(?<=\bit is )|(?<=@))"
_AND_MINUTES = r"(?:[ .-](?P<minute>[0-5]\d)| oh? (?P<minute2>\d))"
_TIMES = TimeWords(
    patterns=(
        rf"\b(?P<hour>{either(_HOURS)})(?:-?ish)?\b",
        rf"{_ALONE}(?P<hour>\d\d?)(?:{_OCLOCK}|h(?P<minute>\d\d)\b| ?ish\b)",
        rf"{_AT}(?P<hour>\d\d?){_AND_MINUTES}?(?![\d/º%]|[.,]\d){_CLOSES}",
        (
            rf"{_ALONE}(?P<loose>)(?P<hour>\d\d?)(?:[ .](?P<minute>[0-5]\d)| oh? (?P<minute2>\d))?(?![\d/º%]|[.,]\d)"
            rf"(?:{_CLOSES}|(?= ?[ap][. ]?m\b|[ap]\b))"
        ),
        rf"{_ALONE}(?P<hour>[01]?\d|2[0-3])(?P<minute>[0-5]\d)(?= ?(?:[ap]\.?m|hours|hrs)\b)",
        (
            rf"{_ALONE}(?P<minute>{either(_MINUTES)}|\d\d?)(?: min(?:ute)?s?)? (?:past|after) "
            rf"{_HOUR}(?:{_OCLOCK})?(?![\d:])"
        ),
        (
            rf"{_ALONE}(?<!from )(?P<minute>(?:1 )?quarter|\d\d?(?= min)|2[05]|(?<=at )(?:5|10))(?: min(?:ute)?s?)? "
            rf"(?P<to>to|till|before|of) {_HOUR}(?:{_OCLOCK})?(?![\d:])"
        ),
        rf"(?<=\bat )(?P<doubt>)(?P<hour>1?\d|2[0-3]){_AND_MINUTES}?(?= [a-z]*[a-rt-z]\b)",  # not "at 3 stores"
        rf"^(?P<doubt>)(?P<minute>5|10) (?P<to>to) {_HOUR}[ .]*$",
    ),
    hours=_HOURS,
    minutes=_MINUTES,
    dayparts=_DAYPARTS,
    daypart_before=r"(?<!good )\b(?P<daypart>morning|afternoon|evening|night|tonight|lunchtime)"
    r"(?:,? (?:at|around|from|by) |,? )",
    daypart_after=r"(?: ?o'? ?clock)?(?: (?:in the |at |this |tomorrow |yesterday )?|(?=[ap]))"
    r"(?P<daypart>morning|afternoon|evening|night|tonight|[ap][. ]?m|(?<=\d)[ap])\b",
    daypart_nearby=r"(?<!good )\b(?P<daypart>morning|afternoon|evening|night|tonight|dinner)\b",
    through=r" (?:to|till|until|through|and|or) | ?[-~] ?",
    also=r" (?:and|or) ",
    anchor=r" ",
    event=r" (?:the|my|our|today|tomorrow|[a-z]+day)(?:'s)? (?:[a-z]+ ){0,3}",
    duration=NEVER,
    now=r"\b(?<!from )(?:right )?now\b",
    glue=r"t|\)?,? ?[-@]? ?(?:in the )?(?:(?:morning|afternoon|evening|night),? )?"
    r"(?:(?:at|on|from|by|around|between|of|for) )?(?:the )?",
)

_COMMON = (
    "the of and to in is are was what which how when where who with from this that my your please can could would "
    "you i it on at by an get find show list create send cancel book calculate give tell want need yes not today "
    "tomorrow yesterday next last week month year day days name order report weather hello hi thanks many much "
    "about all one two three hundred thousand dollars for after before between except until through than under below "
    "above twice double half times buy pay every has have had were"
)
LANGUAGE = Language(
    names=NAMES,
    numbers=_NUMBERS,
    dates=_DATES,
    times=_TIMES,
    common={*_COMMON.split(), *_MONTH_NAMES},
    endings=("tion", "ing", "ment", "ly", "ght"),
    prose=r"\b(?:the|of|for|to|and|which|what|is|in|with|from|by|an|or|on)\b",
    future=r"\b(?:will|(?:re)?schedule|book|reserv(?:e|ation)|remind(?:er)?|due|deadline|upcoming|next|forecast|plan"
    r"|appointment|depart(?:ure|ing)?|arriv(?:al|ing)|return(?:ing)?|check[ -]?(?:in|out)|expir\w+|deliver|postpone)\b",
    past=r"\b(?:was|were|did|had|ago|since|last(?! \w*day (?:of|in)\b)|past|history"
    r"|historical|born|birth\w*|dob|issued|paid|spent|sold|bought"
    r"|happened|occurred|received|report|statement|expenses?|hired)\b",
    asks_unit=r"(?:\b(?:in|many|or|(?:number|num) of) |\(){unit}(?![a-z/\d])"
    r"|(?<![a-z/\d'])(?<!\d )(?<!per )(?<!which )(?<!what ){unit}(?:(?<=[a-z]{3}s)|(?<=percent))(?![a-z/])(?! per\b)",
)
