"""Portuguese, as written in Brazil."""

from fractions import Fraction

from despachante.languages.grammar.language import DateWords, Language, NumberWords, Operation, TimeWords
from despachante.languages.grammar.spelled import Spelling
from despachante.languages.grammar.text import NEVER, by_word, either, numbered, table
from despachante.languages.grammar.units import SYMBOLS
from despachante.languages.pt.names import NAMES

_ORDINALS = (
    numbered("primeir segund terceir quart quint sext setim oitav non")
    | numbered("decim vigesim trigesim quadragesim quinquagesim sexagesim septuagesim|setuagesim octogesim", 10, 10)
    | numbered("centesim ducentesim trecentesim|tricentesim quadringentesim quingentesim sexcentesim", 100, 100)
    | numbered("septingentesim octingentesim noningentesim|nongentesim milesim", 700, 100)
    | {"undecim": 11, "duodecim": 12, "nonagesim": 90, "milionesim": 10**6, "bilionesim": 10**9}
)
_HUNDREDS = numbered("duzent trezent quatrocent quinhent seiscent setecent oitocent novecent", 200, 100)
_SPELLING = Spelling(
    decimal=",",
    cardinals=numbered("zero um|uma|hum dois|duas tres quatro cinco seis sete oito nove dez onze doze treze", 0)
    | numbered("catorze|quatorze quinze dezesseis|dezasseis dezessete|dezassete dezoito dezenove|dezanove", 14)
    | numbered("vinte trinta quarenta cinquenta|cincoenta sessenta setenta oitenta noventa cem|cento", 20, 10)
    | {stem + ending: value for stem, value in _HUNDREDS.items() for ending in ("os", "as")},
    scales={"mil": 1000}
    | {
        stem + ending: 1000**power
        for stem, power in numbered("milh bilh|bili trilh|trili quatrilh|quadrilh", 2).items()
        for ending in ("ao", "oes")
    },
    short_scales={"mi": 10**6, "bi": 10**9, "tri": 10**12},
    groups={"duzia": 12, "duzias": 12, "dezena": 10, "dezenas": 10, "centena": 100, "centenas": 100, "milheiro": 1000},
    ordinals={stem + ending: value for stem, value in _ORDINALS.items() for ending in "oa"},
    parts={"meio": 2, "meia": 2, "meios": 2, "metade": 2, "terco": 3, "tercos": 3}
    | {stem + "os": value for stem, value in _ORDINALS.items() if value > 3},
    ordinal_mark=r"\.?[oa](?![a-z\d])|°(?! ?[cf]\b)(?= ?[a-z])",
    link=r" e |[ -]",
    idioms=r"(?<=por )(?:cento|meio)|meio[ -]?dia|meia[ -]?noite|meios? d[eoa] "
    r"|(?:segunda|quarta|quinta|sexta)[ -]feira"
    r"|(?:(?<=\d de )|(?<=\d[ /-])|(?<=\d))dez\b(?! [a-z]+s\b)|dez(?:/\d|\.? (?:de )?20\d\d)",  # December
    literal=frozenset({"segunda", "quarta", "quinta", "sexta"}),
)
_UNITS = SYMBOLS | table(
    millisecond="milissegundo milissegundos",
    second="segundo segundos",
    minute="minuto minutos minutinhos",
    hour="hora horas horinha horinhas",
    day="dia dias diaria diarias noite noites",
    week="semana semanas",
    month="mes meses",
    year="ano anos",
    mm="milimetro milimetros",
    cm="centimetro centimetros",
    m="metro metros",
    km="quilometro quilometros",
    m2="metro_quadrado metros_quadrados",
    m3="metro_cubico metros_cubicos",
    inch="polegada polegadas",
    foot="pes",
    mile="milha milhas",
    mg="miligrama miligramas",
    g="grama gramas",
    kg="quilo quilos kilo kilos quilograma quilogramas",
    tonne="tonelada toneladas ton",
    ml="mililitro mililitros",
    liter="litro litros",
    gallon="galao galoes",
    percent="por_cento porcento",
    money="real reais conto contos pila pilas pau paus mango mangos dolar dolares euro euros libra libras peso pesos "
    "iene ienes franco francos yuan yuans",
    cent="centavo centavos centimo centimos cents",
    celsius="grau_celsius graus_celsius graus_centigrados graus_c",
    fahrenheit="grau_fahrenheit graus_fahrenheit graus_f",
    kelvin="graus_kelvin",
    mb="mega megas",
    gb="giga gigas",
    mph="milhas_por_hora",
    **{"km/h": "km_por_hora quilometros_por_hora", "m/s": "metros_por_segundo"},
)
_MULTIPLES: dict[str, int | Fraction] = {
    **numbered(
        "dobro|dobrado|dobrados triplo|triplicado|triplicados quadruplo|quadruplicado|quadruplicados quintuplo "
        "sextuplo setuplo octuplo nonuplo decuplo",
        2,
    ),
    "centuplo": 100,
    "metade": Fraction(1, 2),
}
_OF = r" d[eoa]s? (?:(?:valor|preco|total) de )?"
# The closed classes, and what is said of a sum of money. Any other word after a number is what it counts.
_NOT_NOUNS = (
    r"[aeo]s?|aos?|ate|apos|com|c|contra|d|d[aeo]s?|desde|em|entre|n[ao]s?|num|numa|p|para|pr[ao]s?|pel[ao]s?|por|sem|sob"
    r"|sobre|via|ou|mas|nem|que|q|se|pois|porque|pq|como|quando|conforme|entao|ref|referentes?|um|uma|[dn]?es[st][ae]s?"
    r"|[dn]?aquel[ae]s?|[dn]?el[ae]s?|eu|me|voce|vc|meus?|minhas?|cada|tod[oa]s?|tudo|isso|mais|menos|nao|sim|so|ja|ainda"
    r"|tambem|tb|mesmo|apenas|aqui|ai|ali|la|agora|hoje|hj|ontem|anteontem|amanha|antes|depois|logo|dia|semana|mes"
    r"|segunda|terca|quarta|quinta|sexta|sabado|domingo|foi|era|eh|ta|esta|fica|vai|vence|pode|digo|alias|ok|pf|pfv|pfvr"
    r"|obrigad[oa]|urgente|pix|mensa(?:l|is)|anua(?:l|is)|semana(?:l|is)|diarios?|adiciona(?:l|is)|extras?|tota(?:l|is)"
    r"|(?:liquid|brut|fix|exat|redond|pag|parcelad|dividid|recebid|vencid|aplicad|investid|financiad)[oa]s?"
    r"|[a-z]+(?:mente|[aei]ndo)"
)
_NUMBERS = NumberWords(
    numerals=_SPELLING.numerals,
    units=_UNITS,
    unit_end=r"(?![a-z])",
    amounts={
        word + plural: amount
        for word, amount in {
            "quinzena": (15, "day"),
            "bimestre": (2, "month"),
            "trimestre": (3, "month"),
            "quadrimestre": (4, "month"),
            "semestre": (6, "month"),
            "decada": (10, "year"),
        }.items()
        for plural in ("", "s")
    },
    point=r" ?\b(?:virgula|ponto) ",
    over=r" sobre ",
    plus=r" (?:inteiros? )?(?:e|com) ",
    times=r" (?:de )?",
    to=r" (?:a|e|ou|ate) | ?- ?",
    minus=r"(?<!pelo )(?<!ao )(?<!ou )(?<!\ba )\bmenos ",
    between=r"\bentre (?:[oa]s? )?",
    half=r" e mei[oa]\b(?![ -](?:dia|noite))",
    negative=r"(?: ?°| graus?| pontos?)? (?:neg|negativ[oa]s?|abaixo de zero|no (?:negativo|vermelho))\b",
    counted=rf"(?: ?(?!(?:{_NOT_NOUNS})\b)[a-z]+|(?:(?<=ao)|(?<=oes)) de [a-z]+s\b)",
    multiples=_MULTIPLES,
    # With its article, since a "quarto triplo de 300 reais" is a room.
    multiple_before=r"(?:\bo |(?<=\b[adn]o )|(?<=\bpelo )|^|\b(?=dobro))"
    rf"(?P<multiple>dobro|{either(word for word in _MULTIPLES if word.endswith('plo'))}){_OF}",
    multiple_after=r" (?:em (?=dobro|triplo)|pela (?=metade)|(?=\w+ados?\b))"
    rf"(?P<multiple>{either(_MULTIPLES)})\b(?!(?<=metade) d)",
    shares=(
        Operation(
            "fraction",
            rf"(?<!meia)(?<!meio){_OF}",
            swapped=True,
            unless=r"\b(?:primeira|segunda|ultima|outra|[12]a|na|ate a) ",  # a part of a year
            doubt=r"quartos? de ",  # or rooms at that price
        ),
    ),
    operations=(
        Operation("percent", rf"{_OF}| sobre (?:os? )?| em cima de ", swapped=True),
        Operation("times", r" (?:vezes|multiplicados? por) | ?[*\xd7] ?", unless=r"\b(?:em|ate) "),
        Operation("times", r" vezes (?:mais (?:do )?que|o valor de) ", doubt=r"que "),
        Operation("over", r" divididos? por | ?÷ ?"),
        Operation("plus", r",? (?:mais|acrescidos? de) | \+ |\+"),
        Operation("minus", r",? (?:menos|descontando|tirando) "),
        Operation("plus", r" a mais (?:do )?que |(?:(?<=%)|(?<=cento)) acima d[eo]s? ", swapped=True),
        Operation("minus", r" a menos (?:do )?que |(?:(?<=%)|(?<=cento)) abaixo d[eo]s? ", swapped=True),
        Operation("plus", r" com (?:acrescimo|aumento) de ", of_money=True),
        Operation("plus", r" com ", after=r" (?:de (?:acrescimo|aumento)|a mais)\b", of_money=True),
        Operation("minus", r" com (?:um )?desconto de ", of_money=True),
        Operation("minus", r" com ", after=r" (?:de desconto|a menos|off)\b", of_money=True),
    ),
    digits={"meia": "6"},
    dictated=r"\bmeia\b(?![ -](?:hora|noite|duzia))",
    digit_marks=r",? (?:ponto|traco|hifen|barra|digito) ",
    of=r" de ",
    of_whole=r" d[oa]s?\b",
    nths=r" avos?\b",
)

