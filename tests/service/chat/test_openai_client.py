"""Programs written for OpenAI, with only `base_url` changed."""

import json

import jsonschema
import openai
import pytest
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel, Field

from despachante.languages import PHRASEBOOKS
from despachante.settings import load_settings
from despachante.store.opening import open_store
from tests.service.chat.samples import APRIL, HELLO, REPORT, SEOUL, TWO_REPORTS, WEATHER, documented, user, yes_to

CUSTOM = {"type": "custom", "custom": {"name": "python"}}


def tools(*functions):
    return [{"type": "function", "function": function} for function in functions]


def named(function):
    return {"type": "function", "function": {"name": function["name"]}}


def allowed(mode, *functions):
    return {"type": "allowed_tools", "allowed_tools": {"mode": mode, "tools": [named(one) for one in functions]}}


def arguments(choice):
    assert choice.finish_reason == "tool_calls", choice.message.content
    return [json.loads(call.function.arguments) for call in choice.message.tool_calls]


class Chat:
    def __init__(self, sdk, **options):
        self.sdk, self.options, self.messages = sdk, options, []

    def send(self, *messages):
        self.messages += messages
        [choice] = self.sdk.chat.completions.create(model="gpt-4o", messages=self.messages, **self.options).choices
        self.messages.append(choice.message)
        return choice

    def say(self, text):
        """Says yes where the service checks its reading."""
        choice = self.send(user(text))
        return self.send(user(yes)) if (yes := yes_to(choice.message.content)) else choice

    def give(self, choice, result):
        calls = choice.message.tool_calls
        return self.send(*({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)} for call in calls))


def test_a_call_and_then_a_final_message(sdk):
    chat = Chat(sdk, tools=tools(WEATHER, HELLO), temperature=0.7, frequency_penalty=1, max_tokens=1)
    chat.messages.append({"role": "system", "content": "You are a helpful assistant."})
    called = chat.say(SEOUL)
    assert (arguments(called), called.message.content) == ([{"location": "Seoul"}], None)
    assert called.message.tool_calls[0].function.name == "get_current_weather"
    final = chat.give(called, {"temperature": 12, "wind_speed": "5 km/h", "forecast": ["sunny", "windy"]})
    assert (final.finish_reason, final.message.tool_calls) == ("stop", None)
    assert final.message.content.splitlines() == [
        "get_current_weather (location: Seoul)",
        "- temperature: 12",
        "- wind speed: 5 km/h",
        "- forecast: sunny; windy",
    ]


def test_legacy_functions(sdk):
    chat = Chat(sdk, functions=[HELLO], function_call="auto")
    called = chat.say("내 이름은 홍길동이야. 인사해줘.")
    assert (called.finish_reason, called.message.tool_calls) == ("function_call", None), called.message.content
    assert json.loads(called.message.function_call.arguments) == {"name": "홍길동"}
    final = chat.send({"role": "function", "name": "hello_world", "content": "안녕하세요, 홍길동님!"})
    assert (final.finish_reason, final.message.content) == ("stop", "hello_world (name: 홍길동)\n안녕하세요, 홍길동님!")


def test_a_stream_adds_up_to_the_same_calls(sdk):
    request = {"model": "any", "messages": [user(TWO_REPORTS)], "tools": tools(REPORT), "tool_choice": "required"}
    with sdk.chat.completions.stream(**request, stream_options={"include_usage": True}) as stream:
        streamed = stream.get_final_completion()
    whole = sdk.chat.completions.create(**request)
    expected = [{"mes": 4, "ano": 2023}, {"mes": 5, "ano": 2024}]
    assert arguments(streamed.choices[0]) == arguments(whole.choices[0]) == expected
    assert len({call.id for call in streamed.choices[0].message.tool_calls}) == 2
    assert (streamed.model, streamed.usage) == ("any", whole.usage)
    assert whole.usage.total_tokens == whole.usage.prompt_tokens + whole.usage.completion_tokens > 0


