"""Registering employees and looking up their service records."""

import sqlite3
import unicodedata
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from stdnum.br import cpf

from despachante.demo.database import connect, today
from despachante.demo.dependencies import Database
from despachante.demo.registration import Registration
from despachante.demo.replies import Report, Row, day_name, reais

router = APIRouter(tags=["Pessoal"])

_PARTICLES = {"de", "da", "do", "das", "dos", "e"}
_LABELS = {
    "id": "Matrícula",
    "name": "Nome",
    "position": "Cargo",
    "cpf": "CPF",
    "rg": "RG",
    "rg_issue_date": "Expedição do RG",
    "rg_issuer": "Órgão emissor",
    "street": "Rua",
    "number": "Número",
    "complement": "Complemento",
    "apartment": "Apartamento",
    "condominium": "Condomínio",
    "cep": "CEP",
    "district": "Bairro",
    "state": "Estado",
    "weekly_hours": "Horas por semana",
    "daily_hours": "Horas por dia",
    "contract_regime": "Regime",
}


@router.get("/service-record", operation_id="ficha_funcional", summary="Mostra a ficha funcional de um funcionário")
def service_record(
    database: Database,
    name: Annotated[str, Query(min_length=1, max_length=120, description="Qual o nome do funcionário?")],
) -> Report:
    """Dados cadastrais e histórico de salários de um funcionário ou servidor. Basta parte do nome."""
    wanted = _name_words(name)
    with connect(database) as connection:
        everyone = connection.execute("SELECT * FROM employees ORDER BY id").fetchall()
        found = [row for row in everyone if wanted and wanted <= _name_words(row["name"])]
        found = [row for row in found if wanted == _name_words(row["name"])] or found
        if not found:
            raise HTTPException(404, f"Nenhum funcionário se chama {name}.")
        report: Report = {}
        for row in found:
            who = f"{row['name']} (matrícula {row['id']})" if len(found) > 1 else row["name"]
            report[f"Ficha funcional de {who}"] = _fields(row)
            report[f"Histórico de {who}"] = _career(connection, row["id"])
    return report


@router.post(
    "/employees",
    status_code=201,
    operation_id="cadastrar_funcionario",
    summary="Cadastra um novo funcionário",
    responses={409: {"description": "Já há um funcionário com este CPF"}},
)
def register(database: Database, form: Registration) -> Report:
    """Admite um funcionário na data de hoje, com documentos, endereço, salário e jornada."""
    columns = form.model_dump(mode="json", exclude={"salary"})
    salary = round(form.salary * 100)
    insert = f"INSERT INTO employees ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    with connect(database) as connection:
        try:
            number = connection.execute(insert, tuple(columns.values())).lastrowid
        except sqlite3.IntegrityError:
            raise HTTPException(409, "Já há um funcionário com este CPF.") from None
        connection.execute("INSERT INTO career VALUES (?, ?, 'Admissão', ?)", (number, today().isoformat(), salary))
        row = connection.execute("SELECT * FROM employees WHERE id = ?", (number,)).fetchone()
    return {"Funcionário cadastrado": [*_fields(row), {"Campo": "Salário", "Valor": reais(salary)}]}


def _name_words(name: str) -> set[str]:
    plain = "".join(letter for letter in unicodedata.normalize("NFD", name) if not unicodedata.combining(letter))
    return set(plain.casefold().split()) - _PARTICLES


def _fields(employee: sqlite3.Row) -> list[Row]:
    filled = {column: employee[column] for column in _LABELS if employee[column] is not None}
    return [{"Campo": _LABELS[column], "Valor": _cell(column, value)} for column, value in filled.items()]


def _cell(column: str, value: str | float) -> str:
    if not isinstance(value, str):
        return f"{value:g}".replace(".", ",")
    if column == "cep":
        return f"{value[:5]}-{value[5:]}"
    return str(cpf.format(value)) if column == "cpf" else day_name(value) if column == "rg_issue_date" else value


def _career(connection: sqlite3.Connection, employee: int) -> list[Row]:
    events = connection.execute("SELECT * FROM career WHERE employee = ? ORDER BY day", (employee,))
    return [{"Data": day_name(row["day"]), "Evento": row["event"], "Salário": reais(row["salary"])} for row in events]