_MONTH_NAMES = numbered("janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro")
_MONTHS = _MONTH_NAMES | {name[:3]: month for name, month in _MONTH_NAMES.items()}
_WORKDAYS = numbered("segunda|2º terca|3º quarta|4º quinta|5º sexta|6º", 0)
_WEEKDAY_NAMES = {name + tail: day for name, day in _WORKDAYS.items() for tail in ("-feira", " feira")} | {
    "terca": 1,
    "sabado": 5,
    "domingo": 6,
}
_SHORT_WEEKDAYS = numbered("seg ter qua qui sex sab dom", 0)
_WEEKDAYS = _WEEKDAY_NAMES | _WORKDAYS | _SHORT_WEEKDAYS
_DAYS = numbered(
    "antes_de_anteontem|trasanteontem anteontem|antes_de_ontem|antiontem ontem hoje|hj amanha|amn "
    "depois_de_amanha|dps_de_amanha depois_de_depois_de_amanha",
    -3,
) | dict.fromkeys(("esta noite", "esta tarde", "esta manha", "nesta noite", "nesta tarde", "nesta manha"), 0)
_BEFORE = numbered(
    "penultimo|penultima ultimo|ultima|passado|passada atual|corrente proximo|proxima|prox|prox.", -2
) | {prefix + word: 0 for prefix in ("", "n", "d") for word in ("este", "esta", "esse", "essa")}
_AFTER = numbered(
    "retrasado|retrasada passado|passada|anterior|que_passou atual|corrente|vigente|em_curso|agora "
    "que_vem|q_vem|seguinte|proximo|proxima",
    -2,
)
_PERIODS = table(
    week="semana",
    weekend="fim_de_semana final_de_semana fds",
    fortnight="quinzena",
    month="mes",
    bimester="bimestre",
    quarter="trimestre tri t q",
    third="quadrimestre",
    semester="semestre sem",
    year="ano exercicio",
)
_EDGES = table(start="inicio comeco 1º_dia", middle="meio meados metade", end="fim final ultimo_dia")
_HOLIDAYS = by_word(
    {
        (12, 25): "natal",
        (12, 24): "vespera_de_natal vespera_do_natal",
        (1, 1): "ano_novo ano-novo",
        (12, 31): "vespera_de_ano_novo reveillon",
        (4, 21): "tiradentes",
        (5, 1): "dia_do_trabalho dia_do_trabalhador",
        (6, 12): "dia_dos_namorados",
        (6, 24): "dia_de_sao_joao",
        (9, 7): "dia_da_independencia",
        (10, 12): "dia_das_criancas",
        (11, 2): "finados",
        (11, 15): "proclamacao_da_republica",
        (11, 20): "consciencia_negra",
    }
)
_NTH_HOLIDAYS = {"dia das maes": (5, 6, 2), "dia dos pais": (8, 6, 2)}
_EASTER = by_word(
    {
        -47: "carnaval",
        -46: "quarta-feira_de_cinzas quarta_de_cinzas",
        -2: "sexta-feira_santa sexta_santa",
        0: "pascoa domingo_de_pascoa",
        60: "corpus_christi",
    }
)
_FROM_END = numbered("ultimo|ultima penultimo|penultima antepenultimo|antepenultima", -1, -1)
_NTHS = {"segunda": 2, "quarta": 4} | _FROM_END

