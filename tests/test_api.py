"""The Python API, with the real models and a real system."""

import os
import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from langchain_core.tools import tool as langchain_tool

import despachante
from despachante import CatalogError, CommandError, Despachante, SettingsError

ROOT = Path(__file__).parents[1]
CATALOG = """
systems:
  erp: {base_url: "%s"}
tools:
  - name: cancelar_pedido
    description: Cancela um pedido
    request: POST /pedidos/{numero}/cancelar
    roles: [vendas]
    requirements:
      numero: {question: "Qual o número do pedido?", required: true}
"""
WEATHER = {
    "type": "function",
    "function": {
        "name": "previsao",
        "description": "Mostra a previsão do tempo",
        "parameters": {"type": "object", "properties": {"cidade": {"type": "string", "description": "Qual cidade?"}}},
    },
}


def somar(a: int, b: int) -> int:
    """Soma dois números."""
    return a + b


@langchain_tool
def traduzir(texto: str) -> str:
    """Traduz um texto para o inglês."""
    return texto


@pytest.fixture
def erp(stand_in, data_dir, shared_models):
    system = stand_in((200, {"ok": True}))
    Path("erp.yaml").write_text(CATALOG % system.url, "utf-8")
    with Despachante(["erp.yaml", somar, traduzir, WEATHER]) as system.api:
        yield system


@pytest.mark.parametrize(
    ("command", "name", "arguments"),
    [
        ("cancele o pedido 81", "cancelar_pedido", {"numero": "81"}),
        ("some os números 2 e 3", "somar", {"a": 2, "b": 3}),
        ("traduza o texto 'bom dia' para o inglês", "traduzir", {"texto": "bom dia"}),
        ("qual a previsão do tempo em Belém?", "previsao", {"cidade": "Belém"}),
    ],
)
def test_every_kind_of_source_is_read_and_nothing_runs(erp, command, name, arguments):
    [call] = erp.api.interpret(command).calls
    assert (call.name, call.arguments, call.missing, erp.seen) == (name, arguments, [], [])


def test_a_write_waits_for_a_yes_and_is_audited(erp, data_dir):
    chat = erp.api.conversation("ana", roles=["vendas"])
    assert (chat.say("cancele o pedido 81").status, erp.seen) == ("needs_confirmation", [])
    assert chat.say("sim").status == "done"
    assert [request.path for request in erp.seen] == ["/pedidos/81/cancelar"]
    with closing(sqlite3.connect(data_dir / "store.db")) as store:
        assert store.execute("SELECT caller, tool, outcome FROM audit").fetchall() == [
            ("user:ana", "cancelar_pedido", "done")
        ]


def test_a_user_without_the_role_is_not_offered_the_tool(erp):
    assert erp.api.conversation("caio").say("cancele o pedido 81").status == "no_tool"


def test_threads_that_confirm_at_once_send_one_write(erp):
    chat = erp.api.conversation()
    shown = chat.say("cancele o pedido 81")
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(chat.confirm, [shown] * 4))
        numbers = pool.map(lambda n: erp.api.interpret(f"cancele o pedido {n}").calls[0].arguments["numero"], range(8))
    assert (sorted(reply.repeated for reply in replies), len(erp.seen)) == ([False, True, True, True], 1)
    assert list(numbers) == list("01234567")


def test_a_refused_message_loses_nothing(erp):
    chat = erp.api.conversation()
    chat.say("cancele o pedido 81")
    with pytest.raises(CommandError, match="locale 'xx'"):
        chat.say("sim", locale="xx")
    with pytest.raises(CommandError, match="empty"):
        chat.say(" ")
    assert chat.say("sim").status == "done"


def test_errors_name_their_cause(erp):
    with pytest.raises(CatalogError, match=r"absent\.yaml"):
        Despachante(["absent.yaml"])
    with pytest.raises(SettingsError, match="TIMEZOME"):
        Despachante([somar], timezome="UTC")
    with pytest.raises(TypeError, match="list of names"):
        erp.api.conversation("ana", roles="vendas")


def test_it_imports_little_and_interpreting_writes_no_file(data_dir):
    script = """
import sys
from despachante import Despachante
assert not {"faiss", "onnxruntime", "sqlalchemy", "torch", "httpx"} & {*sys.modules}
def dobrar(numero: int):
    "Dobra um número."
print(Despachante([dobrar]).interpret("dobre o número 4").calls[0].arguments)
"""
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert (output, list(data_dir.parent.iterdir())) == (b"{'numero': 4}\n", [])


def test_the_docs_list_the_public_names():
    listed = re.findall(r"^\| `([A-Z]\w+)", (ROOT / "docs" / "python.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(despachante.__all__)