def test_a_streamed_question_and_a_streamed_legacy_call(sdk):
    def stream(text):
        request = {"messages": [user(text)], "functions": [REPORT], "function_call": {"name": "relatorio"}}
        return [chunk.choices[0] for chunk in sdk.chat.completions.create(model="any", stream=True, **request)]

    *steps, last = stream("Gere o relatório financeiro de abril")
    assert (steps[0].delta.role, last.finish_reason) == ("assistant", "stop")
    assert "Para qual ano?" in "".join(step.delta.content for step in steps)
    *steps, last = stream("Gere o relatório financeiro de abril de 2023")
    assert (steps[0].delta.function_call.name, last.finish_reason) == ("relatorio", "function_call")
    assert json.loads("".join(step.delta.function_call.arguments for step in steps)) == {"mes": 4, "ano": 2023}


@pytest.mark.parametrize("choice", ["auto", "required", named(REPORT)], ids=["auto", "required", "named"])
def test_missing_values_are_asked_for_and_the_call_is_not_repeated(sdk, choice):
    chat = Chat(sdk, tools=tools(REPORT, WEATHER), tool_choice=choice)
    assert "Para qual mês?" in chat.say([{"type": "text", "text": "Gere o relatório financeiro"}]).message.content
    assert "Para qual ano?" in chat.say("abril").message.content
    called = chat.say("2023")
    assert arguments(called) == [{"mes": 4, "ano": 2023}]
    assert chat.give(called, {"saldo": 10}).finish_reason == "stop"
    assert arguments(chat.say("e de maio?")) == [{"mes": 5, "ano": 2023}]


@pytest.mark.parametrize("choice", ["auto", "required", named(REPORT)], ids=["auto", "required", "named"])
@pytest.mark.parametrize("keeps_calls", [True, False])
def test_a_correction_after_a_call_is_shown_first(sdk, choice, keeps_calls):
    chat = Chat(sdk, tools=tools(REPORT), tool_choice=choice)
    chat.give(chat.say("Gere o relatório financeiro de abril de 2023"), {"saldo": 10})
    if not keeps_calls:
        del chat.messages[-3:-1]
    ran = chat.messages
    for correction in ("2024", "não, gere o relatório financeiro de abril de 2024", "não, 2024"):
        chat.messages = list(ran)
        shown = chat.send(user(correction))
        assert (shown.finish_reason, "não será desfeita" in (shown.message.content or "")) == ("stop", True)
    assert arguments(chat.send(user("sim"))) == [{"mes": 4, "ano": 2024}]


def test_one_call_at_a_time(sdk):
    chat = Chat(sdk, tools=tools(REPORT), tool_choice="required", parallel_tool_calls=False)
    first = chat.say(TWO_REPORTS)
    second = chat.give(first, {"saldo": 1})
    assert (arguments(first), arguments(second)) == ([{"mes": 4, "ano": 2023}], [{"mes": 5, "ano": 2024}])
    final = chat.give(second, {"saldo": 2}).message.content
    assert final == "relatorio (mes: 4, ano: 2023)\n- saldo: 1\n\nrelatorio (mes: 5, ano: 2024)\n- saldo: 2"


DAY = {"type": "string", "format": "date", "description": "Para qual data?"}
AGENDA = {
    "name": "agenda",
    "description": "Mostra a agenda de um dia",
    "parameters": {"type": "object", "properties": {"data": DAY}, "required": ["data"]},
}
DOUBTFUL = "Mostre a agenda de março de 2030"  # a whole month, where one day is wanted


def test_a_doubt_waits_for_a_yes_unless_the_call_is_forced(sdk):
    for answer, reason in (("sim", "tool_calls"), ("não", "stop")):
        chat = Chat(sdk, tools=tools(AGENDA))
        shown = chat.send(user(DOUBTFUL)).message.content
        assert yes_to(shown) == "sim"
        assert PHRASEBOOKS["pt"].simulated not in shown  # the client will really run it
        assert chat.send(user(answer)).finish_reason == reason
    assert arguments(Chat(sdk, tools=tools(AGENDA), tool_choice="required").send(user(DOUBTFUL)))


