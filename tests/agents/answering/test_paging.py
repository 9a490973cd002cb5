import pytest

from despachante.agents.answering.rows.pages import MOST_ROWS
from despachante.agents.calls import Call
from despachante.agents.views import Query

PAGE = {"by": "page", "parameter": "page", "size_parameter": "limit", "size": 50}
KINDS = {
    "/link": {"paging": "link"},
    "/body": None,
    "/page": {"paging": PAGE},
    "/counted": {"paging": PAGE},
    "/offset": {"rows": "result.parts", "paging": {"by": "offset", "parameter": "offset", "total": "all"}},
    "/cursor": {"paging": {"by": "cursor", "parameter": "after", "next": "meta.after"}},
}


@pytest.fixture
def parts(shop, tool_at):
    def load(path, count, **fixed):
        shop.seen.clear()
        return tool_at(shop.url, path, fixed={"n": count} | fixed, **({"returns": KINDS[path]} if KINDS[path] else {}))

    return load


@pytest.mark.parametrize("count", [0, 3, 14, 30])
@pytest.mark.parametrize("path", KINDS)
def test_a_figure_is_over_every_page(ask, parts, path, count):
    assert ask(parts(path, count), "quantas peças?")[0].answer.value == count
    if count:
        assert ask(parts(path, count), "qual o total?")[0].answer.value == count * (count + 1) // 2


@pytest.mark.parametrize("path", KINDS)
def test_a_first_page_is_not_shown_as_the_whole(ask, parts, shop, path):
    result, shown = ask(parts(path, 500))
    assert len(shown) == 20 and len(shop.seen) == 3 and result.answer.more
    assert ("500 registros" if path in ("/counted", "/offset") else "pelo menos 21 registros") in result.message


def test_data_keeps_its_envelope_and_has_every_row_read(ask, parts):
    data = ask(parts("/offset", 10))[0].data
    assert data["all"] == len(data["result"]["parts"]) == 10


def test_past_the_limit_no_figure_is_given(ask, parts):
    tool = parts("/link", MOST_ROWS + 300, largest=250)
    counted = ask(tool, "quantas peças?")[0]
    assert counted.answer.value is None and "pelo menos" in counted.message
    assert [ask(tool, said)[0].answer.kind for said in ("qual o total?", "a mais cara")] == ["refused"] * 2
    assert ask(parts("/counted", MOST_ROWS + 300, largest=250), "quantas peças?")[0].answer.value == MOST_ROWS + 300
    assert ask(parts("/page", MOST_ROWS, largest=250), "quantas peças?")[0].answer.value == MOST_ROWS


def test_a_page_that_fails_fails_the_answer(ask, tool_at, stand_in):
    system = stand_in((200, [{"id": 1}], {"Link": '</?page=2>; rel="next"'}), (500, {"detail": "caiu"}))
    result, shown = ask(tool_at(system.url), "quantas peças?")
    assert (result.status, result.answer, shown) == ("failed", None, [])


def test_a_link_changes_neither_the_host_nor_the_filters(ask, tool_at, stand_in):
    other = stand_in((200, []))
    system = stand_in((200, [{"id": 1}], {"Link": f'<{other.url}/x?cor=verde&page=2>; rel="next"'}), (200, [{"id": 2}]))
    tool = tool_at(system.url, "/pecas", requirements={"cor": {"question": "Qual a cor?"}})
    assert ask(tool, "quantas peças?", cor="azul")[0].answer.value == 2
    assert [one.path for one in system.seen] == ["/pecas?cor=azul", "/pecas?cor=azul&page=2"] and not other.seen


def test_a_row_pushed_onto_the_next_page_counts_once(ask, tool_at, stand_in):
    system = stand_in((200, [{"id": 3}, {"id": 2}]), (200, [{"id": 2}, {"id": 1}]), (200, []))
    assert ask(tool_at(system.url, returns={"paging": PAGE}), "quantas peças?")[0].answer.value == 3


@pytest.mark.parametrize(
    ("reply", "keys"),
    [
        ((200, {"items": [{"id": 1}], "total": 40}), {}),
        ((200, {"data": [{"id": 1}], "has_more": True}), {}),
        ((200, [{"id": 1}], {"Link": '</pecas/2>; rel="next"'}), {}),
        ((200, [{"id": 1}]), {"requirements": {"pagina": {"question": "Qual página?", "type": "integer"}}}),
        ((200, [{"id": 1}]), {"returns": {"paging": {"by": "page", "parameter": "ignored"}}}),
    ],
)
def test_rows_that_cannot_be_reached_are_not_forgotten(ask, tool_at, stand_in, reply, keys):
    result, _ = ask(tool_at(stand_in(reply).url, **keys), "quantas peças?")
    assert result.answer.value is None and "pelo menos 1 registro" in result.message


def test_a_sentence_does_not_pass_ten_rows_for_all(ask, tool_at, stand_in):
    system = stand_in((200, [{"id": n, "name": f"Peça {n}"} for n in range(12)]))
    result, shown = ask(tool_at(system.url, sentence="- {[*].name}"))
    assert len(shown) == 10 and result.answer.more and "12 registros" in result.message


def test_rows_for_a_plan_are_filtered_and_say_whether_they_are_all(executor, tools):
    tool = tools["listar_chamados"]

    def rows(said, most=50):
        return executor().rows(Call(tool.name, query=Query(said)), tool, most)

    assert [row["number"] for row in rows("os urgentes").rows] == [7, 4, 1] and rows("os urgentes").complete
    assert [row["number"] for row in rows("o mais antigo").rows] == [1]
    assert len(rows("", most=2).rows) == 2 and not rows("", most=2).complete
    assert rows("os críticos").rows == [] and "críticos" in rows("os críticos").failure.message
