"""The Responses API, checked against the `openai` package's own types."""

import json
import os
import subprocess
import sys

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import BaseModel, TypeAdapter

from despachante.agents.conversation import Caller
from despachante.service.chat.bodies import ChatMessage
from despachante.service.responses.memory import MOST_CHARACTERS, Memory
from despachante.service.web.refusals import BadRequest
from despachante.store.conversations import Conversations
from despachante.store.database import open_database
from tests.service.chat.samples import APRIL, REPORT, TWO_REPORTS, WEATHER, documented, user

TOOLS = [{"type": "function", **REPORT}, {"type": "function", **WEATHER}, {"type": "custom", "name": "python"}]
NAMED = {"type": "function", "name": "relatorio"}
BOTH = [{"mes": 4, "ano": 2023}, {"mes": 5, "ano": 2024}]
AGE = {"type": "object", "properties": {"age": {"type": "integer"}}, "required": ["age"]}
EVENT = TypeAdapter(ResponseStreamEvent)
LIBRARIES = """
import asyncio
import pydantic, pydantic_ai

async def streamed():
    run = Runner.run_streamed(agent, "What's the weather in Paris?")
    async for _ in run.stream_events():
        pass
    print(run.final_output)
    other = pydantic_ai.Agent("openai:gpt-5")

    @other.tool_plain
    def get_weather(city: str) -> str:
        "Get the current weather in a city."
        return f"It is sunny in {city}."

    assert type(other.model).__name__ == "OpenAIResponsesModel"
    print((await other.run("What's the weather in Lisbon?")).output)
    async with other.run_stream("What's the weather in London?") as stream:
        print(await stream.get_output())

    class Person(pydantic.BaseModel):
        name: str
        age: int

    found = await pydantic_ai.Agent("openai:gpt-5", output_type=Person).run("John Smith is 34 years old.")
    assert found.output == Person(name="John Smith", age=34)

asyncio.get_event_loop().run_until_complete(streamed())  # the loop that the SDK left its connection on
"""


@pytest.fixture
def send(client):
    def send(given, **options):
        reply = client.post("/v1/responses", json={"input": given, "tools": TOOLS} | options)
        return Response.model_validate(reply.raise_for_status().json())

    return send


def arguments(response):
    return [json.loads(item.arguments) for item in response.output]


def results(response):
    return [
        {"type": "function_call_output", "call_id": one.call_id, "output": '{"saldo": 1}'} for one in response.output
    ]


@pytest.mark.parametrize("choice", ["required", {"type": "allowed_tools", "mode": "required", "tools": [NAMED]}])
def test_parallel_calls_and_their_results(send, choice):
    called = send(TWO_REPORTS, tool_choice=choice, store=False)
    assert arguments(called) == BOTH
    items = [{"type": "reasoning", "summary": []}, *(one.model_dump() for one in called.output)]
    final = send([user([{"type": "input_text", "text": TWO_REPORTS}]), *items, *results(called)])
    assert final.output_text == "relatorio (mes: 4, ano: 2023)\n- saldo: 1\n\nrelatorio (mes: 5, ano: 2024)\n- saldo: 1"


def test_a_conversation_by_previous_response_id(send):
    asked = send("Gere o relatório financeiro de abril", tool_choice=NAMED)
    called = send("2023", previous_response_id=asked.id)
    final = send(results(called), previous_response_id=called.id)
    assert ("Para qual ano?" in asked.output_text, arguments(called), "saldo" in final.output_text) == (
        True,
        BOTH[:1],
        True,
    )
    assert arguments(send("e de maio?", previous_response_id=final.id)) == [{"mes": 5, "ano": 2023}]
    assert arguments(send("2021", previous_response_id=asked.id)) == [{"mes": 4, "ano": 2021}]


def test_an_agent_serves_the_command_that_it_was_handed(send):
    handed = {"type": "function_call", "name": "transfer_to_finance", "call_id": "1", "arguments": "{}"}
    items = [user(APRIL), handed, {"type": "function_call_output", "call_id": "1", "output": "finance"}]
    assert arguments(send(items, tool_choice=NAMED)) == BOTH[:1]
    offering = [*TOOLS, {"type": "function", "name": "transfer_to_finance"}]
    assert send(items, tools=offering).output_text == "transfer_to_finance\nfinance"


def test_one_call_at_a_time(send):
    options = {"tool_choice": "required", "parallel_tool_calls": False}
    first = send(TWO_REPORTS, **options)
    second = send(results(first), previous_response_id=first.id, **options)
    assert [arguments(first), arguments(second)] == [BOTH[:1], BOTH[1:]]
    assert send(results(second), previous_response_id=second.id, **options).output_text.count("saldo: 1") == 2


