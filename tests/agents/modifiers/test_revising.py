from random import Random

import pytest

from despachante.agents.calls import Call, Evidence
from despachante.agents.command import Command
from despachante.agents.modifiers.lists import with_the_rest
from despachante.agents.modifiers.revising import revise, surely_revises
from tests.sketches import NOW, ask, tool

FIELDS = {
    "nome": ask("Produto"),
    "qtd": ask("Quantidade", "integer"),
    "tamanho": ask("Tamanho", enum=["grande", "mini"]),
}
ITEM = {"type": "object", "properties": FIELDS, "required": ["nome", "qtd"]}
ORDER = tool(
    "pedir", "Faz um pedido", itens=ask("Itens", "array", items=ITEM, maxItems=4), mesa_=ask("Mesa", "integer")
)
SHARE = tool(
    "enviar",
    "Envia um relatório",
    pessoas=ask("Para quem?", "array", items={"type": "string"}),
    formatos_=ask("Formatos", "array", items={"enum": ["pdf", "csv", "html"]}),
    anos_=ask("Anos", "array", items={"type": "integer"}),
)
HAD = {"pt": "4 coxinhas, 2 sucos de uva, 1 pastel", "en": "4 tacos, 2 berries", "ko": "2 김밥, 1 라면"}


def items(listed):
    pairs = (one.split(" ", 1) for one in listed.split(", "))
    return [
        {"nome": n.removesuffix(" G"), "qtd": int(q)} | ({"tamanho": "grande"} if n[-2:] == " G" else {})
        for q, n in pairs
    ]


def said(text, language="pt"):
    return Command.of(text, language, NOW)


@pytest.mark.parametrize(
    ("language", "reply", "wanted"),
    [
        ("pt", "são 5 coxinhas", "5 coxinhas, 2 sucos de uva, 1 pastel"),
        ("pt", "não, três pastéis", "4 coxinhas, 2 sucos de uva, 3 pastel"),
        ("pt", "muda a coxinha pra vinte e duas", "22 coxinhas, 2 sucos de uva, 1 pastel"),
        ("pt", "tira o suco", "4 coxinhas, 1 pastel"),
        ("pt", "não quero mais o pastel", "4 coxinhas, 2 sucos de uva"),
        ("pt", "tira uma coxinha", "3 coxinhas, 2 sucos de uva, 1 pastel"),
        ("pt", "sem o suco e o pastel, por favor", "4 coxinhas"),
        ("pt", "mais uma empada", "4 coxinhas, 2 sucos de uva, 1 pastel, 1 empada"),
        ("pt", "põe mais 2 coxinhas", "6 coxinhas, 2 sucos de uva, 1 pastel"),
        ("pt", "mais um suco de caju", "4 coxinhas, 2 sucos de uva, 1 pastel, 1 suco de caju"),
        ("pt", "mais um pastel grande", "4 coxinhas, 2 sucos de uva, 1 pastel, 1 pastel G"),
        ("pt", "o pastel é grande", "4 coxinhas, 2 sucos de uva, 1 pastel G"),
        ("pt", "tira o pastel e acrescenta 3 pães de queijo", "4 coxinhas, 2 sucos de uva, 3 pães de queijo"),
        ("pt", "troca o suco por água", "4 coxinhas, 1 pastel, 2 água"),
        ("pt", "só as coxinhas", "4 coxinhas"),
        ("en", "make it 5 tacos", "5 tacos, 2 berries"),
        ("en", "remove the tacos", "2 berries"),
        ("en", "one more berry", "4 tacos, 3 berries"),
        ("en", "add a burrito", "4 tacos, 2 berries, 1 burrito"),
        ("en", "3 nachos instead of the tacos", "2 berries, 3 nachos"),
        ("ko", "김밥은 3줄로 바꿔줘", "3 김밥, 1 라면"),
        ("ko", "라면 빼줘", "2 김밥"),
        ("ko", "만두 하나 추가해줘", "2 김밥, 1 라면, 1 만두"),
        ("ko", "김밥 한 줄 더", "3 김밥, 1 라면"),
    ],
)
def test_an_item_is_changed_and_the_others_stay(language, reply, wanted):
    call = Call("pedir", {"itens": items(HAD[language]), "mesa": 7})
    revised = revise(call, ORDER, said(reply, language))
    assert (revised.values, revised.doubts) == ({"itens": items(wanted), "mesa": 7}, [])
    assert call.values["itens"] == items(HAD[language])


@pytest.mark.parametrize(
    "reply", ["mesa 5", "5", "tira a empada", "cancela o pedido 81", "qual o cardápio?", "mais uma"]
)
def test_other_replies_are_left_alone(reply):
    assert revise(Call("pedir", {"itens": items(HAD["pt"])}), ORDER, said(reply)) is None


def test_a_guess_is_a_doubt_and_a_limit_loses_nothing():
    call = Call("pedir", {"itens": items(HAD["pt"])})
    assert [one.reason for one in revise(call, ORDER, said("são 5 empadas")).doubts] == ["value"]
    over = revise(call, ORDER, said("mais uma empada e um café"))
    assert (over.values, [one.reason for one in over.doubts]) == (call.values, ["unused"])
    assert revise(call, ORDER, said("tira a coxinha, o suco e o pastel")).missing == ["itens"]


@pytest.mark.parametrize(
    ("reply", "name", "wanted"),
    [
        ("inclui o Caio também", "pessoas", ["Ana Lima", "Rui", "Caio"]),
        ("tira a Ana", "pessoas", ["Rui"]),
        ("troca o Rui pela Bia Souza", "pessoas", ["Ana Lima", "Bia Souza"]),
        ("em csv também", "formatos", ["pdf", "csv"]),
        ("acrescenta 2021 e 2022", "anos", [2023, 2024, 2021, 2022]),
        ("tira o ano 2023", "anos", [2024]),
    ],
)
def test_a_list_of_values_keeps_the_rest(reply, name, wanted):
    values = {"pessoas": ["Ana Lima", "Rui"], "formatos": ["pdf"], "anos": [2023, 2024]}
    assert revise(Call("enviar", values), SHARE, said(reply)).values == values | {name: wanted}


def test_new_words_may_be_a_new_command_and_what_the_reader_finds_is_added():
    call = Call("enviar", {"pessoas": ["Ana"]})
    assert surely_revises(call, SHARE, said("tira a Ana"))
    assert not surely_revises(call, SHARE, said("adiciona um comentário"))
    read = Call("enviar", {"pessoas": ["Caio"]}, {"pessoas": Evidence("Caio", 9, 13)})
    assert with_the_rest(read, call, SHARE, said("coloca o Caio junto com ela")) == {"pessoas": ["Ana", "Caio"]}
    assert with_the_rest(read, call, SHARE, said("é para o Caio")) == {"pessoas": ["Caio"]}


def test_whatever_is_said_the_list_stays_valid():
    random = Random(1)
    pool = "tira mais só troca por e , 0 -3 2,5 1e99 um o suco coxinhas grande água mesa sem em vez de"
    for _ in range(300):
        reply = said(" ".join(random.choices(pool.split(), k=random.randint(1, 6))) + " x")
        revised = revise(Call("pedir", {"itens": items(HAD["pt"])}), ORDER, reply)
        for item in revised.values.get("itens", []) if revised else []:
            assert item["nome"] and type(item["qtd"]) is int and item["qtd"] > 0, reply.text