def test_a_yes_counts_only_for_the_call_that_the_history_shows(sdk):
    chat = Chat(sdk, tools=tools(AGENDA))
    again = chat.send(user(DOUBTFUL), {"role": "assistant", "content": "Quer saber as horas?"}, user("sim"))
    assert (again.finish_reason, "03/2030" in again.message.content) == ("stop", True)
    assert arguments(chat.send(user("sim")))[0]["data"].startswith("2030-03")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Me conte uma piada sobre gatos", {"tools": tools(REPORT)}),
        ("Gere o relatório financeiro de abril de 2023", {"tools": tools(REPORT), "tool_choice": "none"}),
        ("Gere o relatório financeiro de abril de 2023", {}),  # the service's own catalog is not on offer
    ],
)
def test_no_call_is_a_message(sdk, text, options):
    choice = Chat(sdk, **options).send(user(text))
    assert (choice.finish_reason, choice.message.tool_calls, bool(choice.message.content)) == ("stop", None, True)


def test_strict_tools_get_null_for_what_was_not_said(sdk):
    class Relatorio(BaseModel):
        """Gera o relatório financeiro de um ano"""

        ano: int = Field(description="Para qual ano?")
        email: str | None = Field(description="Enviar para qual e-mail?")

    tool = openai.pydantic_function_tool(Relatorio)
    request = {"messages": [user("Gere o relatório financeiro de 2023")], "tools": [tool], "tool_choice": "required"}
    [call] = sdk.chat.completions.parse(model="any", **request).choices[0].message.tool_calls
    assert call.function.parsed_arguments == Relatorio(ano=2023, email=None)


def test_a_rule_between_fields_holds(sdk):
    schema = REPORT["parameters"] | {"required": [], "dependentRequired": {"mes": ["ano"]}}
    options = {"tools": tools(REPORT | {"parameters": schema}), "tool_choice": named(REPORT)}
    assert "Para qual ano?" in Chat(sdk, **options).say("Gere o relatório financeiro de abril").message.content
    [given] = arguments(Chat(sdk, **options).say("Gere o relatório financeiro de abril de 2023"))
    jsonschema.validate(given, schema)


def test_only_an_allowed_tool_is_called(sdk):
    def asked(*functions):
        return Chat(sdk, tools=tools(REPORT, WEATHER), tool_choice=allowed("auto", *functions)).say(APRIL)

    assert (arguments(asked(REPORT)), asked(WEATHER).message.tool_calls) == ([{"mes": 4, "ano": 2023}], None)


def test_a_custom_tool_and_its_earlier_call_are_passed_over(sdk):
    chat = Chat(sdk, tools=[CUSTOM, *tools(REPORT)])
    called = {
        "role": "assistant",
        "tool_calls": [{"id": "1", "type": "custom", "custom": {"name": "python", "input": "1"}}],
    }
    chat.send(user("Rode 1"), called, {"role": "tool", "tool_call_id": "1", "content": "1"})
    assert arguments(chat.say(APRIL)) == [{"mes": 4, "ano": 2023}]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([APRIL, "Thanks in advance"], [(4, 2023)]),
        (["Gere o relatório financeiro", "de abril de 2023"], [(4, 2023)]),
        ([APRIL, "Gere o relatório financeiro de maio de 2024"], [(4, 2023), (5, 2024)]),
    ],
)
def test_user_messages_in_a_row_are_all_read(sdk, texts, expected):
    called = Chat(sdk, tools=tools(REPORT), tool_choice="required").send(*map(user, texts))
    assert [(one["mes"], one["ano"]) for one in arguments(called)] == expected


def test_a_model_is_found_by_its_id(sdk):
    assert [sdk.models.retrieve(one.id) for one in sdk.models.list()] == sdk.models.list().data
    assert refused(sdk.models.retrieve, "some/other") == (404, "model_not_found")


def test_the_documented_examples(client, capsys):
    exec(documented("openai.md", client), {"__name__": __name__})
    called, parsed = capsys.readouterr().out.splitlines()
    assert ('{"location": "Seoul"}' in called, parsed) == (True, "name='John Smith' age=34")


UNANSWERED = {"role": "assistant", "tool_calls": [{"id": k, "function": {"name": "a", "arguments": ""}} for k in "12"]}


