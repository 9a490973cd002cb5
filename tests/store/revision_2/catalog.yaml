systems:
  erp: {base_url: "https://erp.example.com"}
tools:
  - name: trocar_senha
    description: Troca a senha de um cliente
    request: POST /passwords
    mock: {changed: true}
    requirements:
      cpf: {question: "Qual o CPF?", type: cpf, required: true}
      senha: {question: "Qual a nova senha?", required: true, sensitive: true, in: query}
