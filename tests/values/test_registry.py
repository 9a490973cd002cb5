import json
import re

import pytest

from despachante.agents.conversation import Message
from despachante.agents.dialogue.agent import Agent
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.errors import CatalogError
from despachante.values import CALENDAR, DISTINCT, KINDS, MOMENTS, NUMBERS, TYPES, ValueType, register
from despachante.values.cues import FIELDS
from despachante.values.spelling import masked
from tests.sketches import NOW, arguments, ask, tool

PLATE = r"\b[a-z]{3}[- ]?\d[a-z\d]\d\d\b"
DASHED = r"^[A-Z]{3}-\w{4}$"


def find_plates(reading, context):
    found = re.finditer(PLATE, reading.text.plain)
    return [reading.text.match(*one.span(), re.sub("[- ]", "", one[0]).upper()) for one in found]


@pytest.fixture
def plate(monkeypatch):
    monkeypatch.setitem(FIELDS["pt"].nouns, "plate", "placa")
    register(ValueType("plate", find_plates, masked("###-####"), {"distinct"}, shape=(f"(?i){PLATE}", "ABC1D23")))
    yield
    del TYPES["plate"]


def catalog(tmp_path, **keys):
    placa = {"question": "Qual a placa?", "type": "plate", "required": True, **keys}
    entry = {"name": "multas", "description": "Lista as multas de um veículo", "requirements": {"placa": placa}}
    (tmp_path / "catalog.yaml").write_text(json.dumps({"tools": [entry]}))
    return load_catalog([tmp_path / "catalog.yaml"], {})[0]


def test_a_new_type_goes_from_a_schema_or_a_catalog_to_a_call(plate, interpreter, tmp_path):
    declared = tool("multas", "Lista as multas de um veículo", carro=ask("De qual carro?", format="plate"))
    named = tool("multas", "Lista as multas de um veículo", placa=ask("Qual a placa do veículo?"))
    for one, sent in ((declared, "BRA2E19"), (named, "BRA2E19"), (catalog(tmp_path, pattern=DASHED), "BRA-2E19")):
        assert one.requirements[0].type == "plate"
        reply = Agent(interpreter, []).interpret(Message("liste as multas da placa bra 2e19", now=NOW), [one])
        assert arguments(reply) == [{one.requirements[0].name: sent}]


def test_a_catalog_is_held_to_a_new_type(plate, tmp_path):
    assert catalog(tmp_path).requirements[0].schema.items() >= {"type": "string", "format": "plate"}.items()
    with pytest.raises(CatalogError, match="ABC1D23"):
        catalog(tmp_path, default="12")


def test_traits_follow_the_registry(plate):
    assert "plate" in KINDS and "plate" in DISTINCT and "plate" not in NUMBERS and "text" not in KINDS
    assert {"date", "time", "datetime", "month", "year"} == MOMENTS | CALENDAR


def test_a_name_is_registered_once():
    with pytest.raises(ValueError, match="already a type of value named 'cpf'"):
        register(ValueType("cpf"))
