"""How English points at records."""

from despachante.languages.grammar.records import Pointing
from despachante.languages.grammar.text import numbered

_THE = r"(?:the|this|that|these|those|my|[\w-]+'s)"
_ENDS = r"to|as|and|is|was|are|were|has|have|by|until|please|because|but|then|saying|now|again|too|due|with|on|from"
_WORD = rf"(?!(?:{_ENDS}|the|of)\b)[\w#-]+"
_REST = rf"(?: (?!(?:{_ENDS})\b)[\w#]+(?:[-/.']\w+)*)*"
_GROUP_REST = r"(?:,(?= (?:except|but)\b)| (?:(?<=assigned )to|(?!(?:to|as|and|please)\b)[\w#/'-]+))*"
_OF = rf"(?: (?:of|in|from){_REST})?"

POINTING = Pointing(
    idle=(
        r"the|an?|this|that|these|those|it|its|them|him|his|her|their|ones?|all|every|each|both|of|in|on|at|to|for|from"
        r"|with|about|regarding|and|is|are|s|number|no|same|list|please|which|called|named|titled|mean"
    ),
    article=r"the|an?|this|that|these|those|my",
    glue=r"already|now|also|can|could|would|you|need|want|like|me|as|has|have|been|do|does",
    ordinals=numbered("first second third fourth fifth sixth seventh eighth ninth tenth") | {"last": -1},
    counts=numbered("two three four five six seven eight nine ten", 2),
    ordinal_mark=r"st|nd|rd|th",
    plural=r"(?<=[sxh])es|s",
    inflection=r"ing|ed|ers?|es?|s",
    named=(
        rf"(?:all|every|both)(?: of)?(?: {_THE})?(?: {_WORD}){{0,3}} {{noun}}{_GROUP_REST}"
        rf"|(?:{_THE} (?:{_WORD} ){{0,4}})?{{noun}}{_REST}"
    ),
    unnamed=(
        rf"(?:all|both|everything){_GROUP_REST}"
        rf"|{_THE} (?:{_WORD} ){{0,4}}ones?\b(?: from)?{_REST}"
        rf"|the {{ordinal}}(?: {{count}})?{_OF}"
        rf"|(?:number )?(?:[\w-]*#)?\d+\b{_OF}"
    ),
    pronoun=r"its?|this|that|them|these|those|him|his|her",
    asks_of_a_row=r"^\W*(?:and )?(?:is|was|has|does) the {ordinal} one\b.*\?",
    personal=r"him|his|her",
    but=r"except|but",
    every=r"all(?: of)?|every(?:thing)?",
    several=r"^(?:all|every|everything|both|these|those|them)\b|\b(?:ones|{nouns})\b",
    mine=r"my|mine|(?<=assigned )to me|(?<=do )i|i(?= (?:have|opened|created|own)\b)",
    me=r"i|me|myself",
    of=r"(?:of|from|about|for)(?: the)?",
    about=r"(?:about|regarding|mention\w*|titled?|word)(?: the)?",
    besides=r"also|too|as well|add|include",
    deleting=r"(?:delete|erase|remove|destroy|purge|wipe)s?",
    joins=r",? (?:and|or)(?: (?:also|to|the))*|,",
    into=r"(?:in|on|for|under)(?: the)?(?: {noun})?",
)
