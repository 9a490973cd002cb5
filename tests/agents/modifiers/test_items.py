import json

import pytest

from despachante.tools.catalogs.catalog import load_catalog
from tests.sketches import arguments, ask, doubts, tool


def objects(question, **fields):
    required = [name for name in fields if not name.endswith("_")]
    properties = {name.rstrip("_"): field for name, field in fields.items()}
    return ask(question, "array", items={"type": "object", "properties": properties, "required": required})


def order(description, question, name, count, **others):
    return tool("pedir", description, itens=objects(question, nome=ask(name), qtd=ask(count, "integer")), **others)


PT = order("Faz um pedido", "Quais itens?", "Qual o produto?", "Quantos?", mesa_=ask("Qual a mesa?", "integer"))
EN = order("Places a food order", "The items", "The dish", "The quantity")
KO = order("음식을 주문한다", "주문 항목", "메뉴 이름", "수량")


@pytest.mark.parametrize(
    ("shop", "command", "items", "rest"),
    [
        (PT, "quero 3 esfihas e 2 guaranás", {"esfihas": 3, "guaranás": 2}, {}),
        (PT, "faz um pedido de uma tapioca", {"tapioca": 1}, {}),
        (PT, "pedido da mesa 7: dois pães de queijo, 1 café", {"pães de queijo": 2, "café": 1}, {"mesa": 7}),
        (PT, "vinte e uma esfihas e meia dúzia de quibes", {"esfihas": 21, "quibes": 6}, {}),
        (EN, "Order 5 tacos and one burrito", {"tacos": 5, "burrito": 1}, {}),
        (KO, "김밥 2줄이랑 라면 한 개 주문해줘", {"김밥": 2, "라면": 1}, {}),
        (EN, 'Order [{"nome": "pie", "qtd": 2}, {"nome": "tea", "qtd": 1}]', {"pie": 2, "tea": 1}, {}),
    ],
)
def test_a_list_of_objects_is_read(fill, shop, command, items, rest):
    assert arguments(fill(command, shop)) == [{"itens": [{"nome": n, "qtd": q} for n, q in items.items()]} | rest]


def test_an_unsaid_count_is_a_doubt_and_another_field_is_asked_for(fill):
    reply = fill("quero tapioca e 2 guaranás", PT)
    assert [item["qtd"] for item in arguments(reply)[0]["itens"]] == [1, 2]
    assert [reason for reason, _ in doubts(reply)] == ["value"]
    lines = objects(
        "Itens", produto=ask("Produto"), quantidade=ask("Quantidade", "integer"), preco=ask("Preço", "number")
    )
    invoice = tool("faturar", "Emite uma nota fiscal", itens=lines)
    [whole] = arguments(fill("emite uma nota de 3 cadeiras a R$ 150 e 2 mesas a R$ 400,50", invoice))
    assert [list(item.values()) for item in whole["itens"]] == [["cadeiras", 3, 150], ["mesas", 2, 400.5]]
    reply = fill("emite uma nota de 3 cadeiras a R$ 150 e 2 mesas", invoice)
    assert reply.status == "needs_input"
    assert "2 mesas" in reply.message
    assert "Preço" in reply.message


LINES = {
    "produto": {"question": "Qual o produto?", "required": True},
    "quantidade": {"type": "integer", "required": True},
}
IN_YAML = {"name": "pedir", "description": "Faz um pedido na lanchonete", "system": "erp", "request": "POST /pedidos"}


def test_each_item_is_corrected_before_the_order_is_sent(talk, stand_in):
    itens = {"question": "Quais itens?", "list": True, "required": True, "fields": LINES}
    chat = talk(stand_in((201, {})), [IN_YAML | {"requirements": {"itens": itens}}])
    for message in ("faz um pedido de 3 esfihas e 2 guaranás", "são 5 esfihas", "tira o guaraná", "mais uma empada"):
        assert chat.say(message).status == "needs_confirmation"
    assert "{" not in chat.reply.message
    assert chat.say("sim").status == "done"
    [sent] = chat.system.seen
    assert json.loads(sent.body) == {
        "itens": [{"produto": "esfihas", "quantidade": 5}, {"produto": "empada", "quantidade": 1}]
    }


def test_a_list_of_values_is_added_to_and_taken_from(talk, stand_in):
    people = {"pessoas": {"question": "Quem será convidado?", "list": True, "required": True}}
    chat = talk(
        stand_in((201, {})), [IN_YAML | {"description": "Convida pessoas para a festa", "requirements": people}]
    )
    for message in ("Convide Ana e Rui para a festa", "inclui o Caio também", "tira a Ana"):
        chat.say(message)
    assert arguments(chat.reply) == [{"pessoas": ["Rui", "Caio"]}]


def test_an_openapi_body_has_items_too(fill, tmp_path):
    body = {"content": {"application/json": {"schema": EN.schema}}}
    order = {"operationId": "pedir", "summary": EN.description, "requestBody": body, "responses": {}}
    spec = {"openapi": "3.0.0", "servers": [{"url": "http://127.0.0.1"}], "paths": {"/orders": {"post": order}}}
    (tmp_path / "shop.json").write_text(json.dumps(spec), "utf-8")
    [shop] = load_catalog([tmp_path / "shop.json"], {})
    assert arguments(fill("Order 5 tacos and one burrito", shop)) == [
        {"itens": [{"nome": "tacos", "qtd": 5}, {"nome": "burrito", "qtd": 1}]}
    ]
