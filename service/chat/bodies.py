"""A chat completion request. Options that only steer generation are accepted and ignored."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from despachante.service.native.bodies import JsonBody

MODEL = "despachante"


class Part(BaseModel):
    type: str
    text: str | None = None


class FunctionCall(BaseModel):
    name: str
    arguments: str


class ToolCall(BaseModel):
    id: str
    type: Literal["function"] = "function"
    function: FunctionCall


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part | str] | None = None
    name: str | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None
    function_call: FunctionCall | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [self.content or ""]
        return "\n".join(filter(None, (part if isinstance(part, str) else part.text for part in parts)))


class Named(BaseModel):
    name: str


class NamedTool(BaseModel):
    type: Literal["function"] = "function"
    function: Named


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ResponseFormat(BaseModel):
    type: str = "text"


class ChatRequest(JsonBody):
    model: str = Field(MODEL, description="Any name.")
    messages: list[ChatMessage] = Field(min_length=1, max_length=10_000)
    tools: list[Any] | None = None
    tool_choice: Literal["none", "auto", "required"] | NamedTool | None = None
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
        if self.forced and not (self.tools or self.functions):
            raise ValueError("The request forces a call, and has no `tools`.")
        if self.response_format and self.response_format.type != "text":
            raise ValueError("This service generates nothing, so it has no `response_format`. Force a tool instead.")
        return self

    @property
    def choice(self) -> str | Named:
        choice = self.tool_choice or self.function_call or "auto"
        return choice.function if isinstance(choice, NamedTool) else choice

    @property
    def forced(self) -> bool:
        return self.choice not in ("none", "auto")

    @property
    def one_at_a_time(self) -> bool:
        return bool(self.functions) or self.parallel_tool_calls is False