@pytest.mark.parametrize(
    ("request_", "code", "cause"),
    [
        ({"messages": []}, 400, "messages"),
        ({"messages": [{"role": "robot"}]}, 400, "messages.0.role"),
        ({"messages": [{"role": "system", "content": "oi"}]}, 400, "last message"),
        ({"messages": [user("oi"), UNANSWERED, {"role": "tool", "tool_call_id": "1"}]}, 400, "'2' has no result"),
        ({"tool_choice": named(HELLO)}, 400, "hello_world"),
        ({"tools": [], "tool_choice": "required"}, 400, "no `tools`"),
        ({"tool_choice": allowed("auto", HELLO)}, 400, "hello_world"),
        ({"tool_choice": allowed("required")}, 400, "no `tools`"),
        ({"tools": [CUSTOM], "tool_choice": CUSTOM}, 400, "custom tool"),
        ({"response_format": {"type": "json_schema", "json_schema": {"name": "a"}}}, 400, "schema"),
        ({"functions": [HELLO]}, 400, "not both"),
        ({"response_format": {"type": "json_object"}}, 400, "response_format"),
        ({"messages": [user(None)]}, 422, "empty"),
        ({"messages": [user("a" * 8001)]}, 422, "8,000"),
        ({"tools": [{"type": "web_search"}]}, 422, "web_search"),
    ],
)
def test_errors_have_openais_shape(sdk, request_, code, cause):
    with pytest.raises(openai.APIStatusError) as raised:
        sdk.chat.completions.create(**{"model": "any", "messages": [user("oi")], "tools": tools(REPORT)} | request_)
    assert (raised.value.status_code, raised.value.type) == (code, "invalid_request_error")
    assert cause in raised.value.body["message"]


def refused(attempt, *given):
    with pytest.raises(openai.APIStatusError) as raised:
        attempt(*given)
    return raised.value.status_code, raised.value.code or raised.value.type


def test_keys_and_limits_hold_here_too(serving, shared_models, data_dir):
    with serving(data_dir=data_dir, requests_per_minute=2, max_body_bytes=500) as client:
        with open_store(load_settings()) as store:
            key = store.keys.create("ana", [], {})[1]
        sdk = openai.OpenAI(base_url=str(client.base_url.join("/v1")), api_key=key, max_retries=0)
        stranger = sdk.with_options(api_key="wrong")
        assert refused(stranger.models.list) == (401, "invalid_api_key")
        assert refused(Chat(stranger).send, user("oi")) == (401, "invalid_api_key")
        assert refused(Chat(sdk).send, user("oi" * 500)) == (413, "invalid_request_error")
        assert refused(sdk.files.list) == (404, "invalid_request_error")
        assert [[model.id for model in sdk.models.list()] for _ in range(2)] == [
            ["despachante", "despachante-agent"]
        ] * 2
        assert refused(sdk.models.list) == (429, "rate_limit_exceeded")


@pytest.mark.parametrize("streaming", [False, True])
def test_a_langchain_agent_with_memory(client, streaming):
    ran = []

    def relatorio(mes: int, ano: int) -> dict:
        """Gera o relatório financeiro de um mês"""
        ran.append((mes, ano))
        return {"saldo": 100 * mes}

    model = ChatOpenAI(model="gpt-4o", base_url=str(client.base_url.join("/v1")), api_key="unused", streaming=streaming)
    agent = create_agent(model, [relatorio], system_prompt="Seja breve.", checkpointer=InMemorySaver())

    def say(text):
        answer = agent.invoke({"messages": [user(text)]}, {"configurable": {"thread_id": "1"}})["messages"][-1].text
        return say(yes) if text != "sim" and (yes := yes_to(answer)) else answer

    assert ("ano" in say("Gere o relatório financeiro de abril"), ran) == (True, [])
    assert say("2023").endswith("- saldo: 400")
    assert say("e de maio?").endswith("- saldo: 500")
    assert ran == [(4, 2023), (5, 2023)]


def test_a_memory_that_keeps_only_the_words(sdk):
    final = {"role": "assistant", "content": "relatorio (mes: 4, ano: 2023)\n- saldo: 1"}
    chat = Chat(sdk, tools=tools(REPORT))
    chat.messages += [user("Gere o relatório financeiro de abril de 2023"), final] * 200
    assert arguments(chat.say("Gere o relatório financeiro de maio de 2024")) == [{"mes": 5, "ano": 2024}]
