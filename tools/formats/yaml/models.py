"""The keys of a YAML catalog. They check a file, and give the JSON Schema that editors use."""

from collections.abc import Callable, Collection
from functools import cache, partial
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, Field, PlainValidator, ValidationError, model_validator

from despachante.tools.errors import CatalogError
from despachante.tools.formats.parsing import typed
from despachante.tools.formats.yaml import scalars
from despachante.tools.formats.yaml.scalars import Environment, items, mapping, suggest, text, within
from despachante.tools.schemas.normalize import MAX_DEPTH, Schema
from despachante.tools.schemas.rules import exact
from despachante.tools.sentence import check_template
from despachante.tools.tool import Location
from despachante.tools.transports.request import Encoding
from despachante.values import TYPES

SENT_AS = {"text": "string", "integer": "integer", "number": "number"}
SEPARATORS = {"comma": ",", "space": " ", "pipe": "|", "tab": "\t"}
TOO_DEEP = ("the fields nest too deep", f"Keep within {MAX_DEPTH} levels.")
_PROBLEMS = {"missing": ("missing or empty", "Give it a value."), "recursion_loop": TOO_DEEP}  # by pydantic's name


def _read_by(read: Callable[[Any, Any], Any], shown: Any) -> PlainValidator:
    """`shown` is what an editor accepts, to whose YAML parser an unquoted 007 is a number."""
    return PlainValidator(lambda value, info: read(value, info.context), json_schema_input_type=shown)


def _unread(shown: Any) -> PlainValidator:
    """For a value that is read later, because how it is read depends on others."""
    return _read_by(lambda value, _: value, shown)


def _one_of(choices: Collection[str], *, or_list: bool = False) -> PlainValidator:
    shown: Any = Literal[tuple(choices)] | Annotated[str, Field(pattern=r"\$\{")]
    return _read_by(partial(scalars.choice, choices=choices), shown | list[shown] if or_list else shown)


_Scalar = str | float | bool
_Scalars = _Scalar | list[_Scalar] | None
Text = Annotated[str, _read_by(text, _Scalar)]
Unfilled = Annotated[str, _unread(_Scalar)]  # its variables may be secrets, and are noted as they are filled in
Names = Annotated[tuple[str, ...], _read_by(scalars.names, _Scalars)]
Flag = Annotated[bool, _read_by(scalars.flag, bool | str)]
Number = Annotated[int | float, _read_by(scalars.number, float | Annotated[str, Field(pattern=r"\$\{|[0-9]")])]
Effect = Annotated[Literal["read", "write"], _one_of(("read", "write"))]
_MAPPING = BeforeValidator(mapping)


class Model(BaseModel, extra="forbid", defer_build=True):
    @classmethod
    def read(cls, written: Any, environment: Environment) -> Self:
        try:
            return cls.model_validate(written, context=environment)
        except ValidationError as invalid:
            first = invalid.errors()[0]
        with within(*(key for key in first["loc"] if isinstance(key, str))):
            raise CatalogError(*_PROBLEMS[first["type"]]) if first["type"] in _PROBLEMS else first["ctx"]["error"]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, written: Any) -> dict[str, Any]:
        given = _allow(written, _keys(cls))
        # An empty key counts as absent, except where that would lift a restriction.
        return {key: value for key, value in given.items() if value is not None or key == "from_caller"}