_MONTH = rf"(?P<month>{either(_MONTHS)})\b"
_COUNTED = rf"(?! ?(?:{either(_UNITS)}|unidades|itens|pecas|pessoas|vezes|parcelas|x)(?![a-z])|[\d:/%]|[.,]\d)"
_ALONE = r"(?<![\w$/])(?<!\$ )(?<!\d[.,:])"
_YEAR = rf"(?:(?:[/-]|\.? de )(?P<year>\d{{4}}|\d\d(?! de )){_COUNTED})"
_WEEKDAY = rf"(?P<weekday>{either(_WEEKDAY_NAMES)}|segunda|quarta|quinta|sexta)\b"
_SHORT_WEEKDAY = rf"(?P<weekday>{either(_SHORT_WEEKDAYS.keys() - {'ter'})})\b"
_ANY_WEEKDAY = rf"(?P<weekday>{either(word for word in _WEEKDAYS if not word.endswith('º'))})\b"
_PERIOD = rf"(?P<period>{either(word for word in _PERIODS if len(word) > 3 or word in ('mes', 'ano', 'fds'))})\b"
_NTH = rf"(?P<nth>\d\d?º|{either(_NTHS)})"
# After these, "segunda" is a day and "às 9" an hour; before a noun, they are an ordinal and a count.
_CLOSES = (
    r"(?= ?(?:$|[^a-z\d ])| (?:[aeo]s?|ao|ate|com|d[aeo]s?|d?ess[ae]|d?est[ae]|dia|em|mesmo|n[ao]s?|ou|para|pra|pro"
    r"|por|pel[ao]|que|pf|pfv|cedo|hoje|amanha|ontem|sem|nao|digo|mas|eu|se|la|tem|vou|foi|entre|antes|depois)\b)"
)
_ORDINAL_NOUNS = (
    r"(?! (?:via|vez|parcela|opcao|etapa|fase|chamada|edicao|dose|mao|turma|serie|instancia|vara|linha|pagina|parte"
    r"|tentativa|prestacao|avenida|posicao|versao|rodada|colocada|categoria|classe|feira)s?\b)"
)
_DATES = DateWords(
    patterns=(
        (
            rf"(?:\bdia )?{_ALONE}(?P<day>\d\d?)º?(?: de | do mes de | ?[/-] ?| ?){_MONTH}"
            rf"(?:{_YEAR}| (?P<year2>\d\d)[ .]*$)?"
        ),
        rf"\bdia (?P<day>\d\d?)º? (?:do mes|do|de) (?P<month>\d\d?){_COUNTED}{_YEAR}?",
        rf"{_ALONE}(?P<day>\d\d?)º? do (?P<month>\d\d?){_COUNTED}{_YEAR}?",
        r"\b(?P<shift>proximo|ultimo) dia (?P<day>\d\d?)º?(?![\w/]| d[eo] )",
        r"\bdia (?P<day>\d\d?)º? (?P<shift>passado|que vem)\b",
        r"\bdias? (?P<day>\d\d?)º?(?![\d/]|[.:-]\d\d?[.-]\d|[a-z])",
        rf"{_ALONE}(?P<day>\d\d?)º?(?= d[oe](?:s[st]e)? (?:proximo )?mes\b)",
        rf"{_ALONE}(?P<loose>)(?P<day>\d\d?)º?{_CLOSES}{_COUNTED}",
        rf"\b(?:mes de )?(?<!\brio de )(?P<month>{either(_MONTH_NAMES)})\b{_YEAR}?",
        rf"\b{_MONTH}{_YEAR}",
        r"\b(?P<month>jan|fev|abr|mai|jun|jul|ago|nov)\b",
        r"\b(?P<doubt>)(?P<month>mar|set|out|dez)\b",
        rf"\b{_MONTH} (?P<day>\d\d?)(?=,? \d{{4}}\b|[ .]*$)",
        rf"\b(?P<shift>{either(_BEFORE)}) (?:mes de )?{_MONTH}",
        rf"\b{_MONTH} (?P<shift>passado|que vem|proximo)\b",
        rf"\b(?:mes|competencia):? (?:de )?(?P<month>\d\d?){_COUNTED}",
        rf"(?:\bano de |\bano )?{_ALONE}(?P<year>1[5-9]\d\d|2[01]\d\d)(?![a-z]){_COUNTED}",
        rf"\b(?:ano|exercicio) (?:de )?(?P<year>\d\d){_COUNTED}",
        rf"\b(?!(?:(?<=\d dias )|(?<=\d semanas )|(?<=\d semana ))(?:antes|depois))(?P<named>{either(_DAYS)})\b",
        rf"\b(?P<holiday>{either({**_HOLIDAYS, **_NTH_HOLIDAYS, **_EASTER})})\b",
        rf"\b(?P<weekday>{either(_WEEKDAY_NAMES)})\b",
        rf"\b{_WEEKDAY}{_CLOSES}",
        rf"\b{_WEEKDAY}(?= \d)",
        rf"\b{_WEEKDAY},? (?P<day>\d\d?)(?= ?(?:$|[,.!?](?!\d)|as ))",
        r"^ ?(?P<weekday>[2-6]º)(?P<doubt>)[ .]*$",
        rf"\b(?P<doubt>){_WEEKDAY}{_ORDINAL_NOUNS}",
        rf"\b{_SHORT_WEEKDAY}(?<!\d seg)(?!(?<=sex):? (?:[mf]|masc\w*|fem\w*)\b)(?:{_CLOSES}|(?= \d)|(?P<doubt>))",
        # "ter" is a verb, unless it stands where only a day can
        r"(?:(?<=\b[nd]a )|(?<=\btoda )|(?<=\bseg [ae] )|(?<=\bseg, )|^(?=ter\W*$))(?P<weekday>ter)\b",
        r"\b(?P<weekday>ter)(?=\.?,? (?:dia \d|as \d\d?(?:[h:]|\W*$)|\d\d?[/:h]\d))",
        rf"\b(?P<weekday>ter)(?=,? (?:[ae] |ate )?{either(_SHORT_WEEKDAYS)}\b)",
        r"(?:(?<=\bde )|(?<=\bpra )|(?<=\bpara ))(?<!tem de )(?P<weekday>ter)(?=\W*$| (?:de manha|a tarde|a noite)\b)",
        rf"\b(?:n?es[st][ae] )?(?P<shift>{either(_BEFORE)}) {_ANY_WEEKDAY}{_ORDINAL_NOUNS}",
        rf"\b{_ANY_WEEKDAY}\.? (?P<shift>{either(_AFTER)})\b(?! (?:semana|mes)\b)",
        rf"\b(?P<shift>{either(_BEFORE)}) {_PERIOD}",
        rf"\b{_PERIOD} (?P<shift>{either(_AFTER)})\b",
        rf"(?<=\b[dn][oa] ){_PERIOD}(?! de \d)",
        r"\b(?P<period>fim de semana|final de semana|fds)\b",
        rf"\b{_NTH} {_ANY_WEEKDAY} (?=d[eo]\w* (?:{either(_MONTHS)}|mes|proximo mes)\b)",
        rf"\b(?P<nth>\d\d?º|segunda|quarta) ?(?!ano|exercicio|mes){_PERIOD}",
        rf"\b(?P<nth>{either(_FROM_END)}) {_PERIOD} (?=d[eo]\w* (?:{either(_MONTHS)}|mes|ano|\d{{4}})\b)",
        r"\b(?P<nth>[1-4])º? ?(?P<period>tri|t(?=\d))(?:/?(?P<year>\d{4}|\d\d))?\b",
        r"\b(?P<period>[qt])(?P<nth>[1-4])(?:/(?P<year>\d{4}|\d\d))?\b",
        rf"\b{_NTH} (?P<workday>dia util)\b",
        rf"\b(?!ultimo|1º){_NTH} (?P<daily>dia)(?= d(?:[eoa]|es[st][ea]) )",
        rf"\b(?P<edge>{either(_EDGES)})(?= d(?:[eoa]|es[st][ea]) )",
    ),
    day_first=True,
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
    glue=r"\.?,? ?[(/]?(?:(?:d[eoa]|em|n[oa]) )?(?:dia )?",
    through=r" (?:a|ao|ate)(?: [oa])?(?: dia)? | ?[-~] ?",
    also=r"(?:,| e| ou)(?: [nd]?[oa]| de| em)?(?: dia)? ",
    ahead=(
        r"\b(?:daqui(?: a| ha)?|dentro de|em(?: ate)?|prazo de) (?:uns |umas )?",
        r" (?:a|pra) frente\b",
    ),
    ago=(r"\b(?:ha|faz|fazem) (?:uns |umas )?", r" atras\b"),
    later=(r"\b(?:apos|depois de) ", r" (?:depois|apos)\b"),
    starting=r" a (?:partir|contar)\b",
    earlier=r" antes\b",
    coming=(r"\bproxim[oa]s ", NEVER),
    past=(r"\bultim[oa]s ", NEVER),
    business=r" (?:(?P<working>uteis|util)|corridos)\b",
    steps=(
        rf"\b(?:{_PERIOD}|dia) (?:(?P<back>anterior ao?|que (?:ante|pre)cede(?: ao?| o)?)"
        r"|(?:seguinte|posterior|subsequente) ao?)\b(?! partir)",
        rf"(?:(?<=\b[oa] )|(?<=\b[dn][oa] ))(?:{_PERIOD}|dia) (?:(?P<back>antes)|depois)(?= d[eoa] (?!amanha|ontem))",
        r"\b(?:(?P<twice_back>antevespera)|(?P<back>vespera))(?= d[eoa] )",
    ),
    born=(r"\b(?:nasc\w*|dn)\b\W{1,3}(?:(?:e|em|no|dia|de|ano) ){0,3}", NEVER),
    in_month=r"[oº]? de ",
    after_month=r" (?:de )?\d{4}\b",
)

