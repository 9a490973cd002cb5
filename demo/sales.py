"""The best-selling products."""

from typing import Annotated

from fastapi import APIRouter, Query

from despachante.demo.database import connect, today
from despachante.demo.dependencies import Database
from despachante.demo.replies import Report, check_year, month_name, reais
from despachante.demo.seed import FIRST_YEAR

router = APIRouter(tags=["Vendas"])


@router.get("/best-sellers", operation_id="produtos_mais_vendidos", summary="Lista os produtos mais vendidos")
def best_sellers(
    database: Database,
    limit: Annotated[int, Query(ge=1, le=100, description="Quantos produtos?")] = 5,
    month: Annotated[int | None, Query(ge=1, le=12, description="De qual mês?")] = None,
    year: Annotated[int | None, Query(ge=FIRST_YEAR, description="De qual ano?")] = None,
) -> Report:
    """Ranking por unidades vendidas em um mês ou em um ano. Sem ano, vale o atual."""
    year = year or today().year
    check_year(year)
    with connect(database) as connection:
        ranking = connection.execute(
            "SELECT name, SUM(units) AS sold, SUM(amount) AS earned FROM sales JOIN products ON products.id = product"
            " WHERE month BETWEEN ? AND ? GROUP BY product ORDER BY sold DESC, name LIMIT ?",
            (f"{year}-{month or 1:02}", f"{year}-{month or 12:02}", limit),
        ).fetchall()
    return {
        f"Produtos mais vendidos em {month_name(year, month) if month else year}": [
            {"Posição": rank, "Produto": row["name"], "Unidades": row["sold"], "Faturamento": reais(row["earned"])}
            for rank, row in enumerate(ranking, 1)
        ]
    }
