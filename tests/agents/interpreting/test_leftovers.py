"""Words that change what is asked for, and that no value holds."""

import pytest

from despachante.agents.command import Command
from despachante.agents.interpreting.leftovers import leftovers
from tests.sketches import NOW, ask, doubts, tool

PLAYED = tool("musicas_mais_tocadas", "Lista as músicas mais tocadas", ano_=ask("De qual ano?", "integer"))
SORTED = tool("musicas", "Lista as músicas mais tocadas", ordem_=ask("Em que ordem?", enum=["maior", "menor"]))
CHEAPEST = tool("voo_mais_barato", "Acha o voo mais barato", destino=ask("Para qual cidade?"))
LATEST = tool("ver_laudos", "Mostra os laudos mais recentes")
TOP = tool("top_scorers", "Lists the top scorers of a season", season_=ask("Which year?", "integer"))
KOREAN = tool("best_sellers", "가장 많이 팔린 상품을 보여줍니다")


@pytest.mark.parametrize(
    ("command", "own", "quoted"),
    [
        ("quais as músicas menos tocadas em 2021?", PLAYED, "menos tocadas"),
        ("as piores músicas de 2021", PLAYED, "piores músicas"),
        ("acha o voo mais caro pra Belém", CHEAPEST, "mais caro"),
        ("mostra os laudos mais antigos", LATEST, "mais antigos"),
        ("quem fez menos gols em 2019?", TOP, "menos gols"),
        ("who were the worst scorers in 2019?", TOP, "worst scorers"),
        ("가장 적게 팔린 상품 보여줘", KOREAN, "가장 적게"),
    ],
)
def test_the_other_end_of_a_ranking_is_a_doubt(fill, command, own, quoted):
    reply = fill(command, own)
    assert reply.status == "unsure"
    assert ("unused", quoted) in doubts(reply)


@pytest.mark.parametrize(
    ("command", "own"),
    [
        ("as músicas mais tocadas em 2021", PLAYED),
        ("me dá pelo menos as campeãs de 2021", PLAYED),
        ("as músicas menos tocadas", SORTED),
        ("o menor preço de voo pra Belém", CHEAPEST),
        ("acha o voo mais em conta pra Belém", CHEAPEST),
        ("mostra os últimos laudos", LATEST),
        ("at least show the scorers of 2019", TOP),
    ],
)
def test_the_tools_own_end_or_one_that_it_asks_about_is_none(fill, command, own):
    assert not [text for reason, text in doubts(fill(command, own)) if reason == "unused"]


def test_an_option_that_is_named_and_not_taken_is_left_over(interpreter):
    report = tool("gerar_laudo", "Gera o laudo de solo", tipo_=ask("Qual o tipo?", enum=["NPK", "argila", "solo"]))
    for command, left in {"gera o laudo de NPK": ["NPK"], "gera o laudo de solo": []}.items():
        resolution = interpreter.resolve(Command.of(command, "pt", NOW), report, {})
        resolution.slots[0].taken = []
        assert leftovers(resolution) == left


def test_a_tools_own_noun_is_no_value(fill):
    cake = tool("pedir_bolo", "Pede um bolo", sabor=ask("Qual o sabor?"), tamanho=ask("Tamanho", enum=["P", "grande"]))
    [call] = fill("um bolo grande", cake).calls
    assert (call.arguments, call.missing) == ({"tamanho": "grande"}, ["sabor"])
