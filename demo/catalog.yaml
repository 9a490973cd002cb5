# yaml-language-server: $schema=../docs/catalog.schema.json
# The demo company's tools. docs/catalog.md describes the format.
format: 1

systems:
  empresa:
    base_url: ${DEMO_URL}

entities:
  cliente:
    list: GET /customers
    system: empresa
    value: id
    type: integer
    names: name
    details: city
  vendedor:
    list: GET /employees
    system: empresa
    value: id
    type: integer
    names: name
    details: position
    words: [vendedora]
  produto:
    list: GET /products
    system: empresa
    value: id
    type: integer
    names: name
  pedido:
    list: listar_pedidos
    get: GET /orders/{value}
    system: empresa
    value: id
    type: integer
    question: Qual pedido?
    names: [customer.name, summary]
    label: "#{id} {customer.name}"
    details: [summary, status]
    words: [encomenda, order, 주문]

tools:
  - name: relatorio_financeiro
    title: Relatório financeiro
    description: Gera o relatório financeiro de um mês, com ou sem previsão para os meses seguintes
    keywords: [balanço, DRE, fluxo de caixa, receitas, despesas]
    examples:
      - como fecharam as contas de maio de 2024?
      - quero as despesas de outubro de 2022 com projeção de três meses
    system: empresa
    request: GET /report
    requirements:
      type:
        question: Qual o tipo de relatório?
        type: enum
        options:
          resumo: [resumido, sintético]
          receitas: [receita, faturamento]
          despesas: [despesas, despesa, gastos, custos]
          dre: [demonstração do resultado, demonstrativo de resultado]
          fluxo_de_caixa: [fluxo de caixa, caixa]
      month: {question: "Para qual mês?", type: month, required: true}
      year: {question: "Para qual ano?", type: year, required: true, minimum: 2020}
      forecast: {question: "Com previsão?", label: Previsão, type: boolean, default: false}
      forecast_months: {question: "Previsão para quantos meses?", label: Meses de previsão, type: integer, minimum: 1, maximum: 36}

  - name: relatorio_tcu
    title: Relatório ao TCU
    description: Gera o relatório anual de prestação de contas ao Tribunal de Contas da União (TCU)
    keywords: [auditoria, relatório de gestão, exercício]
    examples:
      - preciso da prestação de contas de 2022 para o tribunal
    system: empresa
    request: GET /tcu-report
    requirements:
      year: {question: "De qual ano?", type: year, required: true, minimum: 2020}

  - name: ficha_funcional
    title: Ficha funcional
    description: Mostra a ficha funcional de um funcionário ou servidor, com dados cadastrais e histórico
    keywords: [assentamento funcional, colaborador]
    examples:
      - puxe o histórico da servidora Fernanda Oliveira
      - consulte os dados do funcionário João Pereira
    system: empresa
    request: GET /service-record
    requirements:
      name: {question: "Qual o nome do funcionário?", required: true}

  - name: produtos_mais_vendidos
    title: Produtos mais vendidos
    description: Lista os produtos mais vendidos em um mês ou em um ano
    keywords: [ranking de vendas, campeões de venda]
    examples:
      - quais os três itens que mais saíram em novembro de 2023?
    system: empresa
    request: GET /best-sellers
    requirements:
      limit: {question: "Quantos produtos?", label: Quantidade, type: integer, minimum: 1, maximum: 100}
      month: {question: "De qual mês?", type: month}
      year: {question: "De qual ano?", type: year, minimum: 2020}

  - name: cadastrar_funcionario
    title: Cadastrar funcionário
    description: Cadastra um novo funcionário, com documentos, endereço, salário e jornada
    keywords: [admitir, admissão, contratar, registrar colaborador]
    examples:
      - admita Helena Prado, CPF 529.982.247-25, ganhando R$ 4.200,00 pela CLT
    system: empresa
    request: POST /employees
    requirements:
      name: {question: "Qual o nome do funcionário?", required: true}
      cpf: {question: "Qual o CPF?", type: cpf, required: true}
      rg: {question: "Qual o número do RG?"}
      rg_issue_date: {question: "Qual a data de expedição do RG?", type: date}
      rg_issuer: {question: "Qual o órgão emissor do RG?"}
      street: {question: "Qual a rua?"}
      number: {question: "Qual o número do endereço?"}
      complement: {question: "Qual o complemento?"}
      apartment: {question: "Qual o apartamento?"}
      condominium: {question: "Qual o condomínio?"}
      cep: {question: "Qual o CEP?", type: cep}
      district: {question: "Qual o bairro?"}
      state: {question: "Qual o estado?", type: uf}
      salary: {question: "Qual o salário?", type: money, required: true, minimum: 1, maximum: 1000000}
      weekly_hours: {question: "Quantas horas por semana?", label: Horas por semana, type: number, minimum: 1, maximum: 44}
      daily_hours: {question: "Quantas horas por dia?", label: Horas por dia, type: number, minimum: 1, maximum: 12}
      contract_regime:
        question: Qual o regime de contratação?
        type: enum
        options:
          CLT: [celetista, carteira assinada]
          PJ: [pessoa jurídica]
          estatutario: [estatutário, estatutária, concursado, concursada]
          estagio: [estagiário, estagiária]
          temporario: [temporário, temporária]

  - name: listar_pedidos
    title: Pedidos
    description: Lista os pedidos dos clientes
    examples:
      - quais são os pedidos da Padaria Girassol?
      - quantos pedidos estão abertos?
    system: empresa
    request: GET /orders
    requirements:
      customer: {question: "De qual cliente?", entity: cliente}
      seller: {question: "De qual vendedor?", entity: vendedor, filter: seller.id}   # the system has no such filter
      status:
        question: Em qual situação?
        label: Situação
        type: enum
        options:
          aberto: [aberto, em aberto, pendente]
          entregue: [entregue, concluído]
          cancelado: [cancelado, anulado]
    returns:
      entity: pedido
      rows: items
      columns: {id: Nº, customer.name: Cliente, status: Situação, total: Total, seller.name: Vendedor, created_at: Data}
      paging: {by: page, parameter: page, size_parameter: limit, size: 25, total: total}

  - name: ver_pedido
    title: Ver pedido
    description: Mostra um pedido, com os seus itens
    examples:
      - mostre o pedido 40
    system: empresa
    request: GET /orders/{id}
    requirements:
      id: {entity: pedido}
    returns: &pedido
      entity: pedido
      columns: {summary: Itens, status: Situação, total: Total, seller.name: Vendedor, created_at: Data}

  - name: criar_pedido
    title: Criar pedido
    description: Cria um novo pedido de produtos para um cliente
    examples:
      - crie um pedido de 2 teclados e 3 grampeadores para a Escola Horizonte
    system: empresa
    request: POST /orders
    requirements:
      customer: {question: "Para qual cliente?", entity: cliente, required: true}
      lines:
        question: Quais os itens?
        list: true
        required: true
        fields:
          product: {question: "Qual o produto?", entity: produto, required: true}
          quantity: {question: "Qual a quantidade?", type: integer, minimum: 1, maximum: 10000, required: true}
    returns: *pedido

  - name: atribuir_pedido
    title: Atribuir pedido
    description: Atribui ou passa um pedido para um vendedor
    examples:
      - passe o pedido 45 para o Carlos
    system: empresa
    request: PATCH /orders/{id}
    requirements:
      id: {entity: pedido}
      seller: {question: "Para qual vendedor?", entity: vendedor, required: true}
    returns: *pedido

  - name: cancelar_pedido
    title: Cancelar pedido
    description: Cancela um pedido
    examples:
      - cancele o pedido 46
    system: empresa
    request: PATCH /orders/{id}
    fixed: {status: cancelado}
    requirements:
      id: {entity: pedido}
    returns: *pedido
