import json
from dataclasses import replace

import pytest

from despachante.console.exits import Exit
from despachante.settings import load_settings
from despachante.store.audit import Record
from despachante.store.opening import open_store
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.catalogs.learning import MOST_EXAMPLES

pytestmark = pytest.mark.usefixtures("shared_models")

CATALOG = """# A loja
systems: {loja: {base_url: "URL"}}
entities:
  cliente: {list: GET /customers, value: id, type: integer, names: name}
  colega: {list: GET /users, value: login, names: name, self: GET /me}
tools:
  - name: cancelar_pedido
    description: Cancela um pedido
    request: DELETE /orders/{id}
    requirements:
      id: {question: "Qual o número do pedido?", type: integer, required: true}
  - name: relatorio
    description: Gera o relatório financeiro de um mês
    requirements:
      type: {question: "Qual o tipo?", type: enum, options: {FLUXO_CAIXA: [caixa], DESPESAS: [gastos]}}
      month: {question: "De qual mês?", type: month}
  - name: bloquear_cliente
    description: Bloqueia um cliente
    requirements:
      id: {question: "Qual cliente?", entity: cliente, required: true}
  - name: atribuir
    description: Passa um atendimento para um colega
    requirements:
      user: {question: "Para quem?", entity: colega, required: true}
      fila: {question: "Qual a fila?", type: enum, options: [Vendas, Dona Benta]}
  - name: reajustar
    description: Reajusta o salário de um funcionário
    requirements:
      salary: {question: "Qual o salário?", type: money, sensitive: true}
  - name: comentar
    description: Comenta um chamado
    requirements:
      comment: {question: "Qual o comentário?"}
  - name: entrar
    description: Entra no sistema
    requirements:
      password: {question: "Qual a senha?"}
"""


def case(command, tool=None, **values):
    arguments = {name: value if isinstance(value, list) else [value] for name, value in values.items()}
    return {"command": command, "expect": [{"name": tool, "arguments": arguments}] if tool else []}


@pytest.fixture
def catalog(tmp_path, stand_in):
    path = tmp_path / "loja.yaml"
    path.write_text(CATALOG.replace("URL", stand_in((200, {})).url), "utf-8")
    return path


