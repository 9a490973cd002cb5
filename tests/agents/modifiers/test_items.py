import pytest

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