_DAYPARTS = table(
    am="manha madrugada cedo am a.m a.m.", pm="tarde tardinha pm p.m p.m.", night="noite", midday="almoco"
)
_HOURS = dict.fromkeys(("meio-dia", "meio dia", "meiodia"), 12) | dict.fromkeys(("meia-noite", "meia noite"), 0)
_MINUTES = {"meia": 30, "meio": 30, "1 4º": 15, "3 quartos": 45}
_H = r" ?(?:horas?|hrs?|hs|h)"
_MIN = r"(?: ?(?:minutos?|mins?|m)\b)"
_AND_MINUTES = rf" e (?P<minute>{either(_MINUTES)}|\d\d?(?={_MIN}|{_CLOSES})(?![:/])){_MIN}?"
_AT = (
    r"(?:(?<=\bas )|(?<=\bdas )|(?<=\bpelas )|(?<=\bumas )|(?<=\bpras )|(?<=\bsao )|(?<=\ba (?=1\b))|(?<=\bda (?=1\b)))"
)
_TIMES = TimeWords(
    patterns=(
        rf"{_ALONE}(?P<hour>\d\d?){_H}(?::?(?P<minute>\d\d?)(?:(?:min|m)(?:(?P<second>\d\d)s?)?)?)?(?![a-z\d])",
        rf"{_ALONE}(?P<hour>\d\d?){_H} (?P<minute>\d\d)(?:{_MIN}|[ .]*$)",
        rf"{_ALONE}(?<!entre )(?P<hour>\d\d?){_H}{_AND_MINUTES}(?: e (?P<second>\d\d?) segundos)?",
        rf"\b(?P<hour>{either(_HOURS)})(?:{_AND_MINUTES})?\b",
        rf"{_AT}(?<!entre as )(?P<hour>\d\d?)(?:{_AND_MINUTES}|[. ](?P<minute2>\d\d))?(?![\d/º]|[.,]\d){_CLOSES}",
        rf"{_ALONE}(?<!entre )(?<!entre as )(?P<loose>)(?P<hour>\d\d?)(?:{_AND_MINUTES}|[. ](?P<minute2>\d\d))\b",
        rf"{_ALONE}(?<!dia )(?P<loose>)(?P<hour>\d\d?)(?![\d/º]|[.,]\d)(?:{_CLOSES}|(?= ?[ap]\.?m\b))",
        rf"(?<=\bas )(?P<doubt>)(?P<hour>1?\d|2[0-3])(?:{_AND_MINUTES})?(?= [a-z]*[a-rt-z]\b)",  # not "as 3 filiais"
        rf"{_ALONE}(?P<hour>\d\d?)(?: e (?P<minute>meia)\b| em ponto\b)",
        (
            rf"{_ALONE}(?P<minute>5|10|15|20|25|1 4º|\d\d?(?= min)){_MIN}? (?P<to>para [oa]s?|pr[oa]s?|para(?= mei)) "
            rf"(?P<hour>\d\d?|{either(_HOURS)})(?:{_H})?(?![\w:/])"
        ),
        rf"{_ALONE}(?P<hour>\d\d?)(?:{_H})? (?P<to>menos) (?P<minute>1 4º|\d\d?){_MIN}?",
    ),
    hours=_HOURS,
    minutes=_MINUTES,
    dayparts=_DAYPARTS,
    daypart_before=r"(?<!boa )(?<!mais )(?<!meia[ -])(?<![\dh] da )\b(?P<daypart>manha|madrugada|cedo|tarde|noite),? "
    r"(?:(?:la )?(?:[ad]a?s|pelas|por volta das) )",
    daypart_after=r"(?: em ponto)?(?: (?:d[ae]|a|na|pela|desta|dessa|de (?:hoje|amanha) (?:a|de)) | ?(?=[ap]\.?m))"
    r"(?P<daypart>manha|madrugada|tardinha|tarde|noite|[ap]\.?m)\b",
    daypart_nearby=r"(?<!boa )(?<!mais )(?<!meia[ -])\b(?P<daypart>manha|madrugada|tarde|noite)\b",
    through=r" (?:as?|ao|ate(?: as?| o)?|e(?: as)?|ou(?: as)?) | ?[-~] ?",
    also=r" (?:e|ou)(?: as)? ",
    anchor=r" (?:d[aeo]s? |[ao]s? )?",
    event=r" (?:d[aeo]s?|[ao]s?) (?:[a-z]+ |\d\d?(?:/\d\d?)? ){1,4}",
    half_past=r" e meia\b",
    duration=r"\b(?:por|durante|duracao de|dura|durou|cada) ",
    now=r"\b(?:agora(?: mesmo)?|neste momento)\b",
    glue=r"t|\)?,? ?-? ?(?:(?:de|a|pela|na) (?:manha|tarde|noite),? |cedo )?"
    r"(?:(?:as?|ao|das|d[eoa]|n[oa]|em|pelas|la pelas|por volta das|a partir das|ate as|entre(?: as)?) )?(?:dia )?",
)

