"""Which fields hold a password, a token or a key."""

import re
from collections.abc import Sequence

from despachante.tools.phrases import main_phrase
from despachante.tools.schemas.normalize import Schema, json_type
from despachante.tools.tool import words
from despachante.values import folded

_SECRET = re.compile(
    r"\b(?:\w*(?:password|passwd|senha)(?<!resenha)(?<!desenha)|pwd|pass ?(?:phrase|code)|secret|segredo|pin"
    r"|cv[vc]|t?otp|(?:access|auth|api|refresh)?token|(?:api|private|access|signing|encryption) ?key"
    r"|chave (?:d[ea] )?(?:api|privada|secreta)|security code|codigo (?:de )?seguranca)s?\d?\b"
    r"|비밀 ?번호|비번|패스워드|암호(?![화가-힣])|보안 ?코드|인증 ?번호|토큰"
)
# A field that speaks of a secret, or that only shares its word.
_ABOUT = re.compile(
    r"\b(?:type|tipo|length|tamanho|id|name|nome|policy|politica|count|ttl|url|expir\w+|validade|symbol|address(?:es)?"
    r"|max|min|num|limit|limite|quantidade|total)\b|길이|개수"
)
_CURSOR = re.compile(r"\b(?:page|pagina|paginacao|pagination|next|continuation|cursor|sync|skip|delta)\b")
_ALSO_A_NUMBER = re.compile(r"senha|token|토큰")  # a ticket in a queue, a count of a model's tokens
_OPENS_SOMETHING = re.compile(
    r"\b(?:cartao|acesso|conta|login|digitos|nova|digit|digits|authentication|autenticacao)\b"
)


def is_secret(path: Sequence[str], question: str, schema: Schema) -> bool:
    """`path` holds the keys down to the field, and `schema` is that of one value."""
    if schema.get("format") == "password" or schema.get("writeOnly"):
        return True
    if json_type(schema) == "boolean" or "enum" in schema or schema.get("format") in ("date", "date-time", "email"):
        return False
    name = folded(words(path[-1].replace("-", " ")))
    text, asked = f"{name} {folded(question)}", " ".join(main_phrase(question).words)
    parent = folded(words(path[-2])) if len(path) > 1 else ""  # `senha: {atual, nova}`
    if _ABOUT.search(name):
        return False
    for phrase in (name, asked, f"{parent} {name}"):
        found = _SECRET.search(phrase)
        if not found or _ABOUT.search(phrase) or ("token" in found[0] and _CURSOR.search(text)):
            continue
        if json_type(schema) == "string" or not _ALSO_A_NUMBER.search(found[0]) or _OPENS_SOMETHING.search(text):
            return True
    return False
