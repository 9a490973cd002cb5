import subprocess
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import httpx
import pytest
from fastapi.testclient import TestClient

from despachante.demo.database import connect, prepare, today
from despachante.demo.server import running_demo
from despachante.demo.system import create_app
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.results import Limits, ToolResult
from despachante.tools.transports.paging import first_page
from despachante.tools.transports.send import send
from tests.sketches import build_request

ROOT = Path(__file__).parents[2]
CATALOG = ROOT / "demo" / "catalog.yaml"
HELENA = {"name": "Helena Prado", "cpf": "52998224725", "salary": 4200.5}
Call = Callable[..., ToolResult]


def caller(url: str) -> Call:
    tools = {tool.name: tool for tool in load_catalog([CATALOG], {"DEMO_URL": url})}
    return lambda tool, **arguments: send(build_request(tools[tool], arguments), Limits())


@pytest.fixture(scope="module", autouse=True)
def one_day() -> Iterator[None]:
    """The year doesn't end between a call and its check."""
    now = datetime.now()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("despachante.demo.database.datetime", SimpleNamespace(now=lambda: now))
        yield


@pytest.fixture(scope="module")
def call(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Call]:
    with running_demo(tmp_path_factory.mktemp("demo") / "demo.db") as url:
        yield caller(url)


def amounts(result: ToolResult) -> dict[str, int]:
    """The first table, in cents."""
    rows = next(iter(result.data.values()))
    return {row["Conta"]: int(row["Valor"].translate(str.maketrans("", "", "R$ .,"))) for row in rows}


def test_report_with_forecast(call: Call) -> None:
    result = call("relatorio_financeiro", month=10, year=2023, forecast=True, forecast_months=3)
    assert list(result.data) == ["Relatório financeiro de outubro de 2023", "Previsão para os próximos 3 meses"]
    months = [row["Mês"] for row in result.data["Previsão para os próximos 3 meses"]]
    assert months == ["novembro de 2023", "dezembro de 2023", "janeiro de 2024"]
    assert len(call("relatorio_financeiro", month=1, year=2020, forecast=True).data) == 2


def test_reports_agree_with_each_other(call: Call) -> None:
    def report(kind: str, month: int = 4) -> dict[str, int]:
        return amounts(call("relatorio_financeiro", type=kind, month=month, year=2023))

    summary = report("resumo")
    assert summary["Receitas"] == report("receitas")["Total"] > 0
    assert summary["Despesas"] == report("despesas")["Total"] > 0
    assert summary["Resultado"] == report("dre")["Resultado"] == summary["Receitas"] - summary["Despesas"]
    assert report("fluxo_de_caixa")["Saldo final"] == report("fluxo_de_caixa", 5)["Saldo inicial"]
    year = sum(report("resumo", month)["Resultado"] for month in range(1, 13))
    assert amounts(call("relatorio_tcu", year=2023))["Resultado"] == year


def test_best_sellers_are_ranked(call: Call) -> None:
    rows = call("produtos_mais_vendidos", limit=3).data[f"Produtos mais vendidos em {today().year}"]
    first, second, third = (row["Unidades"] for row in rows)
    assert first >= second >= third > 0


def test_year_without_data_is_blamed(call: Call) -> None:
    result = call("relatorio_tcu", year=today().year + 1)
    assert (result.status, result.detail) == (422, f"year: Só há dados de 2020 a {today().year}.")


def test_record_is_found_by_part_of_a_name(call: Call) -> None:
    assert "Ficha funcional de João Pereira" in call("ficha_funcional", name="JOAO").data
    assert call("ficha_funcional", name="%").status == 404


@pytest.mark.parametrize(
    ("change", "blamed"),
    [
        ({"cpf": "52998224726"}, "cpf"),
        ({"cpf": "11111111111"}, "cpf"),
        ({"name": " "}, "name"),
        ({"salary": -1}, "salary"),
        ({"cep": "123"}, "cep"),
        ({"state": "XX"}, "state"),
        ({"rg_issue_date": "2999-01-01"}, "rg_issue_date"),
        ({"weekly_hours": 6, "daily_hours": 8}, "daily_hours"),
    ],
)
def test_registration_is_validated(call: Call, change: dict[str, Any], blamed: str) -> None:
    result = call("cadastrar_funcionario", **HELENA | change)
    assert (result.status, result.detail.partition(":")[0]) == (422, blamed)


