"""Tables of questions about rows: the figure, the rows shown, or a refusal."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from despachante.agents.answering.questions.tokens import parse
from despachante.agents.calls import Call, Evidence
from despachante.tools.transports.mock import Mock
from tests.agents.answering.shop import NOW
from tests.agents.answering.shop import ORDERS as ORDER_ROWS
from tests.agents.answering.shop import TICKETS as TICKET_ROWS

REFUSED = "refused"
# Of all nine tickets. A list is the numbers shown, in order.
TICKETS = {
    "pt": [
        ("me mostra os chamados, por favor", [9, 8, 7, 6, 5, 4, 3, 2, 1]),
        ("quantos chamados tem?", 9),
        ("qual o total de chamados?", 9),
        ("quantos chamados urgentes?", 4),
        ("quantos chamados não são urgentes?", 5),
        ("quantos chamados estão com o Caio?", 3),
        ("quantos chamados fechados ontem?", 2),
        ("quantos chamados foram abertos ontem?", 1),
        ("quantos chamados abertos temos hoje?", 7),
        ("quantos chamados foram criados em fevereiro?", 3),  # 01:00 UTC on 1 March is still February here
        ("quantos chamados têm prazo?", 4),
        ("quantos chamados sobre geladeira?", 0),
        ("quantos comentários têm os chamados urgentes?", 4),
        ("chamados urgentes de rede", [4]),
        ("chamados de rede ou hardware", [8, 4, 3, 2, 1]),
        ("chamados do Caio e do Paulo", [8, 7, 6, 2]),
        ("chamados da Marina Costa", [1]),
        ("chamados atribuídos ao Paulo", [8]),
        ("chamados com a etiqueta rede", [4, 2]),
        ("chamados sem responsável", [9, 5, 3]),
        ("chamados sem responsável nem prazo", [9, 5]),
        ("chamados não atribuídos", [9, 5, 3]),
        ("todos os chamados exceto os de rede e hardware", [9, 7, 6, 5]),
        ("chamados sobre impressoras", [5, 1]),
        ("chamados da impressora", [5, 1]),
        ("chamados atrasados", [1]),
        ("chamados que vencem esta semana", [2]),
        ("chamados com prazo depois de 20/03", [7]),
        ("chamados criados há mais de 30 dias", [3, 2, 1]),
        ("chamados com mais de 1 comentário", [5, 1]),
        ("qual o chamado mais antigo?", [3]),
        ("qual o chamado aberto mais antigo?", [1]),
        ("qual o prazo do chamado mais recente?", [7]),
        ("os 2 chamados urgentes mais antigos", [1, 6]),
        ("qual chamado tem mais comentários?", [1]),
        ("mostra 2 chamados", [9, 8]),
        ("quem é o responsável pelo 8?", [8]),
        ("chamados críticos", REFUSED),
        ("quantos chamados da Marina?", REFUSED),
        ("quantos chamados da Paula?", REFUSED),
        ("quantos chamados do Rui?", REFUSED),  # he wrote them all, which is not what is asked
        ("quantos chamados criados pelo Caio?", REFUSED),
        ("quantos responsáveis tem?", REFUSED),
        ("quantos projetos tem?", REFUSED),
        ("quantos chamados urgentes ou do Paulo?", REFUSED),
        ("quantos chamados de janeiro e fevereiro?", REFUSED),
        ("qual o maior chamado?", REFUSED),
        ("qual o chamado mais urgente?", REFUSED),
        ("some os chamados", REFUSED),
    ],
    "en": [
        ("how many tickets are there?", 9),
        ("how many urgent tickets are open?", 3),
        ("how many tickets aren't closed?", 7),
        ("show me the unassigned tickets", [9, 5, 3]),
        ("tickets assigned to Caio", [7, 6, 2]),
        ("Caio's tickets", [7, 6, 2]),
        ("overdue tickets", [1]),
        ("tickets older than 30 days", [3, 2, 1]),
        ("tickets about VPN", [2]),
        ("what's the oldest ticket?", [3]),
        ("the two newest tickets", [7, 5]),
        ("which ticket has the most comments?", [1]),
        ("how many critical tickets?", REFUSED),
    ],
    "ko": [
        ("이슈가 몇 개야?", 9),
        ("긴급 이슈는 몇 건인가요?", 4),
        ("닫힌 이슈 개수 알려줘", 2),
        ("담당자 없는 이슈 보여줘", [9, 5, 3]),
        ("VPN 관련 이슈", [2]),
        ("기한이 지난 이슈", [1]),
        ("가장 오래된 이슈는 뭐야?", [3]),
        ("댓글이 가장 많은 이슈", [1]),
        ("최근 이슈 2개 보여줘", [7, 5]),
        ("심각한 이슈 몇 개야?", REFUSED),
    ],
}
ORDERS = {
    "pt": [
        ("qual o total dos pedidos?", 3300.3),
        ("qual o valor total dos pedidos pagos?", 300.3),
        ("quanto deu os pedidos da Padaria Sol?", 300.3),
        ("qual a média dos pedidos pagos?", 150.15),
        ("quantos pedidos no total?", 5),
        ("quantos pedidos de 2026?", 5),
        ("qual o maior pedido?", [2]),
        ("qual o pedido de menor valor?", [1]),
        ("os maiores pedidos", [2, 4, 3, 1, 5]),
        ("pedidos acima de 500 reais", [2]),
        ("pedidos de pelo menos R$ 500", [2, 4]),
        ("pedidos acima de 2000", [2]),
        ("pedidos entre 200 e 600 reais", [3, 4]),
        ("pedidos entre 1 e 28 de fevereiro", [2, 3]),
        ("pedidos antes de março", [1, 2, 3]),
        ("pedidos ordenados por cliente", [2, 5, 4, 1, 3]),
        ("total dos 2 maiores pedidos", REFUSED),
        ("pedidos acima de 3 kg", REFUSED),
    ],
    "en": [("what is the total of the paid orders?", 300.3), ("orders over $400", [2, 4]), ("the cheapest order", [1])],
    "ko": [("주문 금액 합계는 얼마야?", 3300.3), ("500원 이상인 주문", [2, 4]), ("금액이 가장 큰 주문", [2])],
}
CASES = [
    pytest.param(tool, language, said, wanted, id=said)
    for tool, table in (("listar_chamados", TICKETS), ("listar_pedidos", ORDERS))
    for language, cases in table.items()
    for said, wanted in cases
]


@pytest.mark.parametrize(("tool", "language", "said", "wanted"), CASES)
def test_a_question_about_rows(ask, tools, tool, language, said, wanted):
    result, shown = ask(tools[tool], said, language, **({"state": "all"} if tool == "listar_chamados" else {}))
    answer = result.answer
    rows = [row.get("number", row["id"]) for row in shown]
    assert (REFUSED if answer.kind == REFUSED else rows if answer.value is None else answer.value) == wanted, answer
    assert result.status == ("failed" if wanted == REFUSED else "done")


def test_an_answer_says_what_it_counted(ask, tools):
    result, _ = ask(tools["listar_chamados"], "quantos chamados urgentes do Caio?")
    scope = "Chamados (Situação: aberto; Etiquetas: urgente; Responsável: Caio Nunes)"
    assert result.message == f"Contei 1 registro. {scope}."
    assert len(result.data) == 7


def test_a_sum_says_what_it_left_out(ask, tools):
    result, _ = ask(tools["listar_pedidos"], "qual o total dos pedidos?")
    assert (
        result.message == "Soma de Valor: 3.300,30, em 4 registros. Pedidos.\nSem Valor, e fora da conta: 1 registro."
    )


def test_namesakes_in_the_rows_are_named(ask, tools):
    result, _ = ask(tools["listar_chamados"], "quantos chamados da Marina?")
    assert "Marina Costa" in result.message and "Marina Lopes" in result.message


@pytest.mark.parametrize("said", ["quantos chamados por responsável?", "quem tem mais chamados?"])
def test_counts_by_a_field(ask, tools, said):
    result, _ = ask(tools["listar_chamados"], said, state="all")
    assert dict(result.answer.tables[0].values) == {
        "Caio Nunes": 3, "sem Responsável": 3, "Paulo Reis": 1, "Marina Lopes": 1, "Marina Costa": 1,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("language", "said", "line"),
    [
        ("pt", "quem é o responsável pelo chamado?", "Responsável: Marina Costa"),
        ("pt", "quando vence?", "Prazo: 10/03/2026 17:00"),
        ("pt", "quantos comentários tem?", "Comentários: 4"),
        ("en", "who is the assignee?", "Responsável: Marina Costa"),
        ("ko", "담당자가 누구야?", "Responsável: Marina Costa"),
    ],
)
def test_a_question_about_one_record(ask, tools, language, said, line):
    result, _ = ask(tools["ver_chamado"], said, language, number=1)
    assert result.message == f"#1 Impressora sem toner\n{line}"


def test_amounts_in_two_currencies_are_not_added(ask, tool_at, stand_in):
    system = stand_in((200, [{"id": 1, "price": 5, "currency": "BRL"}, {"id": 2, "price": 7, "currency": "USD"}]))
    tool = tool_at(system.url, returns={"paging": "link"})
    assert "BRL, USD" in ask(tool, "qual o total?")[0].message
    assert ask(tool, "qual o total em USD?")[0].answer.value == 7


def test_a_total_of_two_possible_fields_is_refused(ask, tool_at, stand_in):
    tool = tool_at(stand_in((200, [{"id": 1, "price": 5, "cost": 3}])).url, returns={"paging": "link"})
    assert "Price, Cost" in ask(tool, "qual o total?")[0].message
    assert ask(tool, "what is the total cost?", "en")[0].answer.value == 3


def test_the_lines_of_a_report_are_not_added_up(ask, tool_at, stand_in):
    report = {"Despesas de maio": [{"Conta": "Aluguel", "Valor": 10}, {"Conta": "Total", "Valor": 10}]}
    result, _ = ask(tool_at(stand_in((200, report)).url), "qual o total de despesas?")
    assert result.answer.value is None
    assert result.message.endswith("Despesas de maio:\n- Aluguel: 10\n- Total: 10")


def test_without_returns_only_a_word_beside_the_noun_is_a_filter(ask, tool_at, stand_in):
    tool = tool_at(stand_in((200, [{"id": 1, "name": "Porca", "cor": "azul"}, {"id": 2, "name": "Eixo"}])).url)
    assert len(ask(tool, "meu chefe pediu pra conferir as peças")[1]) == 2
    assert len(ask(tool, "peças de cor azul")[1]) == 1
    assert ask(tool, "lista as peças enferrujadas")[0].answer.kind == REFUSED


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("tem algo aí?", "list"),
        ("o que comentaram?", "list"),
        ("e as respostas?", "list"),
        ("quem escreveu?", "list"),
        ("e os do boleto?", REFUSED),
        ("comentários grosseiros", REFUSED),
    ],
)
def test_a_word_in_place_of_the_noun_is_no_filter(ask, tool_at, stand_in, said, kind):
    keys = {"description": "Lista os comentários", "examples": ["tem alguma resposta?", "disseram algo do boleto?"]}
    tool = tool_at(stand_in((200, [{"id": 1, "body": "Feito"}])).url, returns={"columns": {"body": "Texto"}}, **keys)
    assert ask(tool, said)[0].answer.kind == kind


@pytest.mark.parametrize(("said", "numbers"), [("urgente e rede", [4]), ("urgente ou rede", [7, 6, 4, 2, 1])])
def test_a_declared_filter_with_two_values(executor, tool_at, shop, said, numbers):
    labels = {"question": "Quais etiquetas?", "list": True, "filter": "labels.name"}
    tool, own = tool_at(shop.url, "/tickets", requirements={"labels": labels}), executor()
    own.execute(Call(tool.name, {"labels": ["urgente", "rede"]}, {"labels": Evidence(said, 0, len(said))}), tool)
    assert [row["number"] for row in own.shown] == numbers


def test_a_value_against_a_declared_filter_is_refused_and_not_counted_as_none(ask, tool_at, shop):
    client = {"question": "Qual o cliente?", "filter": "cliente.nome"}
    tool = tool_at(shop.url, "/orders", requirements={"cliente": client}, returns={"columns": {"cliente.nome": "Nome"}})
    assert ask(tool, "quantas peças?", cliente="Hotel Mar")[0].answer.value == 2
    assert ask(tool, "quantas peças da Oficina Lua?", cliente="Hotel Mar")[0].answer.kind == REFUSED


WORDS = sorted({word for case in CASES for word in case.values[2].split()})


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=8), st.sampled_from(list(TICKETS)))
def test_tokens_are_in_order_and_apart(words, language):
    text = " ".join(words)
    edges = [edge for token in parse(text, language, NOW).tokens for edge in (token.start, token.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


@settings(max_examples=150, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(WORDS), max_size=6), st.sampled_from(list(TICKETS)), st.booleans())
def test_any_words_give_an_answer_from_the_rows_or_a_refusal(ask, tools, words, language, orders):
    tool, rows = (tools["listar_pedidos"], ORDER_ROWS) if orders else (tools["listar_chamados"], TICKET_ROWS)
    result, shown = ask(replace(tool, transport=Mock(rows, tool.transport)), " ".join(words), language)
    assert all(row in rows for row in shown) and (result.answer.total or 0) <= len(rows)
    assert result.data == rows and result.message.startswith(result.answer.heading)