@cache
def _keys(model: type[Model]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def _allow(written: Any, keys: Collection[str]) -> dict[str, Any]:
    for key, value in (given := mapping(written)).items():
        if key not in keys:
            # `{question: Mês, por favor}` makes a key of what follows the comma.
            comma = " Quote text that has a comma." if value is None else ""
            raise CatalogError("unknown key", suggest(key, keys) + comma, field=key)
    return given


_SENT_IN = Field("header", alias="in", description="Where the credentials go.")


class Bearer(Model):
    type: Literal["bearer"] = Field(description="A fixed token.")
    token: Text = Field(description="Keep it in a ${VARIABLE}.")


class Caller(Model):
    type: Literal["caller"] = Field(description="The caller's own JWT goes as the bearer token.")


class Basic(Model):
    type: Literal["basic"] = Field(description="HTTP Basic.")
    username: Text = Field(description="The system's user.")
    password: Text = Field("", description="Keep it in a ${VARIABLE}.")


class ApiKey(Model):
    type: Literal["api_key"] = Field(description="A key, sent under `name`.")
    name: Text = Field(description="Of the header, the query parameter or the cookie.")
    key: Text = Field(description="Keep it in a ${VARIABLE}.")
    location: Annotated[str, _one_of(("header", "query", "cookie"))] = _SENT_IN


class OAuth2(Model):
    type: Literal["oauth2"] = Field(description="Client credentials.")
    token_url: Text = Field(description="An address, or a path on the system.")
    client_id: Text = Field(description="As the OAuth2 server issued it.")
    client_secret: Text = Field(description="Keep it in a ${VARIABLE}.")
    scopes: Names = Field((), description="Asked for with the token.")
    location: Annotated[str, _one_of(("header", "body"))] = _SENT_IN


Auth = Bearer | Caller | Basic | ApiKey | OAuth2
_SCHEMES = {get_args(model.model_fields["type"].annotation)[0]: model for model in get_args(Auth)}


def _auth(written: Any, environment: Environment) -> Any:
    given = mapping(written)
    with within("type"):
        kind = scalars.choice(given.get("type"), environment, _SCHEMES)
    return _SCHEMES[kind].read(given | {"type": kind}, environment)


Auths = Annotated[list[Auth], _read_by(lambda all_, env: [_auth(one, env) for one in items(all_)], Auth | list[Auth])]
_WhenUnset = Annotated[str, _one_of(("error", "off", "refuse"))]


class System(Model):
    base_url: Unfilled = Field(description="The address. Its query, if any, is sent with every call.")
    headers: Annotated[dict[str, Unfilled], _MAPPING] = Field({}, description="Sent with every call.")
    auth: Auths = Field([], description="One scheme, or a list of them.")
    when_unset: _WhenUnset = Field("error", description="On an unset variable: fail, drop the tools, or refuse calls.")


_Type = Annotated[str, _one_of(TYPES, or_list=True)]
_Options = Annotated[Any, _unread(list[_Scalar] | dict[str, _Scalars] | None)]
_Location = Annotated[Location, _one_of(get_args(Location))]
_SentAs = Annotated[str, _one_of(SENT_AS)]
_Separator = Annotated[str, _one_of(SEPARATORS)]


class Requirement(Model):
    question: Text | None = Field(None, description="What the reader looks for, and what the user is asked.")
    type: _Type = Field("text", description="What the value means. `[text]` is a list of text.")
    required: Flag = Field(False, description="Asked for when the command doesn't say it.")
    many: Flag = Field(False, alias="list", description="Takes several values.")
    options: _Options = Field(None, description="A list, or a mapping from each value to its synonyms.")
    open: Flag = Field(False, description="Allows other text than the named options.")
    default: Any = Field(None, description="Sent when the command has no value.")
    unit: Text | None = Field(None, description="What a number is converted to: percent, BRL, cent, second, kg.")
    minimum: Number | None = Field(None, description="The least number allowed.")
    maximum: Number | None = Field(None, description="The greatest number allowed.")
    above: Number | None = Field(None, description="The number must be greater than this.")
    below: Number | None = Field(None, description="The number must be less than this.")
    step: Number | None = Field(None, description="The number must be a multiple of this.")
    min_length: Number | None = Field(None, description="The fewest characters of text.")
    max_length: Number | None = Field(None, description="The most characters of text.")
    min_items: Number | None = Field(None, description="The fewest items of a list.")
    max_items: Number | None = Field(None, description="The most items of a list.")
    pattern: Text | None = Field(None, description="A regular expression that text must hold.")
    format: Annotated[Any, _unread(_Scalars)] = Field(None, description="Such as DD/MM/YYYY, uuid or alpha-3.")
    location: _Location | None = Field(None, alias="in", description="Where in the request the value goes.")
    sent_name: Text | None = Field(None, description="The name that the system expects, where it differs.")
    sent_as: _SentAs | None = Field(None, description="The JSON type to send, in place of the type's own.")
    separator: _Separator | None = Field(None, description="Joins a list into one value.")
    sensitive: Flag | None = Field(None, description="Masks the value in the audit.")
    secret: Flag | None = Field(None, description="A password or a token, which is masked in messages too.")
    from_caller: Text = Field("", description="The claim of the caller's identity that gives the value.")
    fields: "Requirements | None" = Field(None, description="Makes it an object, with requirements of its own.")

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, written: Any) -> dict[str, Any]:
        if isinstance(written, str):
            raise CatalogError("a requirement has keys", 'Write them like `{question: "...", type: text}`.')
        if (given := mapping(written)).get("fields") is not None:
            return _allow(given, ("fields", "required", "in", "sent_name"))
        if not isinstance(kinds := given.get("type"), list):
            return given
        if len(kinds) > 1:
            raise CatalogError("a list has one type", "Write it like `type: [text]`.", field="type")
        return given | {"type": "" if kinds == [None] else next(iter(kinds), None), "list": "true"}


