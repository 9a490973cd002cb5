"""Customers' orders. Unlike the reports, they are records that go by ids and come in pages."""

import sqlite3
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from despachante.demo.database import connect, today
from despachante.demo.dependencies import Database

router = APIRouter(tags=["Pedidos"])

Status = Literal["aberto", "entregue", "cancelado"]
Id = Annotated[int, Field(ge=1, le=10**9)]
Number = Annotated[int, Path(ge=1, le=10**9, description="Qual pedido?")]


class Named(BaseModel):
    id: int
    name: str


class Customer(Named):
    city: str


class Employee(Named):
    position: str | None


class Product(Named):
    price: float


class Line(BaseModel):
    product: str
    quantity: int
    amount: float


class Order(BaseModel):
    id: int
    customer: Customer
    seller: Named | None
    status: Status
    total: float
    created_at: date
    lines: list[Line]
    summary: str


class Orders(BaseModel):
    items: list[Order]
    total: int


class NewLine(BaseModel):
    model_config = ConfigDict(extra="forbid")

    product: Id = Field(description="Qual o produto?")
    quantity: int = Field(ge=1, le=10_000, description="Qual a quantidade?")


class NewOrder(BaseModel):
    model_config = ConfigDict(extra="forbid")

    customer: Id = Field(description="Para qual cliente?")
    lines: list[NewLine] = Field(min_length=1, max_length=50, description="Quais os itens?")


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    status: Status | None = Field(None, description="Qual a situação?")
    seller: Id | None = Field(None, description="Para qual vendedor?")


@router.get("/customers", operation_id="listar_clientes", summary="Lista os clientes")
def customers(database: Database) -> list[Customer]:
    with connect(database) as connection:
        return [Customer(**row) for row in connection.execute("SELECT * FROM customers")]


@router.get("/employees", operation_id="listar_funcionarios", summary="Lista os funcionários")
def employees(database: Database) -> list[Employee]:
    with connect(database) as connection:
        return [Employee(**row) for row in connection.execute("SELECT id, name, position FROM employees")]


@router.get("/products", operation_id="listar_produtos", summary="Lista os produtos à venda")
def products(database: Database) -> list[Product]:
    with connect(database) as connection:
        rows = connection.execute("SELECT id, name, amount / 100.0 AS price FROM products JOIN prices ON product = id")
        return [Product(**row) for row in rows]


@router.get("/orders", operation_id="listar_pedidos", summary="Lista os pedidos")
def orders(
    database: Database,
    customer: Annotated[int | None, Query(ge=1, le=10**9, description="De qual cliente?")] = None,
    status: Annotated[Status | None, Query(description="Em qual situação?")] = None,
    page: Annotated[int, Query(ge=1, le=10**6)] = 1,
    limit: Annotated[int, Query(ge=1, le=25)] = 25,
) -> Orders:
    """Os mais novos primeiro."""
    with connect(database) as connection:
        found = connection.execute(
            "SELECT id FROM orders WHERE customer = COALESCE(?, customer) AND status = COALESCE(?, status)"
            " ORDER BY id DESC",
            (customer, status),
        ).fetchall()
        shown = found[(page - 1) * limit : page * limit]
        return Orders(items=[_order(connection, row["id"]) for row in shown], total=len(found))


@router.get("/orders/{id}", operation_id="ver_pedido", summary="Mostra um pedido")
def order(database: Database, id: Number) -> Order:
    with connect(database) as connection:
        return _order(connection, id)


@router.post("/orders", status_code=201, operation_id="criar_pedido", summary="Cria um pedido")
def place(database: Database, form: NewOrder) -> Order:
    with connect(database) as connection:
        _row(connection, "customers", form.customer, "o cliente")
        number = connection.execute(
            "INSERT INTO orders (customer, status, day) VALUES (?, 'aberto', ?)", (form.customer, today().isoformat())
        ).lastrowid
        for line in form.lines:
            _row(connection, "products", line.product, "o produto")
            connection.execute("INSERT INTO order_lines VALUES (?, ?, ?)", (number, line.product, line.quantity))
        return _order(connection, number or 0)


@router.patch(
    "/orders/{id}",
    operation_id="alterar_pedido",
    summary="Altera um pedido",
    responses={409: {"description": "O pedido não está mais aberto"}},
)
def change(database: Database, id: Number, form: Change) -> Order:
    with connect(database) as connection:
        if (status := _row(connection, "orders", id, "o pedido")["status"]) != "aberto":
            raise HTTPException(409, f"O pedido {id} já foi {status}.")
        if form.seller:
            _row(connection, "employees", form.seller, "o funcionário")
        connection.execute(
            "UPDATE orders SET status = COALESCE(?, status), seller = COALESCE(?, seller) WHERE id = ?",
            (form.status, form.seller, id),
        )
        return _order(connection, id)


def _row(connection: sqlite3.Connection, table: str, number: int, noun: str) -> sqlite3.Row:
    row: sqlite3.Row | None = connection.execute(f"SELECT * FROM {table} WHERE id = ?", (number,)).fetchone()
    if row is None:
        raise HTTPException(404, f"Não existe {noun} {number}.")
    return row


def _order(connection: sqlite3.Connection, number: int) -> Order:
    row = _row(connection, "orders", number, "o pedido")
    lines = connection.execute(
        "SELECT name, quantity, quantity * amount AS cents FROM order_lines"
        " JOIN products ON id = order_lines.product JOIN prices ON id = prices.product WHERE placed = ?",
        (number,),
    ).fetchall()
    return Order(
        id=number,
        customer=Customer(**_row(connection, "customers", row["customer"], "o cliente")),
        seller=Named(**_row(connection, "employees", row["seller"], "o funcionário")) if row["seller"] else None,
        status=row["status"],
        total=sum(line["cents"] for line in lines) / 100,
        created_at=row["day"],
        lines=[Line(product=line["name"], quantity=line["quantity"], amount=line["cents"] / 100) for line in lines],
        summary=", ".join(f"{line['quantity']} × {line['name']}" for line in lines),
    )
