# A help desk on Gitea's issues: each repository of the organisation is a project. docs/gitea.md explains this file.
systems:
  gitea:
    base_url: ${GITEA_URL}              # ends in /api/v1
    headers: {Authorization: "token ${GITEA_TOKEN}"}
    fixed: {owner: "${GITEA_ORG}"}

entities:
  pessoa: {list: listar_pessoas, self: GET /user, value: login, names: [full_name, login], details: login, words: [colega, usuário]}
  projeto: {list: listar_projetos, value: name, names: [name, description], words: [repositório, fila]}
  etiqueta: {list: listar_etiquetas, value: id, type: integer, names: name, words: [rótulo, tag, label]}
  chamado:
    list: GET /repos/issues/search?owner={owner}&type=issues&state=all
    search: GET /repos/issues/search?owner={owner}&type=issues&state=all&q={text}
    get: GET /repos/{owner}/{repo}/issues/{value}
    value: number
    type: integer
    fills: {repo: repository.name}
    names: title
    label: "#{number} {title}"
    details: [assignees.full_name, labels.name]
    words: [ticket, tarefa, issue]
    question: Qual chamado?
    paging: &pages {by: page, size_parameter: limit, size: 50, total_header: X-Total-Count}

tools:
  - name: listar_chamados
    title: Listar chamados
    description: Lista, busca e conta chamados, por projeto, responsável, etiqueta, situação ou assunto
    request: GET /repos/issues/search?type=issues
    examples: ["quais chamados estão abertos?", "o que tem de urgente no projeto?", "quantos chamados a Ana tem?", meus chamados,
               "tem algum chamado sobre senha?", "o que está pendente com o João?", mostra os fechados, procura boleto]
    requirements:
      owner: {}
      repo: {question: "De qual projeto?", entity: projeto, filter: repository.name}
      responsavel: {question: "De qual pessoa?", label: Responsável, entity: pessoa, filter: assignees.login}
      etiquetas: {question: "Com qual etiqueta?", label: Etiquetas, entity: etiqueta, field: name, list: true, filter: labels.name}
      state: {question: "Em que situação?", label: Situação, default: open,
              options: {open: [abertos, em aberto, pendentes], closed: [fechados, resolvidos, encerrados], all: [abertos e fechados]}}
      q: {question: "Sobre qual assunto?", label: Assunto}
    returns:
      entity: chamado
      paging: *pages
      columns: &colunas {number: Nº, title: Título, repository.name: Projeto, assignees.full_name: Responsável,
                         labels.name: Etiquetas, state: Situação, due_date: Prazo}
  - name: ver_chamado
    title: Ver chamado
    description: Mostra um chamado, com sua situação, responsável, prazo e etiquetas
    request: GET /repos/{owner}/{repo}/issues/{index}
    examples: ["como está o chamado do telefone?", "quem é o responsável pelo 7?", mostra o primeiro, "qual o prazo dele?",
               "quem está cuidando disso?", detalhes do chamado 15, "o do telefone já foi fechado?"]
    requirements: &qual {index: &chamado {entity: chamado}}
    returns: &um {entity: chamado, columns: *colunas}
  - name: ver_comentarios
    title: Comentários
    description: Mostra os comentários de um chamado
    request: GET /repos/{owner}/{repo}/issues/{index}/comments
    examples: ["o que disseram no chamado do telefone?", "qual foi o último comentário do 7?", "tem alguma resposta nele?"]
    requirements: *qual
    returns: {columns: {user.login: Quem, created_at: Quando, body: Comentário}}
  - name: abrir_chamado
    title: Abrir chamado
    description: Abre um chamado novo em um projeto
    request: POST /repos/{owner}/{repo}/issues
    examples: [cria um chamado de troca de teclado, "abre um ticket no projeto: a luz queimou", registra que o telefone está mudo,
               "novo chamado: falta papel", reporta um problema]
    counter_examples: [cria um projeto, cria um usuário]
    requirements:
      repo: {question: "Em qual projeto?", label: Projeto, entity: projeto}
      title: {question: "Qual o título do chamado?", label: Título, required: true}
      assignees: {question: "Para qual pessoa?", label: Responsável, entity: pessoa, list: true}
      labels: {question: "Com qual etiqueta?", label: Etiquetas, entity: etiqueta, list: true}
      due_date: {question: "Qual o prazo?", type: datetime}
    returns: *um
  - name: fechar_chamado
    title: Fechar chamado
    description: Fecha um chamado
    <<: &editar {request: "PATCH /repos/{owner}/{repo}/issues/{index}", requirements: *qual, returns: *um}
    fixed: {state: closed}
    examples: [encerra o 7, pode fechar o do telefone, marca como resolvido, finaliza esse, conclui todos os da Ana]
    counter_examples: [apaga o chamado 7, exclui o projeto, deleta esse]
  - name: reabrir_chamado
    title: Reabrir chamado
    description: Reabre um chamado fechado
    <<: *editar
    fixed: {state: open}
    examples: [reabre o 7, "o problema voltou, abre de novo o chamado do telefone"]
  - name: atribuir_chamado
    title: Atribuir chamado
    description: Atribui ou passa um chamado para uma pessoa
    <<: *editar
    examples: [passa o 7 pra Ana, atribui pra mim, deixa esse com o João, coloca a Ana como responsável, eu pego o do telefone,
               põe também o João nele, tira a Ana do 7, transfere todos os da Ana para o João]
    requirements: {index: *chamado, assignees: {question: "Para quem?", label: Responsável, entity: pessoa, list: true, required: true}}
  - name: definir_prazo
    title: Definir prazo
    description: Define ou muda o prazo de um chamado
    <<: *editar
    examples: [o prazo do 7 é sexta, adia esse para dia 20, coloca o vencimento para amanhã]
    requirements: {index: *chamado, due_date: {question: "Qual o prazo?", type: datetime, required: true}}
  - name: renomear_chamado
    description: Muda o título de um chamado
    <<: *editar
    examples: [renomeia o 7 para Telefone mudo]
    requirements: {index: *chamado, title: {question: "Qual o título?", required: true}}
  - name: comentar_chamado
    title: Comentar
    description: Escreve um comentário em um chamado
    request: POST /repos/{owner}/{repo}/issues/{index}/comments
    examples: ["comenta no 7: a peça chegou", responde nele que vou olhar hoje, "anota no chamado do telefone: aguardando a operadora"]
    requirements: {index: *chamado, body: {question: "Qual o comentário?", required: true}}
    returns: {columns: {body: Comentário}}
  - name: etiquetar_chamado
    title: Pôr etiqueta
    description: Marca um chamado com uma etiqueta
    request: POST /repos/{owner}/{repo}/issues/{index}/labels
    examples: [marca o 7 como urgente, põe a etiqueta de dúvida nesse, adiciona a tag bug, classifica o do telefone como melhoria]
    requirements: {index: *chamado, labels: {question: "Qual etiqueta?", entity: etiqueta, list: true, required: true}}
    returns: {columns: {name: Etiqueta}}
  - name: tirar_etiqueta
    title: Tirar etiqueta
    description: Tira uma etiqueta de um chamado
    request: DELETE /repos/{owner}/{repo}/issues/{index}/labels/{id}
    examples: [remove a etiqueta de dúvida do 7, esse não é mais urgente]
    requirements: {index: *chamado, id: {question: "Qual etiqueta?", entity: etiqueta}}
  - name: listar_projetos
    title: Projetos
    description: Lista os projetos
    request: GET /orgs/{owner}/repos
    examples: ["que projetos existem?"]
    returns: {entity: projeto, columns: {name: Projeto, description: Descrição, open_issues_count: Chamados abertos}, paging: *pages}
  - name: listar_pessoas
    title: Pessoas
    description: Lista as pessoas da equipe, com o login e o e-mail
    request: GET /orgs/{owner}/members
    examples: ["quem faz parte do time?", me passa o contato da Ana]
    requirements: {quem: {question: "De qual pessoa?", entity: pessoa, filter: login}}
    returns: {entity: pessoa, columns: {full_name: Nome, login: Login, email: E-mail}, paging: *pages}
  - name: listar_etiquetas
    title: Etiquetas
    description: Lista as etiquetas de um projeto
    request: GET /repos/{owner}/{repo}/labels
    requirements: {repo: {question: "De qual projeto?", entity: projeto}}
    returns: {entity: etiqueta, columns: {name: Etiqueta}, paging: *pages}
