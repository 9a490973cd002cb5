"""How Korean points at records."""

from despachante.languages.grammar.records import Pointing
from despachante.languages.grammar.text import NEVER, numbered

_PARTICLE = r"(?:님|씨|들)?(?:에게|한테|에서|으로|이요|[은는이가을를도의에로와과요])?"
_THING = r"(?:거|것|건)"
_BEFORE = r"(?:(?!\w+(?:에게|한테|[을를])\b)[\w#-]+ ){0,3}"  # words that describe come first
_ORDINALS = numbered("첫 두|둘 세|셋 네|넷 다섯 여섯 일곱 여덟 아홉 열")

POINTING = Pointing(
    idle=rf"(?:[그이저]?{_THING}|[그이저]|거기|그분|모든|모두|전부|다|번|관련|관한|대한|목록){_PARTICLE}",
    glue=r"좀|지금|이제|해?줘|해?주세요",
    ordinals={f"{word}{mark}": n for word, n in _ORDINALS.items() for mark in ("번째", " 번째", "째")} | {"마지막": -1},
    counts={},
    ordinal_mark=r"번째",
    plural=r"들",
    particle=rf"(?:(?<=\d)번)?{_PARTICLE}",
    named=rf"{_BEFORE}{{noun}}{_PARTICLE}(?: #?\d+번?{_PARTICLE})?(?: (?:모두|전부|다))?",
    unnamed=rf"{{ordinal}}(?: ?{_THING})?{_PARTICLE}|#?\d+번?{_PARTICLE}|{_BEFORE}\w+ {_THING}{_PARTICLE}|모두|전부",
    pronoun=rf"(?:[그이저]{_THING}|거기|그분){_PARTICLE}",
    personal=rf"그분{_PARTICLE}",
    but=NEVER,
    every=r"모든|모두|전부|다",
    several=r"\b(?:모든|모두|전부|다)\b|들[을은]?\b",
    mine=r"[내제]|[나저]의|[내제]가",
    me=r"[나저](?:에게|한테)|[내제]게",
    of=NEVER,
    about=NEVER,
    besides=r"추가\w*|같이|함께",
    deleting=r"(?:삭제|제거|지워|지우|없애)\w*",
    joins=r"[와과랑]|하고|이랑|,| 및",
    into=NEVER,
)
