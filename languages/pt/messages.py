"""Portuguese."""

from despachante.languages.grammar.phrasebook import Phrasebook

PHRASES = Phrasebook(
    yes=r"s|sim|isso( mesmo)?|ok|certo|correto|claro|confirm(o|a|e|ar|ado)|pode( ser| mandar| enviar)?|beleza|blz",
    no=r"n|nao|negativo|errado",
    cancel=r"(cancel|(pode )?par)(a|e|ar)( isso| tudo| ai)?|esquece|deixa( pra la)?|desisto|nao quero mais",
    skip=r"pul(a|e|ar)|nenhuma?|nao tem|sem( isso)?|(deix[ae] )?em branco",
    dont_know=r"(eu )?nao (sei|lembro)|sei la",
    courtesy=r"por favor|pf|pfv|(desde ja )?(muito )?(obrigad[oa]|grat[oa]|agradeco)( desde ja)?|valeu",
    greeting=r"oi+e?|ola+|opa|e ai|eae|alo|salve|bom dia|boa (tarde|noite)|tudo (bem|bom|certo)|como vai",
    thanks=r"(muito )?(o?brigad[oa]|obrigadao|grat[oa]|agradeco)( mesmo| pela ajuda)?|valeu|vlw|obg|tchau|ate mais",
    help=(
        r"((me|preciso de|quero) )?(ajud[ae]|socorro)|(voce |vc )?pode me ajudar|menu|comandos|exemplos"
        r"|(o ?)?que (e que |mais )?(voce |vc |tu )?(faz|(sabe|pode|consegue) fazer)"
        r"|o que (eu )?posso (pedir|fazer|perguntar)"
        r"|como (isso |voce )?funciona|como (se |eu )?us[ao]( isso)?|quem e (voce|vc)|p(a?ra) que (voce )?serve"
        r"|quais (sao )?(os comandos|(as )?suas funcoes)"
    ),
    not_cancel="pará",
    follows=(
        r"nao (e|era) [^,]{1,40}(?=, )|(nao|n)(?=\s*[,.:;!]|\s+\d)"
        r"|e|agora|na verdade|alias|melhor|quis dizer|(mud[ae]|troca|troque) p(a?ra)"
    ),
    follows_last=r"\btambem",
    correction=(
        r"^\W*(nao\b|n\s*([,.:;!]|\d)|(ops|opa|espera|pera|desculp[ae]|melhor|era)\b)"
        r"|^\W*(mud[ae]|troca|troque|alter[ae]|corri[gj][ae]) ([oa] \w+ )?p(a?ra)\b"
        r"|\b(na verdade|alias|quis dizer|ou melhor|errei|me enganei|corrigindo|correcao|em vez|ao inves)\b"
        r"|,( e)? nao (\d|r\$|p(a?ra|ro)\b)"
    ),
    fillers=(
        r"[oa]s?|d[eoa]s?|em|n[oa]s?|aos?|para|pr[ao]|por|pel[oa]|com|e|eh|era|foi|for|se|quanto|mesmo|so"
        r"|mud[ae]|troca|troque|alter[ae]|corrige|corrija|quero"
    ),
    relative=r"anterior|seguinte",
    having=r"com",
    lacking=r"sem",
    oneself=r"eu|me|mim|meus?|minhas?",
    copula=r"é|eh|chama",
    about_the_chat=(
        r"\b(ger|cri|escrev|sugir|suger|fornec)\w{1,2}\b((?!\b(com|para|em|n[oa]|sobre|e|cujo)\b)[^.?!\n]){0,60}"
        r"\b(titulo|tags|etiquetas)\b[^.?!:\"“\n]{0,100}\b(d?es[st][ae]|noss[ao]|d?[ao]) (conversa|chat)\b(?![\s#]*\d)"
        r"|\bresum[ae] (es[st]a|nossa|a) (conversa|discussao)\b(?![\s#]*\d| com\b)"
    ),
    true="sim",
    false="não",
    date="%d/%m/%Y",
    decimal_comma=True,
    understood="Entendi assim:",
    confirm="Isto altera dados. Confirma? (sim/não)",
    check="Não tenho certeza. É isso? (sim/não)",
    ask="Falta um dado: {question}",
    options="Opções: {options}.",
    may_skip="Para deixar em branco, diga “pular”.",
    not_understood="Não entendi a resposta.",
    nothing_pending="Não há nada aguardando resposta. Digite um comando.",
    stale="Essa confirmação já foi usada ou não vale mais. Nada foi enviado agora.",
    repeated="Isso já foi confirmado, e nada foi enviado agora. Da primeira vez:",
    interrupted="A mensagem anterior foi interrompida. Se era um sim, não sei o resultado: confira antes de repetir.",
    unseen_doubt="A leitura está em dúvida, e um sim vindo de um script não a resolve. Descartei o pedido sem enviar.",
    cancelled="Cancelado. Nada foi enviado.",
    rest_cancelled="Cancelado. Nada mais foi enviado.",
    too_late="Não há nada aguardando resposta, e não posso desfazer o que já foi enviado.",
    dropped="Deixei de lado o pedido anterior.",
    no_tool="Não encontrei nada a fazer com esse comando. O que sei fazer:",
    no_tools="Não há nenhuma ferramenta disponível.",
    did_you_mean="Você quis dizer “{tool}”? (sim/não)",
    did_you_mean_one_of="Você quis dizer…?",
    small_talk={
        "greeting": "Olá! Diga o que precisa, com as suas palavras.",
        "thanks": "De nada! Se precisar de algo mais, é só dizer.",
        "help": "Diga o que precisa, e eu consulto ou preencho para você. Antes de alterar algo, peço confirmação.",
    },
    try_saying="Por exemplo:",
    abilities="O que sei fazer:",
    more_tools="… e mais {count}.",
    done="Feito: {tool}.",
    accepted="Aceito: {tool}. O sistema ainda vai concluir.",
    simulated="[simulado]",
    no_endpoint="Não há sistema ligado a “{tool}”, e nada foi enviado. A chamada seria: {request}",
    no_identity="“{tool}” age em seu nome, e falta isto na sua credencial: {needs}. Nada foi enviado.",
    respelled="O sistema recusou “{old}”, e por isso escrevi “{new}”.",
    proposal="O sistema recusou “{old}”. {reason} Posso tentar com “{new}”.",
    writes_refused="Este comando altera dados e pede confirmação, o que esta rota não faz. Use POST /v1/commands.",
    problems={
        "check_digits": "“{text}” não vale: os dígitos verificadores não conferem.",
        "length": "“{text}” não tem o tamanho certo.",
        "no_such_date": "A data “{text}” não existe.",
        "no_such_time": "O horário “{text}” não existe.",
        "minimum": "“{text}” está abaixo do mínimo, que é {limit}.",
        "maximum": "“{text}” está acima do máximo, que é {limit}.",
        "pattern": "“{text}” não está no formato esperado.",
        "type": "Não consegui usar “{text}” como resposta.",
        "options": "“{text}” não é uma das opções.",
        "items": "“{text}” não tem o número certo de itens.",
        "unit": "Não sei converter “{text}” para {limit}.",
        "range": "“{text}” abrange mais de {limit} valores.",
        "excluded": "“{text}” diz o que deixar de fora, e preciso saber o que incluir.",
        "incomplete": "“{text}” está sem um dado ({limit}). Diga a lista de novo, com ele.",
        "rejected": "O sistema recusou “{text}”. {limit}",
        "wanted": "O sistema pede mais um dado. {limit}",
    },
    doubts={
        "tool": "Também pode ser: {text}.",
        "value": "Confira como li “{text}”.",
        "scale": "Não sei em que unidade o sistema espera “{text}”; confira o valor.",
        "shared": "Usei “{text}” também neste pedido, embora tenha sido dito em outro.",
        "clock": "Não sei o seu fuso horário; confira como li “{text}”.",
        "unused": "Não usei “{text}”.",
        "part": "Não sei atender a esta parte: “{text}”.",
        "long": "O comando é longo; confira se peguei o essencial.",
        "low": "Posso ter entendido mal.",
        "rule": "Juntos, esses valores violam uma regra da ferramenta, e não podem ser enviados assim.",
        "identity": "Só posso usar os seus próprios dados, e não “{text}”.",
        "changed": "{text}",
        "kept": "Mantive “{text}”, dito antes.",
        "again": "A chamada anterior já foi enviada e não será desfeita; esta é mais uma.",
    },
    failures={
        "unreachable": "Não consegui falar com o sistema de “{tool}”.",
        "timeout": "O sistema de “{tool}” não respondeu a tempo.",
        "unknown": "Resultado desconhecido: não sei se “{tool}” gravou. Confira antes de repetir. {detail}",
        "not_done": "Não foi feito: {tool}.",
        "too_large": "A resposta de “{tool}” passou do tamanho máximo.",
        "not_json": "O sistema de “{tool}” respondeu com algo que não é JSON.",
        "rejected": "O sistema recusou “{tool}”. {detail}",
        "server_error": "O sistema de “{tool}” falhou. {detail}",
        "redirect": "O sistema de “{tool}” redirecionou a chamada, e não a segui.",
        "not_configured": "O sistema de “{tool}” não está configurado, e nada foi enviado. {detail}",
        "no_token": "Não consegui autorização para o sistema de “{tool}”, e nada foi enviado. {detail}",
        "crashed": "“{tool}” falhou. {detail}",
        "invalid": "Um dos valores não cabe na chamada de “{tool}”, e nada foi enviado.",
        "no_audit": "Não consegui gravar o registro de auditoria, e por isso não enviei “{tool}”.",
    },
    labels={
        "tool": "Ferramenta",
        "confidence": "confiança",
        "question": "Pergunta",
        "answer": "Resposta",
        "value": "Valor",
        "demo": "Nenhum catálogo configurado: usando a empresa de demonstração.",
        "welcome": "Digite um comando. Para sair, Ctrl+D ou “sair”.",
        "dry_run": "Simulação: nada foi enviado.",
        "loading": "Carregando os modelos…",
        "default": "(padrão)",
        "confirm": "Confirmar",
        "missing": "falta",
        "empty": "(vazio)",
        "shortened": "Use --json para ver tudo.",
    },
)
