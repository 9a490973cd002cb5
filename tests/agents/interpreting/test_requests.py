"""Several requests in one command: none is lost, and none borrows a value unseen."""

from dataclasses import replace

import pytest

from tests.sketches import ask, calls, doubts, tool

BANK = [
    tool("transferir", "Transfere dinheiro", valor=ask("Qual o valor?", "number"), destinatario=ask("Para quem?")),
    tool("recarregar", "Recarrega um celular", valor=ask("Qual o valor?", "number"), telefone=ask("Qual o telefone?")),
    tool("cancelar_pedido", "Cancela um pedido", id=ask("Qual o número do pedido?", "integer")),
    tool(
        "bloquear_cliente",
        "Bloqueia um cliente",
        id=ask("Qual o código do cliente?", "integer"),
        motivo_=ask("Por quê?"),
    ),
    tool("ver_saldo", "Mostra o saldo da conta"),
]


def test_an_id_is_not_lent_to_another_kind_of_record(read):
    reply = read("Cancele o pedido 81 e depois bloqueie o cliente por fraude", BANK)
    assert [(call.name, call.arguments.get("id"), call.missing) for call in reply.calls] == [
        ("cancelar_pedido", 81, []),
        ("bloquear_cliente", None, ["id"]),
    ]


@pytest.mark.parametrize("then", ["recarregue o celular 11987654321", "transfira para o Caio"])
def test_a_write_borrows_a_value_only_with_a_doubt(read, then):
    second = read(f"Transfira 3000 reais para a Ana e depois {then}", BANK).calls[1]
    assert second.missing == ["valor"] or "shared" in [doubt.reason for doubt in second.doubts]


def test_a_value_said_for_a_list_is_shared_with_no_doubt(read):
    report = tool("dre", "Gera a DRE de um mês", mes=ask("Qual o mês?", "integer"), ano=ask("Qual o ano?", "integer"))
    reply = read("Gere a DRE de abril e de maio de 2023", [replace(report, effect="read")])
    assert (calls(reply), doubts(reply)) == ([("dre", {"mes": 4, "ano": 2023}), ("dre", {"mes": 5, "ano": 2023})], [])


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("Transfira 200 reais para a Ana e pague a conta de luz", "conta de luz"),
        ("pague a conta de luz e transfira 200 reais para a Ana", "conta de luz"),
        ("Transfira 200 reais para a Ana e me diga o saldo", "saldo"),
        ("transfere 50 pro Caio, mostra o meu saldo", "saldo"),
        ("Send 200 to Ana and pay the power bill", "power bill"),
    ],
)
def test_a_request_is_served_or_quoted(read, command, words):
    reply = read(command, BANK)
    assert len(reply.calls) == 2 or any(words in text for reason, text in doubts(reply) if reason == "part")


@pytest.mark.parametrize(
    "command", ["Bom dia, transfira 200 reais para a Ana", "Transfira 200 reais para a Ana, por favor"]
)
def test_courtesy_is_no_request(read, command):
    reply = read(command, BANK)
    assert (len(reply.calls), doubts(reply)) == (1, [])


def test_a_clause_that_starts_with_another_tools_verb_is_a_request(read):
    number = ask("Qual o número do chamado?", "integer")
    desk = [
        tool("criar_chamado", "Cria um chamado", titulo=ask("Qual o título?")),
        tool("atribuir_chamado", "Atribui um chamado a uma pessoa", numero=number, pessoa=ask("Para quem?")),
    ]
    desk[1] = replace(desk[1], examples=("atribui pra Bia",))
    reply = read("cria um chamado de troca de lâmpada e atribui pro Rui", desk)
    assert [(call.name, call.missing) for call in reply.calls] == [
        ("criar_chamado", []),
        ("atribuir_chamado", ["numero"]),
    ]
    assert reply.calls[1].arguments == {"pessoa": "Rui"}
