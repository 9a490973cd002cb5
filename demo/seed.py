"""Fictional data. Each year has its own seed, so a year's figures are the same in every copy."""

import sqlite3
from datetime import date, timedelta
from random import Random

FIRST_YEAR = 2020

# name, position, admission, salary in reais, state
_EMPLOYEES = (
    ("Maria da Silva", "Gerente financeira", "2015-03-02", 9800, "SP"),
    ("João Pereira", "Analista de compras", "2016-08-15", 5200, "SP"),
    ("Ana Beatriz Souza", "Contadora", "2017-01-09", 7400, "RJ"),
    ("Carlos Eduardo Lima", "Vendedor", "2018-05-21", 3600, "MG"),
    ("Fernanda Oliveira", "Analista de RH", "2019-02-04", 4900, "PE"),
    ("José dos Santos", "Estoquista", "2019-10-14", 2300, "BA"),
    ("Luíza Nakamura", "Desenvolvedora", "2020-06-01", 8200, "PR"),
    ("Paulo Henrique Araújo", "Motorista", "2021-04-12", 2900, "CE"),
    ("Mariana Conceição", "Vendedora", "2022-09-05", 3900, "RS"),
    ("Rafael Gonçalves", "Assistente administrativo", "2023-02-13", 2700, "DF"),
)
# name, category, price in reais, units in a usual month
_PRODUCTS = (
    ("Notebook 14 polegadas", "Informática", 3200, 28),
    ("Monitor 24 polegadas", "Informática", 850, 55),
    ("Teclado sem fio", "Informática", 140, 150),
    ("Mouse óptico", "Informática", 45, 240),
    ("Impressora a laser", "Informática", 1100, 20),
    ("Cadeira ergonômica", "Móveis", 920, 45),
    ("Mesa de escritório", "Móveis", 640, 32),
    ("Armário de aço", "Móveis", 780, 16),
    ("Papel A4 (resma)", "Papelaria", 24, 420),
    ("Caneta esferográfica (caixa)", "Papelaria", 38, 300),
    ("Caderno universitário", "Papelaria", 19, 330),
    ("Grampeador", "Papelaria", 27, 130),
)
_EXPENSES = {"Aluguel": 12000, "Energia e água": 3100, "Marketing": 7500, "Frete": 6200, "Serviços de terceiros": 4800}
_SEASONS = (1.1, 1.15, 1.05, 0.95, 1.0, 0.9, 0.95, 1.05, 0.95, 1.0, 1.25, 1.1)
_CONTRACTS = (
    ("Aurora Limpeza Ltda.", "Limpeza e conservação"),
    ("Sabiá Vigilância S.A.", "Vigilância patrimonial"),
    ("Ipê Sistemas Ltda.", "Suporte de informática"),
    ("Rota Certa Transportes", "Transporte de cargas"),
    ("Jatobá Engenharia", "Manutenção predial"),
    ("Farol Auditores", "Auditoria independente"),
)
_CUSTOMERS = (
    ("Padaria Girassol", "Campinas"),
    ("Hotel Maré Alta", "Natal"),
    ("Escola Horizonte", "Goiânia"),
    ("Clínica Bem-Estar", "Belém"),
    ("Marina Costa", "Recife"),
    ("Marina Lopes", "Curitiba"),
)
_SELLERS = (4, 9, None)  # employees' numbers
_ORDERS, _OPEN = 48, 14  # the newest are open


def seed_company(connection: sqlite3.Connection) -> None:
    connection.executemany("INSERT INTO products (name, category) VALUES (?, ?)", [row[:2] for row in _PRODUCTS])
    for number, (name, position, admission, salary, state) in enumerate(_EMPLOYEES, 1):
        connection.execute(
            "INSERT INTO employees (id, name, cpf, position, state, weekly_hours, daily_hours, contract_regime)"
            " VALUES (?, ?, ?, ?, ?, 40, 8, 'CLT')",
            (number, name, _cpf(f"999000{number:03}"), position, state),
        )
        connection.execute("INSERT INTO career VALUES (?, ?, 'Admissão', ?)", (number, admission, salary * 100))


def seed_orders(connection: sqlite3.Connection, last_day: date) -> None:
    """One every other day, so that "this month" has some whenever the demo is first run."""
    chance = Random(0)
    connection.executemany("INSERT INTO customers (name, city) VALUES (?, ?)", _CUSTOMERS)
    prices = [(number, price * 100) for number, (_, _, price, _) in enumerate(_PRODUCTS, 1)]
    connection.executemany("INSERT INTO prices VALUES (?, ?)", prices)
    for number in range(1, _ORDERS + 1):
        status = "aberto" if number > _ORDERS - _OPEN else "cancelado" if number % 7 == 0 else "entregue"
        day = last_day - timedelta(2 * (_ORDERS - number))
        seller = chance.choice(_SELLERS if status == "aberto" else _SELLERS[:-1])
        row = (number, number % len(_CUSTOMERS) + 1, seller, status, day.isoformat())
        connection.execute("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", row)
        for product in chance.sample(range(1, len(_PRODUCTS) + 1), chance.randint(1, 2)):
            connection.execute("INSERT INTO order_lines VALUES (?, ?, ?)", (number, product, chance.randint(1, 6)))


def seed_year(connection: sqlite3.Connection, year: int) -> None:
    chance, age = Random(year), year - FIRST_YEAR
    cents = 100 * 1.05**age  # a real of 2020, after inflation
    for number, season in enumerate(_SEASONS, 1):
        month = f"{year}-{number:02}"
        for product, (_, _, price, usual) in enumerate(_PRODUCTS, 1):
            units = round(usual * season * 1.04**age * chance.uniform(0.7, 1.3))
            amount = units * round(price * cents)
            cost = round(amount * chance.uniform(0.48, 0.56))
            connection.execute("INSERT INTO sales VALUES (?, ?, ?, ?, ?)", (month, product, units, amount, cost))
        for category, usual in _EXPENSES.items():
            amount = round(usual * cents * chance.uniform(0.9, 1.1))
            connection.execute("INSERT INTO expenses VALUES (?, ?, ?)", (month, category, amount))
    for number, (supplier, subject) in enumerate(chance.sample(_CONTRACTS, 4), 1):
        amount = round(chance.uniform(6000, 18000) * cents)
        procedure = chance.choice(("Pregão eletrônico", "Concorrência", "Dispensa de licitação"))
        row = (year, f"{number:03}/{year}", supplier, subject, procedure, amount)
        connection.execute("INSERT INTO contracts VALUES (?, ?, ?, ?, ?, ?)", row)
    for number, (_, _, admission, salary, _) in enumerate(_EMPLOYEES, 1):
        years = year - max(int(admission[:4]), FIRST_YEAR - 1)
        if years > 0:
            raised = (number, f"{year}-01-01", round(salary * 100 * 1.05**years))
            connection.execute("INSERT INTO career VALUES (?, ?, 'Reajuste anual', ?)", raised)


def _cpf(digits: str) -> str:
    for _ in range(2):
        digits += str(sum(int(digit) * weight for weight, digit in enumerate(reversed(digits), 2)) * 10 % 11 % 10)
    return digits
