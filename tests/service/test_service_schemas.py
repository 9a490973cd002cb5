import pytest

CPF = {"type": "string", "description": "Qual o CPF?"}
EMAIL = {"type": "string", "description": "Qual o e-mail?"}
BOTH = "Busque o cliente de CPF 529.982.247-25 e e-mail ana@example.com"
EITHER = [{"required": ["cpf"]}, {"required": ["email"]}]


@pytest.fixture
def interpret(client):
    def ask(command, description, fields, **rules):
        function = {"name": "t", "description": description, "parameters": {"properties": fields} | rules}
        body = {"command": command, "tools": [{"type": "function", "function": function}], "tool": "t"}
        reply = client.post("/v1/interpret", json=body).json()
        return reply["status"], reply["calls"][0]

    return ask


@pytest.mark.parametrize(
    ("command", "rules", "missing"),
    [
        (BOTH, {"oneOf": EITHER}, ["email"]),
        (BOTH, {"not": {"required": ["cpf", "email"]}}, ["email"]),
        (BOTH, {"anyOf": EITHER}, []),
        ("Busque o cliente", {"oneOf": EITHER}, ["cpf"]),
        ("Busque o cliente de e-mail ana@example.com", {"oneOf": EITHER}, []),
        ("Busque o cliente de CPF 529.982.247-25", {"dependentRequired": {"cpf": ["email"]}}, ["email"]),
        ("Busque o cliente de CPF 529.982.247-25", {"if": EITHER[0], "then": EITHER[1]}, ["email"]),
    ],
)
def test_rules_between_fields(interpret, command, rules, missing):
    status, call = interpret(command, "Busca um cliente", {"cpf": CPF, "email": EMAIL}, **rules)
    assert (status == "needs_input", call["missing"]) == (bool(missing), missing)


@pytest.mark.parametrize(
    ("command", "description", "field", "sent"),
    [
        ("Show the customer Maria Silva", "Shows a customer", {"description": "Which one?", "format": "uuid"}, None),
        ("Set a timer for ten minutes", "Sets a timer", {"description": "How long?", "format": "duration"}, "PT10M"),
        ("Liste as lojas de Minas Gerais", "Lista lojas", {"description": "Código do estado, ex.: SP"}, "MG"),
        ("Liste os feriados da Alemanha", "Lista feriados", {"description": "Código ISO do país"}, "DE"),
        ("Busque o CEP 20040-020", "Busca um CEP", {"type": "integer", "description": "Qual o CEP?"}, 20040020),
        (
            "Liste os chamados em andamento",
            "Lista chamados",
            {"type": "integer", "description": "Situação: 1 - Aberto, 2 - Em andamento, 3 - Fechado"},
            2,
        ),
    ],
)
def test_a_value_is_sent_in_its_format_or_not_at_all(interpret, command, description, field, sent):
    _, call = interpret(command, description, {"x": {"type": "string"} | field}, required=["x"])
    assert (call["arguments"].get("x"), call["missing"]) == (sent, [] if sent else ["x"])
