"""Portuguese words that the agent looks for in commands and in tools."""

from despachante.languages.grammar.cues import Cues, Hints, Phrasing
from despachante.languages.grammar.text import NEVER

CUES = Cues(
    currency="BRL",
    through=r"(?:a|ao|as|ate|-)(?: (?:o|a|as))?",
    between=r"\bentre(?: \w+){0,2}",
    also=r"e|ou|nem",
    becomes=NEVER,
    changes_from=r"de",
    changes_to=r"(?:para|pr[ao])(?: [oa])?(?: dia)?",
    lower=(
        r"\b(?:depois d[eoa]s?|apos(?: [oa]s?)?|a partir d[eoa]s?|desde(?: [oa]s?)?|acima d[eoa]s?|mais de"
        r"|maior(?:es)? (?:do )?que|no minimo|pelo menos|(?:sup|post)erior(?:es)? a[os]{0,2})(?: dia)?",
        r"\bem diante|\bpa?ra (?:cima|frente)|\bou mais",
    ),
    upper=(
        r"\b(?:antes d[eoa]s?|ate(?: [oa]s?)?|abaixo d[eoa]s?|menos de|menor(?:es)? (?:do )?que|no maximo"
        r"|(?:inf|ant)erior(?:es)? a[os]{0,2}|no mais tardar(?: (?:ate )?as?)?)(?: dia)?",
        r"\bpa?ra baixo|\bou menos",
    ),
    strict=r"antes|depois|apos|acima|abaixo|(?:mais|menos) de|(?:maior|menor)|erior",
    reversing=r"\b(?:nao|nada|nunca|nenhuma?|sem)(?: (?:sej|for|pass|ser|pode)\w*)?",
    excluding=(
        r"\b(?:exceto|excetuando|tirando|excluindo|afora|com excecao d[eoa]s?|a excecao d[eoa]s?|a nao ser"
        r"|ignorando|desconsiderando|diferentes? d[eoa]s?|que nao (?:sej|est|for)\w+|so nao"
        r"|sem contar|(?<!pelo )(?<!ao )(?<!ou )(?<!\ba )menos(?= (?:[oa]s?|n[oa]s?|em|d[oa]s?(?! que)) ))"
        r"|\b(?:tod[oa]s|tudo)\b[^.;]{0,60}?(?<!pelo)(?<!\bou) \K(?:menos(?! de | que | do que )|fora(?! d)|salvo)",
        r" (?:de|fica de) fora\b",
    ),
    denying=(r"\b(?:sem|nao(?: (?:est|sej|for|sao)\w*)?)", NEVER),
    contrast=r"\b(?:tod[oa]s|tudo|geral|qualquer)\b[^.;]{0,60}?\b(?:mas|porem|so que)\b",
    relative=r"\b(?:aument|diminu|reduz|reduc|acresc|increment|reajust|descont|variac|diferenc|adicion)\w*"
    r"|\b(?:a?baix[ae]r?|sobe|sub(?:a|ir)|a mais|a menos)\b",
    absolute=(r"\b(?:para|pr[ao]|ate|de \S+ a)", NEVER),
    asks_exclusions=r"\b(?:exce[tc]|exclu|ignor|evit|tirar|remov|retir|sem\b|fora\b)",
    clause=r"[,;.] (?!e )|,? (?=e (?:depois |tambem )?)",
    then=r"e|depois|tambem|ja|ai|em|seguida|aproveita|me",
    saying=r"\b(?:(?:dizendo|falando|avisando|informando|explicando|comentando|respondendo|escrevendo|contando"
    r"|relatando|lembrando)(?: (?:a|pra|para) el[ea]s?)? que|perguntando(?= se| quando| qual| como)"
    r"|dizendo(?: assim| o seguinte)?|com os dizeres)[:,]?\s+(?P<text>.*\S)",
    telling=r"\b(?:(?:coment[ae]r?|avis[ae]r?|inform[ae]r?|respond[ae]r?|escrev[ae]r?|anot[ae]r?|di(?:z|ga|zer)"
    r"|fal[ae]r?|(?:registr|relat|report)[ae]r?)(?: [^\s,:;]+){0,5}? que"
    r"|com (?:[oa] )?(?:seguinte )?(?:mensagem|texto|comentario|recado)(?! d[eoa]s? ))"
    r"\s+(?P<text>.*\S)",
    next_item=r"(?:(?<!\d),|,(?!\d)|[;+\n]|\. )\s*(?:e )?(?:mais )?| (?:e(?: mais| tamb[eé]m)?|mais) ",
    counts=(r" ?(?:x|(?:unidades?|un|und|kg|g|quilos?|litros?|l|ml) d[eoa]s?|d[eoa]s?)? ?", r" ?[x:(-] ?| "),
    adding=r"mais|tambem|outr[oa]|acrescent[ae]r?|adicion[ae]r?|inclu(?:i|a|ir)|po(?:e|nha)|bot[ae]r?"
    r"|colo(?:car?|que)|junt[ae]",
    removing=r"tir[ae]r?|retir[ae]r?|remov[ae]r?|exclu(?:i|a|ir)|cancel[ae]r?|esquec[ae]|sem|menos"
    r"|nao (?:quero|precisa)(?: mais)?",
    only=r"so|somente|apenas",
    restating=r"sao|eram|serao|deixa|mud[ae]|alter[ae]|aument[ae]|diminu[ia]",
    swapping=(
        r"\b(?:tro(?:car?|que)|substitu(?:i|a|ir)) (?P<old>.+?) (?:por|pel[oa]s?) (?P<new>.+)",
        r"^\W*(?:em vez|no lugar|ao inves) d[eoa]s? (?P<old>.+?), (?P<new>.+)",
        r"^(?P<new>.+?),? (?:em vez|no lugar|ao inves) d[eoa]s? (?P<old>.+)",
    ),
    list_talk=r"ser|pode|ai|ah|nao|verdade|alias|melhor|agora|lista|pedido|faz|vai|vao|unidades?|x|junto",
    numbering=(
        r"\b(?:[dn]?[oa]|pr[oa]|pel[oa]) (?!m[ai][xn]imo|menos|total|top)(?P<noun>[a-z]{3,}) (?:n[o.]* ?|numero )?",
        r"\s*(?:$|[,.;?!]|(?:e|de|d[oa]|n[oa]|com|para|pr[oa])\b)",
    ),
    respectively=r"\brespectiv|\bnes[st]a ordem",
    every=r"tod[oa]s(?: [oa]s)?",
    plurals=(("", "s"), ("", "es"), ("l", "is"), ("il", "is"), ("ao", "oes"), ("ao", "aes"), ("m", "ns")),
)
HINTS = Hints(
    start=r"\b(?:inicio|inicial|desde|partir|comeca\w*|comeco|primeir[oa])\b",
    end=r"\b(?:fim|final|ate|termino|termina|ultim[oa])\b",
    least=r"\b(?:min|minim\w+|acima|depois|apos)\b",
    most=r"\b(?:max|maxim\w+|abaixo|antes)\b",
    due=r"\b(?:prazo|venc(?:e|imento)|validade|expira\w*|data limite|ate quando)\b",
    identifier=r"\b(?:numero|codigo|matricula|protocolo|placa)\b",
    catch_all=r"outr[oa]s?|divers[oa]s|demais",
    generic_name=r"codigo|cod|numero|chave",
    two_parts=r"cidade, (?:uf|estado)(?!(?:, \w+)*,? (?:ou (?!cidade)|etc))",
    code=r"sigla",
    age=r"\bidade\b",
    prose=r"\b(?:coment|mensag|msg|text|descri|obs|titul|assunt|corpo|conteud|motiv|justific|resum|recad|anota|lembret"
    r"|tarefa|pergunta|respo(?=sta|nd)|relato\b|problema|detalh|reclama|sugest|legenda|frase|aviso|o que\b|notas?$)",
    heading=r"\b(?:titulo|assunto|resumo)\b",
    quantity=r"\b(?:quant(?:idade|[oa]s)|qt[de]e?|unidades)\b",
    highest=r"(?:(?<!\bou )(?<!\ba )mais(?! (?:de|ou|uma?|em conta)\b)(?! (?:barat|baix|recent|nov|antig|velh))"
    r"|maior(?:es)?|melhores|campe(?:ao|a|oes|as))\b",
    lowest=r"(?:(?<!pelo )(?<!\bao )(?<!\bou )(?<!\ba )menos(?! (?:de|que|do que|[oa]s?) )|menor(?:es)?|pior(?:es)?"
    r"|mais (?:barat\w+|baix\w+|em conta))\b",
    newest=r"(?:recentes?|mais nov[oa]s?|ultim[oa]s)\b",
    oldest=r"mais (?:antig|velh)[oa]s?\b",
    sorry=r"digo|alias|ou melhor|quer dizer|ops|minto|na verdade|desculpa|perdao|errei|nao,",
    rather_than=r",? e nao|, nao|,? em vez d\w+",
    with_or_without=r"com|c/|sem",
    denial=r"sem|nao|nem",
    last_item=r"e",
    further=r"\b(?:e|também|depois)\b",
    name_particle=r"d[aeo]s?",
    function_word=r"de|da|do|em",
)
PHRASING = Phrasing(
    connectives="e|e|e depois|e também|aproveita e|depois|Em seguida,|Além disso,|ah, e||",
    corrections="digo,|aliás,|ou melhor,|quer dizer,|ops,|não,|na verdade|errei, é|minto,|perdão,",
    last_item=" e ",
    exclusions=", não | e não | em vez de | (não ",
    with_without="com|sem",
)