_COMMON = (
    "de da das dos e em um uma para pra pro com que qual quais quanto quantos quantas quando como onde quem por "
    "nao sim na nas nos ao os meu minha seu sua esse essa este esta isso hoje amanha ontem mes ano dia dias semana "
    "reais quero preciso gere gerar mostre mostra cadastre cadastrar liste listar cancele cancelar consulte "
    "consultar envie enviar manda crie criar agende agendar pedido cliente vendas nome valor obrigado obrigada ola "
    "oi foi tem ate sem mais eu voce pode faz faca sobre dois duas tres mil horas antes depois entre exceto menos "
    "abaixo acima dobro metade vezes todos todas tudo"
)
LANGUAGE = Language(
    names=NAMES,
    numbers=_NUMBERS,
    dates=_DATES,
    times=_TIMES,
    common={*_COMMON.split(), *_MONTH_NAMES},
    endings=("cao", "coes", "agem", "mento", "dade", "ario", "orio"),
    letters="[ãõçáéíóúâêôà]",
    prose=r"[ãõçáíóúâêô]|\b(?:qual|quais|quando|de|do|da|dos|das|para|um|uma|em|os|que|com|por|ou|o)\b",
    future=r"\b(?:agend(?:ar|e|a|amento)|(?:re)?mar(?:car|que|ca)|reagend\w+|reserv(?:ar|e|a)|venc(?:e|em|er|era|imento)"
    r"|prazo|previs\w+|lembr(?:ar|e|a|ete)|program(?:ar|e)|entreg(?:ar|a)|validade|adi(?:ar|e|a)|prorrog\w+|sera|serao"
    r"|vai|vou|vamos|ida|volta|partida|check-?in|check-?out|ferias|proxim[oa]s?)\b",
    past=r"\b(?:foi|foram|era|houve|teve|tive|fiz|fez|ocorr(?:eu|ido|encia)|aconteceu|emitid[oa]s?|emissao|nasc\w*"
    r"|pag(?:uei|ou|[oa]s)|gast(?:ei|ou|os?)|vend(?:eu|emos|i|id[oa]s|as)|compr(?:ei|ou)|realizad[oa]s?|recebid[oa]s?"
    r"|feit[oa]s|relatorio|extrato|historico|despesas?|reembolso|fatur(?:ou|amento)|fechou|desde|venceu|vencid[oa]s"
    r"|dn|admitid[oa]s?|ultim[oa]s|passad[oa])\b",
    asks_unit=r"(?:\b(?:em|quant[oa]s|ou|(?:numero|quantidade|qtde?|total) de) |\()(?<![a-z]){unit}(?![a-z/\d])"
    r"|(?<![a-z/\d])(?<!\d )(?<!por )(?<![dn][oa]s )(?<!que )(?<!quais )"
    r"{unit}(?:(?<=[a-z]{3}s)|(?<=kg|km|cm|mm|ml|mg)|(?<=%))(?![a-z/])",
)
