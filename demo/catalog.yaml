# yaml-language-server: $schema=../docs/catalog.schema.json
# The demo company's tools. docs/catalog.md describes the format.
format: 1

systems:
  empresa:
    base_url: ${DEMO_URL}

tools:
  - name: relatorio_financeiro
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
          despesas: [despesa, gastos, custos]
          dre: [demonstração do resultado, demonstrativo de resultado]
          fluxo_de_caixa: [fluxo de caixa, caixa]
      month: {question: "Para qual mês?", type: month, required: true}
      year: {question: "Para qual ano?", type: year, required: true, minimum: 2020}
      forecast: {question: "Com previsão?", type: boolean, default: false}
      forecast_months: {question: "Previsão para quantos meses?", type: integer, minimum: 1, maximum: 36}

  - name: relatorio_tcu
    description: Gera o relatório anual de prestação de contas ao Tribunal de Contas da União (TCU)
    keywords: [auditoria, relatório de gestão, exercício]
    examples:
      - preciso da prestação de contas de 2022 para o tribunal
    system: empresa
    request: GET /tcu-report
    requirements:
      year: {question: "De qual ano?", type: year, required: true, minimum: 2020}

  - name: ficha_funcional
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
    description: Lista os produtos mais vendidos em um mês ou em um ano
    keywords: [ranking de vendas, campeões de venda]
    examples:
      - quais os três itens que mais saíram em novembro de 2023?
    system: empresa
    request: GET /best-sellers
    requirements:
      limit: {question: "Quantos produtos?", type: integer, minimum: 1, maximum: 100}
      month: {question: "De qual mês?", type: month}
      year: {question: "De qual ano?", type: year, minimum: 2020}

  - name: cadastrar_funcionario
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
      weekly_hours: {question: "Quantas horas por semana?", type: number, minimum: 1, maximum: 44}
      daily_hours: {question: "Quantas horas por dia?", type: number, minimum: 1, maximum: 12}
      contract_regime:
        question: Qual o regime de contratação?
        type: enum
        options:
          CLT: [celetista, carteira assinada]
          PJ: [pessoa jurídica]
          estatutario: [estatutária, concursado, concursada]
          estagio: [estagiário, estagiária]
          temporario: [temporária]
