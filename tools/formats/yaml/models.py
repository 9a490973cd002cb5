"""The keys of a YAML catalog. They check a file, and give the JSON Schema that editors use."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from despachante.languages import LANGUAGES
from despachante.tools.errors import CatalogError
from despachante.tools.formats.parsing import typed
from despachante.tools.formats.yaml import scalars
from despachante.tools.formats.yaml.keys import (
    MAPPING,
    Effect,
    Flag,
    Model,
    Names,
    Number,
    Scalar,
    Scalars,
    Text,
    Unfilled,
    allow,
    one_of,
    read_by,
    unread,
)
from despachante.tools.formats.yaml.scalars import Environment, items, mapping, within
from despachante.tools.returns import PagedBy
from despachante.tools.schemas.normalize import Schema
from despachante.tools.schemas.rules import exact
from despachante.tools.sentence import check_template
from despachante.tools.tool import Location
from despachante.tools.transports.request import Encoding
from despachante.values import TYPES

SENT_AS = {"text": "string", "integer": "integer", "number": "number"}
SEPARATORS = {"comma": ",", "space": " ", "pipe": "|", "tab": "\t"}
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
    prefix: Text = Field("", description="A word that goes before the key, such as `token`, unless the key has it.")
    location: Annotated[str, one_of(("header", "query", "cookie"))] = _SENT_IN


class OAuth2(Model):
    type: Literal["oauth2"] = Field(description="Client credentials.")
    token_url: Text = Field(description="An address, or a path on the system.")
    client_id: Text = Field(description="As the OAuth2 server issued it.")
    client_secret: Text = Field(description="Keep it in a ${VARIABLE}.")
    scopes: Names = Field((), description="Asked for with the token.")
    audience: Text = Field("", description="The API that the token is for, where the server asks.")
    parameters: Annotated[dict[str, Text], MAPPING] = Field({}, description="Further fields of the token's request.")
    location: Annotated[str, one_of(("header", "body"))] = _SENT_IN


class Anonymous(Model):
    type: Literal["none"] = Field(description="No credentials. Under `one_of`, it makes the others optional.")


Auth = Bearer | Caller | Basic | ApiKey | OAuth2 | Anonymous
_SCHEMES = {get_args(model.model_fields["type"].annotation)[0]: model for model in get_args(Auth)}


def _auth(written: Any, environment: Environment) -> Any:
    given = mapping(written)
    with within("type"):
        kind = scalars.choice(given.get("type"), environment, _SCHEMES)
    return _SCHEMES[kind].read(given | {"type": kind}, environment)


class Alternatives(Model):
    choices: list[Auth | list[Auth]] = Field(alias="one_of", description="The first whose variables are set is used.")


def _auths(written: Any, environment: Environment) -> list[Any]:
    return [_auth(one, environment) for one in items(written)]


class Tls(Model):
    certificate: Text = Field("", description="The client certificate's file: PEM, or PKCS #12 (.p12, .pfx).")
    key: Text = Field("", description="The file of its private key, if it is apart.")
    password: Text = Field("", description="Of the key. Keep it in a ${VARIABLE}.")
    ca: Text = Field("", description="The file of a private certificate authority to trust.")


Auths = Annotated[list[Auth], read_by(_auths, Auth | list[Auth] | Alternatives)]
_WhenUnset = Annotated[str, one_of(("error", "off", "refuse"))]

_Texts = Annotated[dict[str, Text], MAPPING]
_Fixed = Annotated[dict[str, Any], MAPPING]
_SYSTEM_FIXED: Any = Field({}, description="Fixed values, for each of its tools that takes one of that name.")


class System(Model):
    base_url: Unfilled = Field(description="The address. Its query, if any, is sent with every call.")
    headers: Annotated[dict[str, Unfilled], MAPPING] = Field({}, description="Sent with every call.")
    auth: Auths = Field([], description="One scheme, a list of them, or `one_of` several.")
    tls: Tls | None = Field(None, description="A client certificate, and a private authority.")
    proxy: Text = Field("", description="The address of an HTTP proxy to go through.")
    when_unset: _WhenUnset = Field("error", description="On an unset variable: fail, drop the tools, or refuse calls.")
    fixed: _Fixed = _SYSTEM_FIXED


class McpSystem(Model):
    command: Unfilled | None = Field(None, description="The program of an MCP server that speaks over stdio.")
    args: Annotated[list[Unfilled], BeforeValidator(items, Scalars)] = Field([], description="Its arguments.")
    env: Annotated[dict[str, Unfilled], MAPPING] = Field({}, description="Its environment, besides PATH and HOME.")
    cwd: Text | None = Field(None, description="Its working folder.")
    url: Unfilled | None = Field(None, description="The address of an MCP server that speaks streamable HTTP.")
    headers: Annotated[dict[str, Unfilled], MAPPING] = Field({}, description="Sent with every request.")
    auth: Annotated[Any, unread(Bearer | Basic | ApiKey | OAuth2)] = Field(None, description="Credentials for `url`.")
    tls: Annotated[Any, unread(Tls)] = Field(None, description="A client certificate, and a private authority.")
    proxy: Unfilled | None = Field(None, description="The address of an HTTP proxy to go through.")
    when_unset: Annotated[str, one_of(("error", "off"))] = Field(
        "error", description="On an unset variable: fail, or drop the tools."
    )
    fixed: _Fixed = _SYSTEM_FIXED


_Type = Annotated[str, one_of(TYPES, or_list=True)]
_Options = Annotated[Any, unread(list[Scalar] | dict[str, Scalars] | None)]
_Location = Annotated[Location, one_of(get_args(Location))]
_SentAs = Annotated[str, one_of(SENT_AS)]
_Separator = Annotated[str, one_of(SEPARATORS)]


class Requirement(Model):
    question: Text | None = Field(None, description="What the reader looks for, and what the user is asked.")
    type: _Type = Field("text", description="What the value means. `[text]` is a list of text.")
    required: Flag = Field(False, description="Asked for when the command doesn't say it.")
    many: Flag = Field(False, alias="list", description="Takes several values.")
    options: _Options = Field(None, description="A list, or a mapping from each value to its synonyms.")
    open: Flag = Field(False, description="Allows other text than the named options.")
    nullable: Flag = Field(False, description="Sent as null when the command has no value, and never asked for.")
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
    format: Annotated[Any, unread(Scalars)] = Field(None, description="Such as DD/MM/YYYY, uuid or alpha-3.")
    location: _Location | None = Field(None, alias="in", description="Where in the request the value goes.")
    sent_name: Text | None = Field(None, description="The name that the system expects, where it differs.")
    sent_as: _SentAs | None = Field(None, description="The JSON type to send, in place of the type's own.")
    separator: _Separator | None = Field(None, description="Joins a list into one value.")
    sensitive: Flag | None = Field(None, description="Masks the value in the audit.")
    secret: Flag | None = Field(None, description="A password or a token, which is masked in messages too.")
    from_caller: Text = Field("", description="The claim of the caller's identity that gives the value.")
    label: Text = Field("", description="What staff see. The default is made from the question or the name.")
    entity: Text | None = Field(None, description="The kind of record that people name for this value.")
    entity_field: Text | None = Field(None, alias="field", description="The record's field to send, if not `value`.")
    given: _Texts = Field({}, description="For each thing that the entity's reads need, the requirement that gives it.")
    from_record: Text | None = Field(None, description="Another requirement and a field of its record: id.project.")
    filter: Text = Field(
        "", description="It is not sent, and keeps the reply's rows in which this field has its value."
    )
    fields: "Requirements | None" = Field(None, description="Makes it an object, with requirements of its own.")

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, written: Any) -> dict[str, Any]:
        if isinstance(written, str):
            raise CatalogError("a requirement has keys", 'Write them like `{question: "...", type: text}`.')
        if (given := mapping(written)).get("fields") is not None:
            of_a_list = ("question", "label", "min_items", "max_items") if "list" in given else ()
            return allow(given, ("fields", "required", "nullable", "in", "sent_name", "list", *of_a_list))
        if not isinstance(kinds := given.get("type"), list):
            return given
        if len(kinds) > 1:
            raise CatalogError("a list has one type", "Write it like `type: [text]`.", field="type")
        return given | {"type": "" if kinds == [None] else next(iter(kinds), None), "list": "true"}


Requirements = Annotated[dict[str, Requirement], BeforeValidator(mapping, dict[str, Requirement | None] | None)]


class Restricted(Model):
    roles: Names = Field((), description="The roles that may use it.")

    @model_validator(mode="wrap")
    @classmethod
    def _has_roles(cls, written: Any, validate: Callable[[Any], Self]) -> Self:
        if not (model := validate(written)).roles and "roles" in mapping(written):
            cure = "List the roles, or remove the key."
            raise CatalogError("no roles would open the tool to everyone", cure, field="roles")
        return model


class Guarded(Restricted):
    effect: Effect | None = Field(None, description="A write is confirmed before it runs.")


def _template(written: Any) -> str:
    """As written, so that "US${price}" names no variable, and no variable reaches an answer."""
    if not isinstance(written, str):
        raise CatalogError("expected text", "Put the sentence in quotes.")
    check_template(written.strip())
    return written.strip()


_Rules = Annotated[Schema, read_by(lambda written, _: exact(typed(written)), Schema)]


def _sentences(written: Any, _: Environment) -> dict[str, str]:
    if not isinstance(written, dict) or not written or not written.keys() & LANGUAGES.keys():
        return {"": _template(written)}
    return {code: _template(one) for code, one in allow(written, list(LANGUAGES)).items()}


def _or_only(key: str, shown: Any) -> BeforeValidator:
    """Plain text is short for a mapping with this one key."""
    return BeforeValidator(lambda written: {key: written} if isinstance(written, str) else written, shown)


class Paging(Model):
    by: Annotated[PagedBy, one_of(get_args(PagedBy))] = Field(description="How the next page is asked for.")
    parameter: Text | None = Field(None, description="Takes the page, offset or cursor. The default is `by`'s word.")
    start: Number | None = Field(None, description="The first page's number (1), or the first offset (0).")
    size_parameter: Text = Field("", description="Takes the number of rows on a page.")
    size: Number | None = Field(None, description="The number of rows on a page.")
    next: Text = Field("", description="The reply's field with the next cursor, or with the next page's address.")
    more: Text = Field("", description="The reply's field that is true while there are more pages.")
    total: Text = Field("", description="The reply's field with the count of all rows.")
    total_header: Text = Field("", description="The header with the count of all rows.")
    location: Annotated[Location, one_of(("query", "header", "body"))] | None = Field(
        None, alias="in", description="Where in the request its parameters go."
    )


_Paging = Annotated[Paging | None, _or_only("by", Paging | PagedBy | None)]


class Listing(Model):
    rows: Text | None = Field(None, description="The reply's field that holds the rows; `.` for the whole reply.")
    paging: _Paging = Field(None, description="How the system gives its further rows.")


class Returns(Listing):
    entity: Text | None = Field(None, description="What each row is.")
    columns: Annotated[Any, unread(dict[str, Scalar | None] | Scalars)] = Field(
        None, description="The fields to show: a list, or a mapping from each to its label."
    )


_Commands = Annotated[list[Text], BeforeValidator(items, Scalars)]
_Sentences = Annotated[dict[str, str], read_by(_sentences, str | dict[str, str])]
_GLOSSARY: Any = Field({}, description="The company's own words, and what each means.")


class Layer(Guarded):
    """The keys that a tool may have whatever it is made from."""

    title: Text = Field("", description="What staff see. The default is made from the description.")
    keywords: Names = Field((), description="Further words for the router.")
    examples: _Commands = Field([], description="Sample commands. Mark a value like [81](id).")
    counter_examples: _Commands = Field([], description="Commands that this tool must not take.")
    glossary: _Texts = _GLOSSARY
    search_text: Text = Field("", description="Further words to index, which are never shown.")
    requirements: Requirements = Field({}, description="The values that it needs, by the system's names for them.")
    fixed: _Fixed = Field({}, description="Values that are always sent, and never read or asked.")
    returns: Annotated[Returns | None, _or_only("entity", Returns | str | None)] = Field(
        None, description="What the reply holds."
    )
    mock: Annotated[Any, BeforeValidator(typed)] = Field(None, description="A reply to give in place of a call.")
    sentence: _Sentences = Field({}, description="A template for the answer, or one for each language.")
    unless: Names = Field((), description="It is left out when a tool with one of these names is loaded.")


def _media_type(written: Any, environment: Environment) -> str:
    if not re.fullmatch(r"[\w.+*-]+/[ -~]+", said := scalars.text(written, environment), re.ASCII):
        raise CatalogError("not a media type", "Write it like application/merge-patch+json.")
    return said


_MediaType = Annotated[str, read_by(_media_type, str)]


class Sending(Model):
    """How a `request` is sent."""

    system: Text | None = Field(None, description="A name under `systems`. Optional when the file has only one.")
    body: Annotated[Encoding, one_of(get_args(Encoding))] = Field("json", description="How the body is encoded.")
    accept: _MediaType = Field("", description="The media type to ask for, if not application/json.")
    scopes: Annotated[Any, unread(Scalars)] = Field(None, description="OAuth2 scopes, in place of the system's.")


class Tool(Sending, Layer):
    name: Text = Field(description="Unique across all files.")
    description: Text = Field(description="What the tool does, in the words that people use.")
    request: Unfilled | None = Field(None, description="A method and a path, such as GET /orders/{id}.")
    rules: _Rules = Field({}, description="JSON Schema over the requirements, by name.")
    body_rules: _Rules = Field({}, description="JSON Schema over the body as it is sent.")
    content_type: _MediaType = Field("", description="The media type of a JSON body, if not application/json.")
    reply: Annotated[str, one_of(("json", "text"))] = Field("json", description="`text` accepts what is not JSON.")

    @model_validator(mode="before")
    @classmethod
    def _without_request(cls, written: Any) -> dict[str, Any]:
        """A tool that sends nothing has no use for `body` and `reply`, whatever they say."""
        given = mapping(written)
        return given if given.get("request") else given | {"body": None, "reply": None}


class Overlay(Layer):
    base: Text = Field(alias="from", description="An included tool, which those made from it replace.")
    name: Text | None = Field(None, description="Unique across all files. The default is that of `from`.")
    description: Text | None = Field(None, description="What the tool does, in the words that people use.")
    only: Names = Field((), description="The requirements to keep, besides those under `requirements`.")


class Read(Listing, Sending, Restricted):
    request: Unfilled | None = Field(None, description="A method and a path, with {text} or {value} in it.")
    tool: Text | None = Field(None, description="In place of `request`, the name of a tool that reads.")
    claim: Text | None = Field(None, description="For `self`, in place of a read: the claim with the caller's value.")
    by: Text | None = Field(None, description="The requirement that takes the text of `search`, or the value of `get`.")
    requirements: Requirements = Field({}, description="What the request needs, where its placeholders don't say.")
    fixed: _Fixed = Field({}, description="Values that are always sent.")
    mock: Annotated[Any, BeforeValidator(typed)] = Field(None, description="A reply to give in place of a call.")


def _read(written: Any) -> Any:
    return {"request" if "/" in written else "tool": written} if isinstance(written, str) else written


_Read = Annotated[Read | None, BeforeValidator(_read, Read | str | None)]


class Entity(Listing, Restricted):
    value: Text = Field(description="The field that a requirement sends.")
    names: Names = Field((), description="The fields that people name a record by.")
    label: Annotated[str, BeforeValidator(_template)] = Field("", description="A template that shows a record.")
    details: Names = Field((), description="The fields that tell namesakes apart.")
    words: Names = Field((), description="What else people call this kind of record.")
    fills: _Texts = Field({}, description="Other requirements that a record fills, each with its field.")
    question: Text | None = Field(None, description="For the requirements that point here and have none.")
    type: Annotated[str, one_of(TYPES)] | None = Field(None, description="Of the value, for those requirements.")
    system: Text | None = Field(None, description="A name under `systems`. Optional when the file has only one.")
    listing: _Read = Field(None, alias="list", description="The read that gives all records.")
    search: _Read = Field(None, description="The read that finds records by {text}.")
    get: _Read = Field(None, description="The read that gives one record by its {value}.")
    own: _Read = Field(None, alias="self", description="The read that gives the caller's own record, or a claim.")


_Units = Annotated[dict[str, Annotated[dict[str, Text], MAPPING]], MAPPING]


class Include(Guarded, json_schema_extra={"anyOf": [{"required": ["file"]}, {"required": ["system"]}]}):
    file: Text | None = Field(None, description="A catalog in any format, relative to this file.")
    only: Names = Field((), description="The names of the tools to take.")
    units: _Units = Field({}, description="Units, by tool and then by requirement.")
    fixed: _Fixed = _SYSTEM_FIXED
    tags: Names = Field((), description="For OpenAPI: the operations to take.")
    base_url: Unfilled | None = Field(None, description="For OpenAPI: the address to use.")
    system: Text | None = Field(None, description="For OpenAPI, the system to call. With no `file`, an MCP server.")


class Document(Model, title="Despachante catalog"):
    """Tools, and the systems that they call. ${NAME} comes from the environment or .env."""

    format: Annotated[Any, unread(Literal[1, "1"])] = Field(1, description="The version of this format.")
    systems: Annotated[dict[str, Any], BeforeValidator(mapping, dict[str, System | McpSystem])] = Field(
        {}, description="By name."
    )
    entities: Annotated[dict[str, Entity], MAPPING] = Field({}, description="Kinds of record that people name.")
    glossary: _Texts = _GLOSSARY
    tools: Annotated[Any, unread(list[Tool | Overlay] | None)] = Field(None, description="What a command can ask for.")
    include: Annotated[Any, unread(list[Include | str] | Include | str | None)] = Field(
        None, description="Other files."
    )
