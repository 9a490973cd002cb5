"""What the words around a value say of it. The reader's marks are given here, as it is their faults that are mended."""

from types import SimpleNamespace

import pytest

from despachante.agents.calibration import Calibration
from despachante.agents.command import Command
from despachante.agents.filling.sheets import offers_for
from despachante.agents.interpreting.fill import resolve
from despachante.agents.interpreting.models import Answers
from despachante.models.inputs.reading import Answer, Reading, Span
from tests.sketches import NOW, ask, tool

TEXT, WHOLE, DATE = ask("Qual?"), ask("Qual?", "integer"), ask("Quando?", format="date")


def calls(form, text, language="pt", **marked):
    """`marked` gives each requirement the words that the reader is sure of, with | between them."""
    command = Command.of(text, language, NOW)
    places = {name: [(text.index(one), len(one)) for one in said.split("|")] for name, said in marked.items()}
    answers = [Answer([Span(at, at + size, 5) for at, size in places.get(r.name, [])]) for r in form.requirements]
    offers = [offers_for(one, command) for one in form.requirements]
    read = Answers(command, form, Reading(answers), offers, [[] for _ in answers])
    return resolve(SimpleNamespace(read=lambda *_: read, calibration=Calibration()), command, form).calls


def values(*given, **marked):
    return [list(call.values.values()) for call in calls(*given, **marked)]


@pytest.mark.parametrize(
    ("text", "marked", "wanted"),
    [
        ("status de /srv/loja-nova/repo, por favor", "/srv/loja", "/srv/loja-nova/repo"),
        ("muda para feature/pix.", "pix", "feature/pix"),
        ("abre https://a.example/x?y=1 agora", "a.example/x", "https://a.example/x?y=1"),
        ("rastreia o AB-1234", "1234", "AB-1234"),
        ("integra exp(-x) de novo", "exp(-x", "exp(-x)"),
        ("tempo em Recife/PE", "Recife", "Recife"),
        ("가로수길에서 출발", "가로수", "가로수길"),
        ("김민수에게 보내", "김민수", "김민수"),
        ("traduz 'Que horas são?' agora", "Que horas são", "Que horas são?"),
    ],
)
def test_a_text_is_not_cut_short(text, marked, wanted):
    assert values(tool("t", "Faz", a=TEXT), text, a=marked) == [[wanted]]


def test_two_fields_may_share_a_token_or_a_place():
    form = tool("t", "Faz", a=TEXT, b=TEXT)
    assert values(form, "abre acme/site", a="acme", b="site") == [["acme", "site"]]
    assert values(form, "hora em Lima, Peru", b="Lima, Peru") == [["Lima", "Peru"]]


@pytest.mark.parametrize("number", ["1234567", "98.765.432-X", "MG-12.345.678"])
def test_a_code_goes_to_the_field_that_it_follows(number):
    form = tool("t", "Cadastra", rg_=ask("Qual o número do RG?"), orgao_=ask("Qual o órgão emissor do RG?"))
    assert [one.values for one in calls(form, f"cadastra Ana, RG {number}, hoje")] == [{"rg": number}]
    assert [one.values for one in calls(form, f"RG: {number} SSP", orgao="SSP")] == [{"rg": number, "orgao": "SSP"}]


def test_numbers_go_by_their_names_or_in_order():
    form = tool("t", "Solves", a=WHOLE, b=WHOLE, c=WHOLE)
    assert values(form, "solve c=7, a=1 and b=-3", "en", a="1", b="-3|7") == [[1, -3, 7]]
    assert values(form, "solve for 6, 8 and 9", "en", a="6", b="8|9") == [[6, 8, 9]]


def test_a_number_that_names_a_thing_counts_nothing():
    form = tool("t", "Reserva", pessoas_=ask("Quantas pessoas?", "integer"))
    assert values(form, "reserva no quiosque 9, por favor", pessoas="9") == [[]]
    assert values(form, "reserva no sábado 9 pessoas", pessoas="9") == [[9]]
    assert values(form, "reserva para no máximo 9", pessoas="9") == [[9]]


