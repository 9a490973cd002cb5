"""Names, plans, line items and long lists, as the page draws them."""

import io
import json

import pytest
from openpyxl import load_workbook

from despachante.frontend.language import LANGUAGES
from despachante.frontend.state.spreadsheets import as_xlsx
from despachante.frontend.state.turns import Message, Turn
from despachante.frontend.views.cards import rows_served
from tests.sketches import NOW

TICKETS = [{"id": n, "titulo": f"Impressora {n}", "aberto_em": f"2024-03-{n:02}"} for n in range(1, 26)]
DESK = """
systems: {desk: {base_url: "%s"}}
entities:
  pessoa:
    list:
      request: GET /people
      mock:
        - {login: msouza, nome: Marina Souza, setor: Financeiro}
        - {login: mlima, nome: Marina Lima, setor: Compras}
        - {login: caio, nome: Caio Reis, setor: TI}
    value: login
    names: [nome]
    label: "{nome}"
    details: [setor]
  chamado:
    list: {request: GET /tickets, mock: TICKETS}
    value: id
    type: integer
    names: [titulo]
    label: "#{id} {titulo}"
  produto:
    list: {request: GET /products, mock: [{sku: C1, nome: Coxinha}, {sku: S1, nome: Suco}, {sku: E1, nome: Empada}]}
    value: sku
    names: [nome]
    label: "{nome}"
tools:
  - name: listar_chamados
    description: Lista os chamados
    request: GET /tickets
    mock: TICKETS
    returns: {entity: chamado, columns: {id: Nº, titulo: Título, aberto_em: Aberto em}}
  - name: abrir_chamado
    title: Abrir chamado
    description: Abre um novo chamado
    request: POST /tickets
    returns: chamado
    requirements:
      titulo: {question: "Qual o título do chamado?", required: true}
  - name: atribuir_chamado
    title: Atribuir chamado
    description: Atribui um chamado a uma pessoa
    request: PATCH /tickets/{id}
    requirements:
      id: {question: "Qual chamado?", entity: chamado, label: Chamado}
      pessoa: {question: "Para quem?", entity: pessoa, required: true, label: Responsável}
  - name: fechar_chamado
    title: Fechar chamado
    description: Fecha um chamado
    request: POST /tickets/{id}/close
    requirements:
      id: {question: "Qual chamado?", entity: chamado, label: Chamado}
  - name: pedir_lanche
    title: Pedir lanche
    description: Faz um pedido de lanche na cantina
    request: POST /orders
    requirements:
      itens:
        question: Quais os itens do pedido?
        label: Itens
        list: true
        required: true
        fields:
          produto: {question: "Qual o produto?", entity: produto, required: true}
          quantidade: {question: "Qual a quantidade?", type: integer, required: true}
""".replace("TICKETS", json.dumps(TICKETS))


@pytest.fixture
def desk(open_office):
    return open_office((201, {"id": 77, "titulo": "VPN"}), catalog=DESK)


def test_a_namesake_is_chosen_and_an_edited_name_is_shown_before_it_is_sent(visit, desk):
    page = visit(desk.service)
    page.type("Atribua o chamado 12 para a Marina")
    choices = {("Souza" in one.label, "Financeiro" in one.label): one.key for one in page.buttons("choice")}
    assert set(choices) == {(True, True), (False, False)}
    page.press(choices[True, True])
    assert (page.box("id"), page.box("pessoa")) == ("#12 Impressora 12", "Marina Souza")
    page.fill(pessoa="caio")
    page.press("confirm")
    assert (page.box("pessoa"), desk.seen) == ("Caio Reis", [])
    page.press("confirm")
    assert (desk.seen[0].path, desk.sent()) == ("/tickets/12", [{"pessoa": "caio"}])


def test_a_click_on_a_namesake_outweighs_a_name_left_in_its_box(visit, desk):
    page = visit(desk.service)
    page.type("Atribua o chamado 12 para a Marina")
    page.fill(pessoa="caio")
    page.press(next(one.key for one in page.buttons("choice") if "Lima" in one.label))
    assert page.box("pessoa") == "Marina Lima"


def test_a_box_answers_only_the_rows_that_have_its_question():
    problems = [{"id": "Não encontrei 91."}, {"id": "Não encontrei 92."}, {"id": "Não encontrei 91."}]
    calls = [{"name": "atribuir", "missing": ["id", "pessoa"], "problems": one} for one in problems]
    turn = Turn(Message(""), NOW, replies=[{"calls": calls}])
    assert [rows_served(turn, 0, name) for name in ("id", "pessoa", "nota")] == [[0, 2], [0, 1, 2], [0]]