def test_a_response_is_its_callers_own_and_expires(tmp_path):
    now, said = 0, [ChatMessage(**user("a" * 1000)), ChatMessage(role="assistant", content="b")]
    with open_database(tmp_path) as engine:
        ana, bia = (Memory(Conversations(engine, 60, lambda: now), Caller(name)) for name in ("key:ana", "key:bia"))
        key = ana.keep(said * 500)
        assert (ana.recall(key)[-2:], len(ana.recall(key)) < MOST_CHARACTERS / 400) == (said, True)
        with pytest.raises(BadRequest):
            bia.recall(key)
        now = 61
        with pytest.raises(BadRequest):
            ana.recall(key)


def part(kind):
    return ["content_part.added", f"{kind}.delta", f"{kind}.done", "content_part.done"]


@pytest.mark.parametrize(
    ("options", "items"),
    [
        (
            {"input": TWO_REPORTS, "tools": TOOLS, "tool_choice": "required"},
            [["function_call_arguments.delta", "function_call_arguments.done"]] * 2,
        ),
        ({"input": "Gere o relatório financeiro", "tools": TOOLS}, [part("output_text")]),
        (
            {"input": "I like cheese", "text": {"format": {"type": "json_schema", "name": "a", "schema": AGE}}},
            [part("refusal")],
        ),
    ],
)
def test_events_come_in_order_and_add_up(client, options, items):
    blocks = client.post("/v1/responses", json=options | {"stream": True}).text.strip().split("\n\n")
    events = [EVENT.validate_json(block.partition("\ndata: ")[2]) for block in blocks]
    middle = [name for item in items for name in ("output_item.added", *item, "output_item.done")]
    assert [one.type for one in events] == [
        f"response.{one}" for one in ("created", "in_progress", *middle, "completed")
    ]
    assert [block.partition("\n")[0] for block in blocks] == [f"event: {one.type}" for one in events]
    assert [one.sequence_number for one in events] == list(range(len(events)))
    output = events[-1].response.model_dump()["output"]
    whole = [
        item.get("arguments") or item["content"][0].get("text") or item["content"][0]["refusal"] for item in output
    ]
    assert [one.delta for one in events if one.type.endswith(".delta")] == whole


def test_the_clients_own_helpers(sdk):
    class Person(BaseModel):
        name: str
        age: int

    with sdk.responses.stream(model="any", input="John Smith is 34 years old.", text_format=Person) as stream:
        assert stream.get_final_response().output_parsed == Person(name="John Smith", age=34)


@pytest.mark.parametrize(
    ("options", "param", "cause"),
    [
        ({"tools": [*TOOLS, {"type": "web_search"}]}, "tools", "no hosted or built-in tools, such as 'web_search'"),
        ({"tool_choice": {"type": "file_search"}}, "tool_choice", "file_search"),
        ({"tool_choice": {"type": "function", "name": "absent"}}, "tool_choice", "absent"),
        ({"tool_choice": "required", "tools": []}, "tool_choice", "no `tools`"),
        ({"previous_response_id": "resp_absent"}, "previous_response_id", "expired"),
        ({"background": True}, "background", "not supported"),
        ({"text": {"format": {"type": "json_object"}}}, "text", "json_schema"),
        ({"input": []}, "input", "at least 1"),
        ({"input": [{"type": "item_reference", "id": "fc_1"}]}, "input", "reference"),
        ({"input": [{"type": "function_call", "name": "a"}]}, "input", "`call_id`"),
        ({"input": [{"type": "function_call", "name": "a", "call_id": "1"}]}, "input", "last message"),
    ],
)
def test_errors_name_the_field_and_the_cause(sdk, options, param, cause):
    with pytest.raises(openai.BadRequestError) as raised:
        sdk.responses.create(**{"model": "any", "input": APRIL, "tools": TOOLS} | options)
    assert (raised.value.param, cause in raised.value.body["message"]) == (param, True)


def test_a_response_that_was_not_stored_cannot_be_continued(sdk):
    key = sdk.responses.create(model="any", input="oi", store=False).id
    with pytest.raises(openai.BadRequestError) as raised:
        sdk.responses.create(model="any", input="oi", previous_response_id=key)
    assert raised.value.code == "previous_response_not_found"


def test_the_agent_libraries_with_their_defaults(client, tmp_path):
    """In a process outside the repository, whose `agents` folder would hide the SDK."""
    program = documented("responses.md", client) + LIBRARIES
    ran = subprocess.run(
        [sys.executable, "-I", "-c", program],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
        timeout=200,
    )
    cities = ("Seoul", "Paris", "Lisbon", "London")
    assert ran.stdout == "".join(f"get_weather (city: {one})\nIt is sunny in {one}.\n" for one in cities), ran.stderr
    assert ran.returncode == 0, ran.stderr
