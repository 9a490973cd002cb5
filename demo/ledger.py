"""A month's accounts, computed from sales, expenses and salaries."""

import sqlite3
from dataclasses import dataclass
from statistics import fmean, linear_regression

from despachante.demo.seed import FIRST_YEAR

SALES_TAX = 0.09
PAYROLL_CHARGES = 0.28


@dataclass(frozen=True)
class Accounts:
    year: int
    month: int
    revenues: dict[str, int]
    expenses: dict[str, int]

    @property
    def revenue(self) -> int:
        return sum(self.revenues.values())

    @property
    def expense(self) -> int:
        return sum(self.expenses.values())

    @property
    def result(self) -> int:
        return self.revenue - self.expense


def accounts(connection: sqlite3.Connection, year: int, month: int) -> Accounts:
    key = f"{year}-{month:02}"
    sales = connection.execute(
        "SELECT category, SUM(amount) AS amount, SUM(cost) AS cost FROM sales JOIN products ON products.id = product"
        " WHERE month = ? GROUP BY category",
        (key,),
    ).fetchall()
    # With MAX, SQLite takes the other columns from the latest row.
    salaries = connection.execute(
        "SELECT salary, MAX(day) FROM career WHERE day <= ? GROUP BY employee", (f"{key}-31",)
    )
    revenues = {row["category"]: row["amount"] for row in sales}
    expenses = {
        "Impostos sobre vendas": round(sum(revenues.values()) * SALES_TAX),
        "Custo das mercadorias": sum(row["cost"] for row in sales),
        "Pessoal e encargos": round(sum(row["salary"] for row in salaries) * (1 + PAYROLL_CHARGES)),
    }
    others = connection.execute("SELECT category, amount FROM expenses WHERE month = ?", (key,))
    return Accounts(year, month, revenues, expenses | {row["category"]: row["amount"] for row in others})


def history(connection: sqlite3.Connection, year: int, month: int) -> list[Accounts]:
    """Every month from the first on record up to this one."""
    months = range(FIRST_YEAR * 12, year * 12 + month)
    return [accounts(connection, index // 12, index % 12 + 1) for index in months]


def project(series: list[int], months: int) -> list[int]:
    """The last two years' straight-line trend. Less than a year shows no trend, so it gives the mean."""
    recent = series[-24:]
    slope, start = linear_regression(range(len(recent)), recent) if len(recent) >= 12 else (0.0, fmean(recent))
    return [round(start + slope * (len(recent) + ahead)) for ahead in range(months)]
