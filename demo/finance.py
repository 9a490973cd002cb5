"""The monthly financial report and the annual report to the audit court."""

from collections import Counter
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from despachante.demo.database import connect
from despachante.demo.dependencies import Database
from despachante.demo.ledger import Accounts, accounts, history, project
from despachante.demo.replies import Report, Row, check_year, month_name, reais
from despachante.demo.seed import FIRST_YEAR

router = APIRouter(tags=["Finanças"])

Kind = Literal["resumo", "receitas", "despesas", "dre", "fluxo_de_caixa"]

_OPENING_CASH = 150_000_00
_USUAL_FORECAST_MONTHS = 3
_TITLES = {
    "resumo": "Relatório financeiro",
    "receitas": "Receitas",
    "despesas": "Despesas",
    "dre": "Demonstração do resultado",
    "fluxo_de_caixa": "Fluxo de caixa",
}


@router.get("/report", operation_id="relatorio_financeiro", summary="Gera o relatório financeiro de um mês")
def financial_report(
    database: Database,
    month: Annotated[int, Query(ge=1, le=12, description="Para qual mês?")],
    year: Annotated[int, Query(ge=FIRST_YEAR, description="Para qual ano?")],
    kind: Annotated[Kind, Query(alias="type", description="Qual o tipo de relatório?")] = "resumo",
    forecast: Annotated[bool, Query(description="Com previsão?")] = False,
    forecast_months: Annotated[int | None, Query(ge=1, le=36, description="Previsão para quantos meses?")] = None,
) -> Report:
    """Receitas, despesas e resultado do mês, com ou sem previsão para os meses seguintes."""
    check_year(year)
    with connect(database) as connection:
        months = history(connection, year, month)
    report = {f"{_TITLES[kind]} de {month_name(year, month)}": _rows(_lines(kind, months))}
    if forecast or forecast_months:
        ahead = forecast_months or _USUAL_FORECAST_MONTHS
        title = "Previsão para o próximo mês" if ahead == 1 else f"Previsão para os próximos {ahead} meses"
        report[title] = _forecast(months, ahead)
    return report


@router.get("/tcu-report", operation_id="relatorio_tcu", summary="Gera o relatório anual de prestação de contas ao TCU")
def audit_court_report(
    database: Database, year: Annotated[int, Query(ge=FIRST_YEAR, description="De qual ano?")]
) -> Report:
    """Contas do exercício, despesas por natureza e contratos, para o Tribunal de Contas da União."""
    check_year(year)
    with connect(database) as connection:
        months = [accounts(connection, year, month) for month in range(1, 13)]
        contracts = connection.execute("SELECT * FROM contracts WHERE year = ? ORDER BY code", (year,)).fetchall()
    expenses = sum((Counter(month.expenses) for month in months), Counter[str]())
    revenue = sum(month.revenue for month in months)
    totals = {"Receitas": revenue, "Despesas": expenses.total(), "Resultado": revenue - expenses.total()}
    return {
        f"Relatório ao TCU do exercício de {year}": _rows(totals),
        "Despesas por natureza": _rows(dict(expenses.most_common())),
        "Contratos firmados": [
            {
                "Contrato": row["code"],
                "Fornecedor": row["supplier"],
                "Objeto": row["subject"],
                "Modalidade": row["procedure"],
                "Valor": reais(row["amount"]),
            }
            for row in contracts
        ],
    }


def _lines(kind: Kind, months: list[Accounts]) -> dict[str, int]:
    last = months[-1]
    if kind == "receitas":
        return last.revenues | {"Total": last.revenue}
    if kind == "despesas":
        return last.expenses | {"Total": last.expense}
    if kind == "dre":
        deductions = {name: -amount for name, amount in last.expenses.items()}
        return {"Receita bruta": last.revenue} | deductions | {"Resultado": last.result}
    if kind == "fluxo_de_caixa":
        opening = _OPENING_CASH + sum(month.result for month in months[:-1])
        flows = {"Entradas": last.revenue, "Saídas": -last.expense}
        return {"Saldo inicial": opening} | flows | {"Saldo final": opening + last.result}
    return {"Receitas": last.revenue, "Despesas": last.expense, "Resultado": last.result}


def _rows(lines: dict[str, int]) -> list[Row]:
    return [{"Conta": name, "Valor": reais(amount)} for name, amount in lines.items()]


def _forecast(months: list[Accounts], ahead: int) -> list[Row]:
    revenues = project([month.revenue for month in months], ahead)
    expenses = project([month.expense for month in months], ahead)
    following = months[-1].year * 12 + months[-1].month
    return [
        {
            "Mês": month_name(index // 12, index % 12 + 1),
            "Receitas": reais(revenue),
            "Despesas": reais(expense),
            "Resultado": reais(revenue - expense),
        }
        for index, (revenue, expense) in enumerate(zip(revenues, expenses, strict=True), following)
    ]
