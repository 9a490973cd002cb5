"""Tools in a line or two, for tests of reading."""

from datetime import datetime

from despachante.tools.schemas.schema import tool_from_schema

NOW = datetime.fromisoformat("2026-03-18T10:00:00-03:00")


def tool(name, description, /, **properties):
    """A property whose name ends in an underscore is optional."""
    schemas = {key.rstrip("_"): {"type": "string"} | schema for key, schema in properties.items()}
    required = [key for key in properties if not key.endswith("_")]
    return tool_from_schema(name, description, {"type": "object", "properties": schemas, "required": required})


def ask(question, kind="string", **rest):
    return {"description": question, "type": kind, **rest}


def calls(reply):
    return [(call.name, call.arguments) for call in reply.calls]


def arguments(reply):
    return [call.arguments for call in reply.calls]


def doubts(reply):
    """All but a low confidence, which depends on the weights."""
    return [(doubt.reason, doubt.text) for call in reply.calls for doubt in call.doubts if doubt.reason != "low"]


def build_request(tool, arguments):
    return tool.transport.real.request(tool, arguments)
