"""`response_format` with a `json_schema`."""

import json

import openai
import pytest
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, Field

from tests.service.chat.samples import APRIL, REPORT, user

JOHN = "John Smith is 34 years old."


class Person(BaseModel):
    name: str
    age: int
    email: str | None


class Day(BaseModel):
    data: str = Field(description="Para qual data?", json_schema_extra={"format": "date"})


class Place(BaseModel):
    city: str


class Pessoa(BaseModel):
    nome: str
    idade: int


class Item(BaseModel):
    product: str
    quantity: int
    price: float | None


class Order(BaseModel):
    items: list[Item]


class People(BaseModel):
    people: list[Person]


class Guest(BaseModel):
    name: str
    age: int | None


def parsed(sdk, shape, *messages, **options):
    reply = sdk.chat.completions.parse(model="any", messages=messages, response_format=shape, **options)
    return reply.choices[0].message


def test_langchain_with_its_defaults(client):
    model = ChatOpenAI(model="gpt-4o", base_url=str(client.base_url.join("/v1")), api_key="unused")
    assert model.with_structured_output(Person).invoke(JOHN) == Person(name="John Smith", age=34, email=None)


@pytest.mark.parametrize(
    ("shape", "text"),
    [
        (Person, "John Smith bought 3 apples"),
        (Person, "Lucy scored 19 points"),
        (Pessoa, "João comprou 3 maçãs"),
        (People, "Ann bought 3 apples and Bob ate 2 pears"),
        (Place, "hello"),
        (Place, "banana"),
    ],
)
def test_a_value_that_the_text_lacks_is_not_made_of_its_other_words(sdk, shape, text):
    message = parsed(sdk, shape, user(text))
    assert (message.parsed, bool(message.refusal)) == (None, True)


def test_what_the_text_states_is_found_among_other_things(sdk):
    assert parsed(sdk, Guest, user("Peter has 2 kids and is 45 years old")).parsed == Guest(name="Peter", age=45)
    assert parsed(sdk, Guest, user("Ann lives at 12 Baker Street")).parsed == Guest(name="Ann", age=None)
    assert parsed(sdk, Place, user("The conference is in Berlin next spring")).parsed == Place(city="Berlin")
    order = parsed(sdk, Order, user("Order 3 chairs and 2 desks")).parsed
    assert [tuple(dict(one).values()) for one in order.items] == [("chairs", 3, None), ("desks", 2, None)]


def test_a_schema_that_comes_as_a_named_tool(client):
    model = ChatOpenAI(model="gpt-4o", base_url=str(client.base_url.join("/v1")), api_key="unused")
    extractor = model.with_structured_output(Pessoa, method="function_calling")
    assert extractor.invoke("Maria Souza tem 42 anos") == Pessoa(nome="Maria Souza", idade=42)
    assert extractor.invoke("João comprou 3 maçãs") is None


def test_a_value_is_never_taken_from_an_earlier_text(sdk):
    first = parsed(sdk, Person, user(JOHN))
    second = parsed(
        sdk, Person, user(JOHN), {"role": "assistant", "content": first.content}, user("Ann lives in Paris.")
    )
    assert (first.parsed.age, second.parsed, second.content, "age" in second.refusal.lower()) == (34, None, None, True)


@pytest.mark.parametrize(("shape", "text"), [(Day, "A entrega é em março de 2030"), (Person, "The weather is nice")])
def test_what_the_text_does_not_settle_is_a_refusal_in_a_stream_too(sdk, shape, text):
    with sdk.chat.completions.stream(model="any", messages=[user(text)], response_format=shape) as stream:
        message = stream.get_final_completion().choices[0].message
    assert (message.parsed, bool(message.refusal)) == (None, True)


def test_beside_tools_the_output_is_the_result_if_it_fits(sdk):
    class Saldo(BaseModel):
        saldo: int
        moeda: str | None

    shape = openai.pydantic_function_tool(Saldo)["function"]["parameters"]
    options = {
        "model": "any",
        "tools": [{"type": "function", "function": REPORT}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "saldo", "schema": shape}},
    }

    def send(*messages):
        return sdk.chat.completions.create(messages=messages, **options).choices[0].message

    def after(result):
        return send(user(APRIL), called, {"role": "tool", "tool_call_id": called.tool_calls[0].id, "content": result})

    called = send(user(APRIL))
    assert json.loads(after('{"saldo": 7, "mes": 4}').content) == {"saldo": 7, "moeda": None}
    assert json.loads(after(str({"saldo": 7})).content)["saldo"] == 7  # as the Agents SDK sends a dict
    assert [after(one).content for one in ('{"saldo": "alto"}', '{"mes": 4}', "7")] == [None] * 3
    assert "Para qual ano?" in send(user("Gere o relatório financeiro de abril")).refusal
