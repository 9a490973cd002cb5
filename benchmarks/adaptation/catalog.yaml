# A fictional Brazilian meat packer. Twins: agendar_abate and registrar_chegada, bloquear_lote and liberar_lote.
# The house jargon is left out on purpose: only train.jsonl teaches it.
tools:
  - name: agendar_abate
    description: Agenda o abate do gado de um pecuarista.
    requirements:
      pecuarista: {question: "Quem é o pecuarista?", type: text, required: true}
      cabecas: {question: "Quantas cabeças de gado?", type: integer, required: true}
      data: {question: "Qual a data do abate?", type: date, required: true}
      categoria: {question: "Qual a categoria dos animais?", type: enum, options: [boi, vaca, novilha]}
  - name: registrar_chegada
    description: Registra a chegada do gado de um pecuarista ao curral.
    requirements:
      pecuarista: {question: "Quem é o pecuarista?", type: text, required: true}
      cabecas: {question: "Quantas cabeças de gado?", type: integer, required: true}
      curral: {question: "Qual o número do curral?", type: integer, required: true}
      gta_conferida: {question: "A GTA foi conferida?", type: boolean}
  - name: bloquear_lote
    description: Bloqueia um lote de carne por um problema de qualidade.
    requirements:
      lote: {question: "Qual o código do lote?", type: text, required: true}
      motivo:
        question: Qual o motivo do bloqueio?
        type: enum
        options: [temperatura, embalagem, contaminação, rotulagem]
        required: true
      avisar_inspecao: {question: "Deve avisar a inspeção?", type: boolean}
  - name: liberar_lote
    description: Libera um lote de carne bloqueado para um destino.
    requirements:
      lote: {question: "Qual o código do lote?", type: text, required: true}
      destino:
        question: Qual o destino do lote?
        type: enum
        options: [mercado interno, exportação, industrialização, graxaria]
        required: true
  - name: registrar_temperatura
    description: Registra a temperatura medida em uma câmara fria.
    requirements:
      camara: {question: "Qual o número da câmara?", type: integer, required: true}
      temperatura: {question: "Qual a temperatura em graus?", type: number, required: true}
      hora: {question: "A que horas foi a medição?", type: time}
  - name: lancar_pedido
    description: Lança um pedido de venda de carne para um cliente.
    requirements:
      cliente: {question: "Quem é o cliente?", type: text, required: true}
      corte: {question: "Qual o corte de carne?", type: text, required: true}
      quilos: {question: "Quantos quilos?", type: number, required: true}
      preco_kg: {question: "Qual o preço por quilo?", type: money}
