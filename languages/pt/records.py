"""How Portuguese points at records."""

from despachante.languages.grammar.records import Pointing
from despachante.languages.grammar.text import numbered

_STEMS = numbered("primeir segund terceir quart quint sext setim oitav non decim") | {"ultim": -1, "penultim": -2}
_THAT = r"[dn]?(?:es[st]|aquel)[ea]s?"
_ARTICLE = r"[dn]?[oa]s?|pel[oa]s?|aos?|pr[oa]s?"
_THE = rf"(?:{_ARTICLE}|{_THAT}|meus?|minhas?)"
_ALL = r"(?:tod[oa]s|amb[oa]s)"
_ENDS = (
    r"p(?:a?ra|ros?|ras)|como|ate|e|eh|ja|ainda|foi|foram|es?ta|estao|ta|tem|vence|fica|vai|pode|por|pf|pfv|porque|pois"
    r"|mas|depois|dizendo|agora|tambem|hoje|com|de novo|de volta|comigo|(?:no|em) (?:meu )?nome"
)
# The words that go on describing a record, up to one that starts something else.
_REST = rf"(?: (?!(?:{_ENDS})\b)[\w#°]+(?:[-/.][\w]+)*)*"
_GROUP_REST = (
    r"(?:,(?= (?:menos|exceto|tirando|fora|salvo)\b)| (?!(?:p(?:a?ra|ros?|ras)|como|e|por|pf|pfv)\b)[\w#°/-]+)*"
)
_OF = rf"(?: (?:[dn][eoa]s?|em){_REST})?"

POINTING = Pointing(
    idle=(
        rf"{_ARTICLE}|{_THAT}|{_ALL}|tudo|[dn]?el[ea]s?|[dn]?is[st]o|l[oa]s?|de|em|um|uma|para|por|com|sobre|que|e|eh|se"
        r"|numero|num|n|ai|la|ali|aqui|mesm[oa]|lista|tal|fala|trata|favor|pf|pfv|esta|estao|sao"
    ),
    article=rf"{_THE}|um|uma",
    glue=r"ja|ainda|agora|tambem|entao|pode|poderia|consegue|preciso|queria|gostaria|voce|vc|me|ta|como|tem|ha",
    ordinals={stem + ending: n for stem, n in _STEMS.items() for ending in ("o", "a", "os", "as")},
    counts=numbered("dois|duas tres quatro cinco seis sete oito nove dez", 2),
    ordinal_mark=r"[oa°]",
    plural=r"(?<=[rz])es|s",
    inflection=r"[ai]mentos?|[aei]ndo|[ai]d[oa]s?|ac(?:ao|oes)|[aei]r|ou|oes|ao|[aeo]s?",
    named=(
        rf"(?:{_ALL} (?:{_THE} ){{0,2}}|(?:[dn]?[oa]s|{_THAT}(?<=s)|meus|minhas) )"
        rf"(?:(?:{{count}}|{{ordinal}}) )*{{noun}}{_GROUP_REST}"
        rf"|(?:{_THE} ){{0,2}}(?:{{ordinal}} )?{{noun}}{_REST}"
    ),
    unnamed=(
        rf"(?:{_ALL}|tudo){_GROUP_REST}"
        rf"|(?:n?[oa]s|{_THAT}(?<=s))(?= \w){_GROUP_REST}"
        rf"|(?!o que (?!fala|trata)){_THE} (?:d[eoa]s?|sobre|que)\b{_REST}"
        rf"|{_THE} (?:{{ordinal}}|mais \w+){_OF}"
        rf"|(?:{_THE} )?(?:numero )?(?:[\w-]*#)?\d+\b{_OF}"
    ),
    pronoun=rf"[dn]?el[ea]s?|{_THAT}|[dn]?is[st]o|(?<=-)l?[oa]s?|[oa] mesm[oa]",
    asks_of_a_row=r"^\W*(?:e )?[oa] {ordinal} (?:ja|ainda|foi|e|eh|es?ta|ta|tem)\b.*\?",
    personal=r"[dn]?el[ea]",
    but=r"menos|exceto|tirando|fora|salvo",
    every=r"tod[oa]s|tudo",
    several=rf"^(?:{_ALL}|tudo|n?[oa]s|[dn]?el[ea]s|{_THAT}(?<=s)|meus|minhas|(?:dos |das )?{{nouns}})\b",
    mine=(
        r"(?:no|em) meu nome|meus?|minhas?|comigo|(?<=que )eu|eu(?= (?:tenho|estou|to|abri|criei|cuido)\b)"
        r"|(?<=[ai]d[oa]s )(?:a|pa?ra|por) mim"
    ),
    me=r"eu|mim|me",
    of=r"d[eoa]s?|sobre(?: [oa]s?)?",
    about=r"(?:sobre|assunto|palavra|titulo|fal\w+ (?:d[eoa]s?|em)|mencion\w+)(?: [oa]s?)?",
    besides=r"tambem|junto|adicion[ae]r?|inclu(?:i|a|ir)|acrescent[ae]r?",
    deleting=r"apag(?:ar?|ue)|exclu(?:ir?|a)|(?:delet|elimin)(?:ar?|e)|remov(?:er?|a)",
    joins=r",? (?:e|ou)(?: (?:tambem|d?[oa]s?|n[oa]|pr[oa]|para))*|,",
    into=r"(?:n[oa]|em|pr[oa]|para(?: [oa])?|d[oa])(?: {noun})?",
)
