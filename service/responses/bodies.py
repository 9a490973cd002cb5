"""A request for a response, and the chat request that means the same. Options that steer generation are ignored."""

from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from despachante.service.chat.bodies import MODEL, ChatMessage, ChatRequest, FunctionCall, Part, ToolCall
from despachante.service.native.bodies import JsonBody
from despachante.service.web.refusals import BadRequest

CALLS, RESULTS = ("function_call", "custom_tool_call"), ("function_call_output", "custom_tool_call_output")
_AS_NAMED_HERE = {"messages": "input", "response_format": "text", "json_schema": "format"}


class Item(BaseModel):
    type: str | None = None
    role: Literal["user", "assistant", "system", "developer"] | None = None
    content: str | list[Part | str] | None = None
    call_id: str | None = None
    name: str | None = None
    arguments: Any = None  # text in a function's call; hosted tools' items have objects
    output: Any = None

    def message(self) -> ChatMessage | None:
        """None for another model's own items, such as its reasoning."""
        if self.type in CALLS:
            call = FunctionCall(name=self.name, arguments=self.arguments or "")
            return ChatMessage(role="assistant", tool_calls=[ToolCall(id=self.call_id, function=call)])
        if self.type in RESULTS:
            return ChatMessage(role="tool", content=self.output, tool_call_id=self.call_id, name=self.name)
        if self.type == "item_reference" or not (self.type or self.role):
            cure = "Send the item itself, or use `previous_response_id`."
            raise BadRequest("input", f"An item has no `role`, or is a reference to a stored one. {cure}")
        return ChatMessage(role=self.role, content=self.content) if self.type in (None, "message") else None


class Chosen(BaseModel):
    type: Literal["function", "custom"]
    name: str

    def in_chat(self) -> dict[str, Any]:
        return {"type": self.type, self.type: {"name": self.name}}


class Allowed(BaseModel):
    type: Literal["allowed_tools"]
    mode: Literal["auto", "required"] = "auto"
    tools: list[Chosen]

    def in_chat(self) -> dict[str, Any]:
        return {"type": self.type, self.type: {"mode": self.mode, "tools": [one.in_chat() for one in self.tools]}}


class Text(BaseModel):
    format: dict[str, Any] | None = None


class ResponseRequest(JsonBody):
    model: str = Field(MODEL, description="As in chat completions.")
    input: str | list[Item]
    instructions: str | None = None
    tools: list[dict[str, Any]] | None = None
    tool_choice: Literal["none", "auto", "required"] | Chosen | Allowed | None = None
    parallel_tool_calls: bool | None = None
    text: Text | None = None
    previous_response_id: str | None = None
    store: bool | None = Field(None, description="With false, the response can't be a `previous_response_id`.")
    stream: bool | None = None
    metadata: dict[str, str] | None = None
    background: bool | None = Field(None, description="Not supported.")
    conversation: Any = Field(None, description="Not supported.")
    prompt: Any = Field(None, description="Not supported.")

    @field_validator("tools", "tool_choice", mode="before")
    @classmethod
    def _not_hosted(cls, given: Any) -> Any:
        for one in given if isinstance(given, list) else [given]:
            kind = one.get("type", "function") if isinstance(one, dict) else "function"
            if kind not in ("function", "custom", "allowed_tools"):
                cure = "Send function tools, which your program runs."
                raise ValueError(f"This service has no hosted or built-in tools, such as {str(kind)[:40]!r}. {cure}")
        return given

    @field_validator("background", "conversation", "prompt")
    @classmethod
    def _not_supported(cls, given: Any) -> Any:
        if given:
            raise ValueError("It is not supported. Leave it out; to go on from a response, use `previous_response_id`.")
        return given

    def in_chat(self, earlier: list[ChatMessage]) -> ChatRequest:
        items = [Item(role="user", content=self.input)] if isinstance(self.input, str) else self.input
        told = [ChatMessage(role="system", content=self.instructions)] if self.instructions else []
        try:
            messages = [*told, *earlier, *filter(None, (item.message() for item in items))]
        except ValidationError as error:
            field = {"id": "call_id", "content": "output"}.get(name := str(error.errors()[0]["loc"][0]), name)
            raise BadRequest("input", f"An item's `{field}` is missing, or is of the wrong type.") from None
        form, choice = self.text.format if self.text else None, self.tool_choice
        body = {
            "model": self.model,
            "messages": [message.model_dump(exclude_none=True) for message in messages],
            "tools": self.tools,
            "tool_choice": choice.in_chat() if isinstance(choice, BaseModel) else choice,
            "parallel_tool_calls": self.parallel_tool_calls,
            "response_format": form and form | ({"json_schema": form} if form.get("type") == "json_schema" else {}),
        }
        try:
            return ChatRequest.model_validate(body)
        except ValidationError as error:
            first = error.errors()[0]
            field, *inner = [named_here(str(step)) for step in first["loc"]] or ["tool_choice"]
            problem = first["msg"].removeprefix("Value error, ")
            raise BadRequest(field, f"{'.'.join([field, *inner])}: {problem}") from None


def named_here(field: str) -> str:
    return _AS_NAMED_HERE.get(field, field)
