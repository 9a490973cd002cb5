"""Entities, `returns` and the words for people, in a YAML catalog."""

import pytest
import yaml
from hypothesis import given, settings

from despachante.tools.entities import Entity, field_of
from despachante.tools.errors import CatalogError
from despachante.tools.formats.parsing import as_parsed
from despachante.tools.formats.yaml.format import load_document
from despachante.tools.returns import Column, Paging
from despachante.tools.tool import FromRecord, Mark, Requirement, Tool
from despachante.tools.transports.run import preview

DESK = """
glossary: {OS: ordem de serviço}
systems:
  desk: {base_url: "http://desk.invalid", fixed: {owner: "${ORG}"}}
entities:
  pessoa:
    list: GET /orgs/{owner}/members
    self: {claim: login}
    value: login
    names: [full_name, login]
    details: email
    roles: [rh]
    paging: link
  chamado:
    search: GET /issues?q={text}&state=all&owner={owner}
    get: GET /repos/{owner}/{repo}/issues/{value}
    value: number
    type: integer
    question: Qual chamado?
    names: title
    words: [ticket]
    label: "#{number} {title}"
    fills: {repo: repository.name}
  etiqueta: {list: "GET /repos/{owner}/{repo}/labels", value: id, names: name}
  projeto: {search: {tool: buscar_projetos, fixed: {arquivados: false}}, value: name, names: name}
tools:
  - name: etiquetar
    description: Põe etiquetas em um chamado. Mantém as outras.
    request: POST /repos/{owner}/{repo}/issues/{index}/labels
    examples: ["põe [bug](labels) no [12](index)", "veja [isto](http://x)"]
    counter_examples: imprime uma etiqueta
    returns: chamado
    requirements:
      index: {entity: chamado}
      labels: {entity: etiqueta, list: true}
  - name: buscar_projetos
    description: Busca projetos
    request: GET /repos
    requirements: {termo: {}, arquivados: {type: boolean}, dono: {entity: pessoa, filter: owner.login}}
    returns:
      entity: projeto
      rows: data
      columns: {name: Nome, owner.full_name: }
      paging: {by: page, size_parameter: limit, size: 50, total_header: X-Total-Count}
  - name: comprar
    description: Compra para um projeto
    request: POST /orders
    sentence: {pt: "Pedido {id}", en: "Order {id}"}
    requirements:
      destino: {entity: projeto}
      custo: {from_record: destino.cost.center}
      itens:
        list: true
        question: O que vai no pedido?
        fields:
          tag: {entity: etiqueta, given: {repo: destino}, required: true}
          quantidade: {type: integer}
"""


@pytest.fixture
def tools(load):
    return {tool.name: tool for tool in load("desk.yaml", DESK, ORG="acme").tools}


def requirements(tool):
    return {one.name: one for one in tool.requirements}


def test_an_entitys_reads_are_tools_that_make_requests(tools):
    ticket = tools["etiquetar"].entities["chamado"]
    assert (ticket.search.effect, ticket.search_by, ticket.get_by) == ("read", "text", "value")
    assert preview(ticket.search, {"text": "a&b"}) == "GET http://desk.invalid/issues?state=all&q=a%26b&owner=acme"
    assert preview(ticket.get, {"repo": "ti", "value": 3}) == "GET http://desk.invalid/repos/acme/ti/issues/3"
    assert (ticket.needs(ticket.search), ticket.needs(ticket.get)) == ((), ("repo",))
    person = tools["buscar_projetos"].entities["pessoa"]
    assert (person.list.roles, person.list.returns.paging, person.self_claim) == (("rh",), Paging("link"), "login")


def test_a_read_may_be_another_tool(tools):
    project = tools["comprar"].entities["projeto"]
    assert (project.search.name, project.search_by, project.search.returns.rows) == ("buscar_projetos", "termo", "data")
    assert preview(project.search, {"termo": "x"}) == "GET http://desk.invalid/repos?termo=x&arquivados=false"


def test_one_record_fills_several_requirements(tools):
    index, labels, repo = tools["etiquetar"].requirements
    assert (index.question, index.type, index.entity_field, index.label) == (
        "Qual chamado?",
        "integer",
        "number",
        "Chamado",
    )
    assert (repo.from_record, repo.unspoken) == (FromRecord("index", "repository.name"), True)
    assert index.entity.key == ("number", "repository.name")
    assert labels.given == {"repo": "repo"}
    assert "type" not in labels.schema["items"]
    assert requirements(tools["comprar"])["custo"].from_record == FromRecord("destino", "cost.center")


