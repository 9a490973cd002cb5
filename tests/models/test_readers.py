from datetime import UTC, datetime

import pytest

from despachante.agents.conversation import Message
from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_interpreter
from despachante.models import ModelError
from despachante.models.files.hub import pull, source
from despachante.models.inputs.reading import Question, Sheet
from despachante.models.loading import load_reader
from despachante.settings import READER, load_settings
from despachante.tools.schemas.schema import tool_from_schema

QA = "deepset/tinyroberta-squad2"


def reader_of(name):
    return load_reader(load_settings(reader=str(name), runtime="torch"))


def test_the_order_of_questions_and_the_company_of_other_sheets_change_nothing():
    reader = reader_of(READER)
    questions = (Question("origem", "De onde?"), Question("destino", "Para onde?"), Question("dia", "Quando?", "date"))
    command = "leve a carga de Bagé para Ijuí amanhã"
    [alone] = reader.read(command, [Sheet("levar", "Leva uma carga", questions)])
    turned, _ = reader.read(command, [Sheet("levar", "Leva uma carga", questions[::-1]), Sheet("x", "longa " * 60)])
    assert [command[a.spans[0].start : a.spans[0].end] for a in alone.answers] == ["Bagé", "Ijuí", "amanhã"]
    for one, other in zip(alone.answers, turned.answers[::-1], strict=True):
        assert one.spans[0].score == pytest.approx(other.spans[0].score, abs=1e-2)


def test_one_hugging_face_checkpoint_serves_as_reader_and_embedder():
    pull(source(QA))
    agent = Agent(load_interpreter(load_settings(reader=QA, embedder=QA)), [])
    properties = {
        "city": {"type": "string", "description": "In which city?"},
        "nights": {"type": "integer", "description": "How many nights?"},
        "breakfast": {"type": "boolean", "description": "With breakfast?"},
    }
    hotel = tool_from_schema("book_hotel", "Book a hotel", {"properties": properties, "required": ["city", "nights"]})
    command = "Book a hotel in Porto for three nights, without breakfast."
    reply = agent.interpret(Message(command, now=datetime.now(UTC)), [hotel])
    assert reply.calls[0].arguments == {"city": "Porto", "nights": 3, "breakfast": False}


def test_a_hugging_face_reader_reads_past_its_first_window():
    pull(source(QA))
    text = "It rained all week and the roads were closed. " * 60 + "Book a hotel in Porto."
    [reading] = reader_of(QA).read(text, [Sheet("", "", (Question("", "In which city is the hotel?"),))])
    assert text[reading.answers[0].spans[0].start : reading.answers[0].spans[0].end] == "Porto"


def test_a_model_with_no_answer_head_is_refused(hub_embedder):
    with pytest.raises(ModelError, match="not trained for extractive question answering"):
        reader_of(hub_embedder)


def test_a_damaged_reader_is_named(tmp_path):
    (tmp_path / "reader.safetensors").write_bytes((READER / "weights.safetensors").read_bytes()[:5000])
    with pytest.raises(ModelError, match="damaged"):
        reader_of(tmp_path)
