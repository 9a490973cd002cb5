systems:
  desk: {base_url: "${DESK_URL}"}
entities:
  pessoa: {list: GET /people, self: GET /me, value: id, type: integer, names: name, details: team}
  projeto: {list: GET /projects, value: slug, names: [slug, name], label: "{name}"}
  etiqueta: {list: "GET /projects/{project}/labels", value: id, type: integer, names: name}
  chamado:
    search: GET /tickets?state=all&q={text}
    get: GET /projects/{project}/tickets/{value}
    value: number
    type: integer
    fills: {project: project}
    names: title
    label: "#{number} {title}"
    words: [ticket, 티켓]
    question: Qual chamado?
  salario: {list: GET /salaries, value: id, names: name, roles: [rh]}
tools:
  - name: listar
    title: Listar chamados
    description: Lista os chamados
    request: GET /tickets
    requirements:
      project: {question: "De qual projeto?", entity: projeto, filter: project}
      responsavel: {question: "De qual pessoa?", entity: pessoa, filter: assignees.id}
    returns: {entity: chamado, columns: {number: Nº, title: Título}}
  - name: abrir
    title: Abrir chamado
    description: Abre um chamado novo
    request: POST /projects/{project}/tickets
    examples: ["abre um chamado no suporte: o mouse quebrou"]
    requirements:
      project: {question: "Em qual projeto?", entity: projeto}
      title: {question: "Qual o título?", required: true}
    returns: chamado
  - name: fechar
    title: Fechar chamado
    description: Fecha um chamado
    request: PATCH /projects/{project}/tickets/{number}
    fixed: {state: closed}
    requirements: {number: {entity: chamado}}
    returns: chamado
  - name: atribuir
    title: Atribuir chamado
    description: Atribui um chamado a uma pessoa
    request: PATCH /projects/{project}/tickets/{number}
    requirements: {number: {entity: chamado}, assignees: {question: "Para quem?", entity: pessoa, list: true, required: true}}
    returns: chamado
  - name: etiquetar
    description: Marca um chamado com uma etiqueta
    request: POST /projects/{project}/tickets/{number}/labels
    requirements: {number: {entity: chamado}, label: {question: "Qual etiqueta?", entity: etiqueta, required: true}}
  - name: reajustar
    description: Reajusta o salário de um funcionário
    request: POST /salaries/{id}/raise
    requirements: {id: {question: "De qual funcionário?", entity: salario}}
  - name: escalar
    description: Monta a escala de plantão
    request: POST /shifts
    requirements:
      turnos:
        question: Quais os turnos?
        list: true
        required: true
        fields: {quem: {entity: pessoa, required: true}, horas: {type: integer}}
