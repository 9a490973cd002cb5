"""How a field is described in Portuguese."""

from despachante.languages.grammar.fields import FieldWords

FIELDS = FieldWords(
    noun_first=True,
    clause_end=r"(?<!qual)(?<!que)(?<!quando)(?<!quanto)(?<!quem) é ",
    question_word=r"(?<!\b[oa] )(?<!\b[dn][oa] )\bqua(?:l|is)|^(?:(?:a|em|de|para|ate|desde|a partir de) )?que",
    lead_in=r"[oa]s?|e|sao|foi|sera|seus?|suas?|uma?|nov[oa]|informe|digite|indique|opcional|lista de|filtrar? por",
    wrapper=r"\b(?:numero|num|nr|nome|endereco|codigo|sigla)s? (?:d[eoa]s? )?"
    r"(?=(?:cpf|cnpj|cep|uf|email|telefone|celular|mes)\b)",
    connective=r"de|d[oa]s?|para|em|n[oa]|por|com|que|a|o",
    conjunction=r"ou|e",
    count=r"\b(?:quant[oa]s|numero de \w+s\b)",
    nouns={
        "text": "formato|assunto|corpo|conteudo|texto|titulo|tipo|periodo|intervalo|duracao|fuso|idade|quantidade"
        "|modelo",
        "money": "valor|preco|salario|custo|orcamento|saldo|quantia|montante|remuneracao|renda|mensalidade",
        "date": "data|dt", "time": "hora|horario", "month": "mes", "year": "ano", "email": "email",
        "phone": "telefone|celular|fone|whatsapp", "cpf": "cpf", "cnpj": "cnpj", "cep": "cep", "uf": "uf",
    },
    unless={
        "money": r"\b(?:porcent\w*|centavos|milhares|milhoes|gramas|litros|metros|graus|unidades)\b",
        "time": r"\b(?:duracao|manha)\b",
        "year": r"\bano escolar\b",
        "uf": r"(?s:^(?!.*sigla).*ibge)",  # IBGE's codes are numbers
    },
    borrowed=r"^(?:data|dt|email|cpf|cnpj|cep|uf)\b"
    r"(?! (?:inicio|inicial|fim|final\b|nascimento|\w+(?:cao|sao|mento)|cliente|titular))",
    false_friend=r"^(?!(?:start|end)\b).*\btime$",  # a team
    day=r"dia",
    day_of=r"dia d[ao] (?:semana|mes)",
    plural=r"(?:(?<=data)|(?<=fone)|(?<=cpf)|(?<=cnpj)|(?<=cep)|(?<=\buf)|(?<=\bano))s|(?<=\bmes)es",
    date_and_time=r"\bdata (?:e |or )?(?:hora|horario)\b",  # a slash is read as "or"
    month_and_year=r"mes (?:e |or )?ano|ano (?:e |or )?mes",
    format=r"formato",
    in_money=r"r\$|\b(?:em (?:reais|dolares|usd|brl|euros)|monetario)\b",
    month_by_name=r"nome|extenso|jan(?:eiro)?|fevereiro|marco|abril",
    year_letter="A",
    lasting=r"\b(?:e|por|durante)\b",
    declares=r"(?<![a-z])(?:em|como|unidade(?: de medida)?(?::| e)|(?:numero|quantidade) de) (?!a )[^.,;]+",
    unit_label=r"(?:como|unidade(?: de medida)?)(?::| e)?",
    in_currency=r"\bem (?:us )?([a-z]*[$€£₩]|[a-z]+\b)",
    not_currency=r"real",
    cents=r"(?:\b(?:em|in) (?:\w+ )?|\()centavos\b|\bem (?:\w+ )?cents\b|(?<!\be )(?<!sem )(?<!no )\bcentavos$",
    scaled=r"\b(?:milhares|milhoes|bilhoes)\b",
    percent=r"\b(?:percentua(?:l|is)|percentagem|porcent(?:agem|agens|ual|o)|por cento)\b",
    or_percent=r"\bou (?:\w+ ){0,2}(?:p[eo]rcent|%)|(?:p[eo]rcent\w*|%) ou\b",
    fraction=r"\b(?:em|como(?: uma)?) (?:decimal )?fracao\b",
    decimal=r"(?<!casas )\bdecimais\b",
    share=r"\b(?:taxa|aliquota)\b",
    not_share=r"\b(?:idade|limite|quantidade)\b",
    to=r"a|e|ate",
    thousand=r"mil|bi",
    secret=r"\b(?:\w*senha(?<!resenha)(?<!desenha)|segredo|chave (?:d[ea] )?(?:api|privada|secreta)"
    r"|codigo (?:de )?seguranca)s?\d?\b",
    about_secret=r"\b(?:tipo|tamanho|nome|politica|validade|limite|quantidade)\b",
    cursor=r"pagina|paginacao",
    also_number=r"senha",  # a ticket in a queue
    opens=r"cartao|acesso|conta|digitos|nova|autenticacao",
    codes={
        "country": r"pais(?:es)?", "language": r"idiomas?|linguas?", "currency": r"moedas?",
        "uf": r"ufs?|estados?|unidades? (?:federativas?|da federacao)",
    },
    code=r"\b(?:cod|codigos?|siglas?)\b",
    code_of=r"^[^.,;]{0,30}\b(?:codigo|sigla)(?:s|\(s\))? (?:iso\S* (?:[\d-]+ )?)?d[eoa]s? {noun}\b",
    of=r"d[eoa]s?",
    letters=r"letras",
    other_code=r"\b(?:telefon|ddi|ibge|bacen|siscomex|programacao|cripto|separad[oa]s|por extenso)"
    r"|\bnomes? (?:\w+ ){0,3}ou\b|\bou (?:\w+ ){0,2}nome",
    alpha_3=r"alfa-? ?3|\b(?:3|tres)[ -]letras",
    lowercase=r"minuscul",
    uppercase=r"maiuscul",
    example=r"\b(?:ex|exemplo|como)\b",
    default=r"\bpadr[aã]o(?: é)?\b",
    such_as=r"como|ex\.|por exemplo",
    use=r"[Uu]se",
    stands_for=r"para",
    etc=r"etc",
    only_these=r"\b(?:(?:valores|op[cç][oõ]es|tipos) (?:v[aá]lid[oa]s|permitid[oa]s|suportad[oa]s|poss[ií]veis"
    r"|aceit[oa]s|dispon[ií]veis)(?: s[aã]o)?|op[cç][oõ]es s[aã]o|uma? d[oa]s seguintes(?: valores| op[cç][oõ]es)?)",
    some_of=r"\b(?:como|ex|exemplos?|incluindo|etc|entre outros)\b(?! (?:segue|abaixo))",
    not_label=r"(?:mín|máx)(?:im\w+)?|padrão|limite|ex",
    abbreviation=r"[Ee]x|Sra|[DS]r",
    filler=r"(?:(?:este |esse )?endpoint )?(?:utilizado |usado )para |endpoint (?:para|que) |filtro (?:pel[oa]s?|por) "
    r"|trata-se d[eoa]s? (?:uma? )?|(?:o campo \S+ (?:opcional, )?|campo que )(?:determina|indica|representa) "
    r"(?:uma? |[oa]s? )?",
)  # fmt: skip
