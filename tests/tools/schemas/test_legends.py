import pytest

from despachante.tools.errors import Invalid
from despachante.tools.schemas.arguments import spell


def named(requirement):
    return {option.value: option.synonyms for option in requirement.options}


@pytest.mark.parametrize("enum", [{}, {"enum": [1, 2, 3]}])
@pytest.mark.parametrize(
    "description",
    [
        "Situação: 1 - Aberto, 2 - Em andamento, 3 - Fechado",
        "Situação do chamado. 1=Aberto; 2=Em andamento; 3=Fechado.",
        "Situação (Aberto=1, Em andamento=2 ou Fechado=3)",
        "Situação: 1 (Aberto), 2 (Em andamento) ou 3 (Fechado)",
        "Use 1 para Aberto, 2 para Em andamento e 3 para Fechado",
        "`1` Aberto <br>`2` Em andamento <br>`3` Fechado",
        "Situação:\n\n* `1` - Aberto\n* `2` - Em andamento\n* `3` - Fechado",
        "<ul><li>1: Aberto</li><li>2: Em andamento</li><li>3: Fechado</li></ul>",
        "| código | nome |\n|---|---|\n| 1 | Aberto |\n| 2 | Em andamento |\n| 3 | Fechado |",
    ],
)
def test_a_legend_gives_the_options_and_their_names(description, enum, only_requirement):
    one = only_requirement("x", {"type": "integer", "description": description} | enum)
    assert (one.type, named(one)) == ("enum", {1: ("Aberto",), 2: ("Em andamento",), 3: ("Fechado",)})
    with pytest.raises(Invalid, match="options"):
        spell(one, 4)


def test_letters_and_leading_zeros_are_codes_too(only_requirement):
    for text, first in (("A - Ativo, I - Inativo", "A"), ("01: Ativo, 02: Inativo", "01")):
        assert named(only_requirement("x", {"type": "string", "description": text}))[first] == ("Ativo",)


@pytest.mark.parametrize(("kind", "wire"), [("integer", int), ("string", str)])
@pytest.mark.parametrize(
    "description",
    [
        "Código do banco (como Itaú=341 ou Bradesco=237)",
        "Bank code, e.g. 341 - Itaú, 237 - Bradesco, 33 - Santander",
        "Banco: 341 - Itaú, 237 - Bradesco, 33 - Santander, etc.",
        "은행 코드 (예: 341=Itaú, 237=Bradesco, 33=Santander)",
    ],
)
def test_examples_leave_other_values_allowed(description, kind, wire, only_requirement):
    one = only_requirement("x", {"type": kind, "description": description})
    assert [spell(one, said) for said in ("260", "itau")] == [wire(260), wire(341)]
    with pytest.raises(Invalid):
        spell(one, "Nubank")


@pytest.mark.parametrize(
    "field",
    [
        {"description": "Nota: 1 - péssimo, 5 - ótimo"},
        {"description": "Priority (0 = none, 1 = lowest)", "maximum": 10},
        {"description": "Number of retries (0 = never, 1 = once)"},
        {"description": "Timeout in seconds (0 = none, 1 = shortest)"},
        {"description": "Page size (min=1, max=2)"},
        {"description": "The id. To find it:\n1. Open the page\n2. Copy the number"},
        {"description": "A time: HH:MM or MM:SS", "type": "string"},
    ],
)
def test_what_only_looks_like_a_legend(field, only_requirement):
    assert not only_requirement("x", {"type": "integer"} | field).options