def test_registration_outlives_the_server(tmp_path: Path, capfd) -> None:
    database, month = tmp_path / "new" / "demo.db", {"type": "despesas", "month": 12, "year": today().year}
    with running_demo(database) as url:
        call = caller(url)
        before = amounts(call("relatorio_financeiro", **month))["Total"]
        assert call("cadastrar_funcionario", **HELENA, cep="01001-000").status == 201
        assert amounts(call("relatorio_financeiro", **month))["Total"] > before + 420050
    assert capfd.readouterr() == ("", "")
    with pytest.raises(httpx.ConnectError):
        httpx.get(url, trust_env=False)
    with running_demo(database) as url:
        record = caller(url)("ficha_funcional", name="helena prado").data
        assert {"Campo": "CEP", "Valor": "01001-000"} in record["Ficha funcional de Helena Prado"]
        assert record["Histórico de Helena Prado"][0]["Salário"] == "R$ 4.200,50"
        assert caller(url)("cadastrar_funcionario", **HELENA).status == 409


def test_processes_that_start_together_seed_once(tmp_path: Path) -> None:
    database = tmp_path / "demo.db"
    code = "import sys, demo.database as d; print(flush=True); input(); d.prepare(d.Path(sys.argv[1]), 2024)"
    command = [sys.executable, "-c", code, str(database)]
    with (
        subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as first,
        subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as second,
    ):
        for process in (first, second):
            assert process.stdout and process.stdout.readline()
        for process in (first, second):
            assert process.stdin and process.stdin.write(b"\n")
    assert (first.returncode, second.returncode) == (0, 0)
    prepare(database, 2025)  # a new year adds only itself
    with connect(database) as connection:
        assert connection.execute("SELECT COUNT(*) FROM sales WHERE product = 1").fetchone()[0] == 6 * 12


def test_catalog_matches_the_api(tmp_path: Path) -> None:
    spec = create_app(tmp_path / "demo.db").openapi()
    forms = {"/employees": "Registration", "/orders": "NewOrder", "/orders/{id}": "Change"}
    for tool in load_catalog([CATALOG], {"DEMO_URL": "http://demo.test"}):
        assert tool.transport
        operation = spec["paths"][tool.transport.path][tool.transport.method.lower()]
        fields = {parameter["name"] for parameter in operation.get("parameters", [])}
        if tool.effect == "write":
            fields |= spec["components"]["schemas"][forms[tool.transport.path]]["properties"].keys()
        sent = {requirement.name for requirement in tool.requirements if not requirement.filter} | {
            *tool.fixed,
            *first_page(tool),
        }
        assert sent < fields if tool.transport.method == "PATCH" else sent == fields


def test_an_order_is_placed_assigned_and_cancelled_once(call: Call) -> None:
    lines = [{"product": 3, "quantity": 2}, {"product": 12, "quantity": 3}]
    order = call("criar_pedido", customer=5, lines=lines).data
    assert (order["customer"]["name"], order["total"], order["status"]) == ("Marina Costa", 2 * 140 + 3 * 27, "aberto")
    assert call("atribuir_pedido", id=order["id"], seller=4).data["seller"]["name"] == "Carlos Eduardo Lima"
    assert [call("cancelar_pedido", id=order["id"]).status for _ in range(2)] == [200, 409]
    before = call("listar_pedidos").data["total"]
    assert call("criar_pedido", customer=5, lines=[*lines, {"product": 99, "quantity": 1}]).status == 404
    assert call("listar_pedidos").data["total"] == before


def test_a_file_from_before_the_orders_gains_them_and_keeps_its_employees(tmp_path: Path) -> None:
    database = tmp_path / "demo.db"
    prepare(database, 2020)
    with connect(database) as connection:
        connection.execute("INSERT INTO employees (name, cpf) VALUES ('Helena Prado', '52998224725')")
        for table in ("order_lines", "orders", "customers", "prices"):
            connection.execute(f"DROP TABLE {table}")
    prepare(database, 2020)
    with connect(database) as connection:
        counts = [connection.execute(f"SELECT COUNT(*) FROM {one}").fetchone()[0] for one in ("orders", "employees")]
    assert counts == [48, 11]


def test_a_demo_that_runs_into_a_new_year_has_its_sales(tmp_path, monkeypatch):
    later = datetime(today().year + 1, 2, 1)
    with TestClient(create_app(tmp_path / "demo.db")) as client:
        monkeypatch.setattr("despachante.demo.database.datetime", SimpleNamespace(now=lambda: later))
        [(title, rows)] = client.get("/best-sellers").json().items()
    assert title.endswith(str(later.year))
    assert rows


def test_the_demo_ends_with_a_program_that_is_killed(tmp_path):
    code = """
import pathlib, sys, despachante.demo.server as server
with server.running_demo(pathlib.Path(sys.argv[1])) as url:
    print(url, flush=True)
    input()
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code, tmp_path / "demo.db"], cwd=ROOT, text=True, **pipes) as program:
        url = program.stdout.readline().strip()
        assert httpx.get(f"{url}/best-sellers", trust_env=False, timeout=30).status_code == 200
        program.kill()
        assert program.communicate(timeout=30) == ("", "")  # the demo holds standard error until it ends
    with pytest.raises(httpx.TransportError):
        httpx.get(url, trust_env=False)
