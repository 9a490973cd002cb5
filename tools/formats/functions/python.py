"""A Python file's public functions and LangChain tools. LangChain is imported only by the file that uses it."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

import docstring_parser
from pydantic import PydanticUndefinedAnnotation, PydanticUserError, TypeAdapter, validate_call

from despachante.tools.errors import CatalogError
from despachante.tools.formats.functions.python_module import import_file
from despachante.tools.formats.source import Catalog, Skipped, Source
from despachante.tools.formats.wording import worded
from despachante.tools.prose import first_sentence
from despachante.tools.schemas.schema import tool_from_schema
from despachante.tools.tool import Tool, words
from despachante.tools.transports.functions import Function

_SECRET_NAME = re.compile(f"(?:^|_)(?:API)?{worded('secret')}$", re.IGNORECASE)
_SHORTEST_SECRET = 6


def is_python(source: Source) -> bool:
    return source.suffix == ".py"


def load_python(source: Source) -> Catalog:
    module = import_file(source.path, source.content)
    names = getattr(module, "__all__", None)
    public = [one for name, one in vars(module).items() if (name in names if names else not name.startswith("_"))]
    # A list such as `tools = [Tool(...)]` is LangChain's habit.
    listed = [item for one in public for item in (one if isinstance(one, list | tuple) else [one])]
    chained = list({id(one): one for one in listed if _is_langchain(one)}.values())
    wrapped = [getattr(one, key, None) for one in chained for key in ("func", "coroutine")]
    catalog = Catalog([load_callable(one, source.environment) for one in chained])
    for function in dict.fromkeys(one for one in public if _is_function(one)):
        if function in wrapped or not (names or function.__module__ == module.__name__):
            continue
        if inspect.getdoc(function):
            catalog.tools.append(load_callable(function, source.environment))
        else:
            catalog.skipped.append(Skipped(function.__name__, "it has no docstring to describe it"))
    if not catalog.tools:
        raise CatalogError("the file has no tools", "Define a public function with a docstring, or a LangChain tool.")
    return catalog


def load_callable(given: Any, environment: Mapping[str, str]) -> Tool:
    """A function, a bound method or a LangChain tool."""
    if not (_is_langchain(given) or _is_function(given) or inspect.ismethod(given)):
        cure = "Give a path, a function, a LangChain tool or a dict in OpenAI's format."
        raise CatalogError(f"an object of type {type(given).__name__} is no source of tools", cure)
    tool = _from_langchain(given) if _is_langchain(given) else _from_function(given)
    secrets = (value for name, value in environment.items() if _SECRET_NAME.search(name))
    hidden = tuple(value for value in secrets if len(value) >= _SHORTEST_SECRET)
    return replace(tool, transport=replace(cast(Function, tool.transport), secrets=hidden))


def _is_function(value: Any) -> bool:
    return callable(value) and inspect.isfunction(inspect.unwrap(value))


def _is_langchain(value: Any) -> bool:
    loaded = sys.modules.get("langchain_core.tools")
    return loaded is not None and isinstance(value, loaded.BaseTool)


def _from_function(function: Callable[..., Any]) -> Tool:
    name, parameters = function.__name__, inspect.signature(function).parameters.values()
    if not (docstring := inspect.getdoc(function)):
        raise CatalogError("the function has no docstring", "Write one that says what it does.", tool=name)
    for one in (one for one in parameters if one.kind in (one.POSITIONAL_ONLY, one.VAR_POSITIONAL)):
        raise CatalogError("a parameter can't be passed by name", "Remove the / or *.", tool=name, field=one.name)
    try:
        schema = TypeAdapter(inspect.unwrap(function, stop=inspect.ismethod)).json_schema()
        checked = validate_call(function)  # turns "2026-03-18" into the date that the function asks for
    except (PydanticUserError, PydanticUndefinedAnnotation, NameError) as error:
        cure = "Use str, int, float, bool, date, Literal, Enum, lists, dataclasses or pydantic models."
        raise CatalogError(f"a parameter's type can't be read ({str(error).split('. ')[0]})", cure, tool=name) from None
    return _tool(name, docstring, schema, lambda arguments: checked(**arguments))


def _from_langchain(chained: Any) -> Tool:
    def invoke(value: Any) -> Any:
        only_async = getattr(chained, "coroutine", None) and not getattr(chained, "func", None)
        return chained.ainvoke(value) if only_async else chained.invoke(value)

    if isinstance(chained, sys.modules["langchain_core.tools"].Tool) and chained.args_schema is None:
        # The single-string tool says what it takes only in its description.
        text = {"type": "string", "description": first_sentence(chained.description)}
        schema = {"properties": {"query": text}, "required": ["query"]}
        return _tool(chained.name, chained.description, schema, lambda arguments: invoke(arguments["query"]))
    model = chained.tool_call_schema
    return _tool(
        chained.name, chained.description, model if isinstance(model, dict) else model.model_json_schema(), invoke
    )


def _tool(name: str, docstring: str, schema: dict[str, Any], function: Callable[[dict[str, Any]], Any]) -> Tool:
    parsed = docstring_parser.parse(docstring)
    asked = {one.arg_name: " ".join(one.description.split()) for one in parsed.params if one.description}
    fields = {
        key: ({"description": asked[key]} if key in asked else {}) | field
        for key, field in schema.get("properties", {}).items()
    }
    description = first_sentence(parsed.description) or words(name)
    return replace(tool_from_schema(name, description, schema | {"properties": fields}), transport=Function(function))
