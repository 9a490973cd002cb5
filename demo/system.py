"""The demo company's API."""

from pathlib import Path

from fastapi import FastAPI

from despachante.demo import employees, finance, orders, sales
from despachante.demo.database import prepare, today


def create_app(database: Path) -> FastAPI:
    prepare(database, year := today().year)
    app = FastAPI(
        title="Sistema da Companhia Exemplo",
        description="Finanças, vendas, pessoal e pedidos de uma empresa fictícia.",
        version="1.0",
        docs_url=None,  # both pages load scripts from the internet
        redoc_url=None,
        telemetry={"auto_configure": False},
    )
    app.state.database, app.state.year = database, year
    for part in (finance, sales, employees, orders):
        app.include_router(part.router)
    return app
