"""The demo's SQLite file. Money is kept in cents."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime
from pathlib import Path

from despachante.demo.seed import FIRST_YEAR, seed_company, seed_orders, seed_year

_TABLES = (
    """employees (id INTEGER PRIMARY KEY, name TEXT NOT NULL, cpf TEXT NOT NULL UNIQUE, rg TEXT, rg_issue_date TEXT,
        rg_issuer TEXT, street TEXT, number TEXT, complement TEXT, apartment TEXT, condominium TEXT, cep TEXT,
        district TEXT, state TEXT, weekly_hours REAL, daily_hours REAL, contract_regime TEXT, position TEXT)""",
    "career (employee INTEGER NOT NULL REFERENCES employees, day TEXT NOT NULL, event TEXT, salary INTEGER NOT NULL)",
    "products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, category TEXT NOT NULL)",
    "sales (month TEXT NOT NULL, product INTEGER REFERENCES products, units INTEGER, amount INTEGER, cost INTEGER)",
    "expenses (month TEXT NOT NULL, category TEXT NOT NULL, amount INTEGER NOT NULL)",
    "contracts (year INTEGER NOT NULL, code TEXT, supplier TEXT, subject TEXT, procedure TEXT, amount INTEGER)",
    "prices (product INTEGER PRIMARY KEY REFERENCES products, amount INTEGER NOT NULL)",
    "customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT NOT NULL)",
    """orders (id INTEGER PRIMARY KEY, customer INTEGER NOT NULL REFERENCES customers,
        seller INTEGER REFERENCES employees, status TEXT NOT NULL, day TEXT NOT NULL)""",
    "order_lines (placed INTEGER NOT NULL REFERENCES orders, product INTEGER REFERENCES products, quantity INTEGER)",
    "seeded_years (year INTEGER PRIMARY KEY)",
)


def today() -> date:
    return datetime.now().astimezone().date()


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that commits on success and rolls back on an error."""
    with closing(sqlite3.connect(path, timeout=30)) as connection, connection:
        connection.row_factory = sqlite3.Row
        yield connection


def prepare(path: Path, last_year: int) -> None:
    """Create the file, or add the tables and years that it lacks. Registrations and orders stay."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with connect(path) as connection:
        # One transaction: a second process waits here, then finds the work done.
        connection.execute("BEGIN IMMEDIATE")
        for table in _TABLES:
            connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        seeded = {row["year"] for row in connection.execute("SELECT year FROM seeded_years")}
        if not seeded:
            seed_company(connection)
        if not connection.execute("SELECT 1 FROM customers").fetchone():
            seed_orders(connection, today())
        for year in range(FIRST_YEAR, last_year + 1):
            if year not in seeded:
                seed_year(connection, year)
                connection.execute("INSERT INTO seeded_years VALUES (?)", (year,))
