"""Questions about rows in Portuguese, and their answers."""

from despachante.languages.grammar.answers import Answers, Extreme, Questions

_NUMBER, _WITH = r"(?: (?:numero|quantidade) de)?", r"(?<=\b(?:com|tem|teve) )"
QUESTIONS = Questions(
    count=r"quant[oa]s|qt[oa]s|(?:quantidade|numero|contagem|qtde?)(?: total)? de|cont(?:e|ar)|^conta",
    sum=r"som(?:a|e|ar|ando|am|atorio|ad[oa]s)|quanto(?! (?:tempo|custa|e|esta|sai|vale|ganha)\b)",
    total=r"tota(?:l|is|liz\w+)|ao todo",
    average=r"media(?= d[eoa]s? |\W*$)(?<!(?:prioridade|urgencia|gravidade) media)|em media|medio",
    extremes=(
        Extreme(r"(?:mais (?:antig|velh)|menos recent)[oae]s?|ha mais tempo", "least", "created"),
        Extreme(r"mais (?:recent|nov)[oae]s?(?:mente)?|(?:ultim|recent)[oae]s?", "most", "created"),
        Extreme(r"mais car[oa]s?", "most", "amount"),
        Extreme(r"mais barat[oa]s?", "least", "amount"),
        Extreme(r"mais atrasad[oa]s?|(?<=vencem? )primeiro|(?<=prazo )mais (?:proximo|curto)", "least", "due"),
        Extreme(rf"maior(?:es)?{_NUMBER}|mais alt[oa]s?|maxim[oa]|{_WITH}mais|mais(?= \w+[ai]d[oa]s?\b)", "most"),
        Extreme(rf"menor(?:es)?{_NUMBER}|mais baix[oa]s?|minim[oa]|{_WITH}menos", "least"),
    ),
    several=r"(?:mais (?!coment)\w+[aoe]s|\w+ores|ultim[oa]s|recentes)\b|(?<=\b(?:os|as|quais)\b.*)",
    ascending=r"(?:orden\w+|em ordem)(?: crescente)? (?:por|pel[oa]|de)",
    descending=r"(?:em )?(?:ordem )?decrescente(?: (?:por|de))?|do maior p(?:a?ra o|ro) menor",
    by=r"(?:agrupad[oa]s )?por|(?:de |em |para )?cada",
    who=r"quem",
    asks=r"qua(?:l|is)|quando|quanto|onde|^(?:o )?que",
    overdue=r"atrasad[oa]s?|vencid[oa]s?|em atraso|fora do prazo",
    about=r"sobre|a respeito d[eoa]s?|(?:fala(?:m|ndo)?|trata(?:m|ndo)?) (?:d[eoa]s?|em|sobre)|menciona(?:m|ndo)?"
    r"|contendo|contem|relacionad[oa]s? (?:a[os]{0,2}|com)|com a palavra",
    having=r"com|tem|tenham?|possu(?:i|em)",
    negation=r"sem|nao|nem|exceto|tirando|excluindo|menos|fora",
    either=r"ou",
    of=r"d[eoa]s?",
    temporal=r"antes|depois|apos|desde|partir|anterior|posterior|diante",
    idle_phrases=r"por (?:favor|gentileza|enquanto|aqui|ai)|(?:pa?ra|p/) (?:mim|gente)(?=\W*$| [oa]s? | qua)"
    r"(?<!(?:atribuid|designad|passad)[oa]s? \w+ \w+|(?:estao|esta|tem) \w+ \w+)"
    r"|bom dia|boa (?:tarde|noite)|(?:no|neste|nesse) momento|ate agora|no sistema|d[ae] uma olhada|a gente"
    r"|(?<=\b(?:abert|pendent|ativ)[oae]s?\b.{0,40}\b(?:tem|temos|ha|existem|estao) )hoje",
    idle=r"[oa]s?|u(?:m|ma|ns|mas)|d[eoa]s?|em|n[oa]s?|aos?|para|pr[ao]s?|pel[oa]s?|e|eh|que|se|ja|ainda|la|ai|aqui"
    r"|me|nos|voce|vc|eu|so|somente|apenas|tambem|tod[oa]s?|tudo|agora|atualmente|atua(?:l|is)|mesmo|entao|mas|oi|ola"
    r"|(?:d|n)?e(?:ss|st|l)[ea]s?|d?aquel[ea]s|d?isso|entre|noss[oa]s?|algu(?:m|ma|ns|mas)|sao|era|eram|foi|foram|for"
    r"|esta(?:o|va|vam)?|estejam?|sejam?|ta|tao|ha|temos|tinha|teve|tivemos|houve|existem?|existentes?|fic(?:a|am|ou|aram)"
    r"|deu|dao|faz|feit[oa]s?|cadastrad[oa]s|registrad[oa]s|marcad[oa]s?|como|tipo|incluindo|inclu[ai]|inclusive"
    r"|(?:list|mostr|busc|procur|consult|pux|filtr|retorn|inform|apresent|mand|verific|ach|encontr|peg)(?:a|e|ar)"
    r"|busque|verifique|pegue|exib(?:a|e|ir)|tra(?:z|ga|zer)|ve(?:r|ja)?|di(?:z|ga|zer)|fal[ae]|cade|saber|olh(?:a|e|ar)"
    r"|quer(?:o|ia)|gostaria|preciso|pode(?:ria)?|consegue|deixa|listagem|relacao|dados|detalhes|primeir[oa]s"
    r"|algo|alguem|nada|qualquer|outr[oa]s?|favor|rapido|rapidinho|tudinho|ne|sera|sabe|anda|andam|vai|vao|ser|estar|ter"
    r"|pf|pfv|obrigad[oa]|valeu|reais|r",
    things=r"registros?|ite(?:m|ns)|linhas?|resultados?|coisas?|casos?|pendencias?",
    verb=r"(?<=^\W*(?:(?:me|por favor,?|pode|quero|so) )*)[a-z]+(?= (?:[oa]s?|tod[oa]s|ai|aqui|pra mim|quant[oa]s)\b)",
    head=r"^(?:\w+(?:[aez]|[aei]r|agem|cao)(?:,? (?:e |ou )?\w+(?:a|ar)(?= (?:e|ou|[oa]s?)\b))* )?"
    r"(?:(?:de|tod[oa]s|[oa]s?|uma?|meus|minhas) )*(\w+)",
    plural=r"s$",
    ending=r"(?<=\w{3})(?:oes|aes|ao|ais|al|eis|el|ns|m|[aeo]s?|s)$",
    noun_first=True,
    plainly="liste {}",
    singly="mostre {}",
    more=r"(?:e )?(?:(?:me )?(?:mostr[ae]|ver?|quero(?: ver)?|manda|traz|list[ae]|tem) )?"
    r"(?:mais(?: (?:uns|alguns|algum|resultados))?|(?:[oa]s )?(?:proxim[oa]s|seguintes|outr[oa]s|demais|restantes)"
    r"|o resto|(?:a )?proxima pagina)|continu[ae]r?",
    everything=r"(?:e |agora )?(?:(?:mostr[ae]|ver?|quero(?: ver)?|list[ae]) )?(?:tod[oa]s(?: el[ea]s)?|tudo)"
    r"|(?:sem|tir[ae] os?|limp[ae] os?) filtros?",
    last=r"ultim[oa]",
    narrows=r"^\W*(?:(?:e|agora|mas|mostr[ae]|quero) )*(?:so|somente|apenas|filtr[ae]r?|tir(?:a|e|ando)|exceto|menos"
    r"|orden[ae]|sem)\b|\b(?:d|entre )(?:ess|est|el)[ea]s\b|^\W*(?:e )?(?:quant[oa]s|quais) (?:sao|estao|tem|foram)\b"
    r"(?! [oa]s \w+ \w)",
    replaces=r"^\W*(?:(?:e|agora) )+(?:[oa]s|quant[oa]s|quais)\b|^\W*[oa]s \w+\W*$",
    widens=r"\b(?:tambem|inclu(?:indo|sive|[ai]))\b",
    meanings={
        "id": r"numero|num|n[ro]?|codigo|cod|matricula|protocolo",
        "title": r"titulo|assunto",
        "name": r"nome(?: completo)?|razao social",
        "status": r"situacao|estado",
        "assignee": r"responsave(?:l|is)|atribuid[oa]s?|designad[oa]s?|encarregad[oa]|don[oa]|cuida(?:ndo)?",
        "author": r"autora?|criador|solicitante|abriu|criou|(?:criad|abert|feit)[oa]s? (?:por|pel[oa])",
        "amount": r"valor(?:es)?(?: total)?|precos?|custos?|custam?|salarios?|montante",
        "quantity": r"quantidade|qtde?|unidades|estoque",
        "priority": r"prioridade",
        "labels": r"etiquetas?|rotulos?|marcador(?:es)?",
        "due": r"(?:data (?:de )?)?(?:prazos?|venc(?:e|em|endo|eu|eram|imento))",
        "created": r"(?:data (?:de )?)?(?:criad[oa]s?|criacao|abert[oa]s?|abertura|emissao|emitid[oa]s?)(?: em)?|data",
        "updated": r"(?:data (?:de )?)?(?:atualiza(?:d[oa]s?|cao)|alterad[oa]s?|modificad[oa]s?)(?: em)?",
        "closed": r"(?:data (?:de )?)?(?:fecha(?:d[oa]s?|mento)|encerrad[oa]s?|resolvid[oa]s?|concluid[oa]s?)(?: em)?",
        "comments": r"comentarios?|comentad[oa]s?",
        "text": r"descricao|texto|corpo|conteudo|mensagem",
        "currency": r"moeda",
    },
    states={
        "open": r"abert[oa]s?",
        "closed": r"(?:fechad|encerrad|resolvid)[oa]s?|(?:fech|encerr)(?:ou|amos|aram)|resolv(?:eu|emos|eram)",
        "pending": r"pendentes?",
        "paid": r"pag[oa]s?",
        "cancelled": r"cancelad[oa]s?",
        "active": r"ativ[oa]s?",
        "inactive": r"inativ[oa]s?",
        "done": r"(?:concluid|finalizad)[oa]s?",
        "delivered": r"entregues?",
        "urgent": r"urgentes?",
    },
    paging={
        "size": r"limite|tamanho(?: da)? pagina|(?:itens|registros) por pagina",
        "place": r"(?:numero (?:da )?)?pagina(?: atual)?|deslocamento",
        "onward": r"proxim[oa](?: pagina)?|tem mais",
        "total": r"(?:quantidade )?total (?:de )?(?:itens|registros|elementos)",
        "rows": r"dados|itens|resultados?|registros|lista|conteudo",
    },
)
ANSWERS = Answers(
    labels={
        "id": "Nº", "title": "Título", "name": "Nome", "status": "Situação", "assignee": "Responsável",
        "author": "Autor", "quantity": "Quantidade", "priority": "Prioridade", "labels": "Etiquetas", "due": "Prazo",
        "created": "Criação", "updated": "Atualização", "closed": "Fechamento", "comments": "Comentários",
        "text": "Texto",
    },
    states={
        "open": "aberto", "closed": "fechado", "pending": "pendente", "paid": "pago", "cancelled": "cancelado",
        "active": "ativo", "inactive": "inativo", "done": "concluído", "delivered": "entregue", "urgent": "urgente",
    },
    rows=("0 registros", "1 registro", "{count} registros"),
    at_least="pelo menos {rows}",
    found="{scope}: {rows}.",
    counted="Contei {rows}. {scope}.",
    figures={
        "sum": "Soma de {field}: {value}, em {rows}. {scope}.",
        "average": "Média de {field}: {value}, em {rows}. {scope}.",
    },
    ordered={"most": "{scope}: maior {field}, entre {rows}.", "least": "{scope}: menor {field}, entre {rows}."},
    earliest={
        "most": "{scope}: data mais recente em {field}, entre {rows}.",
        "least": "{scope}: data mais antiga em {field}, entre {rows}.",
    },
    sorted={
        "most": "{scope}: {rows}, em ordem decrescente de {field}.",
        "least": "{scope}: {rows}, em ordem crescente de {field}.",
    },
    blank="Sem {field}, e fora da conta: {rows}.",
    conditions={
        "is": ("{field}: {value}", "{field}: exceto {value}"),
        "has": ("{field} contém “{value}”", "{field} não contém “{value}”"),
        "filled": ("com {field}", "sem {field}"),
        "between": ("{field}: {value}", "{field}: exceto {value}"),
    },
    bounds={
        "both": "de {low} a {high}", "from": "a partir de {low}", "to": "até {high}", "above": "acima de {low}",
        "below": "abaixo de {high}", "after": "depois de {low}", "before": "antes de {high}",
    },
    either=" ou ",
    count_label="Registros",
    shown="Mostrando de {first} a {last}.",
    say_more="Para ver os próximos, diga “mais”.",
    no_more="Não há mais registros.",
    may_be_more="O sistema pode ter mais registros do que estes.",
    past_limit="Parei de ler em {count} registros, e há mais. Restrinja a busca.",
    cut="… e mais {count}.",
    refusals={
        "filter": "Não sei filtrar por “{text}”: não achei isso nos registros ({rows}). Para vê-los, diga “todos”.",
        "unused": "Não sei aplicar “{text}” a esta resposta. Repita o comando sem isso.",
        "ambiguous": "“{text}” pode ser {options}. Repita o pedido dizendo qual.",
        "field": "Não sei a que campo “{text}” se refere. Os que servem: {options}.",
        "no_field": "Os registros não têm um campo com que responder a “{text}”.",
        "counted": "Não sei contar “{text}” com {tool}.",
        "mixed": "Os registros estão em moedas diferentes ({options}). Repita o pedido dizendo qual.",
        "partial": "Li só {rows}, e pode haver mais; a resposta sairia errada. Restrinja a busca.",
    },
)  # fmt: skip
