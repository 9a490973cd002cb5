"""The JSON that the routes take and give."""

import json
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from despachante.agents.command import check_command
from despachante.agents.conversation import Choice, Message, Result, ShownCall, Status
from despachante.languages import CODES
from despachante.tools.tool import Requirement, Tool
from despachante.tools.transports.masking import is_hidden

YEARS = range(1900, 2201)  # leaves date arithmetic room on both sides


def _check_now(now: datetime) -> datetime:
    if now.year not in YEARS:
        raise ValueError(f"The year is {now.year}, and must be from {YEARS[0]} to {YEARS[-1]}.")
    return now


CommandText = Annotated[str, AfterValidator(check_command)]
Now = Annotated[datetime, AfterValidator(_check_now)]
Locale = Annotated[str, Field(pattern=rf"^(?i:{'|'.join(CODES)})([-_]\w+)*$")]


class JsonBody(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _strict_json(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            raise ValueError("Send a JSON object, with Content-Type: application/json.")
        try:  # Python's parser lets through what no reply could carry
            json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
        except UnicodeError:
            raise ValueError("The request is not valid Unicode text. Send it as UTF-8.") from None
        except (ValueError, RecursionError):
            raise ValueError("The request holds NaN, an infinite number or too deep a nesting.") from None
        return body


class _Request(JsonBody):
    tool: str | None = Field(None, description="Skips routing.")
    now: Now | None = Field(None, description="Fixes the clock. Without an offset, it is the service's local time.")
    locale: Locale | None = None
    look_up: bool = Field(False, description="Where nothing else is sent, lets names be looked up in the systems.")

    def message(self) -> Message:
        return Message(**{name: value for name, value in self if name not in ("tools", "conversation")})


class InterpretRequest(_Request):
    command: CommandText
    tools: list[Any] | None = Field(None, description="In OpenAI's format. Replaces the catalog for this request.")


class CommandRequest(_Request):
    model_config = ConfigDict(extra="forbid")  # this route acts, so it ignores nothing that it was told

    command: CommandText | None = None
    conversation: str | None = None
    arguments: dict[str, Any] | None = Field(None, description="Edits the waiting call; null removes a value.")
    confirm: str | None = Field(None, description="The `pending` of the last reply.")
    call: int | None = Field(None, description="Which of the last reply's calls `arguments` edits, from 0.")
    choice: int | None = Field(None, ge=0, description="One of the last reply's `choices`, from 0.")
    more: bool = Field(False, description="Asks for the next rows, after a reply with `more`.")
    hold: bool = Field(False, description="Runs no call: those that would have run wait for a confirmation.")
    dry_run: bool = Field(False, description="Sends nothing: the turn ends in `ready` where it would have sent.")

    @model_validator(mode="after")
    def _one_message(self) -> Self:
        kinds = ("command", "tool", "arguments", "confirm", "choice")
        given = {name for name in kinds if getattr(self, name) is not None} | ({"more"} if self.more else set())
        if not given or (len(given) > 1 and given != {"command", "tool"}):
            raise ValueError(
                "Send one of `command`, `tool`, `arguments`, `confirm`, `choice` or `more`, or `command` with `tool`."
            )
        if self.call is not None and self.arguments is None:
            raise ValueError("`call` goes with `arguments`.")
        if self.command is None and self.conversation is None:
            raise ValueError(f"`{given.pop()}` needs the `conversation` that it belongs to.")
        return self


class InterpretReply(BaseModel):
    status: Status
    calls: list[ShownCall]
    message: str
    language: str
    trace: dict[str, Any]
    suggestions: list[str] = Field(description="With `no_tool`: the names of tools that may have been meant.")
    examples: list[str] = Field(description="Commands to try, after a greeting or a call for help.")


class ListedRequirement(BaseModel):
    name: str = Field(description="Dotted for a nested field.")
    label: str
    question: str
    type: str
    required: bool
    many: bool = Field(description="The value is a list of `type`.")
    options: list[Any]
    option_names: list[str] = Field(description="For each option, its first synonym, or nothing.")
    json_schema: dict[str, Any] = Field(serialization_alias="schema")
    sensitive: bool
    secret: bool = Field(description="A password or a token, which a page should not show.")
    from_caller: bool = Field(description="Filled from the caller's identity, and can't be edited.")
    from_record: bool = Field(description="Filled from the record that another requirement names.")
    entity: str | None = Field(description="The kind of record that it takes, by name or by id.")
    items: list["ListedRequirement"] = Field(description="The fields of one item, in a list of objects.")

    @classmethod
    def of(cls, one: Requirement) -> Self:
        listed = {"options": [option.value for option in one.options], "json_schema": one.schema}
        listed |= {"option_names": [next(iter(option.synonyms), "") for option in one.options]}
        listed |= {"items": [cls.of(field) for field in one.items]}
        flags = {"sensitive": one.sensitive, "secret": is_hidden(one), "from_caller": bool(one.from_caller)}
        flags |= {"from_record": bool(one.from_record)}
        return cls(**vars(one) | listed | flags | {"entity": one.entity and one.entity.name})


class ListedTool(BaseModel):
    name: str
    title: str
    description: str
    effect: Literal["read", "write"]
    simulated: bool
    keywords: list[str]
    examples: list[str]
    parameters: dict[str, Any] = Field(description="JSON Schema of the arguments.")
    requirements: list[ListedRequirement]

    @classmethod
    def of(cls, tool: Tool) -> Self:
        requirements = [ListedRequirement.of(one) for one in tool.requirements]
        return cls(**vars(tool) | {"requirements": requirements}, simulated=tool.simulated, parameters=tool.schema)


class CommandReply(InterpretReply):
    conversation: str
    results: list[Result]
    repeated: bool = Field(description="The confirmation had already run: `results` are from then, with no `data`.")
    pending: str | None
    remarks: list[str] = Field(description="The lines of `message` that come before the waiting calls.")
    choices: list[Choice] = Field(description="What `message` asks to choose from. Answer with `choice`, or in words.")
    more: bool = Field(description="The last read has further rows.")
    tools: list[ListedTool] = Field(description="Those of the calls, their rivals, and the suggestions.")


class ListedCaller(BaseModel):
    name: str
    roles: list[str] | None = Field(description="Null for the operator, who may use every tool.")


class ToolList(BaseModel):
    caller: ListedCaller
    tools: list[ListedTool]
