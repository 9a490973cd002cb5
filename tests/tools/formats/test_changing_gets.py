import pytest

from despachante.tools.catalogs.importing import import_spec, to_yaml
from despachante.tools.formats.source import Overrides


def spec(path, **operation):
    return {"openapi": "3.1.0", "servers": [{"url": "http://erp.invalid"}], "paths": {path: {"get": operation}}}


@pytest.mark.parametrize(
    ("path", "operation", "effect"),
    [
        ("/pedidos/{id}/cancelar", {}, "write"),
        ("/orders/delete/{id}", {}, "write"),
        ("/x", {"summary": "Exclui um cliente"}, "write"),
        ("/x", {"summary": "Cliente", "description": "Permite remover o cliente."}, "write"),
        ("/x", {"summary": "Consulta e cancela o boleto"}, "write"),
        ("/x", {"summary": "Marca a mensagem como lida"}, "write"),
        ("/x", {"summary": "Closes the ticket"}, "write"),
        ("/x", {"summary": "주문을 취소합니다"}, "write"),
        ("/x", {"operationId": "resetPassword"}, "write"),
        ("/x", {"operationId": "pedido_aprovar"}, "write"),
        ("/pedidos/cancelados", {"summary": "Lista os pedidos cancelados"}, "read"),
        ("/agenda", {"summary": "Agenda do dia"}, "read"),
        ("/fatura", {"summary": "Fatura do mês"}, "read"),
        ("/x", {"summary": "Gera o relatório de vendas"}, "read"),
        ("/x", {"summary": "Lista os itens", "description": "Inclui os inativos."}, "read"),
        ("/x", {"summary": "Lista as contas a pagar", "operationId": "contasAPagar"}, "read"),
        ("/contas-a-pagar", {}, "read"),
        ("/orders/{id}/can-cancel", {}, "read"),
        ("/transfers", {"summary": "Transfer history"}, "read"),
        ("/x", {"operationId": "getDeletedUsers"}, "read"),
        ("/x", {"summary": "취소 내역 조회"}, "read"),
    ],
)
def test_a_get_that_says_it_changes_something_is_a_write(path, operation, effect, load):
    assert load("erp.json", spec(path, **operation)).tools[0].effect == effect


def test_the_import_says_so(save):
    conversion = import_spec(str(save("erp.json", spec("/cancelar", operationId="cancelar"))), Overrides())
    assert conversion.changing_gets == ["cancelar"] and "effect: write" in to_yaml(conversion)


@pytest.mark.parametrize(("stated", "effect"), [("", "write"), (", effect: read", "read")])
def test_a_written_catalog_has_the_same_default(stated, effect, load):
    tool = f"{{name: t, description: Cancela o pedido, request: GET /x{stated}}}"
    assert (
        load("c.yaml", f"systems: {{a: {{base_url: 'http://a.invalid'}}}}\ntools: [{tool}]").tools[0].effect == effect
    )


@pytest.mark.parametrize(("only", "effect"), [("", "write"), (", only: cancelar", "read")])
def test_an_include_makes_it_a_read_only_by_name(only, effect, save, load):
    save("erp.json", spec("/cancelar", operationId="cancelar"))
    assert load("c.yaml", f"include: [{{file: erp.json, effect: read{only}}}]").tools[0].effect == effect
