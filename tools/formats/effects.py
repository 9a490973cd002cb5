"""Whether a GET says, in its name, path or description, that it changes something."""

import re
from collections.abc import Iterable

from despachante.tools.tool import words
from despachante.tools.transports.request import PLACEHOLDER
from despachante.values import folded

_STEMS_AR = (
    "cancel|delet|apag|cri|cadastr|registr|adicion|atualiz|alter|edit|modific|aprov|reprov|rejeit|recus|aceit|confirm"
    "|ativ|desativ|inativ|reativ|habilit|desabilit|envi|reenvi|dispar|estorn|reembols|pag|quit|encerr|finaliz|fech"
    "|reinici|reset|revog|renov|agend|reagend|grav|salv|limp|arquiv|liber|autoriz|assin|vincul|desvincul|reprocess"
    "|sincroniz|efetiv|fatur|inutiliz|deslig|marc|desmarc|public|desconect|restaur|zer"
)
_STEMS_ER_IR = "remov|exclu|inclu|inser|emit|transfer|suspend|devolv|reabr|redefin|conclu|atribu|mov"
_INFINITIVE = rf"(?:{_STEMS_AR})ar|(?:{_STEMS_ER_IR})[ei]r|(?:des)?bloquear"
# These are nouns and adjectives too: "Agenda do dia", "Marca do carro", `/fatura`.
_PRESENT = rf"(?:{_STEMS_AR})a|(?:{_STEMS_ER_IR})[ei]|(?:des)?bloqueia"
_ALSO_A_NOUN = r"agenda|marca|fatura|publica|ativa|inativa|paga|aceita|recusa|salva|limpa|fecha|inclui"
_ENGLISH = (
    "delete|remove|cancel|create|add|approve|reject|activate|deactivate|enable|disable|send|resend|reset|revoke"
    "|unblock|unlock|unsubscribe|subscribe|confirm|destroy|purge|modify|restart|reboot|logout|publish|submit|suspend"
    "|terminate|renew|reopen|restore|insert|assign|save|pay"
)
_ENGLISH_ALSO_A_NOUN = "update|edit|change|set|transfer|refund|block|lock|close|start|stop|clear|archive|mark|trigger"
_NOUN_FOLLOWS = (
    r"(?! (?:history|status|list|logs?|details?|info\w*|reasons?|polic\w+|requests?|fees?|dates?|of|ons?)\b)"
)
_READS = re.compile(
    r"(?:get|list|find|search|fetch|show|check|can\b|is\b|consulta|lista|busca|obte[mr]|retorna|verifica)"
)
_LEAD = r"(?:^(?:permite |allows? (?:you )?to )?|^\w+ (?:e|and) )"
_IN_PROSE = re.compile(
    rf"{_LEAD}({_INFINITIVE}|(?!(?:{_ALSO_A_NOUN})\b)(?:{_PRESENT})"
    rf"|(?:{_ALSO_A_NOUN})(?= (?:[oa]s?|uma?)\b)(?<!inclui)|inclui(?= uma?\b)"
    rf"|(?:{_ENGLISH})s?{_NOUN_FOLLOWS}|(?:{_ENGLISH_ALSO_A_NOUN})s?(?= (?:an?|the|all|one)\b)|update{_NOUN_FOLLOWS})\b"
    r"|(삭제|취소|생성|등록|수정|변경|승인|발송|전송|차단|해지|이체|결제)(?:[을를]? ?(?:합니다|한다|하기|처리))?\.?$"
)
_VERB = rf"{_INFINITIVE}|(?!(?:{_ALSO_A_NOUN})\b)(?:{_PRESENT})|{_ENGLISH}"
_IN_A_NAME = re.compile(rf"^((?:{_VERB}|update|edit|set)\b){_NOUN_FOLLOWS}|\b({_INFINITIVE}|{_ENGLISH})$")


def change_named(name: str, path: str, descriptions: Iterable[str]) -> str | None:
    """The word that says so."""
    name, texts = _spaced(name), [folded(text).strip() for text in descriptions]
    steps = [_spaced(step) for step in PLACEHOLDER.sub("", path.split("?")[0]).split("/") if step]
    reads = any(_READS.match(text) for text in texts)
    found = [_IN_PROSE.search(text) for text in texts]
    # `/cancel` is an action whatever is said of it, while `/can-cancel` and `getCancel` may not be.
    found += [
        _IN_A_NAME.search(one) for one in (name, *steps[-1:]) if not _READS.match(one) and not (reads and " " in one)
    ]
    found += [re.fullmatch(f"({_INFINITIVE}|{_ENGLISH})", step) for step in steps[-2:] if not reads]
    return next((one[1] or one[2] for one in found if one), None)


def _spaced(identifier: str) -> str:
    return folded(words(identifier.replace("-", " ")))
