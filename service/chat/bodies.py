"""A chat completion request, and its answer. Options that only steer generation are accepted and ignored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from despachante.agents.conversation import ShownCall
from despachante.service.native.bodies import JsonBody

MODEL, AGENT_MODEL = "despachante", "despachante-agent"
OUTPUT_TOOL = "final_result"  # through which pydantic-ai asks for structured output


class Part(BaseModel):
    type: str
    text: str | None = None
    refusal: str | None = None


class Named(BaseModel):
    name: str


class FunctionCall(BaseModel):
    name: str
    arguments: str


class ToolCall(BaseModel):
    id: str
    type: Literal["function"] = "function"
    function: FunctionCall


class CustomCall(BaseModel):
    id: str
    type: Literal["custom"]
    custom: Named


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part | str] | None = None
    refusal: str | None = None
    name: str | None = None
    tool_calls: list[ToolCall | CustomCall] | None = None
    tool_call_id: str | None = None
    function_call: FunctionCall | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [self.content or ""]
        texts = (part if isinstance(part, str) else part.text or part.refusal for part in parts)
        return "\n".join(filter(None, [*texts, self.refusal]))


class NamedTool(BaseModel):
    type: Literal["function"] = "function"
    function: Named


class CustomTool(BaseModel):
    type: Literal["custom"]


class Allowed(BaseModel):
    mode: Literal["auto", "required"] = "auto"
    tools: list[NamedTool | CustomTool]


class AllowedTools(BaseModel):
    type: Literal["allowed_tools"]
    allowed_tools: Allowed


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class JsonSchema(BaseModel):
    name: str = Field(pattern=r"\S")
    description: str | None = None
    rules: dict[str, Any] = Field(alias="schema")


class ResponseFormat(BaseModel):
    type: str = "text"
    json_schema: JsonSchema | None = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.type != "text" and not (self.type == "json_schema" and self.json_schema):
            raise ValueError("This service generates nothing, and extracts only into a `json_schema`. Send one.")
        return self


class ChatRequest(JsonBody):
    model: str = Field(MODEL, description=f"`{AGENT_MODEL}` talks to the catalog. Any other name calls `tools`.")
    messages: list[ChatMessage] = Field(min_length=1, max_length=10_000)
    tools: list[Any] | None = None
    tool_choice: Literal["none", "auto", "required"] | NamedTool | AllowedTools | CustomTool | None = None
    parallel_tool_calls: bool | None = None
    functions: list[Any] | None = Field(None, description="The legacy form of `tools`.")
    function_call: Literal["none", "auto"] | Named | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    response_format: ResponseFormat | None = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.tools and self.functions:
            raise ValueError("Send `tools` or the legacy `functions`, not both.")
        if isinstance(self.tool_choice, CustomTool):
            raise ValueError("A custom tool takes generated text, so it can't be forced. Name a function tool.")
        if self.forced and (not self.function_tools or self.allowed == []):
            raise ValueError("The request forces a call, and has no `tools` of type function to call.")
        return self

    @property
    def function_tools(self) -> list[Any]:
        """A custom tool takes generated text, and is never called."""
        given = self.tools or self.functions or []
        return [tool for tool in given if not (isinstance(tool, dict) and tool.get("type") == "custom")]

    @property
    def allowed(self) -> list[str] | None:
        if not isinstance(self.tool_choice, AllowedTools):
            return None
        return [one.function.name for one in self.tool_choice.allowed_tools.tools if isinstance(one, NamedTool)]

    @property
    def output_schema(self) -> JsonSchema | None:
        wanted = self.response_format
        return wanted.json_schema if wanted and wanted.type == "json_schema" else None

    @property
    def choice(self) -> str | Named:
        if isinstance(self.tool_choice, AllowedTools):
            return self.tool_choice.allowed_tools.mode
        if isinstance(self.tool_choice, NamedTool):
            return self.tool_choice.function
        return self.tool_choice if isinstance(self.tool_choice, str) else self.function_call or "auto"

    @property
    def forced(self) -> bool:
        return self.choice not in ("none", "auto")

    @property
    def one_at_a_time(self) -> bool:
        return bool(self.functions) or self.parallel_tool_calls is False

    def without_output_tool(self) -> Self | None:
        """The same request with that tool's schema as its `response_format`, if it must end in that tool."""
        for tool in (self.tools or ()) if self.choice in ("required", Named(name=OUTPUT_TOOL)) else ():
            function = tool.get("function", tool) if isinstance(tool, dict) else None
            named = isinstance(function, dict) and function.get("name") == OUTPUT_TOOL
            if function and named and isinstance(rules := function.get("parameters"), dict):
                schema = JsonSchema(name=str(rules.get("title", "")).strip() or OUTPUT_TOOL, schema=rules)
                others = [one for one in self.tools or () if one is not tool and self.choice == "required"]
                wanted = ResponseFormat(type="json_schema", json_schema=schema)
                return self.model_copy(update={"tools": others, "tool_choice": None, "response_format": wanted})
        return None


@dataclass(frozen=True)
class Answer:
    status: str
    text: str = ""
    calls: Sequence[ShownCall] = ()
    refused: bool = False  # `text` stands in place of the JSON that was asked for