def test_a_list_of_objects_is_one_requirement(tools):
    one = requirements(tools["comprar"])["itens"]
    assert (one.type, one.many, one.schema["items"]["required"]) == ("object", True, ["tag"])
    assert [(item.name, item.given) for item in one.items] == [("tag", {"repo": "destino"}), ("quantidade", {})]


def test_returns(tools):
    returns = tools["buscar_projetos"].returns
    assert returns.columns == (Column("name", "Nome"), Column("owner.full_name", "Owner full name"))
    assert returns.paging == Paging("page", "page", 1, "limit", 50, total_header="X-Total-Count")
    assert tools["etiquetar"].returns.entity.name == "chamado"


def test_a_filter_is_not_sent(tools):
    assert preview(tools["buscar_projetos"], {"dono": "ana"}) == "GET http://desk.invalid/repos"


def test_words_for_people(tools):
    tool = tools["etiquetar"]
    assert tool.examples == ("põe bug no 12", "veja [isto](http://x)")
    assert tool.marks == ((Mark(4, 7, "labels"), Mark(11, 13, "index")), ())
    assert (tool.title, tool.counter_examples) == ("Põe etiquetas em um chamado", ("imprime uma etiqueta",))
    assert tool.glossary == {"OS": "ordem de serviço"}
    assert (tools["comprar"].sentence, tools["comprar"].sentences["en"]) == ("Pedido {id}", "Order {id}")


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("Qual o número do pedido?", "Número do pedido"),
        ("Para qual mês?", "Mês"),
        ("Quantos meses de previsão?", "Meses de previsão"),
        ("Em qual cidade fica o cliente?", "Due date"),
        ("What is the order's total?", "Order's total"),
        ("Which city do you want?", "Due date"),
        ("주문 번호는 무엇인가요?", "주문 번호"),
        ("Data de vencimento. Use DD/MM/AAAA.", "Data de vencimento"),
        ("", "Due date"),
    ],
)
def test_a_label_is_the_noun_that_the_question_asks_for(question, label):
    assert Requirement("dueDate", question).label == label


def test_a_tool_with_no_description_is_titled_by_its_name():
    assert Tool("closeTicket", "").title == "Close ticket"


def test_a_records_fields():
    record = {"id": 7, "name": "", "tags": [{"name": "a"}, {"name": "b"}], "@odata.next": "x"}
    assert [field_of(record, one) for one in ("tags.name", "tags.1.name", "@odata.next", "id.x")] == [
        ["a", "b"],
        "b",
        "x",
        None,
    ]
    entity = Entity("x", "id", ("name", "tags.name"), "{title}")
    assert (entity.names_of(record), entity.label_of(record), entity.label_of({"id": 7})) == (("a", "b"), "a", "7")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("index: {entity: chamado}", "index: {entity: chamado, options: [1]}", "names no record"),
        ("returns: chamado", "returns: chamada", "returns.entity.*Did you mean 'chamado'"),
        ("labels: {entity: etiqueta", "labels: {entity: etiquetas", "Did you mean 'etiqueta'"),
        ("given: {repo: destino}, ", "", "looking etiqueta up needs 'repo'"),
        ("given: {repo: destino}", "given: {repo: destin}", "Did you mean 'destino'"),
        ("tool: buscar_projetos, fixed: {arquivados: false}", "tool: comprar", "comprar is a write"),
        (", fixed: {arquivados: false}", "", "isn't clear what takes the text"),
        ("q={text}", "q=title:{text}", "only part of a query's value"),
        ("from_record: destino.cost.center", "from_record: itens.x", "not a requirement and a field"),
        ("by: page,", "by: cursor,", "paging.next"),
        ("size: 50", "size: 0", "paging.size"),
        ("    names: title\n", "", "entities.chamado.names"),
        ("roles: [rh]", "roles: []", "open the tool to everyone"),
    ],
)
def test_a_slip_is_named(load, old, new, message):
    assert old in DESK
    with pytest.raises(CatalogError, match=message):
        load("desk.yaml", DESK.replace(old, new), ORG="acme")


def test_a_damaged_catalog_loads_or_is_refused(damaged):
    @settings(max_examples=80, derandomize=True, deadline=None, database=None)
    @given(damaged(yaml.safe_load(DESK)))
    def check(document):
        try:
            assert all(tool.fingerprint for tool in load_document(as_parsed(document), {"ORG": "acme"}).tools)
        except CatalogError as error:
            assert error.cure

    check()


def test_a_tool_gives_way_to_the_one_it_names(load):
    twin = "tools:\n- {name: falso, description: Clima, unless: clima}\n"
    assert [tool.name for tool in load("a.yaml", twin).tools] == ["falso"]
    assert [tool.name for tool in load("a.yaml", twin + "- {name: clima, description: Clima}").tools] == ["clima"]
