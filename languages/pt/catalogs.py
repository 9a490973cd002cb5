"""The Portuguese of catalogs and API descriptions."""

from despachante.languages.grammar.catalogs import Wording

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
_VERB = rf"{_INFINITIVE}|(?!(?:{_ALSO_A_NOUN})\b)(?:{_PRESENT})"

WORDING = Wording(
    flags={"sim": True, "nao": False},
    secret="senha|chave",
    asks=(
        r"qua(?:l|is) (?:(?:é|são|será) )?[oa]s? (?:s(?:eu|ua)s? )?(.+)",
        r"(?:\w+ )?(?:qual|quais|que|quant[oa]s) (?!(?:é|são)$)(\S+(?: d[eoa]s? \S+)?)",
    ),
    reads="consulta|lista|busca|obte[mr]|retorna|verifica",
    action=_INFINITIVE,
    opens_name=_VERB,
    lead=r"permite|\w+ e",
    opens_prose=rf"{_VERB}|(?:{_ALSO_A_NOUN})(?= (?:[oa]s?|uma?)\b)(?<!inclui)|inclui(?= uma?\b)",
    verbs={"GET": "consultar", "POST": "criar", "PUT": "atualizar", "PATCH": "alterar", "DELETE": "excluir"},
    by="por",
    small="[oa]s?|d[eoa]s?|uma?|que|acerca",
    dangling="com|sem|por|para|em",
    plurals=((r"(?<=[cst])oes", "ao"), (r"(?<=\w\w)ais", "al"), (r"(?<=[gdt]e)ns", "m"), (r"(?<=\w{3}[dts]o)res", "r")),
    record_name=("nome_completo", "nome", "titulo", "assunto", "razao_social", "nome_fantasia", "apelido"),
    last_resort="descricao",
    telling=r"situacao|estado|valor(?:_\w+)?|preco|quantidade|saldo|data(?:_\w+)?|vencimento|prioridade|responsavel|cidade",
    search="buscar?|pesquisar?",
    searched="busca|pesquisa|termo|nome",
    own="eu",
    rows="dados|itens|resultados|registros",
    page="pagina(?:_atual)?|numero_(?:da_)?pagina",
    from_zero=r"(?:partir d[eo]|(?:comeca|inicia)\w* (?:em|com|no)) (?:0|zero)\b",
    page_size="limite|tamanho(?:_da)?_pagina|(?:itens|registros)_por_pagina|itens",
    offset="deslocamento",
    next="proxima(?:_pagina)?|proximo_cursor",
    more="tem_mais",
    total="(?:quantidade_)?total_(?:de_)?(?:itens|registros|elementos)",
)