def test_values_said_alike_are_taken_alike():
    form = tool("t", "Consulta", codigo=TEXT, raio_=ask("Raio em km", "number"))
    assert values(form, "vê os lotes LT10, LT11 e LT12", codigo="LT10") == [["LT10"], ["LT11"], ["LT12"]]
    both = "vê Natal com raio de 5 km, e Belém com raio de 8 km"
    assert values(form, both, codigo="Natal|Belém", raio="5") == [["Natal", 5], ["Belém", 8]]
    first, second = calls(tool("t", "Cancela", n=WHOLE), "cancela o pedido 81, e o pedido 80 fica", n="81")
    assert (first.doubts, [one.text for one in second.doubts]) == ([], ["80"])
    assert values(form, "vê o lote LT10 na doca D3", codigo="LT10") == [["LT10"]]
    assert values(form, "vê a glicose (C6H12O6)", codigo="glicose|C6H12O6") in ([["glicose"]], [["C6H12O6"]])


def test_two_lists_are_crossed_unless_they_pair_up():
    form, marked = tool("t", "Vendas", loja=TEXT, ano=ask("Qual o ano?", "integer")), {"loja": "Sul|Norte"}
    crossed = [["Sul", 2022], ["Sul", 2023], ["Norte", 2022], ["Norte", 2023]]
    assert values(form, "Sul e Norte em 2022 e 2023", ano="2022|2023", **marked) == crossed
    assert values(form, "Sul e Norte em 2022 e 2023, respectivamente", ano="2022|2023", **marked) == crossed[::3]
    assert values(form, "Sul em 2022 e Norte em 2023", ano="2022|2023", **marked) == crossed[::3]


def test_a_value_that_comes_last_serves_the_names_before_it():
    form, said = tool("t", "Escala", nome=TEXT, sala=WHOLE), "Ana e Bia na 10, Caio e Rui na 20"
    assert values(form, said, nome="Ana|Bia|Caio|Rui", sala="10|20") == [
        ["Ana", 10],
        ["Bia", 10],
        ["Caio", 20],
        ["Rui", 20],
    ]


def test_all_means_every_option():
    form = tool("t", "Propõe", modulos=ask("Quais módulos?", "array", items={"enum": ["fiscal", "rh"]}))
    assert values(form, "proposta com todos os módulos") == [[["fiscal", "rh"]]]


def test_an_amount_holds_its_currency():
    form = tool("t", "Converts", amount=ask("The amount of money", "number"), source=ask("What to convert from"))
    assert values(form, "convert 80 euros", "en", amount="80", source="euros") == [[80, "euros"]]


def test_a_period_serves_one_pair_of_dates_and_lends_its_year():
    twins = tool("t", "Lista", emissao_inicio_=DATE, emissao_fim_=DATE, pago_inicio_=DATE, pago_fim_=DATE)
    [call] = calls(twins, "notas do mês passado", **{one.name: "mês passado" for one in twins.requirements})
    assert list(call.values) in (["emissao_inicio", "emissao_fim"], ["pago_inicio", "pago_fim"])
    trip = tool("t", "Viaja", inicio=DATE, fim=DATE)
    said = {"inicio": "3 de maio de 2028", "fim": "9 de maio"}
    assert values(trip, "vou em 3 de maio de 2028 e só volto em 9 de maio", **said) == [["2028-05-03", "2028-05-09"]]


@pytest.mark.parametrize(
    ("question", "doubted"),
    [("A city, state or landmark", False), ("Cidade, estado ou país", False), ("As 'City, State'", True)],
)
def test_a_list_of_kinds_of_place_is_no_format(question, doubted):
    assert bool(calls(tool("t", "Faz", a=ask(question)), "tempo em Natal", a="Natal")[0].doubts) == doubted


@pytest.mark.parametrize(
    ("text", "month"), [("relatório de abril", "4"), ("salário de maio", "5"), ("Rio de Janeiro", "")]
)
def test_a_month_follows_any_word_but_rio(read_values, text, month):
    assert read_values("pt", "month", text) == month


