"""The one object that `/llm_api` gives."""

import pytest

from despachante.agents.conversation import Result
from despachante.agents.views import Answer, Table
from despachante.service.native.article import drawable

ROWS = [{"nome": "Ana"}, {"nome": "Rui"}]


def result(data, answer=None):
    return Result("listar", "done", "Feito.", data=data, title="Listar", answer=answer)


@pytest.mark.parametrize(
    ("results", "drawn"),
    [
        ([result({"titulo": "DRE", "linhas": ROWS})], {"titulo": "DRE", "linhas": ROWS}),
        ([result(ROWS, Answer("list", "2 registros.", total=2))], {"text": "2 registros.", "rows": ROWS}),
        ([result([7])], {"text": "Listar", "rows": [{"value": 7}]}),
        ([result({"total": 3})], {"total": 3, "text": "Feito."}),
        (
            [result(12), result([]), result({"linhas": ROWS})],
            {"1. text": "Feito.", "2. text": "Feito.", "3. linhas": ROWS},
        ),
        (
            [result(ROWS, Answer("list", "Pedidos.", note="Para ver os próximos, diga “mais”.", more=True))],
            {"text": "Pedidos."},
        ),
        ([result(ROWS, Answer("count", "Contei 2.", value=2))], {"text": "Contei 2."}),
        (
            [result(ROWS, Answer("list", "1 registro.", [Table(["Nome"], [["Rui"]])], total=1))],
            {"text": "1 registro.", "rows": [{"Nome": "Rui"}]},
        ),
    ],
)
def test_any_results_make_one_object_of_texts_and_tables(results, drawn):
    assert drawable(results) == drawn