@pytest.fixture
def learn(console, catalog, data_dir):
    def run(*cases, options=(), lines=()):
        (data_dir / "corrections").mkdir(parents=True, exist_ok=True)
        (data_dir / "corrections" / "accepted.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in cases))
        return console("tools", "learn", "--catalog", catalog, *options, lines=lines)

    return run


def tool(catalog, name):
    return next(one for one in load_catalog([catalog], {}) if one.name == name)


def test_accepted_corrections_become_marked_examples_once(learn, catalog):
    cases = [
        case("desiste do pedido 45001235", "cancelar_pedido", id=45001235),
        case("quero os gastos de abril", "relatorio", type="DESPESAS", month=4),
        case("bloqueia a Marina Souza por 7 dias", "bloquear_cliente", id=[7, "a Marina Souza"]),
    ]
    before = catalog.read_text()
    shown = learn(*cases, options=["--dry-run"])
    assert catalog.read_text() == before
    done = learn(*cases)
    assert (done.code, done.out) == (Exit.OK, shown.out)
    after = catalog.read_text()
    for example in ("[45001235](id)", "os [gastos](type=DESPESAS) de [abril](month)", "a [Ariel](id) por 7"):
        assert example in shown.out
        assert example in after
    assert "Nothing to add" in learn(*cases).err
    assert catalog.read_text() == after


def test_the_tool_that_wrongly_takes_a_command_gets_a_counter_example(learn, catalog):
    cases = [case("cancela o pedido 12"), case("gera o relatório financeiro de maio", "reajustar")]
    learn(*cases)
    assert tool(catalog, "cancelar_pedido").counter_examples == ("cancela o pedido 12",)
    assert tool(catalog, "relatorio").counter_examples == tool(catalog, "reajustar").examples == (cases[1]["command"],)
    assert "Nothing to add" in learn(*cases).err
    assert "is an example of reajustar" in learn(case(cases[1]["command"], "relatorio")).err


def test_a_tool_that_the_user_turned_down_gets_a_counter_example(learn, catalog):
    example = case("desiste do pedido 12", "cancelar_pedido", id=12)
    learn(example)
    cases = [example | {"rejected": ["relatorio", "removida"]}, case("bom apetite") | {"rejected": ["atribuir"]}]
    learn(*cases)
    assert tool(catalog, "relatorio").counter_examples == tool(catalog, "cancelar_pedido").examples
    assert tool(catalog, "atribuir").counter_examples == ("bom apetite",)
    assert "Nothing to add" in learn(*cases).err
    assert "takes a secret" in learn(case("tenta abacaxi") | {"rejected": ["entrar"]}).err
    assert "both expected and rejected" in learn(example | {"rejected": ["cancelar_pedido"]}).err


def test_peoples_names_give_way_to_stand_ins(learn, catalog):
    cases = [
        case("o cliente João Pedro Alves desistiu do pedido 31", "cancelar_pedido", id=31),
        case("passa o atendimento pra Marina Souza", "atribuir", user=["msouza", "Marina Souza"]),
        case("passa o atendimento pra Beatriz Lima", "atribuir", user=["blima", "Beatriz Lima"]),
        case("deixa com jpx2 na fila Dona Benta", "atribuir", user="jpx2", fila="Dona Benta"),
        case("passa o atendimento pra mim", "atribuir", user=["ana", "mim"]),
        case("what is the address of Mr. John Carter?") | {"rejected": ["relatorio"]},
    ]
    shown, written = learn(*cases).out, catalog.read_text()
    assert "o cliente Ariel desistiu do pedido [31](id)" in shown
    assert "deixa com [ariel](user) na fila [Dona Benta](fila=Dona Benta)" in shown
    assert tool(catalog, "atribuir").examples[::2] == ("passa o atendimento pra Ariel", "passa o atendimento pra mim")
    assert "Alex" in tool(catalog, "relatorio").counter_examples[0]
    assert not [name for name in ("João", "Alves", "Marina", "Lima", "jpx2", "Carter") if name in written]
    assert "Nothing to add" in learn(*cases).err


def test_what_is_private_or_does_not_stand_alone_is_left_out(learn, catalog):
    one, two = case("cancela o 1", "cancelar_pedido", id=1), case("e o 2?", "cancelar_pedido", id=2)
    reasons = [
        (case("cancela o pedido 8 do 529.982.247-25", "cancelar_pedido", id=8), "holds a CPF"),
        (case("cancela o pedido do ***"), "masked"),
        (case("cancela o pedido de ana@example.com"), "e-mail"),
        (case("cancela o 7 do (11) 98765-4321", "cancelar_pedido", id=7), "phone"),
        (case("minha senha é abacaxi"), "may hold a secret"),
        (case("entra com abacaxi", "entrar"), "takes a secret"),
        (case("reajusta para R$ 4.200,00", "reajustar", salary=4200), "sensitive value"),
        (case("reajusta o salário para R$ 5.100,00"), "sensitive value"),
        (case("comenta que ela está doente", "comentar", comment="ela está doente"), "free text"),
        (case("cancela o pedido 9: o cliente está doente", "cancelar_pedido", id=9), "free text"),
        ({"turns": [one, two]}, "several turns"),
        ({"command": "cancela o 1 e o 2", "expect": one["expect"] + two["expect"]}, "several calls"),
        (two, "said or shown before"),
        (case("bloqueia ele", "bloquear_cliente", id=[7, "ele"]), "said or shown before"),
        (case("bloqueia o segundo", "bloquear_cliente", id=[7, "o segundo"]), "said or shown before"),
        (case("cancela o [site](id)", "cancelar_pedido"), "brackets"),
    ]
    before, done = catalog.read_text(), learn(*(one for one, _ in reasons))
    told = {int(line.split(", line ")[1].split(":")[0]): line for line in done.err.splitlines() if ", line " in line}
    assert [(n, reason) for n, (_, reason) in enumerate(reasons, 1) if reason not in told.get(n, "")] == []
    assert (catalog.read_text(), done.out) == (before, "")
    assert "abacaxi" not in done.err


def test_the_last_word_counts_and_a_tool_takes_only_so_many(learn, catalog):
    cases = [case(f"cancela o pedido {n}", "cancelar_pedido", id=n) for n in range(1, MOST_EXAMPLES + 2)]
    done = learn(case("Cancela o pedido 1!", "relatorio"), *cases)
    assert tool(catalog, "cancelar_pedido").examples == tuple(one["command"] for one in cases[:-1])
    assert "line 2 says otherwise" in done.err
    assert f"line {len(cases) + 1}: cancelar_pedido has its {MOST_EXAMPLES} examples" in done.err


def test_confirmed_commands_are_offered_one_by_one(console, learn, catalog):
    assert console("--catalog", catalog, "cancele o pedido 81", lines=["sim"]).code == Exit.OK
    record = Record("", "key:ana", [], "cancelar_pedido", "write", False, {}, None)
    rows = [
        (["cancela o pedido 2"], 2, "failed"),
        (["cancela um pedido", "3"], 3, "done"),
        (["cancela os pedidos 4 e 5"], 4, "done"),
        (["cancela os pedidos 4 e 5"], 5, "done"),
        (["cancela o pedido"], 6, "done"),
        (["cancela aí o pedido 7"], 7, "done"),
    ]
    with open_store(load_settings()) as store:
        for messages, number, outcome in rows:
            store.audit.begin(replace(record, id=str(number), messages=messages, arguments={"id": number}))
            store.audit.complete(str(number), outcome, None, None)
    assert "Nothing to add" in learn(options=["--audit"]).err  # nobody answered
    assert "Nothing to add" in learn(options=["--since", "2999-01-01"], lines=["y"]).err
    assert learn(options=["--audit", "--dry-run"]).out.count("+ example") == 2
    done = learn(options=["--audit"], lines=["talvez", "n", "y"])
    assert tool(catalog, "cancelar_pedido").examples == ("cancele o pedido 81",)
    assert all(reason in done.err for reason in ("several turns", "several calls", "said or shown before"))


def test_a_file_that_holds_no_examples_and_the_demo_are_refused(console, tmp_path):
    catalog, cases = tmp_path / "tools.jsonl", tmp_path / "cases.jsonl"
    catalog.write_text(json.dumps({"name": "abrir", "description": "Abre a loja"}))
    cases.write_text(json.dumps(case("abre a loja", "abrir")))
    done = console("tools", "learn", cases, "--catalog", catalog)
    assert done.code == Exit.SETUP
    assert "Name it under `include`" in done.err
    assert "demo is never edited" in console("tools", "learn", cases).err