def period(*names):
    sides = (("inicial", "Data inicial"), ("final", "Data final"))
    dates = {f"{name}_{side}_": ask(f"{label} de {name}", format="date") for name in names for side, label in sides}
    return tool("listar", "Lista títulos", **dates)


@pytest.mark.parametrize("marked", [{}, {"baixa_final": "20/02/2026"}, {"emissao_inicial": "02/02/2026|20/02/2026"}])
def test_a_range_ends_in_the_period_that_it_began_in(marked):
    marked = {"emissao_inicial": "02/02/2026"} | marked
    [call] = calls(period("emissao", "baixa"), "emitidos de 02/02/2026 a 20/02/2026", **marked)
    assert call.values == {"emissao_inicial": "2026-02-02", "emissao_final": "2026-02-20"}


@pytest.mark.parametrize(
    ("start", "end", "wanted"),
    [
        ("3 de maio", "9 de maio de 2023", ["2023-05-03", "2023-05-09"]),
        ("3 de maio de 2023", "9 de maio", ["2023-05-03", "2023-05-09"]),
        ("28 de dezembro", "4 de janeiro de 2024", ["2023-12-28", "2024-01-04"]),
    ],
)
def test_a_year_that_is_said_once_holds_for_both_ends(start, end, wanted):
    assert values(period("viagem"), f"ida em {start}, volta em {end}", viagem_inicial=start, viagem_final=end) == [
        wanted
    ]


def test_an_identifier_loses_the_talk_before_it():
    form = tool("ver", "Mostra um processo", protocolo=ask("Qual o número do protocolo?"))
    assert values(form, "veja em que pé está o protocolo 2291-B", protocolo="está o protocolo 2291-B") == [["2291-B"]]


@pytest.mark.parametrize(("text", "said", "wanted"), [("guarda pra mim", "mim", []), ("guarda pra ME", "ME", ["ME"])])
def test_a_pronoun_for_the_speaker_is_no_name(text, said, wanted):
    assert values(tool("guardar", "Guarda", quem_=TEXT), text, quem=said) == [wanted]


@pytest.mark.parametrize(
    ("text", "wanted"), [("toda segunda e quarta", ["segunda", "quarta"]), ("todas as quartas", ["quarta"])]
)
def test_the_option_for_all_yields_to_the_options_that_are_named(text, wanted):
    days = ask("Quais dias?", "array", items={"type": "string", "enum": ["segunda", "quarta", "todas"]})
    assert values(tool("avisar", "Cria um aviso", dias=days), text) == [[wanted]]


@pytest.mark.parametrize(
    ("text", "language", "marked", "wanted"),
    [
        ("muda o quarto da Ana de 204 para 305", "pt", "Ana de 204", "Ana"),
        ("muda o quarto da Ana de Souza para 305", "pt", "Ana de Souza", "Ana de Souza"),
        ("move Ann from B-12 to 305", "en", "Ann from B-12", "Ann"),
    ],
)
def test_a_name_does_not_run_into_the_value_that_is_replaced(text, language, marked, wanted):
    form = tool("mudar", "Muda de quarto", quem=TEXT, quarto=TEXT)
    assert values(form, text, language, quem=marked, quarto="305") == [[wanted, "305"]]


def test_a_code_after_a_fields_name_is_no_second_value_of_another_field():
    form = tool("entregar", "Agenda uma entrega", numero=ask("Qual o número da casa?"), lote_=ask("Qual o lote?"))
    command = Command.of("entrega no número 120, lote 7", "pt", NOW)
    answers = [Answer([Span(18, 21, 5), Span(28, 29, 4)]), Answer([Span(28, 29, -2)])]
    read = Answers(command, form, Reading(answers), [[], []], [[], []])
    [call] = resolve(SimpleNamespace(read=lambda *_: read, calibration=Calibration()), command, form).calls
    assert call.values == {"numero": "120", "lote": "7"}