def test_a_plan_has_numbered_steps_and_one_confirmation(visit, desk):
    page = visit(desk.service)
    page.type('Abra um chamado com o título "VPN" e atribua para o Caio')
    assert ("1. Abrir chamado" in page.text, "2. Atribuir chamado" in page.text) == (True, True)
    assert (page.box("id"), page.field("text_input", "id").disabled) == ("O resultado do passo 1", True)
    page.press("confirm")
    assert [one.path for one in desk.seen] == ["/tickets", "/tickets/77"]


def test_a_list_is_compact_and_has_more_and_a_bulk_write_shows_its_rows(visit, desk):
    page = visit(desk.service)
    page.type("Liste os chamados")
    page.agree_if_unsure()
    assert ("Nº Título Aberto em 1 Impressora 1 01/03/2024" in page.text, "Impressora 25" in page.text) == (True, False)
    sheet = load_workbook(io.BytesIO(as_xlsx(page.chat.last.tables[0][0], LANGUAGES["pt"]))).active
    assert [cell.data_type for cell in sheet[2]] == ["n", "s", "d"]
    page.press("more")
    assert ("Impressora 25" in page.text, page.buttons("more")) == (True, [])
    page.press("new_chat")
    page.type("Feche todos os chamados")
    assert "Fechar chamado 25 registros Chamado #1 Impressora 1 #2 Impressora 2" in page.text
    page.press("confirm")
    assert ("Feitos: 25 de 25." in page.text, len(desk.seen)) == (True, 25)


def test_line_items_are_edited_removed_and_added(visit, desk):
    page = visit(desk.service)
    page.type("Faça um pedido de lanche com 4 coxinhas e 2 sucos")
    assert (page.box("0-produto"), page.box("1-quantidade")) == ("Coxinha", "2")
    page.fill(**{"1-quantidade": "3"})
    page.press(page.buttons("remove")[0].key)
    page.press("add")
    page.fill(**{"1-produto": "empada", "1-quantidade": "1,5"})
    page.press("confirm")
    assert "não é um número inteiro" in page.text
    page.fill(**{"1-quantidade": "6"})
    page.press("confirm")
    assert (page.box("1-produto"), desk.seen) == ("Empada", [])
    page.press("confirm")
    assert desk.sent() == [{"itens": [{"produto": "S1", "quantidade": 3}, {"produto": "E1", "quantidade": 6}]}]


def test_a_long_series_is_charted_whole_and_forwards(visit, open_office):
    days = [{"dia": f"2024-0{month}-{n:02}", "total": n + 0.5} for month in (5, 4, 3) for n in range(30, 0, -1)]
    catalog = "systems: {shop: {base_url: '%s'}}\n"
    catalog += "tools: [{name: vendas, description: Mostra as vendas por dia, request: GET /sales}]"
    page = visit(open_office((200, days), catalog=catalog).service)
    page.type("Mostre as vendas por dia")
    page.agree_if_unsure()
    [chart] = page.app.get("vega_lite_chart")
    across = json.loads(chart.proto.spec)["encoding"]["x"]
    assert (across["type"], len(across["axis"]["values"]), page.chat.last.reply["more"]) == ("quantitative", 90, True)


def test_a_card_shows_the_values_that_the_catalog_fixes(visit, demo):
    page = visit(demo)
    page.type("Cancele o pedido 46")
    [fixed] = page.chat.last.calls[0]["fixed"].items()
    assert " ".join(fixed) in page.text


def test_every_example_of_the_demo_is_a_button_for_its_own_tool(visit, demo):
    page = visit(demo)
    page.choose("toggle", "dry_run", True)
    owners = {example: tool["name"] for tool in page.visit.catalog.tools for example in tool["examples"]}
    for at, example in enumerate(page.visit.catalog.examples):
        page.press(f"example-welcome-{at}")
        assert [(call["name"], call["missing"]) for call in page.chat.last.calls] == [(owners[example], [])]
        page.press("new_chat")


def test_help_offers_examples_to_click(visit, demo):
    page = visit(demo)
    page.type("ajuda")
    [example, *_] = page.chat.last.reply["examples"]
    assert example not in page.text
    page.press(f"example-{page.chat.key}-0-0-0")
    assert (page.chat.last.message.said, bool(page.chat.last.calls)) == (example, True)