Requirements = Annotated[dict[str, Requirement], BeforeValidator(mapping, dict[str, Requirement | None] | None)]


class Guarded(Model):
    effect: Effect | None = Field(None, description="A write is confirmed before it runs.")
    roles: Names = Field((), description="The roles that may use it.")

    @model_validator(mode="wrap")
    @classmethod
    def _has_roles(cls, written: Any, validate: Callable[[Any], Self]) -> Self:
        if not (model := validate(written)).roles and "roles" in mapping(written):
            cure = "List the roles, or remove the key."
            raise CatalogError("no roles would open the tool to everyone", cure, field="roles")
        return model


def _template(written: Any) -> str:
    """As written, so that "US${price}" names no variable, and no variable reaches an answer."""
    if not isinstance(written, str):
        raise CatalogError("expected text", "Put the sentence in quotes.")
    check_template(written.strip())
    return written.strip()


_Rules = Annotated[Schema, _read_by(lambda written, _: exact(typed(written)), Schema)]


class Tool(Guarded):
    name: Text = Field(description="Unique across all files.")
    description: Text = Field(description="What the tool does, in the words that people use.")
    keywords: Names = Field((), description="Further words for the router.")
    examples: Annotated[list[Text], BeforeValidator(items, _Scalars)] = Field([], description="Sample commands.")
    system: Text | None = Field(None, description="A name under `systems`. Optional when the file has only one.")
    request: Unfilled | None = Field(None, description="A method and a path, such as GET /orders/{id}.")
    requirements: Requirements = Field({}, description="The values that it needs, by the system's names for them.")
    rules: _Rules = Field({}, description="JSON Schema over the requirements, by name.")
    body_rules: _Rules = Field({}, description="JSON Schema over the body as it is sent.")
    body: Annotated[Encoding, _one_of(get_args(Encoding))] = Field("json", description="How the body is encoded.")
    reply: Annotated[str, _one_of(("json", "text"))] = Field("json", description="`text` accepts what is not JSON.")
    scopes: Annotated[Any, _unread(_Scalars)] = Field(None, description="OAuth2 scopes, in place of the system's.")
    mock: Annotated[Any, BeforeValidator(typed)] = Field(None, description="A reply to give in place of a call.")
    sentence: Annotated[str, BeforeValidator(_template)] = Field("", description="A template for the answer.")

    @model_validator(mode="before")
    @classmethod
    def _without_request(cls, written: Any) -> dict[str, Any]:
        """A tool that sends nothing has no use for `body` and `reply`, whatever they say."""
        given = mapping(written)
        return given if given.get("request") else given | {"body": None, "reply": None}


_Units = Annotated[dict[str, Annotated[dict[str, Text], _MAPPING]], _MAPPING]


class Include(Guarded):
    file: Text = Field(description="A catalog in any format, relative to this file.")
    only: Names = Field((), description="The names of the tools to take.")
    units: _Units = Field({}, description="Units, by tool and then by requirement.")
    tags: Names = Field((), description="For OpenAPI: the operations to take.")
    base_url: Unfilled | None = Field(None, description="For OpenAPI: the address to use.")
    system: Text | None = Field(None, description="For OpenAPI: the system whose address and credentials to use.")


class Document(Model, title="Despachante catalog"):
    """Tools, and the systems that they call. ${NAME} comes from the environment or .env."""

    format: Annotated[Any, _unread(Literal[1, "1"])] = Field(1, description="The version of this format.")
    systems: Annotated[dict[str, Any], BeforeValidator(mapping, dict[str, System])] = Field({}, description="By name.")
    tools: Annotated[Any, _unread(list[Tool] | None)] = Field(None, description="What a command can ask for.")
    include: Annotated[Any, _unread(list[Include | str] | Include | str | None)] = Field(
        None, description="Other files."
    )
